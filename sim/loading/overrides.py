"""The override step: putting a value from `--set` or `--vary` in its place."""

import re
from typing import Any, cast

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from sim.engine.game import Data
from sim.engine.weights import Weights
from sim.errors import KeyPath, brief, dotted, hint, shown
from sim.loading.error_messages import unknown_key_advice
from sim.loading.expansion import expand
from sim.loading.glossary import KEYWORDS, Glossary
from sim.loading.key_paths import Replacement, children, is_army, is_collection, is_model, table, type_at, value_at
from sim.loading.rosters.name_matching import own_spelling
from sim.loading.set_syntax import typed
from sim.loading.weights_files import VARIED_FILES, map_files


class PathError(Exception):
    """A path that leads nowhere."""


def apply(data: Data, model: type[BaseModel], path: KeyPath, value: Any) -> Data:
    """A copy of `data` with the value at `path`, or without it for None. What is not changed is shared."""
    if path in (("game",), ("format",)):
        raise PathError("cannot be overridden")
    if path[0] == "roster" or (path[0] == "include" and "include" not in model.model_fields):
        raise PathError("can be set only as a scenario file is read, and cannot be varied")
    if VARIED_FILES in data:
        value = map_files(path, value, lambda _, label: data[VARIED_FILES].get(label, label))
    path, units = with_own_spellings(data, path), table(data, "units")
    if is_army(path) and isinstance(value, dict):
        army = {own_spelling(name, units): count for name, count in value.items()}
        value = army if len(army) == len(value) else value
    node: Any = data
    trail = []
    for depth, key in enumerate(path):
        if isinstance(node, str) and path[0] == "sides" and depth == 3:
            node = _named_table(data, model, path[:depth], node)
        items = node if isinstance(node, dict) else _named_items(node, path[:depth])
        trail.append((type(node), items, key))
        node = items[key] if key in items else _missing_value(data, model, path, value, depth, items is not node)

    if isinstance(value, dict):
        is_named_item = trail[-1][0] is list and "name" in children(node)
        value = Replacement({"name": path[-1]} | value if is_named_item else value)
    for kind, items, key in reversed(trail):
        changed = {**items, key: value}
        if value is None:
            del changed[key]
        value = changed if kind is dict else list(changed.values()) if kind is list else kind(changed)
    return cast(Data, value)


def with_own_spellings(data: Data, path: KeyPath) -> KeyPath:
    """With a unit and its weapon as the scenario spells them, unless the path could give a new one that name."""
    units = table(data, "units")
    if is_army(path[:-1]):
        return *path[:-1], own_spelling(path[-1], units)
    if path[0] != "units" or path[2:] in ((), ("base",)):
        return path
    name, rest = own_spelling(path[1], units), path[2:]
    if len(rest) > 2 and rest[0] == "weapons" and rest[1] not in table(units.get(name), "weapons"):
        weapons = table(table(expand(data)[0], "units").get(name), "weapons")
        rest = "weapons", own_spelling(rest[1], weapons), *rest[2:]
    if KEYWORDS in data and len(rest) == (3 if rest[0] == "weapons" else 1):
        rest = *rest[:-1], Glossary(data, []).key(rest[-1])
    return "units", name, *rest


def _named_table(data: Data, model: type[BaseModel], path: KeyPath, name: str) -> Any:
    """To change one value of a named army or of built-in weights, a side gets its own copy of them."""
    if is_model(weights := type_at(model, path), Weights) and name in weights.names():
        return weights.built_in(name).model_dump()
    return table(data, "armies").get(name, name) if path[2] == "army" else name


def _named_items(node: Any, path: KeyPath) -> dict[str, Any]:
    if not isinstance(node, list):
        raise PathError(f"{dotted(path)} is {brief(node)}, which has no keys")
    if len(items := children(node)) < len(node):
        raise PathError(f"two items of {dotted(path)} have the same name")
    return items


def _missing_value(data: Data, model: type[BaseModel], path: KeyPath, value: Any, depth: int, in_list: bool) -> Any:
    """What to start from where the file has nothing.

    A misspelt name on the way to a value must not quietly create a unit or a weapon.
    """
    key, here = path[depth], type_at(model, path[:depth])
    on_the_way = depth < len(path) - 1 and path[depth + 1 :] != ("base",)
    if not (in_list or on_the_way):
        return {}
    if path[0] == KEYWORDS and KEYWORDS not in model.model_fields:
        return {}
    expanded = expand(data)[0]
    inherited = children(value_at(expanded, path[:depth]))
    if key in inherited:
        return inherited[key] if isinstance(inherited[key], list) else {}
    if depth == 3 and (path[0], path[2]) == ("sides", "units"):
        _refuse_a_unit_of_the_army(value_at(expanded, (*path[:2], "army")), type_at(model, path[:4]), path, value)
    if in_list or is_collection(here):
        whole = f"{dotted(path[:depth])}=[...]" if in_list else f"{dotted(path[: depth + 1])}={{...}}"
        advice = hint(key, inherited) if inherited else f"it is empty, so give what you add whole: `{whole}`"
        raise PathError(f"{dotted(path[:depth])} has no {shown(key)}; {advice}")
    if is_model(here) and key not in here.model_fields:
        advice = unknown_key_advice(model, path[: depth + 1], here.model_fields)
        raise PathError(f"unknown key {shown(key)}; {advice}")
    return _default_table(here.model_fields[key]) if is_model(here) else {}


def _default_table(field: FieldInfo) -> Data:
    """A change to one value of a table that the game fills in must keep the rest of it."""
    default = None if field.is_required() else field.get_default(call_default_factory=True)
    return default if isinstance(default, dict) else {}


def _refuse_a_unit_of_the_army(army: Any, placed: Any, path: KeyPath, value: Any) -> None:
    """Logs name such a unit by an id, as they do one placed by hand, but it has no table to change."""
    unit_id, counts = path[3], children(army)
    kind = unit_id if unit_id in counts else re.sub(r"_[0-9]+$", "", unit_id)
    if not (type(count := counts.get(kind)) is int and count > 0 and is_model(placed)):
        return
    keys = {name: "..." for name, field in placed.model_fields.items() if field.is_required()} | {"type": typed(kind)}
    keys |= {dotted(path[4:]): typed(value)}
    fewer, pairs = f"{dotted((*path[:2], 'army', kind))}={count - 1}", ", ".join(map("=".join, keys.items()))
    raise PathError(
        f"{shown(unit_id)} is in the side's army, whose units are deployed automatically and have no values of their "
        f"own. To place it by hand, set both `{fewer}` and `{dotted(path[:4])}={{{pairs}}}`"
    )
