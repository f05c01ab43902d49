"""The matches of many pairs of armies from one roster, which share their unit records and their tables."""

import cachetools

from sim.combat.directory import Directory
from sim.combat.name_checks import names_read
from sim.combat.procedure import RuleError
from sim.dice.tables import MAX_BYTES
from sim.engine.match import Match
from sim.engine.scenario import MAX_UNITS
from sim.games.custom.scenario.build_state import Builder, Kind, prepare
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
        self._builder = Builder(self._directory())

    def __call__(self, spec: Spec) -> Match[Battle] | None:
        if not _has_room(self._builder.directory):
            self._builder = Builder(self._directory())
        if self._needs_no_review(spec):
            try:
                match = self._builder.match(spec)
            except RuleError:
                return None
            if self._builder.directory.most_bytes <= MAX_BYTES:
                return match
        return prepare(spec) if all(problem.warning for problem in review(spec)) else None

    def _directory(self) -> Directory[Kind]:
        if (directory := _directories.get(self._tables)) is None or not _has_room(directory):
            directory = _directories[self._tables] = Directory(self._size, shares_tables=True)
        return directory

    def _needs_no_review(self, spec: Spec) -> bool:
        """Whether all that can be wrong with the sides is their attacks on each other."""
        for side, conditions in zip(spec.sides.values(), self._conditions, strict=True):
            if side.units or side.conditions != conditions:
                return False
            if spec.rules.at_limit == "losses" and not any(n and spec.units[u].points for u, n in side.army.items()):
                return False
        return True


def _has_room(directory: Directory[Kind]) -> bool:
    """For any two more armies."""
    return len(directory.kinds) + 2 * MAX_UNITS <= directory.size and directory.most_bytes <= MAX_BYTES // 2
