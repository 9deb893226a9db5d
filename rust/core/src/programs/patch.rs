//! `patch`, `git apply` and `apply_patch`, whose input names the files that they change.

use crate::pack::Effect;
use crate::paths;
use crate::payload::patch_edits;
use crate::programs::Runner;
use crate::word::{Word, Words};
use crate::world::{Invoked, World};

pub fn patch<'a>(
    runner: &mut dyn Runner<'a>,
    world: &mut World<'a>,
    call: &mut Invoked<'a>,
    operands: Words<'a>,
) {
    let input = call.arguments.value("--input").map_or(world.context.stdin, |file| world.open(file));
    let given = operands.first().copied();
    let text = given.filter(|text| text.contains('\n')).unwrap_or_else(|| world.text_of(input));
    if !world.spend(text.len() / 64) {
        return;
    }
    patch_edits(text).iter().for_each(|edit| runner.matcher(world).edit_file(edit));
    // With a file among its operands, `patch` changes that one, as its pack says.
    if given.is_none() {
        let strip = call.arguments.value("--strip").and_then(|count| count.parse().ok());
        for (effect, path) in diff_effects(text, strip) {
            runner.matcher(world).affect(call, effect, Word::new(path));
        }
    }
}

/// Only outside the project, whose checkpoint holds whatever a patch can change in it.
pub fn git_apply<'a>(
    runner: &mut dyn Runner<'a>,
    world: &mut World<'a>,
    call: &mut Invoked<'a>,
    files: Words<'a>,
) {
    let (here, arguments) = (world.locate(".", true), &call.arguments);
    let only_looks =
        arguments.has("--check|--stat|--numstat|--summary|--cached") && !arguments.has("--apply");
    if only_looks || !world.classifier().is_outside(here) {
        return;
    }
    let strip = arguments.value("-p").and_then(|count| count.parse().ok()).or(Some(1));
    let top = world.repository_here().map(|repository| repository.root);
    for &file in if files.is_empty() { Word::list(&["-"]) } else { files } {
        let input = if file == "-" { world.context.stdin } else { world.open(file) };
        let text = world.text_of(input);
        // git's own diffs name files from the top of the repository.
        let folder = top.as_deref().filter(|_| text.contains("diff --git ")).unwrap_or(here);
        for (effect, name) in diff_effects(text, strip) {
            let path = world.keep(&paths::join(folder, name));
            runner.matcher(world).affect(call, effect, path);
        }
    }
}

/// What a unified diff does to each file, with `strip` folders taken off its name, or else all.
fn diff_effects(diff: &str, strip: Option<usize>) -> impl Iterator<Item = (Effect, &str)> {
    diff.lines().zip(diff.lines().skip(1)).filter_map(move |(first, second)| {
        let old = first.strip_prefix("--- ")?.split('\t').next()?;
        let new = second.strip_prefix("+++ ")?.split('\t').next()?;
        let (effect, path) = if new == "/dev/null" { (Effect::Delete, old) } else { (Effect::Edit, new) };
        Some((
            effect,
            strip.map_or(Some(paths::name(path)), |count| {
                path.splitn(count.saturating_add(1), '/').nth(count)
            })?,
        ))
    })
}
