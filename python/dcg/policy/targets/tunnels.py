"""Port forwards, through which `localhost` is another machine."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from dcg import _core

_FORWARDS = re.compile(
    r"^(\S*/)?(ssh|autossh|plink)\b.* -\w*L|^(\S*/)?(socat|kubefwd|cloudflared|tsh|boundary)\s"
    r"|^(\S*/)?(kubectl|oc|fly|flyctl|pscale|gcloud|aws|az|session-manager-plugin|python\S*)\s"
    r".*(port-forward|\bproxy\b|\bconnect\b|tunnel|[pP]ortForward|StartSession| -L)"
)
# These choose a database's usual port by themselves.
_PROXIES = re.compile(r"^(\S*/)?(cloud[-_]sql[-_]proxy|alloydb-auth-proxy|pscale connect|kubefwd)\b")


def is_forwarded(ports: Iterable[str], commands: Iterable[str]) -> bool:
    """Whether one of these command lines may forward one of these local ports."""
    wanted = set(ports)
    for command in commands:
        if _PROXIES.search(command):
            named = re.findall(r"(?:port[= ]|-p |=tcp:)(\d+)", command)
            if not named or wanted.intersection(named):
                return True
        elif _FORWARDS.search(command):
            # In `15432:db:5432`, the last port is the far one.
            near = re.sub(r"(\d+):(?:[^\s:]+:)?\d+(?=\s|$)", r"\1", command)
            if wanted.intersection(re.findall(r"\d+", near)):
                return True
    return False


@lru_cache(1)
def running_forwards(_line: object) -> list[str]:
    """`_line` is only the cache's key, so that processes are listed once for each command."""
    return [it for it in _running_commands() if _PROXIES.search(it) or _FORWARDS.search(it)]


def _running_commands() -> Iterator[str]:
    if os.path.isdir("/proc/self"):
        for path in glob.iglob("/proc/[0-9]*/cmdline"):
            with suppress(OSError), open(path, "rb") as file:
                yield os.fsdecode(file.read(4096)).replace("\0", " ")
    elif os.name == "posix":
        with suppress(OSError):
            yield from os.fsdecode(
                _core.Process(["/bin/ps", "-axww", "-o", "command="]).finish(2)[1]
            ).splitlines()
