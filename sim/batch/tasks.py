"""Running one task. A task holds all that it needs, so a worker never sees the user's files."""

import functools
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import cachetools
import numpy as np

from sim import games
from sim.batch.digests import digest, sums_length
from sim.batch.job import Counts, Measure, Rows, Span, Variant
from sim.engine.game import Data
from sim.engine.scenario import Memo
from sim.loading.pipeline import accepted, spec_of

if TYPE_CHECKING:
    from sim.engine.match import Match

HALF_POINTS = np.array([2, 0, 1], np.float32)
"""The first side's score for each outcome, doubled so that it is whole."""

_SLICE_SECONDS = 0.05
_PREPARING_SECONDS = 0.01
_GROWTH = 256
_CELLS_KEPT = 8
_MAX_SCORES = 1 << 20  # held at once for pairing; few enough that float32 adds their products exactly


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


@dataclass(frozen=True)
class TaskResult:
    rows: Rows
    unplayed: list[Span]
    seconds: float


Matches = list["Match[Any]"]


def run_task(task: Task) -> TaskResult:
    started = time.perf_counter()
    deadline = started + task.seconds
    played: list[Span] = []
    vectors, unplayed = [], []
    prepared = _prepared(task)
    for span in task.spans:
        if played and time.perf_counter() > deadline:
            unplayed.append(span)
            continue
        if matches := next(prepared):
            play = _play_paired if task.measure == "paired" else _play_unpaired
            last, vector = play(task, matches, span, deadline)
        else:
            last, vector = span.last, np.zeros(len(HALF_POINTS), np.int64)
        played.append(Span(span.cell, span.first, last))
        vectors.append(vector)
        if last < span.last:
            unplayed.append(span._replace(first=last))
    return TaskResult(Rows.of(played, vectors), unplayed, time.perf_counter() - started)


def _prepared(task: Task) -> Iterator[Matches]:
    """For each span. Quick cells are prepared many at a time, since playing in between cools the processor's caches."""
    memo: Memo = {}
    batch, started = [], time.perf_counter()
    for span, variants in zip(task.spans, task.variants, strict=True):
        batch.append(_cached_for(task.job_id)(task, span.cell, variants, memo))
        if time.perf_counter() - started > _PREPARING_SECONDS:
            yield from batch
            batch, started = [], time.perf_counter()
    yield from batch


@functools.lru_cache(maxsize=1)
def _cached_for(job_id: str) -> Callable[..., Matches]:
    """`_prepare`, with a cache of the current job's latest cells. Preparing a cell can take as long as a whole task."""
    return cachetools.cached(cachetools.LRUCache(_CELLS_KEPT), lambda _, cell, *__: cell, threading.Lock())(_prepare)


def _prepare(task: Task, cell: int, variants: Sequence[Variant], memo: Memo) -> Matches:
    """Empty if the game refuses a variant that a study has generated."""
    game, read = games.find(task.game), accepted if task.measure == "outcomes" else spec_of
    specs = (read(game, task.data, variant, memo) for variant in variants)
    return [game.prepare(spec) for spec in specs if spec is not None]


def _slices(span: Span, deadline: float, most: int) -> Iterator[tuple[int, int]]:
    """Ranges of trials that grow until each takes `_SLICE_SECONDS`. One battle may take 20 ns or a second."""
    first, size = span.first, 1
    while first < span.last:
        last, started = min(first + size, span.last), time.perf_counter()
        yield first, last
        if (now := time.perf_counter()) > deadline:
            return
        per_slice = int(size * _SLICE_SECONDS / max(now - started, 1e-7))
        first, size = last, max(1, min(size * _GROWTH, per_slice, most))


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
