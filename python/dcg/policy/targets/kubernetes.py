"""The context, cluster and namespace that a Kubernetes client would use."""

from __future__ import annotations

import os

from dcg.patterns import compiled
from dcg.policy.targets.addresses import parts_of
from dcg.policy.targets.documents import mapping, table, tables
from dcg.policy.targets.leg import Leg
from dcg.policy.targets.situation import Unreadable
from dcg.words import UNKNOWN, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MINIKUBE_NETWORKS = r"192\.168\.(39|49|58|59|64|67|99|105)\.\d+"
_PRIVATE_NETWORKS = r"(192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+){2}"


class _Kubeconfig:
    """Of several files, the first to set a value wins."""

    def __init__(self, leg: Leg, paths: list[str]) -> None:
        self._files = [mapping(leg.read(path), first_only=True) for path in paths]
        self.is_empty = not any(self._files)
        self.current = next(
            (str(it["current-context"]) for it in self._files if it.get("current-context")), ""
        )

    def entry(self, kind: str, name: str) -> dict[str, Any]:
        entries = (entry for file in self._files for entry in tables(file.get(f"{kind}s")))
        return next((table(entry.get(kind)) for entry in entries if entry.get("name") == name), {})


def read_kubeconfig(leg: Leg, _name: str, usual_path: str) -> None:
    leg.drop("context")
    situation = leg.situation
    listed = [path for value in leg.given("$KUBECONFIG") for path in value.split(os.pathsep) if path]
    paths = [leg.last("--kubeconfig")] if leg.given("--kubeconfig") else listed
    contexts = leg.given("--context", "--kube-context", "$HELM_KUBECONTEXT")
    # One of many files says nothing about the context that is chosen.
    leg.add("config", paths if len(paths) == 1 and not contexts else [])
    try:
        config = _Kubeconfig(leg, paths or [usual_path])
    except Unreadable:
        config = _Kubeconfig(leg, [])
        leg.add("host", [UNKNOWN])
    if UNKNOWN in situation.switched("context", [Word("-")]) or (paths and config.is_empty):
        leg.add("host", [UNKNOWN])
    leg.follows_config = not contexts
    contexts = contexts or situation.switched("context", [Word(config.current)] if config.current else [])
    # `use-context` fails for a context that is not there, and the current one stays.
    is_missing = leg.follows_config and not all(config.entry("context", name) for name in contexts)
    if is_missing and config.current and not situation.needs_switch_to_succeed():
        contexts = [*dict.fromkeys([*contexts, Word(config.current)])]
    leg.add("context", contexts)
    entries = [config.entry("context", name) for name in contexts]
    if not leg.values("namespace"):
        configured = [Word(entry["namespace"]) for entry in entries if entry.get("namespace")]
        leg.add("namespace", situation.switched("namespace", configured))
    leg.has_test_name = bool(contexts) and all(
        compiled("minikube|(kind|k3d)-.+").fullmatch(it) for it in contexts
    )
    # `kubectl config set-context` can give a context another cluster.
    if any("--cluster" in text for name, text in situation.invocation.retargets if name == "namespace"):
        leg.add("host", [UNKNOWN])
    if servers := leg.given("--server", "--kube-apiserver", "$HELM_KUBEAPISERVER"):
        leg.add("host", servers)
        return
    stated = len(leg.parts)
    for name in leg.given("--cluster") or [Word(entry["cluster"]) for entry in entries if "cluster" in entry]:
        leg.add("cluster", [] if name in contexts else [name])
        _add_server(leg, config.entry("cluster", name), is_minikube=contexts == ["minikube"])
    leg.implied = [] if leg.given("--cluster") else leg.parts[stated:]


def _add_server(leg: Leg, cluster: dict[str, Any], *, is_minikube: bool) -> None:
    """minikube's node is a container or a virtual machine, with an address of its own."""
    parts = parts_of("host", str(cluster.get("server") or UNKNOWN))
    networks = (
        _PRIVATE_NETWORKS if ".minikube" in str(cluster.get("certificate-authority")) else _MINIKUBE_NETWORKS
    )
    if not (is_minikube and parts and compiled(networks).fullmatch(parts[0][1])):
        leg.parts += parts
    leg.add("host", filter(None, [str(cluster.get("proxy-url", ""))]))
