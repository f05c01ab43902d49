"""The game's endings, counters and events. Results name each by its member's name, in lower case."""

from enum import IntEnum

from sim.engine.tallies import Schema, UnitEntry, names_of, standard_series
from sim.games.custom.forces import Forces

SHARE_TOLERANCE = 1e-12
"""Shares of points closer than this are equal: they differ only by the order in which they were added."""

CLEARLY_MORE = 1 + 1e-9
"""A mean damage has to be this many times another to beat it. A smaller lead is rounding, and a tie."""


class Ending(IntEnum):
    WIPED_OUT = 0
    ROUTED = 1  # a side's last turn saw one of its units flee
    TURN_LIMIT = 2


class Counter(IntEnum):
    ATTACKS = 0
    WOUNDS_DEALT = 1
    INITIATIVE_WON = 2
    REROLLS_SPENT = 3
    MORALE_TESTS = 4
    UNITS_FLED = 5


class Happening(IntEnum):
    INITIATIVE = 0
    REROLL = 1
    MOVE = 2
    ATTACK = 3
    OVERKILL = 4
    STAND = 5
    FLEE = 6


_ENDINGS, _COUNTERS = names_of(Ending), names_of(Counter)


def schema_of(forces: Forces) -> Schema:
    spec, rules = forces.spec, forces.spec.rules
    units = tuple(UnitEntry(unit.side, unit.id, unit.type, spec.models_at_start(unit)) for unit in forces.units)
    return Schema(spec.side_names, rules.start_turn, rules.turns, _ENDINGS, _COUNTERS, standard_series(units), units)
