"""Whether `compose down` would remove only what belongs to a test project."""

from __future__ import annotations

import os

from dcg.patterns import compiled
from dcg.policy.targets.documents import assignments, mapping, table
from dcg.policy.targets.leg import Leg
from dcg.policy.targets.names import Names
from dcg.policy.targets.situation import Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_COMPOSE_FILE = compiled(r"(docker-)?compose([.-].+)?\.ya?ml")
_USUAL_FILE = compiled(r"(docker-)?compose(\.override)?\.ya?ml")


class _Project:
    def __init__(self, leg: Leg, files: list[str], folder: str, name: str | None) -> None:
        self.volumes: dict[str, dict[str, Any]] = {}
        self.services: dict[str, dict[str, Any]] = {}
        written = None
        for content in (mapping(leg.read(file, is_shared=True)) for file in files):
            if "include" in content or "<<" in content:
                raise Unreadable
            written = content.get("name") or written
            for kept, key in ((self.volumes, "volumes"), (self.services, "services")):
                for one, settings in table(content.get(key)).items():
                    kept.setdefault(one, {}).update(table(settings))
        self.name = str(name or written or compiled(r"[^a-z0-9_-]").sub("", os.path.basename(folder).lower()))

    def volume_names(self, *, with_external: bool) -> set[str]:
        names = set()
        for key, settings in self.volumes.items():
            is_external = settings.get("external", "false") != "false"
            if with_external or not is_external:
                names.add(str(settings.get("name") or (key if is_external else f"{self.name}_{key}")))
        return names

    def keeps_data_in_container(self, service: str) -> bool:
        """An anonymous volume goes with its container, and database images make one unless given another."""
        mounts = self.services[service].get("volumes") or []
        is_anonymous = (":" not in it if isinstance(it, str) else "source" not in it for it in mounts)
        return any(is_anonymous) or not (mounts or self.volumes)


def is_test_project(leg: Leg, names: Names) -> bool:
    """A project is named for its folder unless told otherwise, so two files there share their volumes."""
    situation = leg.situation
    files = [situation.path(path) for value in leg.values("compose-file") for path in value.split(os.pathsep)]
    folder = situation.path(
        leg.last("--project-directory", default=os.path.dirname(files[0]) if files else ".")
    )
    usual = assignments(leg.read(f"{folder}/.env")) | assignments(leg.read(".env"))
    chosen: dict[str, str] = {}
    for env_file in leg.given("--env-file"):
        chosen |= assignments(leg.read(env_file, is_shared=True))
    variables = chosen if leg.given("--env-file") else usual
    if not files and "COMPOSE_FILE" in variables:
        files = [situation.path(path) for path in variables["COMPOSE_FILE"].split(os.pathsep)]
    folders = {folder, situation.path(".")}
    beside = [
        f"{one}/{it}" for one in sorted(folders) if os.path.isdir(one) for it in sorted(os.listdir(one))
    ]
    others = [
        it for it in beside if _COMPOSE_FILE.fullmatch(os.path.basename(it)) and not _is_test(it, names)
    ]
    defaults = [it for it in others if _USUAL_FILE.fullmatch(os.path.basename(it))]
    given = [variables.get("COMPOSE_PROJECT_NAME"), *leg.values("project")][-1]
    own = _Project(leg, files or defaults, folder, given)
    # A folder that is named `test` holds the development project too.
    is_named = names.is_test(own.name) and own.name != os.path.basename(folder).lower()
    if not is_named and not (files and all(_is_test(it, names) for it in files)):
        return False
    usual_name = situation.inherited.get("COMPOSE_PROJECT_NAME") or usual.get("COMPOSE_PROJECT_NAME")
    removed = own.volume_names(with_external=False)
    if any("$" in name or names.is_production(name) for name in [own.name, *removed]):
        return False
    # A volume with a name of its own is open to every project on the machine.
    if not all(names.is_test(it) for it in removed & {str(one.get("name")) for one in own.volumes.values()}):
        return False
    for file in others:
        other = _Project(leg, [file] if file not in defaults else defaults, os.path.dirname(file), usual_name)
        if is_named and other.name == own.name and not leg.given("--project-name") and not files:
            return False  # That is the project's everyday name.
        kept = other.volume_names(with_external=True)
        if removed & kept or (removed and not is_named and any("$" in name for name in kept)):
            return False
        if other.name == own.name and any(
            map(other.keeps_data_in_container, own.services.keys() & other.services)
        ):
            return False
    return True


def _is_test(path: str, names: Names) -> bool:
    return names.is_test(os.path.basename(path))
