"""`dcg forget`."""

import click

from dcg import disk
from dcg.cli.options import Setup, example
from dcg.display import counted
from dcg.recovery.turns import Turns


@click.command("forget")
@example("dcg forget .env")
@click.argument("paths", nargs=-1, required=True, type=click.Path())
def command(paths: tuple[str, ...]) -> None:
    """Remove every saved copy of PATHS, and of all beneath them. The files themselves stay."""
    guard = Setup().guard()
    turns = Turns(guard.database, guard.settings, guard.locations.state_dir, "")
    held = turns.forget([disk.located(path) for path in paths])
    click.echo(f"Removed from {counted(held, 'snapshot')}." if held else "No snapshot held that.")
    if any(disk.look(path) for path in paths):
        click.echo("To keep it out of later checkpoints too, add it to `recovery.exclude`.")
