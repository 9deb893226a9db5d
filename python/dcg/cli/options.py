"""Options that several subcommands share, and the config that they choose."""

import functools
import inspect
import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import click

from dcg import agents
from dcg.cli.output import show_warnings
from dcg.config import times
from dcg.guard import Guard

Function = TypeVar("Function", bound=Callable[..., Any])

FILE = click.Path(exists=True, dir_okay=False)
FOLDER = click.Path(exists=True, file_okay=False)
COUNT = click.IntRange(0)


class _Parsed(click.ParamType):  # type: ignore[type-arg]
    def __init__(self, name: str, parse: Callable[[str], float]) -> None:
        self.name = name
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        try:
            return self._parse(value) if isinstance(value, str) else float(value)
        except ValueError as error:
            self.fail(str(error), param, ctx)


def _past(written: str, *, day_ends: bool) -> float:
    if "-" in written:
        return times.parse_moment(written, day_ends=day_ends)
    return time.time() - times.parse_duration(written)


DURATION = _Parsed("duration", times.parse_duration)
MOMENT = _Parsed("time", times.parse_moment)
SINCE = _Parsed("time", functools.partial(_past, day_ends=False))
UNTIL = _Parsed("time", functools.partial(_past, day_ends=True))

yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
json_option = click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
shell_option = click.option(
    "--shell",
    type=click.Choice(["bash", "powershell", "cmd"], case_sensitive=False),
    default="bash",
    show_default=True,
    help="The shell that would run it.",
)


def format_option(*others: str, names: str = "-f --format") -> Callable[[Function], Function]:
    """Passes `output_format`: `pretty`, `json` or one of `others`."""
    return click.option(
        *names.split(),
        "output_format",
        type=click.Choice(["pretty", "text", "json", *others], case_sensitive=False),
        default="pretty",
        callback=lambda _context, _option, value: "pretty" if value == "text" else value,
        help="The form of the output.",
    )


def example(line: str) -> Callable[[Function], Function]:
    """Ends a subcommand's help with an example."""

    def add(command: Function) -> Function:
        # `\b` keeps click from wrapping the paragraph.
        command.__doc__ = f"{inspect.getdoc(command)}\n\n\b\nExample:\n  {line}"
        return command

    return add


def stacked(*options: Callable[[Any], Any]) -> Callable[[Function], Function]:
    """Several options as one decorator."""
    return lambda command: functools.reduce(lambda inner, option: option(inner), reversed(options), command)


@dataclass(frozen=True)
class Setup:
    """Whose config to use, as the options say."""

    cwd: str = os.curdir
    agent: str = "unknown"
    config_file: str | None = None
    with_packs: Sequence[str] = ()

    def guard(self) -> Guard:
        """Its warnings are shown."""
        guard = Guard(self.cwd, agent=self.agent, config_file=self.config_file, with_packs=self.with_packs)
        show_warnings(guard.warnings)
        return guard


def pass_setup(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that choose a config, and passes them as `setup`."""

    @click.option("--cwd", type=FOLDER, help="Judge as if run here.")
    @click.option("--agent", metavar="ID", help="Use this agent's profile.")
    @click.option("-c", "--config", type=FILE, help="In place of yours.")
    @click.option("--with-packs", metavar="A,B", multiple=True, help="Turn these packs wholly on.")
    @functools.wraps(command)
    def with_setup(
        cwd: str | None, agent: str | None, config: str | None, with_packs: tuple[str, ...], **options: Any
    ) -> None:
        packs = [name.strip() for names in with_packs for name in names.split(",") if name.strip()]
        agent_id = agents.adapter(agent).id if agent else agents.detect(os.environ)[0]
        command(setup=Setup(os.path.abspath(cwd or os.curdir), agent_id, config, packs), **options)

    return with_setup
