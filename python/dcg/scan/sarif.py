"""A scan's results as SARIF 2.1.0."""

import os
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from dcg import _core
from dcg.scan.output import shown_command
from dcg.scan.results import FileFinding, Results
from dcg.scan.settings import Settings

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def as_sarif(results: Results, settings: Settings) -> dict[str, object]:
    findings = results.findings
    rules = {finding.rule_id: _rule(finding) for finding in findings}
    indices = {rule_id: index for index, rule_id in enumerate(rules)}
    repeats: Counter[tuple[str, ...]] = Counter()

    def result(finding: FileFinding) -> dict[str, object]:
        command = shown_command(finding, settings)
        # The fingerprint stays the same when lines above the command are added or removed.
        repeats[key := (finding.file, finding.rule_id, command)] += 1
        region = {
            "startLine": finding.line,
            "startColumn": finding.column,
            "endLine": finding.end_line,
            "endColumn": finding.end_column,
            "snippet": {"text": command},
        }
        return {
            "ruleId": finding.rule_id,
            "ruleIndex": indices[finding.rule_id],
            "level": finding.level,
            "message": {"text": finding.reason},
            "locations": [_location(finding.file, region=region)],
            "partialFingerprints": {"dcgCommand/v1": _core.digest(f"{key}{repeats[key]}".encode())[:32]},
        }

    notices = [
        _warning(f"Not scanned: {each.reason}", locations=[_location(each.file)]) for each in results.skipped
    ]
    if hidden := results.levels.total() - len(findings):
        notices.append(_warning(f"{hidden} findings are past --max-findings."))
    run = {
        "tool": {"driver": {"name": "dcg", "version": _core.VERSION, "rules": list(rules.values())}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "columnKind": "unicodeCodePoints",
        "results": [result(finding) for finding in findings],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(finding: FileFinding) -> dict[str, object]:
    return {
        "id": finding.rule_id,
        "shortDescription": {"text": finding.reason},
        "help": {"text": finding.advice or finding.reason},
        "properties": {"severity": finding.severity},
    }


def _warning(text: str, **more: object) -> dict[str, object]:
    return {"level": "warning", "message": {"text": text}, **more}


def _location(file: str, **more: object) -> dict[str, object]:
    uri = Path(file).as_uri() if os.path.isabs(file) else quote(file)
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, **more}}
