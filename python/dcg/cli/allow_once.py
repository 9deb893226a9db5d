"""`dcg allow-once`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

import click

from dcg import installation
from dcg.cli.options import example, yes_option
from dcg.cli.output import (
    confirm,
    echo_json,
    echo_lines,
    echo_table,
    echo_versioned,
    local_time,
    name_native_rules,
    say,
)
from dcg.config.times import show_moment
from dcg.display import readable
from dcg.errors import DcgError
from dcg.guard import Guard
from dcg.history.masking import MASK
from dcg.history.upgrade import mask_files
from dcg.policy.enforce.passes import CODE_LENGTH, Passes, code

if TYPE_CHECKING:
    from dcg.policy.enforce.passes import Denial

_SHOWN = ("command", "cwd", "rules", "agent", "scope")


@click.command("allow-once")
@example("dcg allow-once 3fa9c1")
@click.argument("words", metavar="[CODE | list | revoke CODE | clear]", nargs=-1)
@click.option("--session", is_flag=True, help="Allow its rule on the same target, for that agent's session.")
@click.option("--force", is_flag=True, help="Needed to pass a limit that you set, or dcg's guard of itself.")
@click.option("--dry-run", is_flag=True, help="Show the command, and allow nothing.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--single-use", "--all", is_flag=True, hidden=True, expose_value=False)
@yes_option
def command(
    words: tuple[str, ...], session: bool, force: bool, dry_run: bool, as_json: bool, yes: bool
) -> None:
    """Let a denied command through once, in the folder where it was denied.

    With no CODE, list the recent denials and the passes that are still unused.
    """
    state_dir = installation.locations(os.sep).state_dir
    mask_files(state_dir)
    passes = Passes(state_dir)
    match words:
        case () | ("list",):
            _list(passes, as_json)
        case ("revoke" | "clear", *_) if dry_run:
            raise click.UsageError("--dry-run goes with a code")
        case ("clear",):
            click.echo(f"Removed {passes.forget('denied')} denials and {passes.forget('granted')} passes.")
        case ("revoke", given):
            if len(given) < CODE_LENGTH or not passes.forget("granted", given.lower()):
                raise DcgError(f"no pass has the code {readable(given)}")
            click.echo("Revoked.")
        case (given,):
            denial = _find(passes, given.lower())
            loss, obstacle = _outlook(denial)
            denial["undoable"] = obstacle is None
            if not as_json:
                _show(denial)
                if loss:
                    click.echo(f"Loss: {loss}")
            if session:
                denial["covers"] = passes.coverage_of(denial, Guard(denial["cwd"]).database)
                for one in denial["covers"]:
                    say(f"Covers: {one['rule']}, only for {one['shown']}", err=as_json)
            click.echo(_promise(obstacle, session=session), err=as_json)
            if not dry_run:
                _grant(passes, denial, session=session, force=force, yes=yes)
            if as_json:
                echo_json(_described(denial) | {"granted": not dry_run})
            elif not dry_run:
                what = "That is allowed for the session" if session else "It is allowed once"
                click.echo(f"{what}, within 24 hours. Tell the agent to run the same command again.")
                name_native_rules(denial["cwd"], [denial["command"]])
        case _:
            raise click.UsageError("give one code, `list`, `revoke CODE` or `clear`")


def _find(passes: Passes, given: str) -> Denial:
    found = [denial for denial in passes.denials() if denial["seal"].startswith(given)]
    if len(given) < CODE_LENGTH or not found:
        raise DcgError(
            f"no denial has the code {readable(given)}: it may be used already, or over a day old. "
            "`dcg allow-once` lists them"
        )
    if len(found) > 1:
        choices = "; ".join(f"{denial['seal']} for {readable(denial['command'])}" for denial in found)
        raise DcgError(f"several denials have that code; give one of these: {choices}")
    return found[0]


def _show(denial: Denial) -> None:
    say(f"Denied at {local_time(denial['time'])} to {denial['agent']}, in {denial['cwd']}:")
    echo_lines(denial["command"])
    for part in denial["parts"]:
        if part and part != denial["command"]:
            say(f"At fault: {part}")
    say(f"Why: {denial['reason']}")
    say(f"Rule: {', '.join(denial['rules'])}")


def _outlook(denial: Denial) -> tuple[str, str | None]:
    """What the command would lose now, and why that could not be undone."""
    verdict = Guard(denial["cwd"], agent=denial["agent"]).check(denial["command"], shell=denial["shell"])
    is_masked = any(MASK in word for ruling in verdict.rulings for word in ruling.finding.invocation.argv)
    if verdict.risk is None or is_masked or not {r.rule_id for r in verdict.rulings} >= set(denial["rules"]):
        return "", "dcg cannot tell, from what it stored of the command, whether a snapshot would cover it"
    return verdict.loss, denial["obstacle"] or verdict.risk.look_ahead()


def _promise(obstacle: str | None, *, session: bool) -> str:
    if obstacle:
        return f"This cannot be undone: {readable(obstacle, 400)}."
    others = " Later commands in the session run even where none can be taken." if session else ""
    return f"A snapshot will be taken first, for `dcg undo`.{others}"


def _grant(passes: Passes, denial: Denial, *, session: bool, force: bool, yes: bool) -> None:
    if denial["limits"] and not force:
        what = "dcg's guard of itself" if "self" in denial["limits"] else "a limit that you set"
        raise DcgError(f"this passes {what}; add --force if you mean to")
    if not session:
        confirm("Allow it once?", yes=yes)
        passes.grant_once(denial)
        return
    if "self" in denial["limits"]:
        raise DcgError("dcg's guard of itself can be passed once, but not for a session")
    if not denial["session"]:
        raise DcgError(f"{denial['agent']} named no session; leave out --session, or use `dcg allow`")
    confirm("Allow that for the rest of that session?", yes=yes)
    passes.grant_session(denial)


def _list(passes: Passes, as_json: bool) -> None:
    denials, granted = passes.denials(), passes.granted()
    if as_json:
        echo_versioned(denials=[*map(_described, denials)], passes=[*map(_described, granted)])
    elif not denials and not granted:
        click.echo("Nothing was denied in the last 24 hours.")
    else:
        states = {None: "denied", "once": "allowed once", "session": "allowed in session"}
        rows = [
            (
                code(one),
                states[one.get("scope")],
                local_time(one["time"]),
                one["rules"][0],
                one["cwd"],
                one["command"],
            )
            for one in [*denials, *granted]
        ]
        echo_table(("Code", "State", "Time", "Rule", "Folder", "Command"), rows)


def _described(denial: Denial) -> dict[str, Any]:
    shown = {key: denial.get(key) for key in _SHOWN if key in denial}
    if "covers" in denial:
        shown["covers"] = [{"rule": one["rule"], "target": one["shown"]} for one in denial["covers"]]
    return {"code": code(denial), "timestamp": show_moment(denial["time"]), **shown}
