"""What a worker does. A task holds all that it needs, so a worker never sees the user's files."""

import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from sim import games
from sim.batch.digests import digest
from sim.batch.job import Counts, Measure, Rows, Span, Variant
from sim.engine.game import Data
from sim.engine.scenario import Memo
from sim.loading.scenario import accepted, spec_of

if TYPE_CHECKING:
    from sim.engine.match import Match

HALF_POINTS = np.array([2, 0, 1], np.float32)
"""The first side's score for each outcome, doubled so that it is whole."""

_SLICE_SECONDS = 0.05
_GROWTH = 256
_CELLS_KEPT = 8
_MOST_SCORES = 1 << 20  # held at once for pairing; few enough that float32 adds their products exactly


@dataclass(frozen=True)
class Task:
    token: str  # the same for all the tasks of one job
    game: str
    data: Data
    seed: int
    measure: Measure
    spans: Sequence[Span]
    variants: Sequence[Sequence[Variant]]  # for each span
    seconds: float  # after this long, the worker hands back what it has not played


@dataclass(frozen=True)
class Receipt:
    rows: Rows
    left: list[Span]
    seconds: float


Matches = list["Match[Any]"]

_fielded: dict[tuple[str, int], Matches] = {}  # by job and cell, the oldest first
_fielded_lock = threading.Lock()


def perform(task: Task) -> Receipt:
    started = time.perf_counter()
    deadline = started + task.seconds
    played: list[Span] = []
    vectors, left = [], []
    memo: Memo = {}
    for span, variants in zip(task.spans, task.variants, strict=True):
        if played and time.perf_counter() > deadline:
            left.append(span)
            continue
        if matches := _matches(task, span.cell, variants, memo):
            play = _play_paired if task.measure == "paired" else _play_alone
            last, vector = play(task, matches, span, deadline)
        else:
            last, vector = span.last, np.zeros(len(HALF_POINTS), np.int64)
        played.append(Span(span.cell, span.first, last))
        vectors.append(vector)
        if last < span.last:
            left.append(span._replace(first=last))
    return Receipt(Rows(np.array(played, np.int64), np.stack(vectors)), left, time.perf_counter() - started)


def _matches(task: Task, cell: int, variants: Sequence[Variant], memo: Memo) -> Matches:
    """Empty if the game refuses a variant that a study has made up.

    A job's latest cells are kept. Fielding can take as long as a task, which would then play one battle and end.
    """
    if matches := _fielded.get((task.token, cell)):
        return matches
    game, read = games.find(task.game), accepted if task.measure == "outcomes" else spec_of
    specs = (read(game, task.data, variant, memo) for variant in variants)
    matches = [game.prepare(spec) for spec in specs if spec is not None]
    with _fielded_lock:
        _fielded[task.token, cell] = matches
        kept = [key for key in _fielded if key[0] == task.token][-_CELLS_KEPT:]
        for key in _fielded.keys() - kept:
            del _fielded[key]
    return matches


def _slices(span: Span, deadline: float, most: int) -> Iterator[tuple[int, int]]:
    """Ranges of trials that grow until each takes a moment, since one battle may take 20 ns or a second."""
    first, size = span.first, 1
    while first < span.last:
        last, started = min(first + size, span.last), time.perf_counter()
        yield first, last
        if (now := time.perf_counter()) > deadline:
            return
        in_a_slice = int(size * _SLICE_SECONDS / max(now - started, 1e-7))
        first, size = last, max(1, min(size * _GROWTH, in_a_slice, most))


def _play_alone(task: Task, matches: Matches, span: Span, deadline: float) -> tuple[int, Counts]:
    (match,) = matches
    tallies, last = match.no_tallies(), span.first
    for first, last in _slices(span, deadline, span.last):
        match.play(task.seed, first, last, tallies)
    if task.measure == "outcomes":
        return last, tallies.outcomes
    return last, tallies.flat if task.measure == "full" else digest(tallies)


def _play_paired(task: Task, matches: Matches, span: Span, deadline: float) -> tuple[int, Counts]:
    """The digests, then for each pair of variants the sum over trials of the product of their scores."""
    tallies, last = [match.no_tallies() for match in matches], span.first
    products = np.zeros((len(matches), len(matches)), np.int64)
    for first, last in _slices(span, deadline, _MOST_SCORES // len(matches)):
        winners = np.empty((len(matches), last - first), np.int8)
        for match, its_tallies, its_winners in zip(matches, tallies, winners, strict=True):
            match.play(task.seed, first, last, its_tallies, its_winners)
        scores = HALF_POINTS.take(winners)
        products += np.einsum("it,jt->ij", scores, scores).astype(np.int64)
    return last, np.concatenate([*map(digest, tallies), products.ravel()])
