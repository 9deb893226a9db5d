"""Whether a part of a line would act in the same place if it ran alone, given its folder and variables."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dcg._core import Finding, Invocation
    from dcg.policy.subject import Subject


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
    # The line was analysed again, in more detail, and its calls may be numbered otherwise.
    part = twins[0] if twins else part
    if _follows_change(part, subject.whole().changes):
        return None
    launch: list[str] = [part.argv[0]]
    for earlier in reversed([one for one in line if one.index < part.index]):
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
        "launcher" in wrapper.roles
        and wrapper.span == part.span
        and (wrapper.started_in, wrapper.environment) == (part.started_in, part.environment)
        and own > 1
        and wrapper.argv[own:] == arguments
    )


def _is_neutral(earlier: Invocation, part: Invocation) -> bool:
    """A program that no pack vouches for may switch the user, the credentials, the branch or the context."""
    program = earlier.program
    if program == "env":
        return not earlier.has("-i", "-u", "-P") and "-" not in earlier.operands[:1]
    if ":" in program and not program.startswith(("powershell:", "cmd:")):
        # A call in code: the one that starts the part, or one whose effect is in the part's folder.
        is_around = earlier.span[0] <= part.span[0] and part.span[1] <= earlier.span[1]
        is_own = is_around and earlier.changes_before == part.changes_before
        is_own = is_own and not earlier.has("--env", "--user", "--uid")
        return is_own or program.lower().endswith(".chdir")
    if "interpreter" in earlier.roles:
        # Only as the one that runs the part: other code may do anything.
        first_line = earlier.text.partition("\n")[0][:100]
        return any(step.startswith(first_line) for step in part.chain)
    return "neutral" in earlier.roles


def _follows_change(part: Invocation, changes: list[Finding]) -> bool:
    """Whether the line has by then written a file, or changed a variable that the shell had exported."""
    return (
        any(change.invocation.span[1] <= part.span[0] for change in changes)
        or part.follows_unset
        or any(name in os.environ or _looks_exported(name) for name in part.shell_variables)
    )


def _looks_exported(name: str) -> bool:
    """The agent's shell may export more than the hook sees."""
    return name.isupper() and ("_" in name or name.startswith(("KUBE", "PG")))
