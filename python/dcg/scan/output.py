"""A scan's results as text, Markdown and JSON."""

import re
from collections.abc import Iterator

import click

from dcg import _core
from dcg.display import readable
from dcg.history.masking import mask, mask_with_span
from dcg.history.redaction import hide
from dcg.markdown import code_span
from dcg.scan.results import LEVELS, FileFinding, Results
from dcg.scan.settings import Settings

SCHEMA_VERSION = 1
_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_LONGEST = 2000


def shown_command(finding: FileFinding, settings: Settings) -> str:
    """Passwords and tokens are masked whatever the settings say."""
    text, _ = hide(mask(finding.command), settings.redact)
    return text[: settings.truncate] + "…" if 0 < settings.truncate < len(text) else text


def _marked_line(finding: FileFinding, settings: Settings) -> tuple[str, str, str]:
    """The source line, as the text before the command, the command and the text after it."""
    if settings.redact != "none":
        return "", shown_command(finding, settings).partition("\n")[0], ""
    last = finding.end_column - 1 if finding.end_line == finding.line else len(finding.source_line)
    line, (start, end) = mask_with_span(finding.source_line, (finding.column - 1, last))
    most = settings.truncate or len(line)
    cut = start - most // 4 if start > most // 4 and end > most else 0
    line = ("…" if cut else "") + line[cut : cut + most] + ("…" if len(line) > cut + most else "")
    start, end = start - cut + bool(cut), end - cut + bool(cut)
    return line[:start], line[start:end], line[end:]


def as_json(results: Results, settings: Settings) -> dict[str, object]:
    findings = results.findings
    return {
        "schema_version": SCHEMA_VERSION,
        "dcg_version": _core.VERSION,
        "summary": {
            "files_scanned": results.files,
            "files_skipped": results.skipped_count,
            "findings_total": results.levels.total(),
            **{f"{level}s": results.levels[level] for level in LEVELS},
            "suppressed": results.suppressed,
            "max_findings_reached": len(findings) < results.levels.total(),
        },
        "findings": [
            vars(finding)
            | {
                "command": shown_command(finding, settings),
                "source_line": "".join(_marked_line(finding, settings)),
            }
            for finding in findings
        ],
        "skipped": list(map(vars, results.skipped)),
    }


def as_text(results: Results, settings: Settings) -> Iterator[str]:
    findings = results.findings
    in_full = set(sorted(findings, key=lambda finding: LEVELS.index(finding.level))[: settings.top or None])
    for finding in sorted(findings, key=lambda finding: finding not in in_full):
        place = click.style(f"{_plain(finding.file)}:{finding.line}:{finding.column}", bold=True)
        level = click.style(finding.level, fg=_COLOURS[finding.level], bold=True)
        heading = f"{place}: {level} [{finding.rule_id}]"
        if finding not in in_full:
            yield f"{heading} {_one_line(shown_command(finding, settings))}"
            continue
        before, marked, after = (
            _plain(part.replace("\t", "    ")) for part in _marked_line(finding, settings)
        )
        margin = " " * len(str(finding.line))
        yield f"{heading} {_plain(finding.reason)}"
        yield f"  {finding.line} | {before}{marked}{after}"
        yield f"  {margin} | {' ' * len(before)}{click.style('^' * len(marked), fg=_COLOURS[finding.level])}"
        if finding.advice:
            yield f"  Safer: {_plain(finding.advice)}"
        yield ""
    not_scanned = click.style("not scanned", fg="yellow", bold=True)
    yield from (f"{_plain(each.file)}: {not_scanned}: {_plain(each.reason)}" for each in results.skipped)
    yield _summary(results)
    if findings:
        yield "If a command is meant, put `# dcg: ignore[RULE]` after it or on the line above."


def as_markdown(results: Results, settings: Settings) -> Iterator[str]:
    yield from ("## dcg scan", "", _summary(results))
    if findings := results.findings:
        yield from ("", "| Level | Where | Command | Rule | Why |", "|---|---|---|---|---|")
    for finding in findings:
        cells = (
            f"{finding.file}:{finding.line}",
            _one_line(shown_command(finding, settings)),
            finding.rule_id,
        )
        codes = (code_span(_plain(cell)).replace("|", "\\|") for cell in cells)
        yield f"| {' | '.join([finding.level, *codes, _prose(finding.reason)])} |"
    if results.skipped:
        yield from ("", "Not scanned:", "")
    yield from (f"- {code_span(_plain(each.file))}: {_prose(each.reason)}" for each in results.skipped)


def _summary(results: Results) -> str:
    def counted(count: int, noun: str) -> str:
        return f"{count} {noun}{'s' * (count != 1)}"

    found = ", ".join(counted(results.levels[level], level) for level in LEVELS if results.levels[level])
    sentences = [f"{found or 'No findings'} in {counted(results.files, 'file')}."]
    if results.suppressed:
        sentences.append(f"{results.suppressed} suppressed.")
    if results.skipped_count:
        sentences.append(f"{counted(results.skipped_count, 'file')} not scanned.")
    if hidden := results.levels.total() - len(results.findings):
        sentences.append(f"{hidden} not shown; raise --max-findings.")
    return " ".join(sentences)


def _plain(text: str) -> str:
    return readable(text, max(len(text), _LONGEST))


def _one_line(command: str) -> str:
    return _plain(" ".join(command.replace("\\\n", " ").split()))


def _prose(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~@#!]", r"\\\g<0>", _plain(text))
