"""Where a spreadsheet's columns go: `musket.range` to that weapon, and plain `range` to the unit's only one."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sim.combat.schema import Unit, Weapon
from sim.engine.game import Data
from sim.errors import KeyPath

_NAME = re.compile(r"\b(attacker|target|unit|weapon)\s*\.\s*(\w+)")
_UNNAMED = "weapon"


def roster_paths(data: Data, row: Mapping[KeyPath, str]) -> dict[KeyPath, Sequence[KeyPath]]:
    of_units, of_weapons = keys_read(data, row.values())
    columns = {path: path[-2:] for path in row if len(path) > 1 and path[:-2] in ((), ("weapons",))}
    own = {path: keys for path, keys in columns.items() if keys[0] not in ("weapons", _UNNAMED) or len(path) > 2}
    filled = dict.fromkeys(keys for path, keys in own.items() if row[path])  # an empty cell names no weapon
    named = list(dict.fromkeys(weapon for weapon, _ in filled))
    targets = [row["weapon",]] if row.get(("weapon",)) else named or _inherited(data, row) or [_UNNAMED]

    paths: dict[KeyPath, Sequence[KeyPath]] = {("weapon",): [("weapons", targets[0])] if row.get(("weapon",)) else []}
    paths |= {path: [("weapons", weapon, of_weapons.get(key, key))] for path, (weapon, key) in own.items()}
    for path in row.keys() - paths.keys():
        if path[:-1] in ((), (_UNNAMED,)):
            key = path[-1]
            is_weapons = len(path) > 1 or key in of_weapons
            lacking = [weapon for weapon in targets if (weapon, key) not in filled] if is_weapons else []
            to_unit = [(of_units.get(key, key),)] if len(path) == 1 and (key in of_units or not is_weapons) else []
            paths[path] = [*to_unit, *(("weapons", weapon, of_weapons.get(key, key)) for weapon in lacking)]
    return paths


def keys_read(data: Data, cells: Iterable[str] = ()) -> tuple[dict[str, str], dict[str, str]]:
    """The keys of units and of weapons, as the rules spell them, by their lower case."""
    names = [name for text in (*_texts(data.get("rules")), *cells) if "." in text for name in _names_in(text)]
    defaults = _at(data, "rules", "defaults")
    units = [*Unit.model_fields, *_at(defaults, "unit"), *(key for owner, key in names if owner != "weapon")]
    weapons = [*Weapon.model_fields, *_at(defaults, "weapon"), *(key for owner, key in names if owner == "weapon")]
    return {key.casefold(): key for key in units}, {key.casefold(): key for key in weapons if key != "notes"}


@functools.lru_cache(maxsize=1024)
def _names_in(text: str) -> list[tuple[str, str]]:
    return _NAME.findall(text)


def _inherited(data: Data, row: Mapping[KeyPath, str]) -> list[str]:
    """The weapons that the scenario gives the unit, or else those of its nearest base that has any."""
    name: Any = row["name",]
    seen = set()
    base = row.get(("base",))
    while isinstance(name, str) and name not in seen:
        seen.add(name)
        if weapons := _at(data, "units", name, "weapons"):
            return list(weapons)
        name, base = _at(data, "units", name).get("base", base), None
    return []


def _at(node: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        node = node.get(key) if isinstance(node, dict) else None
    return node if isinstance(node, dict) else {}


def _texts(node: Any) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _texts(child)
