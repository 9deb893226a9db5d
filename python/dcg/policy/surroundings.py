"""Whether a part of a line would act in the same place if it ran alone, given its folder and variables."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dcg._core import Finding, Invocation
    from dcg.policy.subject import Subject


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Any program that is not named here may switch the user, the credentials, the branch or the context.
_NEUTRAL = _names(
    "echo printf cat ls pwd which date grep head true sleep dirname basename realpath readlink"
    " time timeout nice ionice stdbuf command"
)
_INTERPRETERS = _names("bash pwsh powershell cmd python node tsx bun deno perl php ruby go")
_NEUTRAL_GIT = _names("status log diff show rev-parse ls-files add commit fetch")
# These find the program for the command that follows them, so an offer starts with them too.
_LAUNCHERS = _names("npx npm pnpm yarn bun uv uvx poetry pipenv bundle symfony php python node")
_SEPARATORS = str.maketrans(";&|()'\"`{}", " " * 10)


def launch_words(finding: Finding, subject: Subject) -> list[str] | None:
    """The words that start its program, such as `npx prisma`. None if it cannot be run alone for certain."""
    part, line = finding.invocation, subject.whole().invocations
    if finding.subject is not None:
        # A text rule does not say which command of the line it means, so all must be in one plain place.
        here = (part.started_in, part.environment)
        is_plain = all(
            _is_local(one) and one.is_direct and (one.started_in, one.environment) == here for one in line
        )
        return [part.argv[0]] if is_plain and _is_local(part) else None
    twins = [one for one in line if (one.span, one.program) == (part.span, part.program)]
    if not _is_local(part) or any(_facts(twin) != _facts(part) for twin in twins):
        return None
    if _has_untraced_change(subject.command[: part.span[0]], part):
        return None
    launch: list[str] = [part.argv[0]]
    # The line was analysed again, and its calls may be numbered otherwise.
    position = twins[0].index if twins else part.index
    for earlier in reversed([one for one in line if one.index < position]):
        if _launches(earlier, [*launch[1:], *part.argv[1:]], part):
            launch = [*earlier.argv[: len(earlier.argv) - len(part.argv) + 1]]
        elif not _is_neutral(earlier, part):
            return None
    return launch


def _is_local(part: Invocation) -> bool:
    """A line of a script rests on what the script has set up."""
    return part.host == "local" and not part.is_guess and not part.file


def _facts(part: Invocation) -> object:
    return part.argv, part.started_in, part.environment


def _launches(wrapper: Invocation, arguments: list[str], part: Invocation) -> bool:
    own = len(wrapper.argv) - len(arguments)
    return (
        wrapper.program in _LAUNCHERS
        and wrapper.span == part.span
        and (wrapper.started_in, wrapper.environment) == (part.started_in, part.environment)
        and own > 1
        and wrapper.argv[own:] == arguments
    )


def _is_neutral(earlier: Invocation, part: Invocation) -> bool:
    program = earlier.program
    if program == "git":
        return not _NEUTRAL_GIT.isdisjoint(earlier.operands[:1])
    if program == "env":
        return not earlier.has("-i", "-u", "-P") and "-" not in earlier.operands[:1]
    if ":" in program and not program.startswith(("powershell:", "cmd:")):
        # A call in code: the one that starts the part, or one whose effect is in the part's folder.
        is_around = earlier.span[0] <= part.span[0] and part.span[1] <= earlier.span[1]
        is_own = is_around and earlier.changes_before == part.changes_before
        is_own = is_own and not earlier.has("--env", "--user", "--uid")
        return is_own or program.lower().endswith(".chdir")
    if program in _INTERPRETERS:
        # Only as the one that runs the part: other code may do anything.
        first_line = earlier.text.partition("\n")[0][:100]
        return any(step.startswith(first_line) for step in part.chain)
    return program in _NEUTRAL


def _has_untraced_change(before: str, part: Invocation) -> bool:
    """Whether the text before the part writes a file, or changes a variable that the shell had exported."""
    for harmless in ("2>&1", ">/dev/null", "> /dev/null", "=>", "->"):
        before = before.replace(harmless, " ")
    words = before.translate(_SEPARATORS).split()
    assigned = {word.partition("=")[0].rstrip("+") for word in words if "=" in word} - part.environment.keys()
    unexports = "export" in words or "declare" in words
    return (
        ">" in before
        or any(word in ("unset", "hash") or (unexports and word in ("-n", "+x")) for word in words)
        or any(name in os.environ or _looks_exported(name) for name in assigned)
    )


def _looks_exported(name: str) -> bool:
    """The agent's shell may export more than the hook sees."""
    return name.isupper() and ("_" in name or name.startswith(("KUBE", "PG")))
