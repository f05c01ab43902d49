"""A battle that has been played, made ready to be played again with other dice from any event on."""

import bisect
from collections.abc import Collection
from typing import Any, Generic, cast

import numpy as np
from numpy.typing import NDArray

from sim.engine.continuation import copied, packed
from sim.engine.event_states import states_at_events
from sim.engine.kernels import S
from sim.engine.match import Match
from sim.engine.state import (
    BATTLE,
    BRANCH,
    DECIDE,
    HEURISTIC,
    PLAY_ON,
    REDEAL,
    SAMPLE,
    SEARCH,
    UNDECIDED,
    Event,
    Trials,
)
from sim.jit import Array, as_numpy, new


class Rerun(Generic[S]):
    """A battle can go on only from a snapshot. So it repeats the decision in hand, and changes dice part way through.

    A `stream` numbers a set of other dice. Branches of one stream share their dice, wherever they begin.
    """

    def __init__(self, match: Match[S], seed: int, trial: int) -> None:
        self.match, self.seed, self.trial = match, seed, trial
        self.transcript = match.replay(seed, trial)
        self.events, self.snapshots = self.transcript.events, self.transcript.snapshots
        self._logged = [int(state.core.logged) for state in self.snapshots]
        self._decided: dict[int, bytes] = {}
        self._unread_tallies = match.no_tallies()

    def states_at(self, events: Collection[int]) -> dict[int, S]:
        return states_at_events(self.match, self.seed, self.trial, events)

    def winners_from(self, snapshot: int, redeals: bool, stream: int, count: int) -> NDArray[np.int8]:
        """Of rollouts from a snapshot, in which the heuristic player stands in for search."""
        state, winners = copied(self.snapshots[snapshot]), np.zeros(count, np.int8)
        if state.core.winner != UNDECIDED:
            return np.full(count, state.core.winner, np.int8)
        state.core.opening = REDEAL if redeals else PLAY_ON
        for side in range(2):
            if state.core.players[side] == SEARCH:
                state.core.players[side] = HEURISTIC
        self._play(self.match.resumed(packed(state)), stream, winners, new(Event, 0))
        return winners

    def winners_after(self, event: int, stream: int, count: int) -> NDArray[np.int8]:
        """The same, from the moment when an event was logged."""
        winners = np.zeros(count, np.int8)
        self._play(self._branch(event, BRANCH, 0, 1), stream, winners, new(Event, 1))
        return winners

    def samples(self, event: int, stream: int, count: int) -> NDArray[Any]:
        """What is logged in place of an event, if the dice are new from the event before it on."""
        branch = self._branch(event, SAMPLE, count, 0)
        log = new(Event, branch.start[0].core.branch_at + 1)
        self._play(branch, stream, np.zeros(count, np.int8), log)
        return as_numpy(log)[:count]

    def _branch(self, event: int, opening: int, first_place: int, offset: int) -> Match[S]:
        """It logs from `first_place` on, and branches `offset` events after the one before `event`."""
        decision = min(bisect.bisect_right(self._logged, event), len(self._logged) - 1) - 1
        if decision not in self._decided:
            deciding = self.match.resumed(packed(self.snapshots[decision]))
            deciding.start[0].core.opening = DECIDE
            self._decided[decision] = packed(self._play(deciding, 0, np.zeros(1, np.int8), new(Event, 0)))
        branch = self.match.resumed(self._decided[decision])
        core = branch.start[0].core
        core.opening, core.logged = opening, first_place
        core.branch_at = first_place + event - self._logged[decision] + offset
        return branch

    def _play(self, match: Match[S], stream: int, winners: NDArray[np.int8], log: Array[Event]) -> S:
        states, seed = match.states(), int(self.snapshots[0].core.dice) ^ stream  # each battle has its own rollouts
        match.entry(states, match.tables(self._unread_tallies, log), Trials(seed, 0, len(winners), cast(Any, winners)))
        return states[BATTLE]
