"""What a sheet's headings mean."""

import re
from collections.abc import Callable

from sim.errors import KeyPath, brief
from sim.loading.rosters.cell_values import measure_named
from sim.loading.rosters.name_matching import plain_name
from sim.loading.rosters.sheets import NAME_COLUMNS, Sheet, cell_name, is_blank

NEW_POINTS = "new_points"
"""The column that `sim price` adds. It is for the designer to copy from, and is not read."""

NAME: KeyPath = ("name",)
_KEY = re.compile(r'\s*(?:"[^"\\]*"|(?:[0-9]\.(?=[0-9])|[^.])+)\s*')


class Columns:
    def __init__(
        self, sheet: Sheet, text: Callable[[int, int], str], add_error: Callable[[int, int, str], None]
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
                first = cell_name(sheet.header, earlier)
                add_error(sheet.header, column, f"{brief(heading)} is already the heading in {first}")
            self.paths[column] = path
        self.name = next(at for key in NAME_COLUMNS if (at := self.at((key,))) >= 0)
        self.paths[self.name] = NAME

    def at(self, path: KeyPath) -> int:
        """-1 if there is no such column."""
        return next((column for column, its in self.paths.items() if its == path), -1)


def heading_for(path: KeyPath) -> str:
    """A heading that is read as exactly this path."""
    return ".".join(key if key == plain_name(key) and re.fullmatch(r"\w+", key) else f'"{key}"' for key in path)


def _key(text: str) -> str:
    """Quotes keep a key as it is typed."""
    return text.strip()[1:-1] if re.fullmatch(r'\s*"[^"]*"\s*', text) else plain_name(text)
