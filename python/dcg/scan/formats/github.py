"""GitHub Actions: the `run` steps of workflows and composite actions."""

import os
import re
from collections.abc import Iterator

from dcg.scan.formats.nodes import Node, checkout_of, documents
from dcg.scan.snippet import Snippet, Templates, shell_named
from dcg.words import UNKNOWN, Word

_EXPRESSION = re.compile(r"\$\{\{((?:(?!\$\{\{).)*?)\}\}", re.DOTALL)
_CONTEXTS = {"github.workspace": "GITHUB_WORKSPACE", "runner.temp": "RUNNER_TEMP"}


def snippets(source: str, path: str) -> Iterator[Snippet]:
    checkout = checkout_of(path)
    for workflow in documents(source):
        shared = _with_env({"GITHUB_WORKSPACE": checkout, "RUNNER_TEMP": "/tmp/runner"}, workflow)
        for job in [workflow["runs"], *(job for _, job in workflow["jobs"].entries())]:
            yield from _steps(job, workflow["defaults"]["run"], _with_env(shared, job), checkout)


def _steps(job: Node, shared: Node, job_variables: dict[str, str], checkout: str) -> Iterator[Snippet]:
    own = job["defaults"]["run"]
    default_shell, default_directory = (own[key] or shared[key] for key in ("shell", "working-directory"))
    is_windows = any(label.text.lower().startswith("windows") for label in job["runs-on"].items())
    for step in job["steps"].words():
        if script := step["run"].values():
            variables = _with_env(job_variables, step)
            templates = _expressions(variables)
            named = (step["shell"] or default_shell).filled(templates) or ("pwsh" if is_windows else "bash")
            directory = (step["working-directory"] or default_directory).filled(templates)
            if shell := shell_named(named) if Word(named).is_known else "bash":
                snippet = Snippet(shell, "runner", os.path.join(checkout, directory), step.start)
                yield snippet.add_lines(script, templates).with_variables(variables, stops_on_error=True)


def _with_env(variables: dict[str, str], level: Node) -> dict[str, str]:
    env = level["env"]
    return variables | env.variables(_expressions(variables)) if env else variables


def _expressions(variables: dict[str, str]) -> Templates:
    def fill(match: re.Match[str]) -> str:
        expression = match[1].strip()
        return variables.get(_CONTEXTS.get(expression) or expression.removeprefix("env."), UNKNOWN)

    return Templates(_EXPRESSION, fill)
