"""Printing and asking. Outside text goes through `readable`, so that it cannot drive the terminal."""

import json
import sys
import time
from collections.abc import Iterable, Sequence
from typing import Any

import click

from dcg.cli.global_options import ask
from dcg.display import readable

LONG_LINE = 2000


def say(line: str, **style: Any) -> None:
    """One line that may hold a path, a command or other outside text."""
    click.secho(readable(line, LONG_LINE), **style)


def show_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"warning: {warning}", err=True)


def echo_lines(text: str) -> None:
    """Outside text, whole and indented."""
    for line in text.rstrip("\n").split("\n"):
        click.echo("  " + readable(line.expandtabs(4), len(line) * 4))


def echo_table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Plain columns that never wrap, so that ids and commands can be copied and searched for."""
    cells = [list(headings), *([readable(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        click.secho(line, bold=number == 0 or None)


def echo_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def echo_versioned(**fields: object) -> None:
    echo_json({"schema_version": 1, **fields})


def name_native_rules(folder: str, commands: list[str] | None = None) -> None:
    """An agent's own rules are static, so lifting a block in dcg leaves them in force."""
    from dcg.setup.native_blocks import still_blocking

    for line in still_blocking(folder, commands):
        say(line)


def confirm(question: str, *, yes: bool) -> None:
    """Asks only on a terminal. What keeps an agent from these subcommands is the hook, not this question."""
    if not yes and sys.stdin.isatty():
        ask(question, abort=True)


def local_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))
