"""`dcg undo`."""

import os
from typing import Any

import click

from dcg.cli.global_options import ask
from dcg.cli.options import Setup, example, format_option, yes_option
from dcg.cli.output import echo_versioned, local_time, show_warnings
from dcg.display import readable
from dcg.errors import DcgError
from dcg.recovery import undo
from dcg.recovery.snapshot.store import Snapshot, Store

_STEPS_SHOWN = 40
_LINE_SHOWN = 1000


@click.command("undo")
@example("dcg undo --dry-run")
@click.argument("snapshot_id", metavar="[ID]", required=False)
@click.option("-l", "--list", "wants_list", is_flag=True, help="List the snapshots, newest first.")
@click.option("-n", "--dry-run", is_flag=True, help="Show all that would change, and change nothing.")
@yes_option
@format_option()
def command(snapshot_id: str | None, wants_list: bool, dry_run: bool, yes: bool, output_format: str) -> None:
    """Bring back what a command destroyed, from snapshot ID or else this folder's newest.

    The present state is saved first, so an undo can be undone. Other work is left alone.
    """
    if (wants_list and snapshot_id) or (output_format == "json" and not wants_list):
        raise click.UsageError("--list takes no ID, and --format json needs --list")
    guard = Setup().guard()
    store = Store(guard.locations.state_dir, guard.settings["recovery"])
    if wants_list:
        _list(store, output_format)
        return
    cwd = os.path.realpath(guard.cwd)
    snapshot = undo.find(store, snapshot_id, cwd)
    plan = undo.Undo(snapshot)
    click.echo(f"Snapshot {_line(_describe(snapshot))}")
    steps = plan.steps(cwd)
    _show(steps if dry_run else steps[:_STEPS_SHOWN])
    if not dry_run and len(steps) > _STEPS_SHOWN:
        _show([f"and {len(steps) - _STEPS_SHOWN:,} more; --dry-run lists them"])
    _show([f"note: {note}" for note in plan.notes(cwd)])
    if not steps:
        click.echo("There is nothing to bring back.")
    if dry_run:
        return
    if steps and not yes:
        _confirm()
    if present := undo.carry_out(snapshot, store, guard.settings["git_awareness"]["protected_branches"]):
        click.echo(f"Done. To take this undo back: dcg undo {present.id}")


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
    for snapshot in store.snapshots():
        try:
            rows.append(_describe(snapshot))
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
        "bytes": snapshot.size,
        "folder": label["places"][0],
        **{key: label[key] for key in ("cause", "command", "holds")},
    }


def _line(row: dict[str, Any]) -> str:
    when = local_time(row["time"])
    command = f": {readable(row['command'], 100)}" if row["command"] else ""
    return f"{row['id']}  {when}  {readable(row['folder'])}  ({row['holds']})  {row['cause']}{command}"
