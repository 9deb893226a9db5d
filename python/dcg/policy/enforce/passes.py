"""Recent denials, each with a short code, and the passes that the user has given for them.

A command is stored only as a keyed hash and in its masked form.
"""

from __future__ import annotations

import os
import time

from dcg._core import digest, to_json
from dcg.records import list_records, read_record, remove_record, write_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal, NotRequired, TypedDict

    class Denial(TypedDict):
        """As it is stored. A pass is a denial with a `scope`."""

        seal: str
        """The keyed hash of the command and its place."""
        findings: list[str]
        rules: list[str]
        limits: list[str]
        reason: str
        command: str
        parts: list[str]
        obstacle: str | None
        shell: Literal["bash", "powershell", "cmd"]
        cwd: str
        agent: str
        session: str | None
        time: NotRequired[float]
        scope: NotRequired[Literal["once", "session"]]
        undoable: NotRequired[bool]


LIFETIME = 86400
CODE_LENGTH = 6
_MOST_DENIALS = 200


class Passes:
    def __init__(self, state_dir: str) -> None:
        self._folder = os.path.join(state_dir, "passes")
        self._key: bytes | None = None

    def keyed_hash(self, *parts: object) -> str:
        """A hash that cannot be guessed from, or searched for, without this user's key."""
        if self._key is None:
            self._key = self._load_key()
        return digest(to_json(parts).encode(), self._key)[:32]

    def remember(self, denial: Denial) -> str:
        """Keep a denial, and give its code."""
        write_record(self._path("denied", denial["seal"]), {**denial, "time": time.time()})
        self._tidy("denied")
        return code(denial)

    def denials(self) -> list[Denial]:
        return self._current("denied")

    def granted(self) -> list[Denial]:
        return self._current("granted")

    def any_granted(self) -> bool:
        return bool(list_records(os.path.join(self._folder, "granted")))

    def grant_once(self, denial: Denial) -> None:
        self._grant(denial["seal"], {**denial, "scope": "once"})

    def grant_session(self, denial: Denial) -> None:
        for rule in denial["rules"]:
            name = self.keyed_hash(denial["agent"], denial["session"], rule)
            self._grant(name, {**denial, "scope": "session", "rules": [rule]})

    def use_once(self, command_hash: str, findings: list[str], receipt: str) -> Denial | None:
        """Spend the pass for a command, unless it now has a finding that the user was not shown.

        It is moved to `receipt`, where other calls for the same tool use find it.
        """

        def covering(path: str) -> Denial | None:
            given = _read(path)
            return given if given and set(findings) <= set(given["findings"]) else None

        if covering(granted := self._path("granted", command_hash)):
            try:
                os.replace(granted, receipt)
                os.utime(receipt)
            except FileNotFoundError:
                pass
        return covering(receipt)

    def allows_in_session(self, agent: str, session: str, rule: str) -> bool:
        return _read(self._path("granted", self.keyed_hash(agent, session, rule))) is not None

    def forget(self, kind: str, prefix: str = "") -> int:
        """Remove the `denied` or `granted` records whose code starts so, and count them."""
        paths = list_records(os.path.join(self._folder, kind))
        return sum(
            remove_record(path)
            for path in paths
            if (read_record(path) or {}).get("seal", "").startswith(prefix)
        )

    def _grant(self, name: str, record: Denial) -> None:
        write_record(self._path("granted", name), {**record, "time": time.time()})
        remove_record(self._path("denied", record["seal"]))
        self._tidy("granted")

    def _current(self, kind: str) -> list[Denial]:
        """Newest first."""
        records = filter(None, map(_read, list_records(os.path.join(self._folder, kind))))
        return sorted(records, key=lambda record: -record["time"])

    def _tidy(self, kind: str) -> None:
        paths = list_records(os.path.join(self._folder, kind))
        if len(paths) > _MOST_DENIALS:
            # Dropping half at a time keeps this off most calls.
            for path in sorted(paths, key=_written_at)[: -_MOST_DENIALS // 2]:
                remove_record(path)

    def _path(self, kind: str, name: str) -> str:
        return os.path.join(self._folder, kind, f"{name}.json")

    def _load_key(self) -> bytes:
        path = os.path.join(self._folder, "key.json")
        record = read_record(path)
        if record is None:
            record = {"key": os.urandom(32).hex()}
            try:
                write_record(path, record, keep_existing=True)
            except OSError:
                # Another call was first, or the key is damaged, or the file system has no hard links.
                if (first := read_record(path)) is None:
                    write_record(path, record)
                record = first or record
        return str(record.get("key")).encode()


def code(denial: Denial) -> str:
    return denial["seal"][:CODE_LENGTH]


def _read(path: str) -> Denial | None:
    record: Denial | None = read_record(path)  # type: ignore[assignment]
    return record if record and record.get("time", 0) + LIFETIME > time.time() else None


def _written_at(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except OSError:
        return 0
