"""`--set PATH=VALUE`: reading it, and putting the value in its place."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from typing import Any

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
    if hasattr(value, "tolist"):
        return value.tolist()
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def parse_overrides(overrides: Overrides | None) -> list[Override]:
    if isinstance(overrides, Mapping):
        return [(parse_path(path, "--set"), plain(value)) for path, value in overrides.items()]
    pairs = (split(text, "--set") for text in ([overrides] if isinstance(overrides, str) else overrides or ()))
    return [(path, parse_value(text, f"--set {dotted(path)}")) for path, text in pairs]


class PathError(Exception):
    """A path that leads nowhere."""


def apply(data: Data, model: type[BaseModel], path: KeyPath, value: Any) -> Data:
    """A copy of `data` with the value at `path`, or without it for None. What is not changed is shared."""
    if path in (("game",), ("format",)):
        raise PathError("cannot be overridden")

    def in_full(depth: int) -> Any:
        return value_at(expand(data)[0], path[:depth])

    def placed(node: Any, depth: int) -> Any:
        key, is_last = path[depth], depth == len(path) - 1
        if isinstance(node, str) and path[0] == "sides" and path[2:depth] == ("army",):
            node = table(data, "armies").get(node, node)  # the side gets its own copy of the named army
        if not isinstance(node, dict | list):
            raise PathError(f"{dotted(path[:depth])} is {brief(node)}, which has no keys")
        items = children(node)
        if isinstance(node, list) and len(items) < len(node):
            raise PathError(f"two items of {dotted(path[:depth])} have the same name")
        if key not in items:
            _check_new_key(model, path, depth, isinstance(node, list), in_full(depth))
        if not is_last:
            inherited = in_full(depth + 1) if key not in items else None
            child = placed(items.get(key, inherited if isinstance(inherited, list) else {}), depth + 1)
        elif isinstance(value, dict):
            named = isinstance(node, list) and "name" in children(items.get(key))
            child = Replacement({"name": key} | value if named else value)
        else:
            child = value
        changed = items | {key: child}
        if child is None:
            del changed[key]
        return list(changed.values()) if isinstance(node, list) else type(node)(changed)

    result: Data = placed(data, 0)
    return result


def _check_new_key(model: type[BaseModel], path: KeyPath, depth: int, in_list: bool, known: Any) -> None:
    """A misspelt name on the way to a value must not quietly create a unit or a weapon."""
    key, here = path[depth], type_at(model, path[:depth])
    on_the_way = depth < len(path) - 1 and path[depth + 1 :] != ("base",)
    if key in children(known) or not (in_list or on_the_way):
        return
    if in_list or is_collection(here):
        raise PathError(f"{dotted(path[:depth])} has no {shown(key)}; {hint(key, children(known))}")
    if is_model(here) and key not in here.model_fields:
        raise PathError(f"unknown key {shown(key)}; {hint(key, here.model_fields)}")
