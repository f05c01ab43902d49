"""The tables that a game's units make. Their rows and columns come from its models and the scenario's data."""

from collections.abc import Iterator
from typing import Any, NamedTuple, get_origin

from sim.combat.keywords import TAGS
from sim.errors import KeyPath
from sim.loading.inspection import Inspection
from sim.loading.key_paths import is_collection, is_model, table, type_at, value_at
from sim.web.fields import label_of

UNITS: KeyPath = ("units", "")
_FIRST, _LAST = ("faction", "points", "models"), ("limit", "base", "notes")
_ALWAYS = ("points", "models", "wounds", "move", "attacks", "damage", "range")


class Table(NamedTuple):
    pattern: KeyPath
    """The path of a row, with "" for each name, as in ("units", "", "weapons", "")."""

    @property
    def title(self) -> str:
        return label_of(self.pattern[-2])

    @property
    def nouns(self) -> list[str]:
        """What each of a row's names is the name of."""
        return [key.removesuffix("s") for key in self.pattern[::2]]

    def rows(self, inspection: Inspection) -> list[KeyPath]:
        """Those of a sheet come before the built-in ones."""
        paths: list[KeyPath] = [()]
        for key in self.pattern[::2]:
            paths = [(*path, key, name) for path in paths for name in table(value_at(inspection.expanded, path), key)]
        roster = inspection.loaded.roster
        places = {
            name: place for place, name in enumerate(roster.units if roster and self.pattern[0] == "units" else ())
        }
        return sorted(paths, key=lambda path: places.get(path[1], len(places)))

    def columns(self, inspection: Inspection, everything: bool) -> list[KeyPath]:
        """Paths within a row. Without `everything`, they are the main ones and those that some row has a value for."""
        data, rows, depth = inspection.loaded.data, self.rows(inspection), len(self.pattern)
        known, is_row = list(self._keys(inspection, None)), set(rows)
        given = [key for row in rows for key in self._keys(inspection, value_at(data, row) or {})]
        given += [each.path[depth:] for each in inspection.problems if each.path[:-1] in is_row]
        if self.kind(inspection).model_config.get("extra") == "allow":
            given += [(TAGS,)] * inspection.headings.glossary.reads_tags
            known += given + [(key,) for key in table(value_at(data, ("rules", "defaults")), self.nouns[-1])]
            known += [key for row in rows for key in self._keys(inspection, value_at(inspection.expanded, row) or {})]
        wanted = {*given, *((key,) for key in _ALWAYS)}
        paths = [path for path in dict.fromkeys(known + given) if everything or path in wanted]
        paths = [path for path in paths if not _holds_rows(inspection, (*self.pattern, *path))]
        return sorted(paths, key=_place)

    def kind(self, inspection: Inspection, column: KeyPath = ()) -> Any:
        return kind_at(inspection, (*self.pattern, *column))

    def _keys(self, inspection: Inspection, item: Any, path: KeyPath = ()) -> Iterator[KeyPath]:
        """Those of an item, or for None those of its model. A table of fixed keys within it gives a column for each."""
        if is_model(kind := self.kind(inspection, path)) and isinstance(item, dict | None):
            for key, child in (dict.fromkeys(kind.model_fields) if item is None else item).items():
                yield from self._keys(inspection, child, (*path, key))
        elif path:
            yield path


def tables_of(inspection: Inspection) -> list[Table]:
    """The units, the tables within a unit, and those that a unit's keys name, as `weapon` does `weapons`."""
    keys = kind_at(inspection, UNITS).model_fields
    named = [(key, "") for key in inspection.loaded.game.spec.model_fields if {key, key.removesuffix("s")} & {*keys}]
    patterns = dict.fromkeys([UNITS, *((*UNITS, key, "") for key in keys), *named])
    return [Table(pattern) for pattern in patterns if _holds_rows(inspection, pattern[:-1])]


def kind_at(inspection: Inspection, path: KeyPath) -> Any:
    model: Any = inspection.loaded.game.spec
    return type_at(model, path)


def _holds_rows(inspection: Inspection, path: KeyPath) -> bool:
    kind = kind_at(inspection, path)
    return is_collection(kind) and get_origin(kind) is not list and is_model(kind_at(inspection, (*path, "")))


def _place(column: KeyPath) -> int:
    key = column[0]
    return (
        _FIRST.index(key) - len(_FIRST) if key in _FIRST else _LAST.index(key) + 2 if key in _LAST else int(key == TAGS)
    )
