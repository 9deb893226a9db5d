"""Where the gate enters Python: `GATE hook [AGENT]`, `GATE unguarded WAY TIME [AGENT]`,
`GATE checkpoint FOLDER PROJECT` or `GATE cli WORDS`. On Windows, a hook call starts `GATE audit`.

The rest of dcg is imported only once the bundle of its code is in use.
"""

import gc
import io
import os
import sys
import time

from dcg.bytecode import SUFFIX, Bundle

# The gate ends a hook call after 8.
_SECONDS_FOR_GIT = 7.5


def main(bundles: str | None = None) -> None:
    """`bundles` is how their paths start."""
    if sys.argv[2:3] not in (["hook"], ["unguarded"], ["checkpoint"], ["audit"], ["cli"]):
        sys.exit("dcg-python is started by `dcg`; run that instead")
    gate, mode, *arguments = sys.argv[1:]
    if bundles:
        with Bundle(f"{bundles}-{'cli' if mode == 'cli' else 'hook'}{SUFFIX}"):
            _run(gate, mode, arguments)
    else:
        _run(gate, mode, arguments)
    # Tearing the interpreter down would add a tenth to every denial.
    os._exit(0)


def _run(gate: str, mode: str, arguments: list[str]) -> None:
    from dcg import installation
    from dcg.history import background

    installation.note_gate(gate)
    if mode in ("hook", "unguarded"):
        background.allow()
    if mode == "hook":
        _answer_hook(*arguments)
    elif mode == "unguarded":
        from dcg import hook

        way, when, *agent = arguments
        hook.record_unguarded(sys.stdin.buffer.read(), way, float(when), *agent)
        os.write(1, b"recorded")
    elif mode == "checkpoint":
        from dcg import hook

        hook.checkpoint(arguments[0], arguments[1], "locked" in arguments[2:])
    elif mode == "audit":
        from dcg.history import audit

        audit.send_in_background(sys.stdin.buffer.read())
    else:
        from dcg.cli import main as run_subcommand

        # A name that is no UTF-8 is printed as the bytes that it is.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="surrogateescape" if sys.stdout.errors == "strict" else None)
        # What is imported by now stays to the end, so neither a collection nor the exit need look at it.
        gc.freeze()
        gc.enable()
        sys.exit(run_subcommand(arguments, prog_name="dcg"))


def _readable(text: str) -> bytes:
    """UTF-8, with the bytes of a name that are none spelled as `\\xe9`."""
    return text.encode(errors="surrogateescape").decode(errors="backslashreplace").encode()


def _answer_hook(agent: str | None = None) -> None:
    """Any failure ends without the first line below, which the gate turns into a block."""
    from dcg import git, hook
    from dcg.errors import DcgError

    git.end_by(time.monotonic() + _SECONDS_FOR_GIT)
    try:
        reply = hook.answer(sys.stdin.buffer.read(), agent)
    except DcgError as error:
        sys.exit(" ".join(str(error).splitlines()))
    sys.stdout.buffer.write(f"dcg-reply {reply.status}\n{reply.stdout}".encode(errors="replace"))
    sys.stderr.buffer.write(_readable(reply.stderr))
    sys.stdout.flush()
    sys.stderr.flush()
