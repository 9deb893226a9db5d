"""What a client's own files add to its target. A pack names the file after `file:`.

Those are the current context of kubectl, Helm and Docker, Terraform's workspace, Pulumi's stack, the project
of gcloud and Firebase, Azure's subscription, the endpoint of an AWS profile or an `mc` alias, MySQL's host,
Rails' `config/database.yml`, and a framework's `.env` files.
"""

from __future__ import annotations

import os

from dcg.patterns import compiled, escaped
from dcg.policy.targets.documents import assignments, mapping, sections, table, tables
from dcg.policy.targets.kubernetes import read_kubeconfig
from dcg.policy.targets.leg import Leg
from dcg.policy.targets.situation import Unreadable
from dcg.words import UNKNOWN, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def _docker(leg: Leg, _name: str, path: str) -> None:
    leg.drop("host", "port")
    folder = leg.last("--config", "$DOCKER_CONFIG", default=os.path.dirname(path))
    hosts, contexts = leg.given("--host"), leg.given("--context")
    if not hosts and not contexts:
        hosts, contexts = leg.given("$DOCKER_HOST"), leg.given("$DOCKER_CONTEXT")
    if not hosts and not contexts:
        current = mapping(leg.read(f"{folder}/config.json")).get("currentContext") or "default"
        contexts = leg.situation.switched("host", [Word(current)], leg.program)
    leg.add("host", hosts)
    for context in (it for it in contexts if it != "default"):
        from hashlib import sha256

        leg.add("context", [context])
        described = mapping(
            leg.read(f"{folder}/contexts/meta/{sha256(os.fsencode(context)).hexdigest()}/meta.json")
        )
        leg.add("host", [str(table(table(described.get("Endpoints")).get("docker")).get("Host") or UNKNOWN)])


def _aws(leg: Leg, name: str, path: str) -> None:
    """Only the option is sure to outrank a service's own endpoint."""
    if leg.given("--endpoint-url"):
        return
    situation = leg.situation
    variables = situation.variables(leg.host)
    service = "".join(situation.invocation.operands[:1]).upper().removesuffix("API").replace("-", "_")
    own = {key: value for key, value in variables.items() if key.startswith("AWS_ENDPOINT_URL_")}
    if chosen := own.get(f"AWS_ENDPOINT_URL_{service}"):
        leg.drop(name, "port")
        leg.add(name, [chosen])
    elif leg.values(name):
        leg.add(name, own.values())  # A service's id may differ from its command.
    profiles = sections(leg.read(leg.last("$AWS_CONFIG_FILE", default=path)))
    found = [
        profiles.get(f"profile {it}") or profiles.get(it, {})
        for it in leg.values("profile") or [Word("default")]
    ]
    if not leg.values(name) and all("endpoint_url" in it and "services" not in it for it in found):
        leg.add(name, (it["endpoint_url"] for it in found))
    switch = "ignore_configured_endpoint_urls"
    settings = [variables.get(f"AWS_{switch.upper()}", ""), *(it.get(switch, "") for it in found)]
    if "true" in map(str.lower, settings):
        leg.drop(name, "port")


def _gcloud(leg: Leg, name: str, path: str) -> None:
    leg.drop(name)
    leg.add(name, leg.given("--project", "$CLOUDSDK_CORE_PROJECT"))
    if leg.values(name):
        return
    usual = os.path.join(os.environ.get("APPDATA", ""), "gcloud") if os.name == "nt" else path
    folder = leg.last("$CLOUDSDK_CONFIG", default=usual)
    chosen = leg.given("--configuration", "$CLOUDSDK_ACTIVE_CONFIG_NAME")
    leg.add("profile", chosen)
    active = chosen[-1] if chosen else (leg.read(f"{folder}/active_config") or "").strip() or "default"
    properties = sections(leg.read(f"{folder}/configurations/config_{active}"))
    leg.default_to(name, [properties.get("core", {}).get("project", "")])


def _azure(leg: Leg, name: str, path: str) -> None:
    profile = mapping(leg.read(leg.moved(path, "$AZURE_CONFIG_DIR")))
    subscriptions = tables(profile.get("subscriptions"))
    names = {str(it.get("id")): Word(it.get("name", "")) for it in subscriptions}
    leg.default_to(name, (str(it.get("name", "")) for it in subscriptions if it.get("isDefault") == "true"))
    leg.parts = [
        (part, names.get(value) or value) if part == name else (part, value) for part, value in leg.parts
    ]


def _minio(leg: Leg, name: str, path: str) -> None:
    """An operand is `ALIAS/BUCKET/KEY`, or a path on this machine if there is no such alias."""
    situation, operands = leg.situation, leg.values(name)
    leg.drop(name)
    places = [(*operand.split("/"), "")[:2] for operand in operands]
    for alias, bucket in places:
        leg.parts += [(name, Word(alias)), ("bucket", Word(bucket or "*"))]
    variables = situation.variables(leg.host)
    config = mapping(leg.read(leg.moved(path, "--config-dir", "$MC_CONFIG_DIR")))
    is_unsure = "MC_CONFIG_ENV_FILE" in variables or name in dict(situation.invocation.retargets)
    for alias, _ in places:
        url = variables.get(f"MC_HOST_{alias}") or table(table(config.get("aliases")).get(alias)).get("url")
        leg.add("host", [UNKNOWN] if is_unsure else filter(None, [str(url or "")]))
        leg.throwaway = leg.throwaway if url and not situation.invocation.has("--stdin") else None


def _nearest(leg: Leg, names: tuple[str, ...]) -> str | None:
    """The first of these files in the call's folder, or above it."""
    if leg.host != "local" or not leg.situation.invocation.directory:
        return None
    folder = leg.situation.path(".")
    while True:
        for path in (os.path.join(folder, name) for name in names):
            if os.path.isfile(path):
                return path
        if folder == (folder := os.path.dirname(folder)):
            return None


def _pulumi(leg: Leg, name: str, path: str) -> None:
    """The selection is kept under the project's name and a digest of its file's path."""
    if leg.values(name) or not (file := _nearest(leg, ("Pulumi.yaml", "Pulumi.yml", "Pulumi.json"))):
        return
    from hashlib import sha1

    home, folder = os.path.split(path)
    home = leg.last("$PULUMI_HOME", default=home)
    digest = sha1(os.fsencode(file), usedforsecurity=False).hexdigest()
    stored = mapping(
        leg.read(f"{home}/{folder}/{mapping(leg.read(file)).get('name')}-{digest}-workspace.json")
    )
    leg.default_to(name, [str(stored.get("stack", ""))])


def _firebase(leg: Leg, name: str, path: str) -> None:
    """A project may be chosen by an alias from `.firebaserc`."""
    if not (file := _nearest(leg, ("firebase.json",))):
        return
    root = os.path.dirname(file)
    aliases = table(mapping(leg.read(f"{root}/.firebaserc", is_shared=True)).get("projects"))
    if not leg.values(name):
        home, folder = os.path.split(path)
        stored = leg.read(f"{leg.last('$XDG_CONFIG_HOME', default=home)}/{folder}/firebase-tools.json")
        active = table(mapping(stored).get("activeProjects")).get(root)
        usual = next(iter(aliases)) if len(aliases) == 1 else "default" * ("default" in aliases)
        leg.default_to(name, [str(active or usual)])
    chosen = leg.values(name)
    leg.drop(name)
    leg.add(name, (str(aliases.get(it, it)) for it in chosen))
    leg.add("alias", (it for it in chosen if it in aliases and it != "default"))


def _mysql(leg: Leg, name: str, path: str) -> None:
    if leg.given("--host"):
        return
    # The login file is encrypted.
    if leg.situation.is_live and os.path.exists(os.path.expanduser("~/.mylogin.cnf")):
        leg.add(name, [UNKNOWN])
    for file in ("/etc/my.cnf", "/etc/mysql/my.cnf", path):
        text = leg.read(file) or ""
        groups = (
            it
            for group, it in sections(text).items()
            if compiled(r"client.*|mysql(admin)?|mariadb-client").fullmatch(group)
        )
        leg.add(name, (group["host"] for group in groups if "host" in group))
        if file == path and "!include" in text:
            raise Unreadable


def _psql(leg: Leg, _name: str, path: str) -> None:
    if (text := leg.read(path)) and compiled(r"(?m)^\s*\\(c|connect)\b").search(text):
        raise Unreadable


def _dotenv(leg: Leg, _name: str, path: str) -> None:
    """A variable that is set outranks the files, and an environment's own file outranks the common one."""
    own = [f"{path}.{it}" for it in leg.values("environment")[-1:] if it.is_known]
    found = assignments(leg.read(path))
    for file in own:
        found |= assignments(leg.read(file, is_shared=True)) | assignments(leg.read(f"{file}.local"))
    given = {name for name, _ in leg.parts}
    for name, source, _ in leg.choices:
        if source[:1] == "$" and name not in given and (value := found.get(source[1:])):
            leg.add(name, [compiled(r"\$\{.*?\}|\$\w+").sub(UNKNOWN, value)])


def _prisma(leg: Leg, _name: str, path: str) -> None:
    """The schema says which variable holds the address, and migrations prefer its `directUrl`."""
    import glob

    folder = glob.escape(leg.situation.path(".")) if leg.host == "local" else None
    patterns = (
        "prisma/*.prisma",
        "prisma/schema/*.prisma",
        "*.prisma",
        "prisma.config.*",
        ".config/prisma.*",
    )
    files = [file for it in patterns for file in glob.glob(f"{folder}/{it}")] if folder else []
    text = "\n".join(leg.read(file, is_shared=True) or "" for file in {path, *files})
    addresses = compiled(r"(?m)(?:^|[{,])\s*(?:url|directUrl)\s*[=:]([^,\n]*)").findall(text)
    if not all(compiled(r"\bDATABASE_URL\b").search(address) for address in addresses):
        raise Unreadable


def _rails(leg: Leg, name: str, path: str) -> None:
    """What the file spells out for the environment. A URL in a variable outranks it."""
    if leg.values(name) or not leg.values("environment"):
        return
    text = compiled(r"(?m)^\s*<%[^=].*%>\s*$").sub("", leg.read(path, is_shared=True) or "")
    try:
        config = mapping(compiled(r"<%.*?%>").sub("$", text))
    except Unreadable:
        return  # It is YAML only once Ruby has run.
    for environment in leg.values("environment"):
        own = _merged(config.get(environment))
        for settings in [_merged(it) for it in own.values() if isinstance(it, dict)] + [own]:
            given = [(name, settings.get("url") or settings.get("database")), ("host", settings.get("host"))]
            for part, value in given:
                if isinstance(value, str) and value and "$" not in value:
                    leg.add("file" if ".sqlite" in value and "://" not in value else part, [value])


def _merged(found: object) -> dict[str, object]:
    """A YAML table, with the keys that its `<<` brings in. In Ruby those outrank the keys above them."""
    merged: dict[str, object] = {}
    for key, value in table(found).items():
        for one in map(_merged, reversed(tables(value))) if key == "<<" else [{key: value}]:
            merged |= one
    return merged


def _cached_config(leg: Leg, _name: str, path: str) -> None:
    """Once its config is cached, Laravel reads no variable."""
    if leg.read(path) is not None:
        raise Unreadable


def _by_environment(leg: Leg, _name: str, path: str) -> None:
    """A file with no section for the environment holds for all of them."""
    stem = os.path.splitext(path)[0]
    texts = (leg.read(f"{stem}.{it}", is_shared=True) for it in ("json", "js", "cjs", "mjs", "ts"))
    for text in filter(None, texts):
        if not all(
            compiled(rf"""\b{escaped(it)}["']?\s*:""").search(text) for it in leg.values("environment")
        ):
            raise Unreadable


READERS: dict[str, Callable[[Leg, str, str], None]] = {
    "~/.kube/config": read_kubeconfig,
    "~/.docker/config.json": _docker,
    "~/.aws/config": _aws,
    "~/.config/gcloud": _gcloud,
    "~/.azure/azureProfile.json": _azure,
    "~/.mc/config.json": _minio,
    "~/.pulumi/workspaces": _pulumi,
    "~/.config/configstore": _firebase,
    ".firebaserc": lambda *_: None,  # `_firebase` reads it.
    "~/.my.cnf": _mysql,
    "config/database.yml": _rails,
    "~/.psqlrc": _psql,
    ".env": _dotenv,
    "prisma/schema.prisma": _prisma,
    "bootstrap/cache/config.php": _cached_config,
    "knexfile.js": _by_environment,
    "config/config.json": _by_environment,
}
