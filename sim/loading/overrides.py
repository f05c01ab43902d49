"""`--set PATH=VALUE`: reading it, and putting the value in its place."""

import datetime
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any, cast

from pydantic import BaseModel

from sim.engine.game import Data
from sim.errors import InputError, KeyPath, brief, dotted, hint, shown
from sim.loading.expansion import Replacement, expand, table
from sim.loading.paths import children, is_collection, is_model, type_at, value_at

Override = tuple[KeyPath, Any]
Overrides = Mapping[str, Any] | Iterable[str]
"""Paths with their values, or texts of the form PATH=VALUE."""

QUOTED = r"""(?:"(?:[^"\\]|\\.)*"|'[^']*')"""
_KEY = re.compile(rf"""\s*({QUOTED}|[^."'=\s](?:[^."=]*[^."=\s])?)\s*""")
_PATH = re.compile(rf"{_KEY.pattern}(?:\.{_KEY.pattern})*")


def split(text: str, option: str) -> tuple[KeyPath, str]:
    """PATH=REST as the path and the rest."""
    path = _PATH.match(text) if isinstance(text, str) else None
    if not path or not text[path.end() :].startswith("=") or not text[path.end() + 1 :].strip():
        raise InputError(f"{option}: found {brief(text)}, but it takes PATH=VALUE, such as rules.turns=8")
    return parse_path(path[0], option), text[path.end() + 1 :].strip()


def parse_path(text: str, option: str) -> KeyPath:
    if not isinstance(text, str) or not _PATH.fullmatch(text):
        raise InputError(f"{option}: found {brief(text)}, but a path is keys joined by dots, such as rules.turns")
    return tuple(parse_value(key, option) if key[0] in "\"'" else key for key in _KEY.findall(text))


def parse_value(text: str, option: str) -> Any:
    """A TOML value, in which bare words are text."""
    text = text.strip()
    if not text.startswith(("[", "{", '"', "'")):
        return _bare(text)

    def quoted(word: re.Match[str]) -> str:
        return word[0] if word[0][0] in "\"'" or not isinstance(_bare(word[0]), str) else shown(word[0])

    for attempt in (text, re.sub(rf"""{QUOTED}|[^\s,=\[\]{{}}"']+""", quoted, text)):
        try:
            return tomllib.loads(f"value = {attempt.replace(chr(10), ' ')}")["value"]
        except (ValueError, RecursionError):
            continue
    if text[0] in "\"'" and not re.fullmatch(QUOTED, text) and re.match(QUOTED, text):
        return text  # an expression that begins with quoted text
    raise InputError(f"{option}: cannot read {brief(text)}; check its quotes, brackets and commas")


def typed(value: Any) -> str:
    """Text that `parse_value` reads as this value. A plain word has no quotes, which each shell treats its own way."""
    is_word = isinstance(value, str) and re.fullmatch(r"[^\W\d][\w-]*", value) and _bare(value) == value
    return value if is_word else shown(value)


def _bare(word: str) -> Any:
    if re.fullmatch(r"true|false|[-+]?[0-9][0-9_.eE+-]*", word):
        try:
            value = tomllib.loads(f"value = {word}")["value"]
        except ValueError:
            return word
        return value if isinstance(value, int | float) else word
    return word


def plain(value: Any) -> Any:
    """A value from Python as TOML would have given it: NumPy's numbers and tuples are welcome."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if hasattr(value, "tolist") and not isinstance(value, type):
        value = value.tolist()
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def checked_value(value: Any, option: str) -> Any:
    """`plain`, for a value that must be of a kind that a scenario file could hold."""
    parts = [value := plain(value)]
    for part in parts:
        if isinstance(part, dict) and (strays := [key for key in part if not isinstance(key, str)]):
            raise InputError(f"{option}: found the key {brief(strays[0])}, but a key must be text")
        if not isinstance(part, str | Number | dict | list | os.PathLike | datetime.date | datetime.time | None):
            wanted = "a number, text, true or false, a list or a dict"
            raise InputError(f"{option}: found a value of type {type(part).__name__}, but it must be {wanted}")
        parts += part.values() if isinstance(part, dict) else part if isinstance(part, list) else ()
    return value


def parse_overrides(overrides: Overrides | None) -> list[Override]:
    if isinstance(overrides, Mapping):
        return [(parse_path(path, "--set"), checked_value(value, f"--set {path}")) for path, value in overrides.items()]
    pairs = (split(text, "--set") for text in ([overrides] if isinstance(overrides, str) else overrides or ()))
    return [(path, parse_value(text, f"--set {dotted(path)}")) for path, text in pairs]


class PathError(Exception):
    """A path that leads nowhere."""


def apply(data: Data, model: type[BaseModel], path: KeyPath, value: Any) -> Data:
    """A copy of `data` with the value at `path`, or without it for None. What is not changed is shared."""
    if path in (("game",), ("format",)):
        raise PathError("cannot be overridden")
    if path[0] == "roster":
        raise PathError("can be set only as a scenario file is read, and cannot be varied")
    node: Any = data
    trail = []
    for depth, key in enumerate(path):
        if isinstance(node, str) and path[0] == "sides" and path[2:depth] == ("army",):
            node = table(data, "armies").get(node, node)  # the side gets its own copy of the named army
        items = node if isinstance(node, dict) else _named_items(node, path[:depth])
        trail.append((type(node), items, key))
        node = items[key] if key in items else _absent(data, model, path, value, depth, in_list=items is not node)

    if isinstance(value, dict):
        is_named_item = trail[-1][0] is list and "name" in children(node)
        value = Replacement({"name": path[-1]} | value if is_named_item else value)
    for kind, items, key in reversed(trail):
        changed = {**items, key: value}
        if value is None:
            del changed[key]
        value = changed if kind is dict else list(changed.values()) if kind is list else kind(changed)
    return cast(Data, value)


def _named_items(node: Any, path: KeyPath) -> dict[str, Any]:
    if not isinstance(node, list):
        raise PathError(f"{dotted(path)} is {brief(node)}, which has no keys")
    if len(items := children(node)) < len(node):
        raise PathError(f"two items of {dotted(path)} have the same name")
    return items


def _absent(data: Data, model: type[BaseModel], path: KeyPath, value: Any, depth: int, in_list: bool) -> Any:
    """What to start from where the file has nothing.

    A misspelt name on the way to a value must not quietly create a unit or a weapon.
    """
    key, here = path[depth], type_at(model, path[:depth])
    on_the_way = depth < len(path) - 1 and path[depth + 1 :] != ("base",)
    if not (in_list or on_the_way):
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
        advice = hint(key, here.model_fields) if here.model_fields else "this table takes no keys"
        raise PathError(f"unknown key {shown(key)}; {advice}")
    return {}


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
