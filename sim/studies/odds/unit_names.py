"""What the attacker and the target of `sim odds` may name: a unit, a joint attack, a group, or a list of those."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TypeGuard

from sim.engine.scenario import Fielded
from sim.errors import InputError, hint, near_miss, shown
from sim.loading.includes import advice_to_include
from sim.loading.rosters.name_matching import own_spelling, plain_name
from sim.loading.rosters.roster import error_with_causes
from sim.loading.scenario import Scenario
from sim.words import listed

ALL = "all"
_MAX_PARTS_OF_A_NAME = 8

Party = tuple[Fielded, ...]
"""One unit, or several that attack together."""


class UnitNames:
    """A unit's own name always wins, even if it holds a comma or a plus, or is also the name of a group."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario, spec = scenario, scenario.spec
        by_id: dict[str, list[Fielded]] = {}
        for unit in spec.fielded():
            by_id[self.label(unit)] = [unit]
            if unit.placed or unit.id not in spec.units:  # a unit placed by hand hides a type of its name
                by_id.setdefault(unit.id, []).append(unit)
        self._units = {name: [Fielded.from_roster(name)] for name in spec.units} | by_id

    def label(self, unit: Fielded) -> str:
        """A name that no other unit has."""
        return f"{self._scenario.sides[unit.side]}.{unit.id}" if unit.is_in_battle else unit.id

    def is_one(self, given: str | Sequence[str], may_join: bool) -> TypeGuard[str]:
        """False for a list or a group, however short."""
        if not isinstance(given, str):
            return False
        return self._is_party(given, may_join) or not ("," in given or self._groups_called(given))

    def party(self, name: str, may_join: bool) -> Party:
        return tuple(map(self._unit, self._members(name, may_join)))

    def parties(self, given: str | Sequence[str], may_join: bool) -> list[Party]:
        """In the order given, and each only once."""

        def is_known(name: str) -> bool:
            return self._is_party(name, may_join) or bool(self._groups_called(name))

        found: list[Party] = []
        for name in _split(given, is_known) if isinstance(given, str) else given:
            if self._is_party(name, may_join) or not is_known(name):
                found.append(self.party(name, may_join))
            else:
                found += [(Fielded.from_roster(kind),) for kind in self._group(name)]
        return list({tuple(map(self.label, party)): party for party in found}.values())

    def _is_unit(self, name: str) -> bool:
        return own_spelling(name, self._units) in self._units

    def _members(self, name: str, may_join: bool) -> list[str]:
        return [each.strip() for each in name.split("+")] if may_join and not self._is_unit(name) else [name]

    def _is_party(self, name: str, may_join: bool) -> bool:
        return all(map(self._is_unit, self._members(name, may_join)))

    def _unit(self, name: str) -> Fielded:
        scenario = self._scenario
        if (name := own_spelling(name, self._units)) not in self._units:
            known = [*self._units, *self.groups, *(group.partition(":")[2] or group for group in self.groups)]
            advice = hint(name, known if near_miss(name, known) else scenario.spec.units)
            advice = advice_to_include(scenario.game_definition, name) or advice
            if self._groups_called(name):
                advice = "that is a group, and + joins only single units"
            elif (condition := "_".join(name.lower().split())) in scenario.game_definition.conditions(scenario.spec):
                advice = f"that is a condition, so name any unit in its place, and add --with {condition}"
            raise error_with_causes(scenario.roster, f"{scenario.label}: there is no unit {shown(name)}; {advice}")
        if len(self._units[name]) > 1:
            choices = listed([f"{side}.{name}" for side in scenario.sides], "or")
            raise InputError(f"{scenario.label}: both sides have a unit {shown(name)}; write {choices}")
        return self._units[name][0]

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        """The types of unit in each group, in the roster's order, by a full name such as `army:guard`."""
        spec = self._scenario.spec
        groups = {ALL: list(spec.units)}
        for index, side in enumerate(spec.sides):
            fielded = {unit.type for unit in spec.fielded() if unit.side == index}
            groups[f"side:{side}"] = [name for name in spec.units if name in fielded]
        for army, counts in spec.armies.items():
            groups[f"army:{army}"] = [name for name in spec.units if counts.get(name)]
        for name, unit in spec.units.items():
            if unit.faction:
                groups.setdefault(f"faction:{unit.faction}", []).append(name)
        return groups

    def _groups_called(self, name: str) -> list[str]:
        """The full names that it may stand for. An exact spelling comes before one that differs in case or spacing."""
        spellings = {full: (full, full.partition(":")[2] or full) for full in self.groups}
        exactly = [full for full, names in spellings.items() if name in names]
        return exactly or [full for full, names in spellings.items() if plain_name(name) in map(plain_name, names)]

    def _group(self, name: str) -> list[str]:
        first, *others = meanings = self._groups_called(name)
        if name != first and any(self.groups[other] != self.groups[first] for other in others):
            choices = listed(list(map(shown, meanings)), "or")
            raise InputError(f"{self._scenario.label}: {shown(name)} names several groups of units; write {choices}")
        if not self.groups[first]:
            raise InputError(f"{self._scenario.label}: {shown(first)} has no units")
        return self.groups[first]


def _split(text: str, is_known: Callable[[str], bool]) -> Iterator[str]:
    """At each comma that is not part of a known name."""
    parts = text.split(",")
    while parts:
        counts = range(min(len(parts), _MAX_PARTS_OF_A_NAME), 1, -1)
        count = next((count for count in counts if is_known(",".join(parts[:count]).strip())), 1)
        if name := ",".join(parts[:count]).strip():
            yield name
        del parts[:count]
