"""Port forwards, through which `localhost` is another machine."""

from __future__ import annotations

import os

from dcg import _core
from dcg.cached import remembered
from dcg.files import IfPossible
from dcg.patterns import compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_FORWARDS = compiled(
    r"^(\S*/)?(ssh|autossh|plink)\b.* -\w*L|^(\S*/)?(socat|kubefwd|cloudflared|tsh|boundary)\s"
    r"|^(\S*/)?(kubectl|oc|fly|flyctl|pscale|gcloud|aws|az|session-manager-plugin|python\S*)\s"
    r".*(port-forward|\bproxy\b|\bconnect\b|tunnel|[pP]ortForward|StartSession| -L)"
)
# These choose a database's usual port by themselves.
_PROXIES = compiled(r"^(\S*/)?(cloud[-_]sql[-_]proxy|alloydb-auth-proxy|pscale connect|kubefwd)\b")


def is_forwarded(ports: Iterable[str], commands: Iterable[str]) -> bool:
    """Whether one of these command lines may forward one of these local ports."""
    wanted = set(ports)
    for command in commands:
        if _PROXIES.search(command):
            named = compiled(r"(?:port[= ]|-p |=tcp:)(\d+)").findall(command)
            if not named or wanted.intersection(named):
                return True
        elif _FORWARDS.search(command):
            # In `15432:db:5432`, the last port is the far one.
            near = compiled(r"(\d+):(?:[^\s:]+:)?\d+(?=\s|$)").sub(lambda found: found[1], command)
            if wanted.intersection(compiled(r"\d+").findall(near)):
                return True
    return False


@remembered(1)
def running_forwards(_line: object) -> list[str]:
    """`_line` is only the cache's key, so that processes are listed once for each command."""
    return [it for it in _running_commands() if _PROXIES.search(it) or _FORWARDS.search(it)]


def _running_commands() -> Iterator[str]:
    if os.path.isdir("/proc/self"):
        for process in filter(str.isdigit, os.listdir("/proc")):
            with IfPossible(), open(f"/proc/{process}/cmdline", "rb") as file:
                yield os.fsdecode(file.read(4096)).replace("\0", " ")
    elif os.name == "posix":
        with IfPossible():
            yield from os.fsdecode(
                _core.Process(["/bin/ps", "-axww", "-o", "command="]).finish(2)[1]
            ).splitlines()
