"""What a sheet's headings mean, and how the scenario spells the names that the sheet uses."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from sim.engine.game import Data
from sim.errors import KeyPath, brief
from sim.loading.expansion import table
from sim.loading.overrides import QUOTED
from sim.loading.paths import children
from sim.loading.rosters.code_pages import plain_name
from sim.loading.rosters.sheets import NAME_COLUMNS, Sheet, cell_name, is_blank
from sim.loading.rosters.values import measure_named

NEW_POINTS = "new_points"
"""The column that `sim price` adds. It is for the designer to copy from, and is not read."""

NAME: KeyPath = ("name",)
_KEY = re.compile(r'\s*(?:"[^"\\]*"|(?:[0-9]\.(?=[0-9])|[^.])+)\s*')


class Columns:
    def __init__(
        self, sheet: Sheet, text: Callable[[int, int], str], complain: Callable[[int, int, str], None]
    ) -> None:
        self.paths: dict[int, KeyPath] = {}
        self.measures: dict[int, str] = {}  # from headings such as "Range (cm)"
        self.ignored: set[int] = set()
        for column, cell in enumerate(sheet.rows[sheet.header]):
            if is_blank(cell):
                continue
            if str(cell).strip().startswith("#") or plain_name(str(cell)) == NEW_POINTS:
                self.ignored.add(column)
                continue
            heading = text(sheet.header, column)
            if (note := re.fullmatch(r"(.+?) ?[(\[](.+)[)\]]", heading)) and (measure := measure_named(note[2])):
                heading, self.measures[column] = note[1], measure
            path = tuple(map(_key, _KEY.findall(heading))) or (heading,)
            if (earlier := self.at(path)) >= 0:
                complain(
                    sheet.header,
                    column,
                    f"{brief(heading)} is already the heading in {cell_name(sheet.header, earlier)}",
                )
            self.paths[column] = path
        self.name = next(at for key in NAME_COLUMNS if (at := self.at((key,))) >= 0)
        self.paths[self.name] = NAME

    def at(self, path: KeyPath) -> int:
        """-1 if there is no such column."""
        return next((column for column, its in self.paths.items() if its == path), -1)


def _key(text: str) -> str:
    """Quotes keep a key as it is typed."""
    return text.strip()[1:-1] if re.fullmatch(r'\s*"[^"]*"\s*', text) else plain_name(text)


class Vocabulary:
    """The scenario's own spellings, by their plain form. `Line Infantry` in a sheet is its `line_infantry`."""

    def __init__(self, data: Data) -> None:
        units, sides = table(data, "units"), table(data, "sides").values()
        armies = [*table(data, "armies").values(), *(table(side, "army") for side in sides)]
        placed = [unit for side in sides for unit in table(side, "units").values()]
        names: list[Any] = [*units, *(name for army in armies for name in children(army))]
        names += [
            children(unit).get(key) for key, some in (("base", units.values()), ("type", placed)) for unit in some
        ]
        self._exact = {name for name in names if isinstance(name, str)}
        self.units = _by_plain_form(names)
        self._factions = _by_plain_form([children(unit).get("faction") for unit in units.values()])
        quoted = [word[1:-1] for text in _leaves(table(data, "rules")) for word in re.findall(QUOTED, text)]
        self.words = _by_plain_form(quoted)  # what expressions compare text with
        self.keys = _by_plain_form([*_keys(units), *quoted])

    def unit(self, name: str) -> str:
        return name if name in self._exact else self.units.setdefault(plain_name(name), name)

    def faction(self, name: str) -> str:
        return self._factions.setdefault(plain_name(name), name)


def _by_plain_form(names: list[Any]) -> dict[str, str]:
    return {plain_name(name): name for name in reversed(names) if isinstance(name, str)}


def _leaves(node: Any) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    for child in children(node).values():
        yield from _leaves(child)


def _keys(node: Any) -> Iterator[str]:
    for key, child in children(node).items():
        yield key
        yield from _keys(child)
