//! `forfiles`, a program that hands cmd a command for each file.

use crate::eval::Resolver;
use crate::eval::invoke::Invoked;
use crate::pack::Language;
use crate::pattern::matches;
use crate::text::globbed;

impl<'a> Resolver<'a> {
    pub(crate) fn for_files(&mut self, call: &Invoked<'a>) {
        let value = |name| {
            let at = call.argv.iter().position(|word| matches(name, word))?;
            call.argv.get(at + 1).copied()
        };
        let Some(command) = value("/c|-c|//c") else { return self.emit_doubt() };
        let names: Vec<_> = value("/m|-m|//m").map(|mask| self.keep(&globbed(mask))).into_iter().collect();
        let at_any_depth = call.argv.iter().any(|word| matches("/s|-s|//s", word));
        // The path goes in a variable, since cmd's command line would take the wildcards for plain text.
        let command = ["@path", "@PATH", "@file", "@FILE", "@relpath"]
            .iter()
            .fold(command.replace("0x22", "\""), |command, name| command.replace(name, "\"!FORFILES!\""));
        for found in self.search(value("/p|-p|//p").unwrap_or("."), &names, at_any_depth) {
            self.isolated(|resolver| {
                resolver.set_environment("FORFILES", resolver.choice(found));
                resolver.step(resolver.context.text);
                resolver.run_code(
                    Language::Cmd,
                    resolver.keep(command.strip_prefix("cmd /c").unwrap_or(&command)),
                    &[],
                );
            });
        }
    }
}
