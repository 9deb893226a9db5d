"""A whole replay."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from dcg.agents.transcript import Place
from dcg.errors import DcgError
from dcg.guard import Guard
from dcg.replay import advice, engine, locating, workers
from dcg.replay.copies import Copies
from dcg.replay.findings import encodable
from dcg.replay.judging import Batch, Judge
from dcg.replay.reading import Limits, Reader
from dcg.replay.summary import Comparison, Summary
from dcg.replay.tally import FINDINGS_KEPT, Tally

_BATCH_CALLS = 4096
_BATCH_CHARACTERS = 2 << 20
_WARNINGS_KEPT = 20


@dataclass(frozen=True)
class Options:
    folder: str
    agent: str = "unknown"
    shell: str = "bash"
    """`folder`, `agent` and `shell` apply where the input names none."""
    proposed: str | None = None
    engine: str | None = None
    workers: int = 0
    findings_kept: int = FINDINGS_KEPT
    limits: Limits = Limits()  # noqa: RUF009 - it is frozen


class Replay:
    def __init__(self, options: Options, on_read: Callable[[int], None] = lambda _: None) -> None:
        self._options = options
        self._engine = engine.choose(options.engine)
        self._guard = Guard(options.folder)
        self.warnings = dict.fromkeys(self._guard.warnings)
        self._unreadable: list[str] = []
        comparison = None
        if options.proposed:
            # A fault in it should show before any reading.
            self.warnings |= dict.fromkeys(Guard(options.folder, config_file=options.proposed).warnings)
            comparison = Comparison(encodable(options.proposed))
        default = Place(options.agent, (options.shell,))
        self._reader = Reader(self._guard, self._engine, default, options.limits, on_read)
        summary = Summary(
            source="replay", engine=self._engine, input=self._reader.input, comparison=comparison
        )
        self._tally = Tally(summary, options.findings_kept)

    def run(self, paths: Sequence[str]) -> Summary:
        """`paths` are files, folders and `-`."""
        options, failure = self._options, None
        make_judge = functools.partial(Judge, self._engine, options.folder, options.proposed)
        batches = self._batches(locating.files_in(paths), set(paths))
        for judged in workers.in_order(make_judge, batches, options.workers or workers.default_count()):
            self._tally.add_batch(judged)
            failure = failure or next(iter(judged.failures), None)
            self._warn(judged.warnings)
        summary = self._tally.finish()
        summary.input.damaged_files = {encodable(path): n for path, n in summary.input.damaged_files.items()}
        summary.notes = advice.notes(summary, encodable(options.folder), failure)
        summary.proposals = advice.proposals(summary, self._tally.repeats, self._guard)
        summary.problems = advice.config_problems(map(encodable, self.warnings))
        self._warn(self._unreadable)
        return summary

    def _batches(self, files: Iterable[str], named: set[str]) -> Iterator[Batch]:
        batch: Batch = {}
        count = size = 0
        copies = Copies()
        for file in files:
            copies.begin_file()
            try:
                for call in self._reader.calls(file):
                    if copies.is_copy(call):
                        self._reader.input.repeated_calls += 1
                        continue
                    place, command, time, _ = call
                    batch.setdefault(place, []).append((command, time, file, self._reader.position))
                    count, size = count + 1, size + len(command)
                    if count == _BATCH_CALLS or size > _BATCH_CHARACTERS:
                        yield batch
                        batch, count, size = {}, 0, 0
            except (DcgError, OSError) as error:
                if file in named:
                    raise
                self._reader.input.unreadable_files += 1
                self._unreadable += [str(error)] * (len(self._unreadable) < _WARNINGS_KEPT)
        if batch:
            yield batch

    def _warn(self, warnings: list[str]) -> None:
        if len(self.warnings) < _WARNINGS_KEPT:
            self.warnings |= dict.fromkeys(warnings)
