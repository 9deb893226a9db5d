"""The layers around the hook: rules files, native rules, and git."""

from collections.abc import Iterator, Sequence
from functools import partial

from dcg.agents import Adapter
from dcg.errors import DcgError
from dcg.files import text_or_empty
from dcg.setup import git_hook, native_rules, pre_push, rules_files
from dcg.setup.doctor.check import Check
from dcg.setup.host import NotChecked
from dcg.setup.layers import protection_advice
from dcg.setup.plan import Plan
from dcg.setup.workspace import Workspace

_INIT = "Run `dcg init`."
_MOST_TOKENS = 5000

_rules, _native, _git = partial(Check, "rules_files"), partial(Check, "native_rules"), partial(Check, "git")


def check_rules_files(workspace: Workspace) -> Iterator[Check]:
    texts = []
    for path in rules_files.found(workspace.root):
        try:
            texts.append(text := text_or_empty(path))
        except DcgError as error:
            yield _rules("rules.readable", "warning", str(error), "Make the file readable.")
            continue
        size = f"{path} is about {rules_files.tokens(text)} tokens"
        if rules_files.tokens(text) > _MOST_TOKENS:
            advice = f"Cut it to under {_MOST_TOKENS}, and move detail to files that are read on demand."
            yield _rules("rules.size", "warning", f"{size}, read in every session", advice)
        else:
            yield _rules("rules.size", "ok", size)
        if repeated := rules_files.repeated_lines(text):
            message = f"{path} has {len(repeated)} repeated line(s), such as {repeated[0][:60]!r}"
            yield _rules("rules.repeats", "warning", message, "Say each thing once.")
    if missing := rules_files.unstated("\n\n".join(texts)):
        message = f"the boundary is not stated: no rules file restrains {', '.join(missing)}"
        yield _rules("rules.boundary", "warning", message, _INIT)
    else:
        yield _rules("rules.boundary", "ok", "the boundary is stated")


def check_native_rules(workspace: Workspace, present: Sequence[Adapter]) -> Iterator[Check]:
    rules = native_rules.from_policy(workspace)
    for agent in present:
        if not agent.native_rules:
            continue
        plan, name, check_id = Plan(), agent.name, f"{agent.id}.native-rules"
        with plan.attempt():
            native_rules.NativeRules(workspace).put(plan, agent, rules)
        if plan or plan.faults:
            fault = plan.faults[0] if plan.faults else "its native rules differ from the policy"
            yield _native(check_id, "warning", f"{name}: {fault}", _INIT, agent.id)
        elif rules:
            yield _native(check_id, "ok", f"{name}: its native rules follow the policy", "", agent.id)
    if not rules:
        message = "the policy enforces no ban or approval here, so none are needed"
        advice = "To add some, list git operations in `global_banned_git` and run `dcg init`."
        yield _native("native-rules.policy", "info", message, advice)


def check_git(workspace: Workspace) -> Iterator[Check]:
    if workspace.repository is None:
        yield _git("git.repository", "skipped", "not checked: this folder is not in a git repository")
        return
    try:
        yield _pre_push(workspace)
        yield _protection(workspace)
    except DcgError as error:
        yield _git("git.repository", "skipped", f"not checked: {error}")


def _pre_push(workspace: Workspace) -> Check:
    path = pre_push.HOOK.path(workspace.hooks)
    if not pre_push.HOOK.is_present(path):
        return _git("git.pre-push", "warning", "no pre-push hook guards the protected branches", _INIT)
    if not git_hook.is_run(path):
        return _git("git.pre-push", "warning", f"{path} is not executable", f"Run `chmod +x {path}`.")
    pre_push.add(plan := Plan(), workspace)
    if plan:
        return _git("git.pre-push", "warning", f"the pre-push hook {path} is out of date", _INIT)
    return _git("git.pre-push", "ok", f"the pre-push hook guards {', '.join(workspace.protected_branches)}")


def _protection(workspace: Workspace) -> Check:
    branch, advice = workspace.default_branch, protection_advice(workspace)
    try:
        if workspace.host is None:
            raise NotChecked("no host is known for this repository")
        permitted = workspace.host.permitted(branch)
    except NotChecked as cause:
        return _git("git.protection", "skipped", f"branch protection not checked: {cause}", advice)
    if permitted:
        message = f"no branch protection stops {' or '.join(permitted)} on {branch}"
        return _git("git.protection", "warning", message, advice)
    return _git("git.protection", "ok", f"branch protection stops force pushes and deletion on {branch}")
