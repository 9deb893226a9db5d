"""`dcg off` and `dcg on`. They read no config, so a broken one cannot stop them."""

import os
import time

import click

from dcg import installation
from dcg.cli.options import DURATION, example
from dcg.cli.output import name_native_rules
from dcg.config.times import show_moment
from dcg.files import make_private_dir, replace_file


@click.command("off")
@example("dcg off --for 1h")
@click.option("--for", "duration", metavar="TIME", help="Come back on after this long, such as 30m or 1h.")
def off(duration: str | None) -> None:
    """Let every command through, for all agents, until `dcg on`."""
    content, until = "", "you run `dcg on`"
    if duration is not None:
        end = time.time() + DURATION(duration)
        content, until = str(end), show_moment(end)
    locations = installation.locations(os.sep)
    make_private_dir(locations.state_dir)
    replace_file(locations.off_switch, content.encode())
    click.echo(f"dcg is off until {until}.")
    name_native_rules(os.curdir)


@click.command("on")
@example("dcg on")
def on() -> None:
    """Guard commands again after `dcg off`."""
    locations = installation.locations(os.sep)
    if os.path.lexists(locations.off_switch):
        os.unlink(locations.off_switch)
    click.echo("dcg is on.")
    if locations.is_off():
        click.echo("DCG_BYPASS is set here, so an agent started from this shell is still unguarded.")
