"""The two armies as they take the field: their units, their points, and the volleys between them."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

from sim.combat.armies import points_of, roll_off_chance
from sim.combat.matchup_cache import shared_matchup
from sim.combat.range_bands import ticks
from sim.combat.volley_grid import VolleyGrid, volley_grid
from sim.engine.scenario import Fielded
from sim.engine.tallies import Schema, UnitEntry, names_of, standard_series
from sim.games.custom.enums import Counter, Ending
from sim.games.custom.scenario.schema import Side, Spec

_ENDINGS, _COUNTERS = names_of(Ending), names_of(Counter)


class UnitKind(NamedTuple):
    """Units of one kind share their tables."""

    side: int
    type: str
    conditions: frozenset[str]


Grids = dict[tuple[UnitKind, UnitKind], VolleyGrid]
"""By attacker and target."""


@dataclass
class Forces:
    spec: Spec

    def __post_init__(self) -> None:
        spec = self.spec
        self.sides = list(spec.sides.values())
        self.units: list[Fielded] = list(spec.fielded())
        kinds = [UnitKind(unit.side, unit.type, spec.conditions_on(unit)) for unit in self.units]
        self.kinds = list(dict.fromkeys(kinds))
        self.far = ticks(spec.rules.distance)
        self.moving = is_moving(spec)

    def may_move(self, kind: UnitKind) -> bool:
        return self.spec.units[kind.type].move > 0 and not is_holding(self.sides[kind.side])

    @functools.cached_property
    def pairings(self) -> list[tuple[UnitKind, UnitKind]]:
        return [(ours, theirs) for ours in self.kinds for theirs in self.kinds if ours.side != theirs.side]

    def grid(self, spec: Spec, attacker: UnitKind, target: UnitKind) -> VolleyGrid:
        """With the dice numbers of `spec`, which is their scenario or is alike to it."""
        matchup = shared_matchup(spec, attacker.type, target.type, target.conditions)
        near = 0 if self.moving else self.far
        return volley_grid(matchup, near, self.far, self.moving and self.may_move(attacker))

    def points(self, name: str) -> float:
        return points_of(self.spec, name, self.units)

    def army_points(self, side: int) -> float:
        return sum(self.points(unit.type) for unit in self.units if unit.side == side)

    def tally_schema(self) -> Schema:
        units = (UnitEntry(unit.side, unit.id, unit.type, self.spec.models_at_start(unit)) for unit in self.units)
        return tally_schema(self.spec, tuple(units))


def tally_schema(spec: Spec, units: tuple[UnitEntry, ...]) -> Schema:
    return _schema(spec.side_names, spec.rules.start_turn, spec.rules.turns, units)


@functools.lru_cache(maxsize=256)
def _schema(sides: tuple[str, str], first_turn: int, last_turn: int, units: tuple[UnitEntry, ...]) -> Schema:
    """The cells of a sweep share one, and so the layout that it works out."""
    return Schema(sides, first_turn, last_turn, _ENDINGS, _COUNTERS, standard_series(units), units)


def is_holding(side: Side) -> bool:
    return side.player == "heuristic" and side.tactics.stance == "hold"


def is_moving(spec: Spec) -> bool:
    """Whether the range can change."""
    if not ticks(spec.rules.distance):
        return False
    holds = list(map(is_holding, spec.sides.values()))
    return any(spec.units[unit.type].move > 0 and not holds[unit.side] for unit in spec.fielded())


def initiative_chance(spec: Spec) -> float:
    """The chance that the first side wins one roll-off, ties being rolled again."""
    first, second = spec.sides.values()
    return roll_off_chance(spec.rules.initiative_die, first.initiative - second.initiative)
