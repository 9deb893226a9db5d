"""Whether all that an invocation acts on is on this machine, and named as a test. Any doubt means no."""

from __future__ import annotations

import os
from itertools import chain

from dcg.policy.targets.addresses import is_local, parts_of
from dcg.policy.targets.leg import Leg
from dcg.policy.targets.names import Names
from dcg.policy.targets.route import PASS_VARIABLES_ON, Route
from dcg.policy.targets.situation import Unreadable
from dcg.words import Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_DATABASE_PARTS = {"host", "port", "database", "file", "environment", "project"}
_USUAL_PORTS = {"mysql": ["3306"], "mysqladmin": ["3306"], "mongosh": ["27017"], "sqlcmd": ["1433"]}
_USUAL_PORTS |= {"redis-cli": ["6379"]}
_EMULATOR_PORTS = {"4566": "*", "5000": "*", "8000": "dynamodb", "9324": "sqs"}
"""LocalStack, Moto, DynamoDB Local and ElasticMQ. MinIO is left out, since people keep real data in it."""
_KEEP_THE_CONTEXT = ("kubectl", "kubectx", "kubens", "helm", "sleep", "cd")


def is_throwaway(route: Route, names: Names) -> bool:
    client = route.client
    if client.throwaway is None or client.situation.invocation.is_guess:
        return False
    try:
        return (
            _TESTS[client.throwaway](client, names)
            and all(_is_here(leg) for leg in route.legs)
            and all(_keeps_target(leg, names) for leg in route.legs if leg is not client)
            and not _may_be_led_elsewhere(route)
        )
    except Unreadable:
        return False


def _is_test_database(leg: Leg, names: Names) -> bool:
    return bool(leg.values("database", "file")) and _has_only_test_databases(leg, names)


def _is_test_environment(leg: Leg, names: Names) -> bool:
    environments = leg.values("environment")
    return (
        bool(environments) and all(map(names.is_test, environments)) and _has_only_test_databases(leg, names)
    )


def _has_only_test_databases(leg: Leg, names: Names) -> bool:
    files = leg.values("file")
    if leg.host == "local":
        files += [Word(leg.situation.path(it)) for it in files if it != ":memory:"]
    databases = [os.path.basename(it) for it in [*leg.values("database"), *files]]
    is_script = leg.program == "mongosh" and any(it.endswith((".js", ".mongodb")) for it in databases)
    return (
        {name for name, _ in leg.parts} <= _DATABASE_PARTS
        and all(it == ":memory:" or names.is_test(it) for it in databases)
        and not is_script
    )


def _is_test_cluster(leg: Leg, names: Names) -> bool:
    """Any cluster may be called `test`, so then its config must show where it is."""
    contexts = leg.values("context")
    is_named = contexts and leg.values("host") and all(map(names.is_test, contexts))
    return bool(leg.has_test_name or is_named) and (leg.host == "local" or not leg.situation.invocation.hops)


def _is_emulator(leg: Leg, names: Names) -> bool:
    hosts, ports = leg.values("host"), leg.values("port")
    service = "".join(leg.situation.invocation.operands[:1])
    addresses = [f"{host}:{port}" for host in hosts for port in ports or [Word("")]]
    return bool(hosts) and (
        (bool(ports) and all(_EMULATOR_PORTS.get(port) in ("*", service) for port in ports))
        or all("localstack" in it or names.is_test(it) for it in addresses)
        or (bool(leg.values("bucket")) and all(map(names.is_test, leg.values("bucket"))))
    )


def _is_test_server(leg: Leg, names: Names) -> bool:
    """Its databases have no names, so its container, socket or address must have one."""
    if any(source in ("--cluster", "--url", "--dsn", "-d") for source, _ in leg.others()):
        return False
    if leg.host != "local":
        return bool(leg.container) and all(map(names.is_test, leg.container))
    ports = leg.values("port") or _USUAL_PORTS.get(leg.program, [""])
    return all(
        names.is_test(os.path.basename(host))
        if host.startswith("/")
        else names.is_test(f"{host}:{port}") or names.is_test(f"localhost:{port}")
        for host in leg.values("host") or [Word("localhost")]
        for port in ports
    )


def _is_test_project(leg: Leg, names: Names) -> bool:
    from dcg.policy.targets import compose

    return leg.host == "local" and compose.is_test_project(leg, names)


_TESTS: dict[str, Callable[[Leg, Names], bool]] = {
    "database": _is_test_database,
    "postgres": _is_test_database,
    "database-file": _is_test_database,
    "environment": _is_test_environment,
    "cluster": _is_test_cluster,
    "server": _is_test_server,
    "emulator": _is_emulator,
    "compose": _is_test_project,
}


def _is_here(leg: Leg) -> bool:
    """An operand that is not known may be an option, such as `--host`."""
    if leg.program in PASS_VARIABLES_ON:
        return leg.host != "remote"
    addresses = [value for _, value in leg.others() if "://" in value and not value.startswith("s3:")]
    hosts = [value for it in addresses for name, value in parts_of("host", it) if name == "host"]
    is_runner = leg.program in ("docker", "podman", "kubectl")
    return (
        leg.host != "remote"
        and all(map(is_local, [*leg.values("host"), *([] if is_runner else hosts)]))
        and all(value.is_known for name, value in leg.parts if name != "namespace")
        and not any(value.starts_unknown for source, value in leg.others() if not source)
        and all(Word(source).is_known for source, value in leg.others())
    )


def _keeps_target(leg: Leg, names: Names) -> bool:
    """A program such as `dotenv` or `heroku run` gives its command variables that dcg cannot see."""
    if leg.program == "kubectl":
        return _is_test_cluster(leg, names)
    if leg.program in ("docker", "podman"):
        passed = (source for source, value in leg.others() if source != "--env" or "=" not in value)
        return not any(source.startswith("--env") for source in passed)
    return leg.program in PASS_VARIABLES_ON and not any("env-file" in source for source, _ in leg.others())


def _may_be_led_elsewhere(route: Route) -> bool:
    client = route.client
    situation = client.situation
    earlier = situation.earlier if situation.invocation.after_change else []
    # A framework's test environment is usually entered through `eval "$(rbenv init -)"` or the like.
    may_be_set = "$" in dict(situation.invocation.retargets) or not all(
        Word(step.program).is_known for step in earlier
    )
    if may_be_set and client.throwaway != "environment":
        return True
    if any(leg.follows_config for leg in route.legs) and not all(
        step.roles or step.program in (*_KEEP_THE_CONTEXT, *PASS_VARIABLES_ON) or ":" in step.program
        for step in earlier
    ):
        return True
    if situation.rewrites_what_was_read():
        return True
    ports = [port for leg in route.legs if leg.host == "local" for port in _ports(leg)]
    if not ports:
        return False
    from dcg.policy.targets import tunnels

    commands = (" ".join(step.argv) for step in situation.earlier)
    return tunnels.is_forwarded(
        ports, chain(commands, tunnels.running_forwards(situation.line) if situation.is_live else [])
    )


def _ports(leg: Leg) -> list[str]:
    """The ports that it may connect to. With no host, most database clients use a socket instead."""
    if not leg.values("host") and leg.program not in ("mongosh", "sqlcmd", "redis-cli"):
        return []
    usual = ["5432"] if leg.throwaway == "postgres" else _USUAL_PORTS.get(leg.program, ["5432", "3306"])
    return [*leg.values("port")] or (usual if leg.throwaway not in (None, "compose") else [])
