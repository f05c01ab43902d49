"""A game's entry that can play many matches in one call, and so releases the GIL once for them all."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from sim.engine.state import SNAPSHOTS, Tables, Trials
from sim.jit import Array, copy_record, entry, inline, kernel

F = TypeVar("F", bound=Callable[..., None])

# The columns of `Trials.queue`, which has a row for each match. Each is a range, and so takes two numbers.
TRIALS, WINNERS, WORDS, TALLIES, TOTALS, SHARES, ROW_LENGTH = range(0, 14, 2)


@inline
def _range(queue: Array[int], at: int) -> slice:
    return slice(queue[at], queue[at + 1])


def queue_entry(function: F) -> F:
    """As `jit.entry`. Given a queue, it calls the function for each match, with that match's part of each array.

    The matches' starting states follow the loop's own three.
    """
    play_match = kernel(function)

    @functools.wraps(function)
    def play_queue(states: Any, tables: Any, trials: Any) -> None:
        queue = trials.queue
        if not len(queue):
            play_match(states, tables, trials)
        for match in range(len(queue) // ROW_LENGTH):
            for place in range(SNAPSHOTS):
                copy_record(states, place, states, SNAPSHOTS + match, states.itemsize)
            row = match * ROW_LENGTH
            words, tallies = tables.words[_range(queue, row + WORDS)], tables.tallies[_range(queue, row + TALLIES)]
            totals, shares = trials.totals[_range(queue, row + TOTALS)], trials.shares[_range(queue, row + SHARES)]
            first, last = queue[row + TRIALS], queue[row + TRIALS + 1]
            winners = trials.winners[_range(queue, row + WINNERS)]
            its_trials = Trials(trials.seed, first, last, winners, totals, shares, trials.positions, queue[:0])
            play_match(states[:SNAPSHOTS], Tables(words, tallies, tables.log), its_trials)

    compiled = entry(play_queue)
    cast(Any, compiled).takes_a_queue = True
    return cast(F, compiled)
