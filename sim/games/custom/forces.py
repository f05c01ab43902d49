"""The two armies as they take the field, and the chances that are worked out before any battle."""

import functools
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.engine.scenario import Fielded
from sim.games.custom.expressions import exact_number
from sim.games.custom.matchups import Facts, matchup_of, names_of, value_of
from sim.games.custom.procedure import needed, passes, procedure_of
from sim.games.custom.ranges import ticks
from sim.games.custom.scenario import Morale, Spec
from sim.games.custom.schedules import Schedule, schedule_of


class Kind(NamedTuple):
    """Units of one kind share their tables."""

    side: int
    type: str
    conditions: frozenset[str]


@dataclass
class Forces:
    spec: Spec

    def __post_init__(self) -> None:
        spec = self.spec
        self.procedure = procedure_of(spec.rules)
        self.sides = list(spec.sides.values())
        self.units: list[Fielded] = list(spec.fielded())
        kinds = [Kind(unit.side, unit.type, spec.conditions_on(unit)) for unit in self.units]
        self.kinds = list(dict.fromkeys(kinds))
        self.kind_of = [self.kinds.index(kind) for kind in kinds]
        self.far = ticks(spec.rules.distance)
        self.moving = bool(self.far) and any(map(self.may_move, self.kinds))

    def may_move(self, kind: Kind) -> bool:
        side = self.sides[kind.side]
        holds = side.player == "heuristic" and side.tactics.stance == "hold"
        return self.spec.units[kind.type].move > 0 and not holds

    def pairings(self) -> list[tuple[Kind, Kind]]:
        return [(ours, theirs) for ours in self.kinds for theirs in self.kinds if ours.side != theirs.side]

    def schedule(self, attacker: Kind, target: Kind) -> Schedule:
        matchup = matchup_of(self.spec, self.procedure, attacker.type, target.type, target.conditions)
        near = 0 if self.moving else self.far
        return schedule_of(matchup, near, self.far, self.moving and self.may_move(attacker))

    def points(self, name: str) -> float:
        """A unit with no points is valued by its wounds, at the mean rate of the fielded units that have some."""
        unit = self.spec.units[name]
        if unit.points is not None:
            return unit.points
        fielded = [self.spec.units[other.type] for other in self.units]
        wounds = sum(other.models * other.wounds for other in fielded if other.points is not None)
        rate = sum(other.points or 0 for other in fielded) / wounds if wounds else 1.0
        return rate * unit.models * unit.wounds

    def army_points(self, side: int) -> float:
        return sum(self.points(unit.type) for unit in self.units if unit.side == side)


def initiative_chance(spec: Spec) -> float:
    """The chance that the first side wins one roll-off, ties being rolled again."""
    first, second = spec.sides.values()
    sides, lead = spec.rules.initiative_die, first.initiative - second.initiative
    ways = {margin + lead: sides - abs(margin) for margin in range(1 - sides, sides)}
    ways.pop(0, None)
    return sum(count for margin, count in ways.items() if margin > 0) / sum(ways.values())


def flight_chances(spec: Spec, name: str) -> NDArray[np.float64] | None:
    """Entry [left, lost] is the chance that a unit flees with so many models left, having just lost so many.

    It is NaN where there is no test. The whole is None in a game without morale.
    """
    morale, unit = spec.rules.morale, spec.units[name]
    if morale is None:
        return None
    read = getattr(morale, morale.threshold_key).names
    values = ((full, value_of(unit, name, full.removeprefix("unit."))) for full in sorted(read) if "." in full)
    facts: Facts = tuple((full, value, type(value)) for full, value in values if value is not None)
    return _flight_chances(morale, unit.models, facts)


@functools.lru_cache(maxsize=4096)
def _flight_chances(morale: Morale, models: int, facts: Facts) -> NDArray[np.float64]:
    @functools.cache
    def fails(number: Fraction) -> float:
        failing = sum(chance for face, chance in morale.die.faces if not passes(morale, face, number))
        return failing / sum(chance for _, chance in morale.die.faces)

    chances, names = np.full((models + 1, models + 1), np.nan), names_of(facts)
    for left in range(1, models):
        if left < exact_number(morale.below) * models:
            for lost in range(1, models - left + 1):
                situation = names | {"lost": lost, "unit.models_left": left}
                chances[left, lost] = fails(needed(morale, ("rules", "morale"), situation))
    return chances
