"""The state of a battle between its snapshots: at the moment when an event was logged."""

from collections.abc import Collection

from sim.engine.kernels import S
from sim.engine.match import Match
from sim.engine.state import SNAPSHOTS, Event
from sim.jit import as_numpy, new


def states_at_events(match: Match[S], seed: int, trial: int, events: Collection[int]) -> dict[int, S]:
    """By the event's index in the log. It plays the battle once more.

    Such a state is for looking at. It is in the middle of a decision, so no battle can go on from it.
    """
    if not events:
        return {}
    states, log = match.states(SNAPSHOTS + len(events)), new(Event, max(events) + 1)
    places = {event: place for place, event in enumerate(events, SNAPSHOTS)}
    for event, place in places.items():
        log[event].state_address = as_numpy(states)[place:].ctypes.data
    tallies = match.no_tallies()
    as_in_a_replay = match.states(SNAPSHOTS + 1)  # without snapshots, a game may take a path that logs nothing
    match.entry(as_in_a_replay, match.tables(tallies, log), match.trials(seed, trial, trial + 1, tallies))
    return {event: states[place] for event, place in places.items()}
