//! The programs that hand cmd a command: `cmd` itself, and `forfiles`.

use super::Runner;
use crate::pack::Shell;
use crate::pattern::matches;
use crate::word::{Word, globbed, unglobbed};
use crate::world::{Invoked, Nesting, World, on_command_line};

/// The program `cmd`, which takes all that follows `/c` as it stands on the command line.
pub fn start_cmd<'a>(runner: &mut dyn Runner<'a>, world: &mut World<'a>, call: &Invoked<'a>) {
    let line =
        call.argv[1..].iter().map(|word| on_command_line(&unglobbed(word))).collect::<Vec<_>>().join(" ");
    let is_switch = |at: &usize| line.get(at + 1..at + 2).is_some_and(|letter| matches("c|k|r", letter));
    world.isolated(|world| {
        let code = match line.match_indices('/').map(|(at, _)| at).find(is_switch) {
            Some(at) => world.keep(&without_outer_quotes(line[at + 2..].trim_start())),
            None => {
                let input = std::mem::take(&mut world.context.stdin);
                world.code_in(input)
            }
        };
        world.context.via = call.name;
        world.add_step();
        runner.run_code(world, Shell::Cmd, code, &[]);
    });
}

pub fn for_files<'a>(runner: &mut dyn Runner<'a>, world: &mut World<'a>, call: &Invoked<'a>) {
    let value = |name| {
        let at = call.argv.iter().position(|word| matches(name, word))?;
        call.argv.get(at + 1).copied()
    };
    let Some(command) = value("/c|-c|//c") else { return world.emit_unknown() };
    let names: Vec<_> = value("/m|-m|//m").map(|mask| world.keep(&globbed(mask))).into_iter().collect();
    let at_any_depth = call.argv.iter().any(|word| matches("/s|-s|//s", word));
    // The path goes in a variable, since cmd's command line would take the wildcards for plain text.
    let command = ["@path", "@PATH", "@file", "@FILE", "@relpath"]
        .iter()
        .fold(command.replace("0x22", "\""), |command, name| command.replace(name, "\"!FORFILES!\""));
    let command = world.keep(command.strip_prefix("cmd /c").unwrap_or(&command));
    for found in world.search(value("/p|-p|//p").map_or(".", Word::as_str), &names, at_any_depth) {
        world.isolated(|world| {
            world.set_environment("FORFILES", world.choice(found));
            world.add_step();
            runner.run_code(world, Shell::Cmd, command, &[]);
        });
    }
}

/// cmd drops a quote at the start and the last one on the line, unless they enclose a program's path.
fn without_outer_quotes(line: &str) -> String {
    let Some(rest) = line.strip_prefix('"') else { return line.into() };
    let (inner, after) = rest.rsplit_once('"').unwrap_or((rest, ""));
    let is_program = matches(r"?:\*.exe|?:\*.bat|?:\*.cmd", inner)
        && !inner.contains(['"', '&', '<', '>', '(', ')', '@', '^', '|', '/']);
    if is_program { line.into() } else { [inner, after].concat() }
}
