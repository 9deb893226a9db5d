"""From files to findings, by the hook's own path to a verdict."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from dcg import _core
from dcg.errors import DcgError
from dcg.files import holds, real_path
from dcg.guard import Guard
from dcg.languages import read_calls
from dcg.model.ruling import Ruling
from dcg.policy import modes
from dcg.policy.subject import Subject
from dcg.scan import formats
from dcg.scan.exemptions import FileExemptions
from dcg.scan.results import LEVELS, FileFinding, Level, Results
from dcg.scan.settings import Settings
from dcg.scan.snippet import Snippet, Value
from dcg.scan.source import Source
from dcg.scan.suppressions import Suppressions
from dcg.words import Word

File = tuple[str, str | None, str, _core.Analysis | None]
"""A path with its kind, text and perhaps analysis; or with no kind, and why it cannot be read."""

# Files with findings wait until there is this much of them, so that git is asked about many at once.
_WAITING_FILES = 500
_WAITING_CHARACTERS = 4 << 20


@dataclass
class _Suspect:
    """A file with findings that policy has yet to judge."""

    path: str
    kind: str
    text: str
    analyses: list[tuple[Snippet, _core.Analysis]]


class Scanner:
    def __init__(self, guard: Guard, settings: Settings) -> None:
        self.results = Results(settings.max_findings)
        self.max_size = settings.max_file_size
        self._guard = guard
        self._cwd = real_path(guard.cwd)
        repository = _core.find_repository(self._cwd)
        self._settings = settings
        self.root = repository.root if repository else self._cwd
        self.selection = self._selection(self.root)

    def _selection(self, root: str) -> _core.Selection:
        try:
            return _core.Selection(
                root,
                formats.NAMES,
                formats.INTERPRETERS,
                formats.GENERATED,
                self._settings.include,
                self._settings.exclude,
            )
        except ValueError as error:
            raise DcgError(f"bad include or exclude pattern: {error}") from error

    def scan_paths(self, paths: Sequence[str]) -> None:
        """Raises DcgError for a path that does not exist."""
        starts = {real_path(os.path.join(self._cwd, path)): path for path in paths}
        for start, path in starts.items():
            if not os.path.exists(start):
                raise DcgError(f"{path}: no such file or folder")
        for start in starts:
            if not any(str(folder) in starts for folder in Path(start).parents):
                self._walk(start)

    def _walk(self, start: str) -> None:
        folder = start if os.path.isdir(start) else os.path.dirname(start)
        repository = _core.find_repository(folder)
        is_here = start != folder and holds(self._cwd, start)
        project = repository.root if repository else self._cwd if is_here else folder
        selection = self.selection if holds(self.root, start) else self._selection(project)
        database = self._guard.database
        walk = _core.Walk(database, selection, read_calls, start, project, bool(repository), self.max_size)
        self.scan_files(walk, project)
        self.results.files += walk.cleared

    def scan_files(self, files: Iterable[File], project: str) -> None:
        waiting: list[_Suspect] = []
        size = 0
        for path, kind, text, analysis in files:
            if kind is None:
                self.results.skip(self._shown(path), text)
            elif analyses := self._analyse(path, kind, text, project, analysis):
                waiting.append(_Suspect(path, kind, text, analyses))
                size += len(text)
                if len(waiting) >= _WAITING_FILES or size >= _WAITING_CHARACTERS:
                    self._judge(waiting, project)
                    waiting, size = [], 0
        self._judge(waiting, project)

    def _analyse(
        self, path: str, kind: str, text: str, project: str, known: _core.Analysis | None
    ) -> list[tuple[Snippet, _core.Analysis]]:
        file = path if kind in formats.SCRIPTS + formats.TASK_FILES else None
        snippets: list[Snippet] = []
        fault = None
        if file:
            whole = Snippet(kind, "own", os.path.dirname(path)).add(Value.verbatim(text, 0, len(text)))
            whole.file, whole.is_script = file, kind in formats.SCRIPTS
            snippets.append(whole)
        else:
            try:
                snippets.extend(snippet for snippet in formats.snippets(kind, text, path) if snippet.text)
            except DcgError as error:
                fault = str(error)
        texts = [snippet.for_review for snippet in snippets]
        analyses = [known] if known else self._guard.database.review(texts, file, project, read_calls)
        if kind == "package" and analyses[0].recovered:
            fault = "not valid JSON"
        if fault:
            self.results.skip(self._shown(path), fault)
        self.results.files += not fault
        return [pair for pair in zip(snippets, analyses, strict=True) if pair[1].findings]

    def _judge(self, suspects: list[_Suspect], project: str) -> None:
        exemptions = FileExemptions(self._guard.database, project)
        exemptions.prepare(f for each in suspects for _, analysis in each.analyses for f in analysis.findings)
        for suspect in suspects:
            rulings: list[tuple[Snippet, Ruling]] = []
            for snippet, analysis in suspect.analyses:
                exemptions.snippet = snippet
                shell = snippet.shell if snippet.shell in ("powershell", "cmd") else "bash"
                subject = Subject(self._guard.database, snippet.text, os.path.dirname(suspect.path), [shell])
                verdict = self._guard.check_review(analysis, subject, exemptions)
                rulings += [(snippet, ruling) for ruling in verdict.rulings]
            if rulings:
                self._report(suspect, rulings)

    def _report(self, suspect: _Suspect, rulings: list[tuple[Snippet, Ruling]]) -> None:
        """One finding for each command: the gravest that no comment suppresses."""
        source, file = Source(suspect.text), self._shown(suspect.path)
        suppressions = Suppressions(source.lines)
        reported, suppressed = set(), set()
        if limit := next((r for _, r in rulings if r.rule.enforces == "capacity"), None):
            self.results.skip(file, f"only partly scanned: {limit.reason}")
        for snippet, ruling in sorted(
            rulings, key=lambda pair: (LEVELS.index(_level(pair[1])), pair[1].span)
        ):
            span = _span(suspect, source, snippet, ruling)
            if span is None or span[1] in reported:
                continue
            (line, column), (last, end) = source.position(span[0]), source.position(max(span[0], span[1] - 1))
            anchor = line if snippet.anchor is None else source.position(snippet.anchor)[0]
            if suppressions.covers(ruling.rule_id, line, column, last, anchor):
                suppressed.add(span[1])
                continue
            reported.add(span[1])
            invocation = ruling.finding.invocation
            command = invocation.text if snippet.is_word_list else suspect.text[slice(*span)]
            self.results.add(
                FileFinding(
                    file=file,
                    line=line + 1,
                    column=column + 1,
                    end_line=last + 1,
                    end_column=end + 2,
                    level=_level(ruling),
                    rule_id=ruling.rule_id,
                    severity=ruling.severity,
                    reason=ruling.reason,
                    advice=ruling.advice,
                    command=command,
                    source_line=source.lines[line],
                    file_kind=suspect.kind,
                    conditional=not invocation.certain,
                )
            )
        self.results.suppressed += len(suppressed - reported)

    def _shown(self, path: str) -> str:
        """Relative to the working directory, if it lies in the same project."""
        shown = os.path.relpath(path, self._cwd) if holds(self.root, path) else path
        return os.fsencode(shown).decode(errors="replace").replace(os.sep, "/")


def _level(ruling: Ruling) -> Level:
    if ruling.mode not in modes.BLOCKING:
        return "warning" if ruling.mode == "warn" else "note"
    invocation, target = ruling.finding.invocation, ruling.finding.target
    is_doubtful = not invocation.certain and ruling.severity != "critical" and not ruling.rule.is_users_own
    return "warning" if is_doubtful or (target and _has_unknown_prefix(target.word)) else "error"


def _has_unknown_prefix(word: Word) -> bool:
    """`"$PREFIX/lib"` is a system folder only if the variable is empty, and is seldom meant to be."""
    rest = next(filter(None, word.known_parts), "")
    return word.starts_unknown and bool(re.match(r"/*\w", rest))


def _span(suspect: _Suspect, source: Source, snippet: Snippet, ruling: Ruling) -> tuple[int, int] | None:
    """The characters of the file that are at fault; None if another file is."""
    invocation = ruling.finding.invocation
    if ruling.rule.enforces == "capacity":
        return None
    if suspect.kind in formats.TASK_FILES:
        is_own = invocation.file and Path(invocation.file) == Path(suspect.path)
        return source.span_of_task(invocation) if is_own else None
    # A library answers for what it does, and its caller for the paths that it passes.
    if invocation.file and not (ruling.finding.target and invocation.is_called_with_arguments):
        return None
    return snippet.span_in_source(*invocation.span)
