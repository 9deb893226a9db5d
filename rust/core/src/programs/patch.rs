//! `patch` and `apply_patch`, whose input names the files that they change.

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
