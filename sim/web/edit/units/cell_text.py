"""A value as a cell of the grid shows it, and what is typed there as a value. It is read as a spreadsheet's cell is."""

import re
from typing import Any, Literal, get_args, get_origin

from sim.combat.keywords import TAGS
from sim.errors import InputError, KeyPath, shown
from sim.loading.key_paths import is_collection
from sim.loading.rosters.book import MELEE, RANGE
from sim.loading.rosters.cell_values import CellError, CellParser, is_flag
from sim.loading.rosters.name_matching import own_spelling
from sim.loading.set_syntax import int_if_whole
from sim.web.edit.units.origins import Origins
from sim.web.edit.units.tables import kind_at

_COUNTED = re.compile(r"\s*(?:(?P<count>[0-9]{1,6})\s*[x\u00d7]?\s+)?(?P<name>.*?)\s*")


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return ", ".join(map(as_text, value))
    if isinstance(value, dict) and all(type(count) is int for count in value.values()):
        return ", ".join(f"{count}x {name}" for name, count in value.items() if count)
    return "" if value is None else value if isinstance(value, str) else shown(int_if_whole(value))


def choices(kind: Any) -> list[str]:
    return ["yes", "no"] if kind is bool else list(map(str, get_args(kind))) if get_origin(kind) is Literal else []


def from_text(text: str, path: KeyPath, origins: Origins) -> Any:
    """What does not fit its key stays text, and the scenario's check then says what is wrong with it."""
    inspection, text = origins.inspection, text.strip()
    kind, glossary = kind_at(inspection, path), inspection.headings.glossary
    if path[-1] in (TAGS, "notes", "faction") or (path[-1] in glossary.table.pairs and "/" in text):
        return text
    if path[2:] == ("base",):
        return own_spelling(text, inspection.loaded.data[path[0]])
    if path[-1] == RANGE and text.casefold() in MELEE:
        return 0
    if is_collection(kind) and get_origin(kind) is not list and kind_at(inspection, (*path, "")) is int:
        return _counts(text, origins.value(path) or {})
    if kind is None and (is_flag(text) or isinstance(origins.value(path), bool)):
        kind = bool
    try:
        if glossary.is_refused_bonus(path[-1], text):
            return text
        return CellParser((), False, inspection.loaded.game.lengths, {}).value(text, kind)
    except CellError as error:
        raise InputError(f"Nothing was changed: {error}") from None


def _counts(text: str, before: dict[str, int]) -> dict[str, int]:
    """`2x rifle, mg`. One that is left out gets 0, since tables are merged with those beneath them."""
    counts = dict.fromkeys(before, 0)
    for item in re.split("[,;]", text):
        if (found := _COUNTED.fullmatch(item)) and found["name"]:
            name = own_spelling(found["name"], counts)
            counts[name] = counts.get(name, 0) + int(found["count"] or 1)
    return counts
