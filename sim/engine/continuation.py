"""Playing on from a snapshot of a battle, with the game's one compiled entry."""

from typing import Any, NamedTuple, cast

import numpy as np

from sim.engine.kernels import MAX_OPTIONS, S
from sim.engine.match import Match
from sim.engine.state import BATTLE, LIST_OPTIONS, SNAPSHOTS, Event
from sim.jit import as_numpy, new

_LOG_LENGTH = 8192  # ample for the few decisions that are read
_SAMPLE_SEED = -1  # which no battle of a study has


class Logged(NamedTuple):
    """An `Event` as plain numbers, which are far quicker to read."""

    turn: int
    kind: int
    side: int
    unit: int
    target: int
    values: list[int]


def copied(state: S) -> S:
    record = cast(Any, state)
    return cast(S, np.frombuffer(bytearray(record.tobytes()), record.dtype)[0])


def packed(state: S) -> bytes:
    """All that can differ between two states of one match, for `Match.resumed`."""
    return bytes(cast(Any, state).tobytes()[: state.core.length])


def shortlisted(match: Match[S], state: S) -> tuple[S, int]:
    """The state once the game's `shortlist` has listed its options there, and their number."""
    asking = match.resumed(packed(state))
    asking.start[0].core.opening = LIST_OPTIONS
    states, tallies = asking.states(), asking.no_tallies()
    asking.entry(states, asking.tables(tallies), asking.trials(0, 0, 1, tallies))
    listed = copied(states[BATTLE])
    count, listed.core.opening, listed.core.option = int(listed.core.option), state.core.opening, 0
    return listed, min(count, MAX_OPTIONS)


def first_snapshots(match: Match[S], seed: int, count: int) -> list[S]:
    """Of trial 0: after setting up, and after each of the first decisions."""
    states, tallies = match.states(SNAPSHOTS + count), match.no_tallies()
    match.entry(states, match.tables(tallies, new(Event, 1)), match.trials(seed, 0, 1, tallies))
    return [states[SNAPSHOTS + index] for index in range(min(count, states[BATTLE].core.snapshots))]


def first_events(match: Match[S], trials: int, turn: int | None) -> list[list[Logged]]:
    """For each trial, the events of its first decision; or if a `turn` is given, all those up to its end."""
    states, tallies, log = match.states(SNAPSHOTS + 2), match.no_tallies(), new(Event, _LOG_LENGTH)
    tables, samples = match.tables(tallies, log), []
    for trial in range(trials):
        match.entry(states, tables, match.trials(_SAMPLE_SEED, trial, trial + 1, tallies))
        events = as_numpy(log)[: states[SNAPSHOTS + 1 if turn is None else BATTLE].core.logged]
        events = events if turn is None else events[events["turn"] <= turn]
        samples.append(list(map(Logged, *(events[field].tolist() for field in Logged._fields))))
    return samples


def mean_events(match: Match[S], trials: int = 32) -> float:
    """How many events a battle logs."""
    states, tallies, total = match.states(SNAPSHOTS + 1), match.no_tallies(), 0
    for trial in range(trials):
        match.entry(states, match.tables(tallies, new(Event, 1)), match.trials(_SAMPLE_SEED, trial, trial + 1, tallies))
        total += int(states[BATTLE].core.logged)
    return total / trials
