"""`dcg undo`."""

import os
from typing import Any

import click

from dcg import disk, user_events
from dcg.cli.global_options import ask
from dcg.cli.options import Setup, example, format_option, yes_option
from dcg.cli.output import echo_versioned, local_time, show_warnings
from dcg.display import listed, printable, readable
from dcg.errors import DcgError
from dcg.files import real_path
from dcg.history.spool import IN_PART
from dcg.recovery import turns, undo
from dcg.recovery.snapshot.migration import migrate
from dcg.recovery.snapshot.store import CHECKPOINT, Snapshot, Store

_STEPS_SHOWN = 40
_LINE_SHOWN = 1000


@click.command("undo")
@example("dcg undo --dry-run")
@click.argument("words", metavar="[ID] [PATH]...", nargs=-1)
@click.option("-l", "--list", "wants_list", is_flag=True, help="List the snapshots, newest first.")
@click.option("-n", "--dry-run", is_flag=True, help="Show all that would change, and change nothing.")
@click.option("--diff", is_flag=True, help="The same, with the lines that would change in each file.")
@yes_option
@format_option()
def command(
    words: tuple[str, ...], wants_list: bool, dry_run: bool, diff: bool, yes: bool, output_format: str
) -> None:
    """Bring back lost work: this folder's last loss, or all of snapshot ID, or only some PATHs.

    The ID of a checkpoint puts all unsaved work back as it stood then. The present state is saved first, so
    an undo can be undone. Other work is left alone.

    After undoing a blocked command, a second `dcg undo` takes that undo back. After undoing a turn's loss, it
    goes on to the loss before. The start of an ID is enough. Agents may not use --diff.
    """
    if (wants_list and (words or diff)) or (output_format == "json" and not wants_list):
        raise click.UsageError("--list takes no ID, and --format json needs --list")
    guard, dry_run = Setup().guard(), dry_run or diff
    store, cwd = Store(guard.locations.state_dir, guard.settings["recovery"]), real_path(guard.cwd)
    show_warnings(migrate(store))
    try:
        turns.review_open(guard.database, guard.settings, store.state_dir, cwd)
    except (OSError, DcgError) as error:
        show_warnings([f"the turn that is going on could not be checked for losses: {error}"])
    if wants_list:
        _list(store, output_format)
        return
    plan = undo.choose(store, list(words), cwd)
    snapshot, paths = plan.snapshot, plan.paths
    click.echo(f"Snapshot {_line(_describe(snapshot))}")
    steps = plan.steps(cwd)
    _show(steps if dry_run else steps[:_STEPS_SHOWN])
    if not dry_run and len(steps) > _STEPS_SHOWN:
        _show([f"and {len(steps) - _STEPS_SHOWN:,} more; --dry-run lists them"])
    _show([f"note: {note}" for note in (*plan.notes(cwd), *undo.later_versions(store, snapshot, cwd))])
    for line in plan.diff(cwd) if diff else ():
        click.echo(printable(line.expandtabs()))
    if not steps:
        click.echo("There is nothing to bring back.")
    if dry_run:
        return
    if steps and not yes:
        _confirm()
    if present := undo.carry_out(
        snapshot, store, guard.settings["git_awareness"]["protected_branches"], paths
    ):
        _record(snapshot, present, steps, plan.amounts(), is_in_part=bool(paths))
        click.echo(f"Done. To take this undo back: dcg undo {present.id}")


def _record(
    snapshot: Snapshot, present: Snapshot, steps: list[str], amounts: dict[str, int], *, is_in_part: bool
) -> None:
    label = snapshot.label()
    done = listed([readable(step) for step in steps]) if steps else "no steps"
    is_reversal = label["cause"] == "undo"
    start = "An undo was taken back" if is_reversal else f"Work came back from snapshot {snapshot.id}"
    user_events.record(
        "undo",
        f"{IN_PART * is_in_part}snapshot {snapshot.id}; what it replaced is in {present.id}",
        cwd=next(filter(os.path.isdir, label["places"]), None),
        work=(f"{start} ({done}).", None if is_reversal else amounts),
        snapshot=snapshot.id,
    )


def _confirm() -> None:
    try:
        agreed = ask("Go ahead?")
    except click.Abort:
        raise DcgError("nothing was changed; --yes undoes without asking") from None
    if not agreed:
        raise click.Abort


def _show(lines: list[str]) -> None:
    for line in lines:
        click.echo(f"  {readable(line, _LINE_SHOWN)}")


def _list(store: Store, output_format: str) -> None:
    rows = []
    last: dict[str, Snapshot] = {}
    for snapshot in store.snapshots():
        try:
            row = _describe(snapshot)
            # A checkpoint that equals the next one adds nothing to the timeline.
            if row["cause"] != CHECKPOINT or not (
                row["folder"] in last and snapshot.is_copy_of(last[row["folder"]])
            ):
                rows.append(row)
            last[row["folder"]] = snapshot
        except DcgError as error:
            show_warnings([str(error)])
    if output_format == "json":
        echo_versioned(snapshots=rows)
    else:
        click.echo("\n".join(map(_line, rows)) or "There are no snapshots.")


def _describe(snapshot: Snapshot) -> dict[str, Any]:
    label = snapshot.label()
    return {
        "id": snapshot.id,
        "time": snapshot.taken_ns // 10**9,
        "bytes": label["bytes"],
        "folder": label["places"][0],
        "cause": label["cause"],
        "command": label["command"],
        "holds": label["holds"],
        "names": label.get("names", []),
    }


def _line(row: dict[str, Any]) -> str:
    when = local_time(row["time"])
    command = f": {readable(row['command'], 100)}" if row["command"] else ""
    names = [readable(disk.shown(path, row["folder"]), 60) for path in row["names"]]
    command = command or (f": {', '.join(names)}" if names and row["cause"] != CHECKPOINT else "")
    return f"{row['id']}  {when}  {readable(row['folder'])}  ({row['holds']})  {row['cause']}{command}"
