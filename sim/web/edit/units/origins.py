"""Each value of a unit, and where it comes from: the scenario, an included file, the sheet, the game, or a base."""

import functools
from typing import Any, Literal, NamedTuple

from sim.combat.keywords import TAGS
from sim.engine.game import Data
from sim.engine.scenario import Spec
from sim.errors import KeyPath, Problem
from sim.loading.additions import is_addition
from sim.loading.inspection import Inspection
from sim.loading.key_paths import children, value_at

Mark = Literal["", "changed", "inherited", "mistake"]


class Beneath(NamedTuple):
    """What would hold if the scenario's own file said nothing."""

    value: Any
    source: str


class Origins:
    def __init__(self, inspection: Inspection, spec: Spec | None = None) -> None:
        """`spec` gives the defaults while the scenario has mistakes."""
        self.inspection, self.loaded, self._spec = inspection, inspection.loaded, inspection.spec or spec
        self._problems: dict[KeyPath, list[Problem]] = {}  # by each start of their paths
        for problem in inspection.problems:
            for depth in range(len(problem.path)):
                self._problems.setdefault(problem.path[: depth + 1], []).append(problem)

    def value(self, path: KeyPath) -> Any:
        """As it is written, if it is; or else as the battles have it."""
        written = value_at(self.loaded.data, path)
        if written is not None and not isinstance(written, dict) and path[-1] != TAGS:
            return written
        expanded = value_at(self.inspection.expanded, path)
        return value_at(self._checked, path) if expanded is None else expanded

    def written(self, path: KeyPath) -> Any:
        return value_at(self.loaded.data, path)

    def own(self, path: KeyPath) -> Any:
        """What the scenario's own file has, whether or not it is in force."""
        return value_at(self.inspection.own, self.spelt(path))

    def spelt(self, path: KeyPath, data: Data | None = None) -> KeyPath:
        """A file may use another word for the last key, such as `Tough` for `wounds`."""
        words = children(value_at(data or self.inspection.own, path[:-1])) if len(path) % 2 else ()
        return *path[:-1], next(
            (word for word in words if self.inspection.headings.glossary.key(word) == path[-1]), path[-1]
        )

    def beneath(self, path: KeyPath) -> Beneath | None:
        included = [
            Beneath(value_at(layer.data, self.spelt(path, layer.data)), layer.source.label)
            for layer in reversed(self.loaded.layers[:-1])
        ]
        sheet = []
        if (roster := self.loaded.roster) and path[0] == "units":
            cell = roster.cells.get(path)
            sheet = [Beneath(value_at(roster.units, path[1:]), roster.origin.name + f", cell {cell}" * bool(cell))]
        found = [*sheet, *included] if self.prefers_sheet(path) else [*included, *sheet]
        found.append(Beneath(value_at(self._defaults, path), "the game's own data"))
        return next((each for each in found if each.value is not None), None)

    def prefers_sheet(self, path: KeyPath) -> bool:
        """Whether the sheet's cells hold for this unit, whatever the scenario says."""
        roster = self.loaded.roster
        return bool(roster and roster.origin.is_preferred and path[0] == "units" and path[1] in roster.units)

    def is_own(self, path: KeyPath) -> bool:
        """Whether the scenario's own file gives the value that is in force."""
        if self.own(path) is None:
            return False
        return not (
            self.prefers_sheet(path) and self.loaded.roster and value_at(self.loaded.roster.scenario, path) is None
        )

    def is_changed(self, path: KeyPath) -> bool:
        """Whether it is the scenario's own, in a unit or the like that comes from elsewhere."""
        return self.is_own(path) and self.beneath(path[:2]) is not None

    def is_wholly_own(self, row: KeyPath) -> bool:
        """Whether a unit or a weapon would be gone without the scenario's own table for it."""
        base = self.written((*row[:2], "base"))
        is_inherited = (
            row[2:] and isinstance(base, str) and value_at(self.inspection.expanded, (row[0], base, *row[2:]))
        )
        return self.own(row) is not None and not is_inherited and self.beneath(row) is None

    def errors(self, path: KeyPath, with_parts: bool = True) -> list[str]:
        return [each.message for each in self._problems.get(path, ()) if with_parts or each.path == path]

    def mark(self, path: KeyPath) -> Mark:
        if path in self._problems:
            return "mistake"
        return "changed" if self.is_changed(path) else "inherited" if self.written(path) is None else ""

    def source(self, row: KeyPath) -> str:
        """Where a unit or the like is defined."""
        found = self.beneath(row) or self.beneath(row[:2])
        return found.source if found and not self.is_wholly_own(row) else "this scenario"

    def story(self, path: KeyPath) -> str:
        """A sentence on a value that is not `is_changed`."""
        base = value_at(self.loaded.data, (*path[:2], "base"))
        if is_addition(written := self.written(path)):
            return f"It is that of {base}, plus {written['add']:g}."
        if self.is_own(path) or written is not None:
            source = "this scenario" if self.is_own(path) or not (found := self.beneath(path)) else found.source
            return f"From {source}." + f" Those of {base} are added." * bool(base and path[-1] == TAGS)
        expanded = value_at(self.inspection.expanded, path)
        if expanded is None:
            return "Not given." if self.value(path) is None else "Not given, so it is the default."
        if isinstance(base, str) and value_at(self.inspection.expanded, (path[0], base, *path[2:])) == expanded:
            return f"From its base, {base}."
        return "From a keyword."

    @functools.cached_property
    def _defaults(self) -> Data:
        return self.loaded.game.defaults()

    @functools.cached_property
    def _checked(self) -> Data:
        return self._spec.model_dump(mode="json", by_alias=True) if self._spec else {}
