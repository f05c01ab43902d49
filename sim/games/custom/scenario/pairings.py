"""The matches of many pairs of armies from one roster, which share their unit records and their tables."""

import functools
from collections.abc import Sequence

import cachetools

from sim.combat.directory import Directory
from sim.combat.name_checks import names_read
from sim.combat.procedure import RuleError
from sim.dice.tables import MAX_BYTES
from sim.engine.fielding import Pairing
from sim.engine.identity_cache import by_identity
from sim.engine.match import Match
from sim.engine.scenario import MAX_UNITS
from sim.games.custom.scenario.build_state import Builder, Kind, prepare
from sim.games.custom.scenario.forces import is_moving
from sim.games.custom.scenario.schema import Spec
from sim.games.custom.scenario.validation import review
from sim.games.custom.state import Battle

_MAX_KINDS = 1024

_directories: cachetools.LRUCache[str, Directory[Kind]] = cachetools.LRUCache(2)


class Pairings:
    def __init__(self, spec: Spec) -> None:
        reads_points = any(name.endswith(".points") for name in names_read(spec))
        unread = None if reads_points else {"units": {"__all__": {"points"}}}  # so price lists share their tables
        self._tables = spec.model_dump_json(include={"rules", "units"}, exclude=unread)
        self._size = min(2 * len(spec.units) + 2 * MAX_UNITS, _MAX_KINDS)
        self._conditions = [side.conditions for side in spec.sides.values()]
        self._start_afresh()

    def __call__(self, pairings: Sequence[Pairing[Spec]]) -> list[Match[Battle] | None]:
        return list(map(self._match, pairings))

    def _match(self, pairing: Pairing[Spec]) -> Match[Battle] | None:
        if not _has_room(self._directory):
            self._start_afresh()
        if (builders := self._builders(pairing.template)) and _has_points_to_lose(pairing):
            moving = pairing.template.rules.distance > 0 and is_moving(pairing.spec())
            try:
                match = builders[moving].match(pairing)
            except RuleError:
                return None
            if self._directory.most_bytes <= MAX_BYTES:
                return match
        spec = pairing.spec()
        return prepare(spec) if all(problem.warning for problem in review(spec)) else None

    def _start_afresh(self) -> None:
        if (directory := _directories.get(self._tables)) is None or not _has_room(directory):
            directory = _directories[self._tables] = Directory(self._size)
        self._builders = by_identity(functools.partial(_builders, directory, self._conditions))
        self._directory = directory


def _builders(directory: Directory[Kind], reviewed_conditions: list[list[str]], spec: Spec) -> list[Builder]:
    """For a fixed range, and for one that can change. There are none if the sides need a review of their own."""
    sides = spec.sides.values()
    if any(side.units for side in sides) or [side.conditions for side in sides] != reviewed_conditions:
        return []
    return [Builder(spec, directory, moving) for moving in (False, True)]


def _has_points_to_lose(pairing: Pairing[Spec]) -> bool:
    """On both sides, if losses can decide the battle."""
    units, armies = pairing.template.units, pairing.armies if pairing.template.rules.at_limit == "losses" else ()
    return all(any(count and units[name].points for name, count in army.items()) for army in armies)


def _has_room(directory: Directory[Kind]) -> bool:
    """For any two more armies."""
    return len(directory.kinds) + 2 * MAX_UNITS <= directory.size and directory.most_bytes <= MAX_BYTES // 2
