"""The records that the engine and every game share."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from sim.engine.scenario import PLAYERS
from sim.engine.tallies import MAX_SERIES
from sim.jit import Array, Float, Int, Record

UNDECIDED = -1
NOBODY = -1
HEURISTIC, RANDOM, SEARCH = map(PLAYERS.index, ("heuristic", "random", "search"))

# The places in the array of states that the loop is given. Any further ones take snapshots.
START, BATTLE, ROLLOUT, ROLLOUT_START, SNAPSHOTS = range(5)

# How the loop begins a battle from `states[START]`. All but the first take it to be a snapshot of a battle under way.
SET_UP, PLAY_ON, REDEAL, LIST_OPTIONS = range(4)
# These keep the snapshot's own dice, and so repeat its battle. `DECIDE` stops once search has chosen an `option`.
# The others do not search, and change to the trial's dice at `branch_at`. `SAMPLE` plays just one decision.
DECIDE, BRANCH, SAMPLE = range(4, 7)

_NONE: Any = np.zeros(0, np.int64)
_NO_FLOATS: Any = np.zeros(0, np.float64)


class SeriesState(Record):
    levels: Annotated[Array[Int], 2]
    width: Int
    changes_at: Int
    finals_at: Int


class Layout(Record):
    """Where the parts of the tallies begin: `Schema.parts`, for kernels."""

    turns: Int
    endings: Int
    counters_at: Int
    units_at: Int
    scores_at: Int
    score_series: Int  # below 0 in a game that keeps no score
    places_at: Int
    places: Int
    squares_at: Int
    unit_squares_at: Int
    counter_products_at: Int
    series_count: Int
    series: Annotated[Array[SeriesState], MAX_SERIES]


class Core(Record):
    """The engine's part of a battle's state. A game sets `turn` and `side`, and reads `dice`."""

    dice: Int  # the key from which every roll of the battle is derived
    policy_key: Int  # the stream of the players' own chance choices, which has nothing to do with the dice
    turn: Int
    side: Int  # whose decision is next
    winner: Int
    ending: Int
    players: Annotated[Array[Int], 2]
    effort: Annotated[Array[Float], 2]  # by side: the multiple of the game's `rollouts` that search plays
    in_rollout: Int  # true in search's copies, which are neither counted nor logged
    opening: Int  # `SET_UP`, or another way to begin
    option: Int  # taken at the next decision, unless the side searches. `LIST_OPTIONS` leaves their number here
    logged: Int
    branch_at: Int  # once so many events are logged, `dice` becomes `branch_dice`
    branch_dice: Int
    snapshots: Int
    length: Int  # how many of the state's bytes are in use, and so are copied
    layout: Layout


class State(Record):
    """The base of a game's state."""

    core: Core


class Event(Record):
    """A line of the log. What the numbers mean is up to the game, which also puts them into words."""

    turn: Int
    kind: Int
    side: Int
    unit: Int
    target: Int
    values: Annotated[Array[Int], 4]
    state_address: Int  # set before the battle: where to copy the state as this event is logged, or 0
    odds: Annotated[Array[Int], 2]  # of an attack: what the game needs in order to work out its chances afterwards


class Tables(NamedTuple):
    """Everything whose size varies. Search shares it and never copies it."""

    words: Array[int]  # the game's sampling tables and other lookups
    tallies: Array[int]
    log: Array[Event]  # empty but in a replay


class Trials(NamedTuple):
    """The battles to play: from `first` up to, but not including, `last`."""

    seed: int
    first: int
    last: int
    winners: Array[int]  # takes each trial's outcome, unless it is empty
    totals: Array[int] = _NONE  # the counters and unit sums before this battle. If empty, no squares are tallied
    shares: Array[int] = _NONE  # by unit and side: a model's share of that side's points, in `SHARE_BITS` bits
    positions: Array[float] = _NO_FLOATS  # if not empty: how many numbers follow, then rows as `Match.positions` reads
    queue: Array[int] = _NONE  # if not empty: several matches to play, as `queue_entry` reads it
