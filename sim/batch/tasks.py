"""Running one task. A task holds all that it needs, so a worker never sees the user's files."""

import functools
import itertools
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sim import games
from sim.batch.digests import digest, sums_length
from sim.batch.job import CheckedVariant, Counts, Measure, Rows, Span, Variant
from sim.batch.pairings import GeneratedVariants, generated_variants, is_pairing
from sim.engine.game import Data
from sim.engine.scenario import Memo
from sim.loading.pipeline import spec_of

if TYPE_CHECKING:
    from sim.engine.match import Match

HALF_POINTS = np.array([2, 0, 1], np.float32)
"""The first side's score for each outcome, doubled so that it is whole."""

_SLICE_SECONDS = 0.05
_PREPARING_SECONDS = 0.01
_GROWTH = 256
_MAX_FIRST_SLICE = 64  # it is sized by the speed of other cells, which may have been far quicker
_CELLS_KEPT = 8
_MAX_GROUP = 128
_PAIRINGS_AT_ONCE = 32
_MAX_QUEUED = 1 << 21  # battles in one call, whose winners are all held at once
_MAX_SCORES = 1 << 20  # held at once for pairing; few enough that float32 adds their products exactly
_PREPARING = threading.Lock()  # it holds the GIL anyway. Threads that take turns at it play at different times


@dataclass(frozen=True)
class Task:
    job_id: str  # the same for all the tasks of one job
    game: str
    data: Data
    seed: int
    measure: Measure
    spans: Sequence[Span]
    variants: Sequence[Sequence[Variant]]  # for each span
    seconds: float  # after this long, the worker returns what it has not played
    starts: Sequence[bytes] = ()  # see `Job`


@dataclass(frozen=True)
class TaskResult:
    rows: Rows
    unplayed: list[Span]
    seconds: float
    playing_seconds: float  # of CPU. The rest is mostly preparing cells, which holds the GIL


Matches = list["Match[Any]"]


class _Cell(NamedTuple):
    span: Span
    matches: Matches


def run_task(task: Task) -> TaskResult:
    started = time.perf_counter()
    deadline = started + task.seconds
    lasts: list[int] = []
    vectors: list[Counts] = []
    preparer, playing = _preparer_for(task.job_id), 0.0
    for group in _groups(task, preparer, deadline):
        if lasts and len(group) == 1 and time.perf_counter() > deadline:
            break
        before = time.thread_time()
        for last, vector in _play(task, preparer, group, deadline):
            lasts.append(last)
            vectors.append(vector)
        playing += time.thread_time() - before
    played = [(cell, first, last) for (cell, first, _), last in zip(task.spans, lasts, strict=False)]
    unplayed = [span._replace(first=last) for span, last in zip(task.spans, lasts, strict=False) if last < span.last]
    unplayed += task.spans[len(lasts) :]
    return TaskResult(Rows.of(played, vectors), unplayed, time.perf_counter() - started, playing)


def _groups(task: Task, preparer: "_Preparer", deadline: float) -> Iterator[list[_Cell]]:
    """The task's cells in order, in the groups that are played together. None is prepared after the deadline.

    Quick cells are prepared many at a time, since playing in between cools the processor's caches.
    """
    waiting = deque(zip(task.spans, task.variants, strict=True))
    while waiting:
        cells: list[_Cell] = []
        with _PREPARING:
            until = min(time.perf_counter() + _PREPARING_SECONDS, deadline)
            while waiting and len(cells) < _MAX_GROUP and not (cells and time.perf_counter() > until):
                cells += preparer.next_cells(task, waiting)
        for is_queued, run in itertools.groupby(cells, functools.partial(_is_queued, task)):
            alike = list(run)
            yield from [alike] if is_queued else ([cell] for cell in alike)
        if time.perf_counter() > deadline:
            return


def _is_queued(task: Task, cell: _Cell) -> bool:
    return task.measure in ("outcomes", "digest") and bool(cell.matches) and cell.matches[0].can_be_queued


class _Preparer:
    """For one job. It keeps the latest cells, since preparing a cell can take as long as a whole task."""

    def __init__(self) -> None:
        self.memo: Memo = {}
        self.data: Data | None = None  # each task brings another process a new copy, which the memo would not know
        self.battles_a_second = 0.0  # in the latest queue
        self._generated: GeneratedVariants | None = None
        self._kept: dict[int, Matches] = {}

    def next_cells(self, task: Task, waiting: deque[tuple[Span, Sequence[Variant]]]) -> list[_Cell]:
        """Takes one cell from those that wait, or several if they are pairings, which are quicker together."""
        if task.measure == "outcomes" and len(waiting) > 1 and is_pairing(waiting[0][1][0]):
            taken = [waiting.popleft() for _ in range(min(len(waiting), _PAIRINGS_AT_ONCE))]
            matches = self.generated(task).matches([variant for _, (variant,) in taken])
            return [_Cell(span, [match] if match else []) for (span, _), match in zip(taken, matches, strict=True)]
        span, variants = waiting.popleft()
        return [_Cell(span, self._matches(task, span.cell, variants))]

    def generated(self, task: Task) -> GeneratedVariants:
        self._generated = self._generated or generated_variants(task.game, task.data)
        return self._generated

    def _matches(self, task: Task, cell: int, variants: Sequence[Variant]) -> Matches:
        matches = self._kept[cell] = self._kept.pop(cell) if cell in self._kept else _prepare(task, variants, self)
        if len(self._kept) > _CELLS_KEPT:
            del self._kept[next(iter(self._kept))]
        return matches


@functools.lru_cache(maxsize=1)
def _preparer_for(job_id: str) -> _Preparer:
    return _Preparer()


def _prepare(task: Task, variants: Sequence[Variant], preparer: _Preparer) -> Matches:
    """Empty if the game refuses a variant that a study has generated."""
    if task.measure == "outcomes":
        return list(filter(None, preparer.generated(task).matches(variants)))
    game, memo = games.find(task.game), preparer.memo
    data = preparer.data = preparer.data or task.data
    specs = (one.spec if isinstance(one, CheckedVariant) else spec_of(game, data, one, memo) for one in variants)
    matches = list(map(game.prepare, specs))
    return [matches[0].resumed(start) for start in task.starts] or matches


def _play(task: Task, preparer: _Preparer, group: list[_Cell], deadline: float) -> Iterable[tuple[int, Counts]]:
    """For each cell: the trial that it has reached, and its vector."""
    if len(group) > 1:
        return _play_queue(task, preparer, group, max(deadline, time.perf_counter() + _SLICE_SECONDS))
    ((span, matches),) = group
    if not matches:
        return [(span.last, np.zeros(len(HALF_POINTS), np.int64))]
    return [(_play_paired if task.measure == "paired" else _play_unpaired)(task, matches, span, deadline)]


def _slices(span: Span, deadline: float, most: int, size: int = 1) -> Iterator[tuple[int, int]]:
    """Ranges of trials that grow until each takes `_SLICE_SECONDS`. One battle may take 20 ns or a second."""
    first = span.first
    while first < span.last:
        last, started = min(first + size, span.last), time.perf_counter()
        yield first, last
        if (now := time.perf_counter()) > deadline:
            return
        per_slice = int(size * _SLICE_SECONDS / max(now - started, 1e-7))
        first, size = last, max(1, min(size * _GROWTH, per_slice, most))


def _play_queue(task: Task, preparer: _Preparer, group: list[_Cell], deadline: float) -> Iterable[tuple[int, Counts]]:
    """Each call of the kernels plays the next few trials of every cell. Few battles a cell need only one call."""
    from sim.engine.match_queue import MatchQueue

    queue = MatchQueue([cell.matches[0] for cell in group], with_tallies=task.measure == "digest")
    _, firsts, lasts = np.array([cell.span for cell in group], np.int64).T
    reached, started, longest = firsts, time.perf_counter(), Span(0, 0, int((lasts - firsts).max()))
    size = min(1 + int(preparer.battles_a_second * _SLICE_SECONDS / len(group)), _MAX_FIRST_SLICE)
    for _, count in _slices(longest, deadline, _MAX_QUEUED // len(group), size):
        queue.play(task.seed, reached, reached := np.minimum(firsts + count, lasts))
    preparer.battles_a_second = int((reached - firsts).sum()) / max(time.perf_counter() - started, 1e-7)
    vectors = map(digest, queue.tallies()) if task.measure == "digest" else queue.outcomes
    return zip(reached.tolist(), vectors, strict=True)


def _play_unpaired(task: Task, matches: Matches, span: Span, deadline: float) -> tuple[int, Counts]:
    (match,) = matches
    tallies, last = match.no_tallies(), span.first
    for first, last in _slices(span, deadline, span.last):
        match.play(task.seed, first, last, tallies, squares=task.measure != "outcomes")
    if task.measure == "outcomes":
        return last, tallies.outcomes
    return last, tallies.flat if task.measure == "full" else digest(tallies)


def _play_paired(task: Task, matches: Matches, span: Span, deadline: float) -> tuple[int, Counts]:
    """The digests' sums; for each pair of variants the sum of the products of their scores; the digests' squares."""
    tallies, last = [match.no_tallies() for match in matches], span.first
    products = np.zeros((len(matches), len(matches)), np.int64)
    for first, last in _slices(span, deadline, _MAX_SCORES // len(matches)):
        winners = np.empty((len(matches), last - first), np.int8)
        for match, its_tallies, its_winners in zip(matches, tallies, winners, strict=True):
            match.play(task.seed, first, last, its_tallies, its_winners)
        scores = HALF_POINTS.take(winners)
        products += np.einsum("it,jt->ij", scores, scores).astype(np.int64)
    sums, squares = np.hsplit(np.stack(list(map(digest, tallies))), [sums_length(matches[0].schema)])
    return last, np.concatenate([sums, products, squares], axis=None)
