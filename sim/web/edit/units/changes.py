"""The changes that the grid makes to a scenario's text. Its sheet and its included files stay as they are."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sim.combat.keywords import TAGS
from sim.engine.game import Data
from sim.errors import InputError, KeyPath
from sim.loading.files import Source
from sim.loading.inspection import Inspection
from sim.loading.key_paths import Replacement, children, table, value_at
from sim.loading.rosters.key_editing import without_preference
from sim.loading.rosters.name_matching import plain_name
from sim.loading.toml_editing import with_value
from sim.web.edit.units.cell_text import from_text
from sim.web.edit.units.origins import Origins
from sim.web.edit.units.tables import kind_at
from sim.words import first_named


def with_typed(text: str, origins: Origins, path: KeyPath, typed: str) -> str:
    """An emptied cell goes back to what is beneath it."""
    beneath = origins.beneath(path)
    if not typed.strip() and origins.is_own(path):
        return without_own(text, origins, path)
    value = from_text(typed, path, origins)
    if not typed.strip() and value != [] and path[-1] not in (TAGS, "notes"):
        source = beneath.source if beneath else "its base or the defaults"
        raise InputError(f"This value comes from {source}, so it cannot be emptied here. Type another in its place.")
    return with_value_of(text, origins, path, value)


def with_value_of(text: str, origins: Origins, path: KeyPath, value: Any) -> str:
    """A value that is what the sheet has needs no key."""
    beneath = origins.beneath(path)
    if beneath and value == beneath.value and isinstance(value, bool) == isinstance(beneath.value, bool):
        return without_own(text, origins, path)
    return with_value(text, origins.spelt(path), value)


def without_own(text: str, origins: Origins, path: KeyPath) -> str:
    """Tables that are left empty go too, unless they are all there is of a unit or a weapon."""
    text = with_value(text, origins.spelt(path), None)
    for depth in range(len(path) - 1, 0, -1):
        is_needed = depth in (2, 4) and origins.is_wholly_own(path[:depth])
        if is_needed or value_at(tomllib.loads(text), path[:depth]) != {}:
            break
        text = with_value(text, path[:depth], None)
    return text


def without_overrides(text: str, origins: Origins) -> str:
    """Without the scenario's own values that take the place of the sheet's."""
    for path in origins.loaded.roster.overridden if origins.loaded.roster else ():
        text = without_own(text, origins, path) if origins.is_own(path) else text
    return text


def without_sheets_priority(text: str, origins: Origins, name: str) -> str:
    """Without `prefer_roster`, and with every unit as it was. `name` is the scenario's."""
    changed = without_preference(text, origins.loaded.roster) if origins.loaded.roster else text
    after = Inspection.of_data(Source(name, Path(name)), tomllib.loads(changed))
    is_preferred = after.roster_file and after.roster_file.is_preferred
    if is_preferred or after.expanded.get("units") != origins.inspection.expanded.get("units"):
        raise InputError("This cannot be done without changing other values. Change the cell in the sheet instead.")
    return changed


def with_copy(text: str, origins: Origins, original: KeyPath | None, new: KeyPath) -> str:
    """A unit that TOML cannot spell out, such as a sheet's variant with other weapons, is copied as a variant."""
    refuse_name(origins, new)
    values = _copied(origins, original) if original else {}
    for key, value in values.items():
        text = with_value(text, (*new, key), value)
    return text if values else with_value(text, new, {})


def refuse_name(origins: Origins, new: KeyPath) -> None:
    others = children(value_at(origins.inspection.expanded, new[:-1]))
    if not new[-1] or not new[-1].isprintable():
        raise InputError("Give it a name.")
    if same := next((name for name in others if plain_name(name) == plain_name(new[-1])), None):
        raise InputError(f"The name {same} is taken. Choose another.")


def _copied(origins: Origins, row: KeyPath) -> Data:
    written, has_base = origins.written(row), bool(origins.written((*row[:2], "base")))
    if not row[2:]:
        return {"base": row[1]} if has_base and not _is_plain(written) else children(_given(written))
    whole = value_at(origins.inspection.expanded, row) if has_base or written is None else written
    return {key: value for key, value in children(_given(whole)).items() if (key, value) != ("count", 0)}


def _is_plain(value: Any) -> bool:
    return value is not None and not isinstance(value, Replacement) and all(map(_is_plain, children(value).values()))


def _given(value: Any) -> Any:
    return {key: _given(item) for key, item in value.items() if item is not None} if isinstance(value, dict) else value


def leaving_out_key(origins: Origins, row: KeyPath) -> KeyPath | None:
    """The value that is 0 in a row which is left out: a unit's limit, or the number of models that carry a weapon."""
    path = (*row, "count" if row[2:] else "limit")
    return path if row[0] == "units" and kind_at(origins.inspection, path) is int else None


def is_left_out(origins: Origins, row: KeyPath) -> bool:
    path = leaving_out_key(origins, row)
    return path is not None and origins.value(path) == 0 and (bool(row[2:]) or origins.is_changed(path))


def without_row(text: str, origins: Origins, row: KeyPath) -> str:
    """One that comes from elsewhere cannot be deleted, so it is left out."""
    units = table(origins.loaded.data, "units")
    if origins.is_wholly_own(row):
        if variants := [name for name in units if row[::2] == ("units",) and table(units, name).get("base") == row[1]]:
            raise InputError(f"{row[1]} is the base of {first_named(variants)}. Remove those first.")
        text = without_own(text, origins, row)
    elif path := leaving_out_key(origins, row):
        text = with_value(text, path, 0)
    else:
        raise InputError(f"{row[-1]} comes from {origins.source(row)}, so it cannot be removed here.")
    for path, value in uses_of(origins, row):
        text = with_value(text, path, value)
    return text


def uses_of(origins: Origins, row: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    """The changes that take a unit out of every army and off the field."""
    if row[::2] != ("units",):
        return
    data, name = origins.loaded.data, row[1]
    armies = [
        *(("armies", each) for each in table(data, "armies")),
        *(("sides", each, "army") for each in table(data, "sides")),
    ]
    for path in armies:
        if name in (army := children(value_at(data, path))):
            rest = {kind: count for kind, count in army.items() if kind != name}
            yield ((*path, name), None) if origins.own(path) else (path, rest)
    for side, keys in table(origins.inspection.expanded, "sides").items():
        placed = {unit: table(table(keys, "units"), unit).get("type") for unit in table(keys, "units")}
        if {*placed.values(), *(kind for kind, count in table(keys, "army").items() if count)} == {name}:
            raise InputError(f"{name} is all that {side} has. First give that side another unit, under Armies.")
        yield from ((("sides", side, "units", unit), None) for unit, kind in placed.items() if kind == name)
