"""Azure Pipelines: script steps, and the tasks that take an inline script."""

import os
import re
from collections.abc import Iterator

from dcg.scan.formats.nodes import Node, checkout_of, documents
from dcg.scan.snippet import Snippet, Templates
from dcg.words import UNKNOWN

# A macro with no dot in its name may be a shell's substitution, unless the pipeline defines it.
_TEMPLATE = re.compile(r"\$\{\{(?:(?!\$\{\{).)*?\}\}|\$\(([\w.]+)\)")
_CHECKOUT = ("build.sourcesdirectory", "build.repository.localpath", "system.defaultworkingdirectory")
_SCRATCH = (
    "build.artifactstagingdirectory",
    "build.stagingdirectory",
    "build.binariesdirectory",
    "agent.tempdirectory",
)
_STEPS = {"script": "either", "bash": "bash", "pwsh": "powershell", "powershell": "powershell"}
_TASKS = {"cmdline": "either", "bash": "bash", "powershell": "powershell", "azurepowershell": "powershell"}
_SCRIPT_TYPES = {"bash": "bash", "ps": "powershell", "pscore": "powershell", "batch": "cmd"}


def snippets(source: str, path: str) -> Iterator[Snippet]:
    checkout = checkout_of(path)
    macros = dict.fromkeys(_CHECKOUT, checkout) | dict.fromkeys(_SCRATCH, "/tmp/agent")

    def fill(match: re.Match[str]) -> str:
        name = (match[1] or ".").lower()
        return macros.get(name, UNKNOWN if "." in name else match[0])

    templates = Templates(_TEMPLATE, fill)
    # `script` is bash on Linux and macOS, and cmd on Windows.
    either = ["bash", "cmd"] if "windows" in source.lower() else ["bash"]
    for pipeline in documents(source):
        for table in pipeline.tables(skipping=("variables", "parameters", "env", "inputs")):
            declared = table["variables"]
            listed = [(item["name"].text, item["value"]) for item in declared.words()]
            macros |= {
                name.lower(): value.filled(templates) or UNKNOWN
                for name, value in declared.entries() + listed
            }
            for shell, script, options in _scripts(table):
                directory = os.path.join(checkout, options["workingDirectory"].filled(templates))
                for each in either if shell == "either" else [shell]:
                    snippet = Snippet(each, "runner", directory, table.start).add_lines(
                        script.values(), templates
                    )
                    yield snippet.with_variables(table["env"].variables(templates))


def _scripts(step: Node) -> list[tuple[str, Node, Node]]:
    found = [(shell, step[key], step) for key, shell in _STEPS.items()]
    task, inputs = step["task"].text.partition("@")[0].lower(), step["inputs"]
    shell = (
        _SCRIPT_TYPES.get(inputs["scriptType"].text.lower(), "either")
        if task == "azurecli"
        else _TASKS.get(task)
    )
    if shell:
        inline = [
            value for key, value in inputs.entries() if key.lower() in ("script", "inline", "inlinescript")
        ]
        found += [(shell, script, inputs) for script in inline]
    return [(shell, script, options) for shell, script, options in found if script.text]
