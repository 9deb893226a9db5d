"""`dcg compile-packs`."""

import os

import click

from dcg import database, installation
from dcg.cli.options import example
from dcg.cli.output import show_warnings
from dcg.replay import engine


@click.command("compile-packs")
@example("dcg compile-packs")
def command() -> None:
    """Build the rule database now. The hook does this by itself when the database is missing or stale.

    Where Hyperscan is installed, its databases for `dcg replay` are built too.
    """
    locations = installation.locations(os.getcwd())
    settings = database.rebuild(locations, must_store=True).settings()
    show_warnings(settings["warnings"])
    for path in (locations.database, *engine.store(locations, settings["patterns"])):
        click.echo(f"Wrote {path}")
