"""A scenario made ready to play: the bridge from Python to a game's compiled entry."""

import copy
import functools
import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from sim.dice.tables import Words
from sim.engine.kernels import S
from sim.engine.model_points import army_points, points_per_model
from sim.engine.scenario import PLAYERS, Spec
from sim.engine.state import (
    BATTLE,
    SEARCH,
    SNAPSHOTS,
    START,
    UNDECIDED,
    Core,
    Event,
    Layout,
    SeriesState,
    Tables,
    Trials,
)
from sim.engine.tallies import DRAWN, MAX_SERIES, SHARE_BITS, Schema, Tallies
from sim.jit import Array, as_numpy, dtype_of, new, pack, pack_ints

NO_LOG = new(Event, 0)
_NO_WINNERS = np.zeros(0, np.int8)
_CORE_BYTES = dtype_of(Core).itemsize
_USUAL_DECISIONS = 100
_MAX_QUEUED_TALLIES = 1 << 16


@dataclass(frozen=True)
class Transcript(Generic[S]):
    """One battle in full. There is a snapshot after setting up, and one after each decision."""

    tallies: Tallies
    events: list[Event]
    snapshots: list[S]


class Positions(NamedTuple):
    """The position before each decision of some battles, once from each side's view."""

    features: NDArray[np.float64]  # a row for each
    scores: NDArray[np.float64]  # how the battle ended for that side: 1, 0.5 or 0


class Match(Generic[S]):
    """A game fills in its own part of `start`, and the match does the rest.

    If a state ends in an array that is only partly used, `unused_bytes` of it need not be copied. Nor need the
    `fixed_bytes` that follow it, which no kernel changes: every state is given those beforehand.
    """

    def __init__(
        self,
        entry: Callable[[Array[S], Tables, Trials], None],
        spec: Spec,
        schema: Schema,
        start: Array[S],
        words: Words,
        unused_bytes: int = 0,
        fixed_bytes: int = 0,
    ) -> None:
        self._spec = spec
        self.entry, self.schema, self.start, self.words = entry, schema, start, words
        self._bytes = np.frombuffer(as_numpy(start), np.uint8)
        self._fixed_at = len(self._bytes) - fixed_bytes
        first, second = spec.sides.values()
        players = PLAYERS.index(first.player), PLAYERS.index(second.player)
        self._has_search = SEARCH in players
        efforts = first.search_effort, second.search_effort
        parts = tuple(schema.parts.values())
        core = _core(parts, schema.score_series, players, efforts, self._fixed_at - unused_bytes)
        self._bytes.data[: len(core)] = core

    def resumed(self, state: bytes) -> "Match[S]":
        """A match whose battles begin from the first bytes of a state, in the way that its `core.opening` says."""
        other = copy.copy(self)
        other._bytes = self._bytes.copy()
        other._bytes.data[: len(state)] = state
        other.start = cast("Array[S]", np.frombuffer(other._bytes.data, as_numpy(self.start).dtype))
        other.start[0].core.logged = other.start[0].core.snapshots = 0
        return other

    def with_words(self, words: Words) -> "Match[S]":
        """A match that shares this one's starting state, and has these tables."""
        other = copy.copy(self)
        other.words = words
        return other

    def with_start(self, start: Array[S], words: Words) -> "Match[S]":
        """A match of as many other units, which shares this one's schema. Their tallies must fit in that."""
        other = copy.copy(self)
        other.start, other.words, other._bytes = start, words, np.frombuffer(as_numpy(start), np.uint8)
        other._bytes[:_CORE_BYTES] = self._bytes[:_CORE_BYTES]
        return other

    def __copy__(self) -> "Match[S]":
        """The usual way takes as long as fielding an army."""
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__)
        return other

    def states(self, count: int = SNAPSHOTS) -> Array[S]:
        """An array of states for the loop, with the start in its place."""
        raw = np.empty((count, len(self._bytes)), np.uint8)  # each state is copied into before it is read
        raw[START] = self._bytes
        if count > SNAPSHOTS:
            raw[SNAPSHOTS:] = 0
        raw[:, self._fixed_at :] = self._bytes[self._fixed_at :]
        return cast("Array[S]", np.frombuffer(raw.data, as_numpy(self.start).dtype))

    @property
    def start_bytes(self) -> NDArray[np.uint8]:
        return self._bytes

    @property
    def totals_length(self) -> int:
        """Of `Trials.totals`. It has one to spare, so that it is never empty."""
        return self.schema.parts["scores"][0] - self.schema.parts["counters"][0] + 1

    @property
    def can_be_queued(self) -> bool:
        """In a `MatchQueue`. A call cannot be cut short, so the slow battles of a search player are played alone."""
        is_small = self.schema.length <= _MAX_QUEUED_TALLIES
        return is_small and not self._has_search and hasattr(self.entry, "takes_a_queue")

    def no_tallies(self) -> Tallies:
        return Tallies(self.schema, np.zeros(self.schema.length, np.int64))

    def tables(self, tallies: Tallies | None = None, log: Array[Event] = NO_LOG) -> Tables:
        return Tables(cast(Any, self.words), cast(Any, (tallies or self.no_tallies()).flat), log)

    def trials(self, seed: int, first: int, last: int, tallies: Tallies, winners: Any = _NO_WINNERS) -> Trials:
        totals = tallies.flat[self.schema.parts["counters"][0] :][: self.totals_length].copy()
        return Trials(seed, first, last, winners, cast(Any, totals), self._shares)

    @functools.cached_property
    def _shares(self) -> Any:
        units, shares = self.schema.units, [0] * (2 * len(self.schema.units))
        prices = points_per_model(self._spec, self.schema)
        armies = army_points(self.schema, prices)
        for index, (unit, price) in enumerate(zip(units, prices, strict=True)):
            if price and (army := armies[unit.side]):
                shares[2 * index + unit.side] = round(price / army * 2**SHARE_BITS)
        return np.array(shares, np.int64)

    def play(
        self,
        seed: int,
        first: int,
        last: int,
        tallies: Tallies | None = None,
        winners: NDArray[np.int8] = _NO_WINNERS,
        squares: bool = True,
    ) -> Tallies:
        """Play trials `first` to `last - 1`, adding to `tallies`. `winners`, if given, takes each outcome.

        It is a little faster without `squares`, which only the intervals of means need.
        """
        tallies = tallies or self.no_tallies()
        if len(winners) not in (0, last - first) or tallies.schema is not self.schema:
            raise ValueError("the tallies or the winners do not fit these trials")
        bare = Trials(seed, first, last, cast(Any, winners))
        trials = self.trials(seed, first, last, tallies, winners) if squares else bare
        self.entry(self.states(), self.tables(tallies), trials)
        return tallies

    def positions(self, seed: int, battles: int, feature_count: int) -> Positions:
        width, winners = 2 + feature_count, np.zeros(battles, np.int8)
        numbers = np.zeros(2 * _USUAL_DECISIONS * width * battles)
        while True:  # a second pass has the room that the first found it needed
            trials = Trials(seed, 0, battles, cast(Any, winners), positions=cast(Any, numbers))
            self.entry(self.states(), self.tables(), trials)
            if (used := int(numbers[0])) < len(numbers):
                break
            numbers = np.zeros(1 + used)
        rows = numbers[1 : 1 + used].reshape(-1, width)
        winner = winners[rows[:, 0].astype(np.int64)]
        return Positions(rows[:, 2:].copy(), np.where(winner == DRAWN, 0.5, winner == rows[:, 1]))

    def replay(self, seed: int, trial: int) -> Transcript[S]:
        events = snapshots = 1
        while True:  # the first pass finds how much room the second needs
            tallies = self.no_tallies()
            states, tables = self.states(SNAPSHOTS + snapshots), self.tables(tallies, new(Event, events))
            self.entry(states, tables, self.trials(seed, trial, trial + 1, tallies))
            core = states[BATTLE].core
            if core.logged <= events and core.snapshots <= snapshots:
                return Transcript(
                    tallies,
                    [tables.log[index] for index in range(core.logged)],
                    [states[SNAPSHOTS + index] for index in range(core.snapshots)],
                )
            events, snapshots = max(core.logged, 1), core.snapshots


@functools.lru_cache(maxsize=4096)
def _core(
    parts: tuple[tuple[int, tuple[int, ...]], ...],
    score_series: int | None,
    players: tuple[int, ...],
    efforts: tuple[float, ...],
    length: int,
) -> bytes:
    """A battle's `Core` at the start."""
    (_, (_, endings, turns)), (counters_at, _), (units_at, _), (scores_at, _), (places_at, places), *series = parts[:-3]
    if len(series) > 2 * MAX_SERIES:
        raise ValueError(f"a game can have {MAX_SERIES} series at most")
    levels = (
        pack(SeriesState, width=shape[-1], changes_at=changes_at, finals_at=finals_at)
        for (changes_at, shape), (finals_at, _) in zip(series[::2], series[1::2], strict=True)
    )
    layout = pack(
        Layout,
        turns=turns,
        endings=endings,
        counters_at=counters_at,
        units_at=units_at,
        scores_at=scores_at,
        score_series=-1 if score_series is None else score_series,
        places_at=places_at,
        places=places[-1],
        squares_at=parts[-3][0],
        unit_squares_at=parts[-2][0],
        counter_products_at=parts[-1][0],
        series_count=len(series) // 2,
        series=b"".join(levels),
    )
    effort = struct.pack("=2d", *efforts)
    return pack(Core, winner=UNDECIDED, players=pack_ints(players), effort=effort, length=length, layout=layout)
