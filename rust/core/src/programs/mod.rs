//! Programs whose behaviour takes code to model. Packs choose a model with `builtin`.

mod feeders;
mod find;
mod forfiles;
mod git;
mod printers;
pub mod tasks;

use crate::eval::invoke::Invoked;
use crate::eval::{Outcome, Resolver};
use crate::pack::Builtin;

impl<'a> Resolver<'a> {
    /// Returns `None` if the model leaves the call to what the packs declare.
    pub(crate) fn model(
        &mut self,
        builtin: Builtin,
        call: &mut Invoked<'a>,
        taken: usize,
    ) -> Option<Outcome> {
        let operands = &*self.arena.alloc_slice_copy(&call.arguments.operands[taken..]);
        match builtin {
            Builtin::Cd => self.enter_directory(operands.first()?),
            Builtin::Cmd => self.start_cmd(call),
            Builtin::Forfiles => self.for_files(call),
            Builtin::Find => self.find(call),
            Builtin::Git => return self.git(call),
            Builtin::Xargs => self.xargs(call, operands),
            Builtin::Parallel => self.parallel(operands),
            Builtin::SendKeys => self.send_keys(operands),
            Builtin::Mktemp => return Some(self.mktemp(call, operands)),
            Builtin::Just | Builtin::Make | Builtin::Mise | Builtin::Package | Builtin::RunAll => {
                return self.run_tasks(builtin, call);
            }
            Builtin::Tee => self.tee(call, operands),
            _ => return self.print(builtin, call, operands),
        }
        Some(Outcome::Likely)
    }
}
