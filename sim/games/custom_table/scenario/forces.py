"""The two armies as they take the field: their units, points, auras and profiles."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from sim.combat.armies import points_of
from sim.combat.keywords import Keyword
from sim.engine.fielding import Troops
from sim.engine.identity_cache import by_tables
from sim.engine.scenario import Fielded
from sim.engine.tallies import Schema, Series, UnitEntry, names_of, standard_series
from sim.games.custom_table.enums import Counter, Ending
from sim.games.custom_table.scenario.profiles import Profile, Rulebook, profile_of, rulebook_of
from sim.games.custom_table.scenario.schema import PlacedUnit, Spec
from sim.shapes import Point

_ENDINGS, _COUNTERS = names_of(Ending), names_of(Counter)


@dataclass(frozen=True, eq=False)
class Troop:
    """A fielded unit. Pairings share their troops, and cache by them."""

    fielded: Fielded
    profile: Profile  # with no aura
    points: float
    position: Point | None  # from the table's centre, if it was placed by hand
    entry: UnitEntry

    @property
    def side(self) -> int:
        return self.fielded.side

    @functools.cached_property
    def is_reserve(self) -> bool:
        return self.position is None and self.profile.is_reserve


class UnderAuras(NamedTuple):
    """A profile under one set of auras. The last two have only the keywords that matter in that role."""

    whole: Profile
    attacker: Profile
    target: Profile


class Forces:
    def __init__(self, spec: Spec, known: Troops[Troop | None] | None = None) -> None:
        """`known` may have the troops of scenarios that differ only in their armies."""
        self.spec, (self.rulebook, self.most_wounds, self._profiles) = spec, _of_roster(spec)
        self.armies = self._armies(known or Troops())
        self.troops = self.armies[0] + self.armies[1]
        self.profiles = [[troop.profile for troop in army] for army in self.armies]
        self.kinds = [list(dict.fromkeys(profiles)) for profiles in self.profiles]
        self._points = [sum([troop.points for troop in army]) for army in self.armies]
        self._auras = [_auras_of(*[kind for kind in kinds if kind.auras]) for kinds in self.kinds]

    def profile(self, name: str, conditions: frozenset[str] = frozenset()) -> Profile:
        if (name, conditions) not in self._profiles:
            self._profiles[name, conditions] = profile_of(self.rulebook, name, self.spec.units[name], conditions)
        return self._profiles[name, conditions]

    def _armies(self, known: Troops[Troop | None]) -> Sequence[list[Troop]]:
        """The worth of a unit with no points depends on all the others, so it cannot be known."""
        if all(map(all, armies := known.of(self.spec, self._priced_troop))):
            return cast(Sequence[list[Troop]], armies)
        fielded = list(self.spec.fielded())
        troops = [self._troop(unit, points_of(self.spec, unit.type, fielded)) for unit in fielded]
        return [[troop for troop in troops if troop.side == side] for side in range(2)]

    def _priced_troop(self, unit: Fielded) -> Troop | None:
        points = self.spec.units[unit.type].points
        return None if points is None else self._troop(unit, points)

    def _troop(self, unit: Fielded, points: float) -> Troop:
        spec, position = self.spec, unit.placed.position if isinstance(unit.placed, PlacedUnit) else None
        profile, centred = self.profile(unit.type, spec.conditions_on(unit)), position and spec.table.centred(position)
        return Troop(unit, profile, points, centred, UnitEntry(*unit[:3], spec.models_at_start(unit)))

    def army_points(self, side: int) -> float:
        return self._points[side]

    def auras(self, side: int) -> tuple[Keyword, ...]:
        """The keywords that a side's auras give. A set of them has a bit for each."""
        return self._auras[side]

    def roles(self, side: int) -> tuple[list[Profile], list[Profile]]:
        """The different profiles with which a side's units can attack, and those with which they can be attacked."""
        auras = self.auras(side)
        every = [each for profile in self.kinds[side] for each in under_auras(profile, auras)]
        return list(dict.fromkeys(each.attacker for each in every)), list(dict.fromkeys(each.target for each in every))

    def pairings(self) -> Iterator[tuple[Profile, Profile]]:
        first, second = self.roles(0), self.roles(1)
        for attackers, targets in ((first[0], second[1]), (second[0], first[1])):
            yield from ((attacker, target) for attacker in attackers for target in targets)

    def tally_schema(self) -> Schema:
        spec, rules = self.spec, self.spec.rules
        units = tuple([troop.entry for troop in self.troops])
        series: tuple[Series, ...] = standard_series(units)
        if count := spec.table.objective_count:
            series += (
                Series("objectives", "Objectives held", count),
                Series("points", "Victory points", most_points(spec)),
            )
        # Victory points are no final score for matches to add up, since a side that is wiped out loses with any number.
        return Schema(spec.side_names, rules.start_turn, rules.turns, _ENDINGS, _COUNTERS, series, units)


@by_tables("rules", "units", "table")
def _of_roster(spec: Spec) -> tuple[Rulebook, int, dict[tuple[str, frozenset[str]], Profile]]:
    """The rulebook; the most wounds of a unit; and the profiles, by name and conditions, which forces fill in together.

    The wounds are rounded up, so that variants share their tables.
    """
    return rulebook_of(spec), 1 << max(unit.models * unit.wounds for unit in spec.units.values()).bit_length(), {}


@functools.lru_cache(maxsize=1024)
def _auras_of(*bearers: Profile) -> tuple[Keyword, ...]:
    return tuple(sorted({keyword for profile in bearers for keyword in profile.auras}, key=repr))


@functools.lru_cache(maxsize=4096)
def under_auras(profile: Profile, auras: tuple[Keyword, ...]) -> list[UnderAuras]:
    """For each set of the auras."""
    rulebook, every = profile.rulebook, []
    for bits in range(1 << len(auras)):
        given = [keyword for place, keyword in enumerate(auras) if bits >> place & 1]
        roles = given, filter(rulebook.changes_attacker, given), filter(rulebook.changes_target, given)
        every.append(UnderAuras(*map(profile.given, roles)))
    return every


def first_scoring_round(spec: Spec) -> int:
    rules = spec.rules
    return rules.turns if rules.objectives.score == "end" else max(rules.objectives.from_round, rules.start_turn)


def most_points(spec: Spec) -> int:
    to_come = spec.table.objective_count * max(spec.rules.turns - first_scoring_round(spec) + 1, 1)
    return to_come + max(side.starting_points for side in spec.sides.values())
