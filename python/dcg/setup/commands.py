"""The command that an agent's settings use to start dcg."""

import json
import os
import shlex
import shutil

from dcg.agents.profile import Profile

MISSING = (
    "This project checks agent commands with dcg (Destructive Command Guard), which is not on PATH. "
    "Ask the user to install it: get the dcg source from whoever set it up here, "
    "and run pipx install . in that folder."
)


def local(agent: Profile, agent_id: str, gate: str, *, turn: bool) -> str:
    """For the user's own settings: a full path, since agents do not always have the shell's PATH."""
    if os.name != "nt" or agent.launch in ("posix", "words"):
        program = shlex.quote(gate.replace(os.sep, "/"))
    elif agent.launch == "cmd":
        program = _without_spaces(gate)
    else:
        program = "& '" + gate.replace("'", "''") + "'"
        if not turn:
            return _powershell(program, agent_id)
    return _never_failing(agent, program, agent_id) if turn else f"{program} --agent {agent_id}"


def portable_turn(agent: Profile, agent_id: str) -> dict[str, str]:
    """As `portable`, for a turn's start or end: where dcg is missing, nothing happens."""
    plain = _never_failing(agent, "dcg", agent_id)
    posix = f"command -v dcg >/dev/null && {plain}"
    if agent.command_per_shell:
        return {"bash": posix, "powershell": plain}
    return {"command": posix if os.name != "nt" or agent.launch == "posix" else plain}


def portable(agent: Profile, agent_id: str) -> dict[str, str]:
    """The command keys for settings that are committed: no path, and a message where dcg is missing."""

    def posix(complaint: str) -> str:
        return f"command -v dcg >/dev/null || {{ {complaint}; exit 2; }}; exec dcg --agent {agent_id}"

    if agent.command_per_shell:
        # These agents show the reason on stdout, and never stderr.
        reply = json.dumps({"permissionDecision": "deny", "permissionDecisionReason": MISSING})
        absent = f"if (!(Get-Command dcg -ErrorAction Ignore)) {{ '{reply}'; exit 2 }}"
        return {"bash": posix(f"echo '{reply}'"), "powershell": f"{absent}; {_powershell('dcg', agent_id)}"}
    if os.name != "nt" or agent.launch == "posix":
        return {"command": posix(f"echo '{MISSING}' >&2")}
    # Both of these mean the same to a POSIX shell.
    return {"command": f"dcg --agent {agent_id}" if agent.launch == "cmd" else _powershell("dcg", agent_id)}


def argv(agent: Profile, command: str) -> list[str]:
    """How the agent starts this command."""
    if agent.launch == "words":
        program, *arguments = shlex.split(command)
        return [os.path.expanduser(program), *arguments]
    if os.name != "nt":
        return ["/bin/sh", "-c", command]
    if agent.launch == "cmd":
        return ["cmd", "/c", command]
    if agent.launch == "posix":
        git = shutil.which("git") or ""
        return [shutil.which("sh") or os.path.join(git, "..", "..", "bin", "sh.exe"), "-c", command]
    return ["powershell", "-NoProfile", "-Command", command]


def _never_failing(agent: Profile, program: str, agent_id: str) -> str:
    """`--turn` covers the gate's own failures. The shell covers a gate that is gone, killed or too old."""
    ending = {"words": "", "cmd": " || exit 0"}.get(agent.launch, "; exit 0")
    return f"{program} --agent {agent_id} --turn{ending}"


def _powershell(program: str, agent_id: str) -> str:
    # PowerShell would turn the blocking status 2 into 1.
    return f"{program} --agent {agent_id}; exit $LASTEXITCODE"


def _without_spaces(path: str) -> str:
    """The path's short form, for an agent that garbles quotes."""
    import ctypes

    short = ctypes.create_unicode_buffer(32768)
    found = " " in path and ctypes.CDLL("kernel32").GetShortPathNameW(path, short, len(short))
    return short.value if found else path
