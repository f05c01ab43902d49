"""Changing one value of a TOML file, and leaving its comments and layout as they are."""

import contextlib
import re
import tomllib
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array, InlineTable

from sim.errors import InputError, KeyPath, dotted, shown
from sim.loading.key_paths import children, value_at
from sim.loading.toml_text import comments_in


def with_value(text: str, path: KeyPath, value: Any) -> str:
    """The text with this value at the path, or without the key for None. Missing tables and items are added.

    An item of a list goes by its name or its place, as in `--set`. No comment is lost: one that stood within what
    is replaced moves to the end of the file.
    """
    for in_braces in (False, True):  # among dotted keys, tomlkit's new heading would take in the lines that follow it
        with contextlib.suppress(tomlkit.exceptions.TOMLKitError, ValueError):
            document = tomlkit.parse(text.removesuffix("\n") + "\n")
            _put(document, path, value, in_braces)
            if _is_the_only_change(tomllib.loads(text), tomllib.loads(changed := tomlkit.dumps(document)), path, value):
                return _with_lost_comments(changed, text)
    raise InputError(f"{dotted(path)}: this cannot be changed as the file is laid out; change it in the file's text")


def _is_the_only_change(old: Any, new: Any, path: KeyPath, value: Any) -> bool:
    has_value = value_at(new, path) == value or (value is None and path[-1].isdigit())  # the next item takes its place
    return has_value and all(at[: len(path)] == path[: len(at)] for at, _ in differences(old, new))


def _with_lost_comments(changed: str, text: str) -> str:
    kept = set(comments_in(changed))
    lost = [comment for comment in comments_in(text) if comment not in kept]
    return "\n".join([changed.rstrip("\n"), "", *lost, ""]) if lost else changed


def _put(node: Any, path: KeyPath, value: Any, in_braces: bool) -> None:
    key: Any = path[0]
    if isinstance(node, AoT | Array):
        if key not in children(node.unwrap()):
            node.append({"name": key} if isinstance(node, AoT) else _item({"name": key}))
        key = list(children(node.unwrap())).index(key)
    elif key not in node and value is None:
        return
    if len(path) == 1:
        if value is None:
            del node[key]
        else:
            node[key] = _item(value)
    elif isinstance(key, int) or isinstance(node.get(key), dict | list):
        _put(node[key], path[1:], value, in_braces)
    elif value is not None:
        node[key] = _tables(path[1:], value, in_braces or isinstance(node, InlineTable) or key in node)


def _item(value: Any) -> Any:
    """Tables go in braces, on one line."""
    return tomlkit.value(re.sub("\x7f", r"\\u007f", shown(value)))


def _tables(path: KeyPath, value: Any, in_braces: bool) -> Any:
    """A new table that holds just this value."""
    if in_braces:
        for key in reversed(path):
            value = {key: value}
        return _item(value)
    table = tomlkit.table(is_super_table=len(path) > 1)
    table[path[0]] = _tables(path[1:], value, False) if len(path) > 1 else _item(value)
    return table


def differences(old: Any, new: Any, path: KeyPath = ()) -> list[tuple[KeyPath, Any]]:
    """The fewest values to put in place, so that `old` becomes `new`. None removes a key.

    A list whose items keep their keys is gone through item by item, if they are tables.
    """
    are_tables = isinstance(new, dict) and isinstance(old, dict | None) and (old is not None or new)
    are_items = isinstance(old, list) and isinstance(new, list) and all(isinstance(item, dict) for item in old + new)
    if are_tables or (are_items and list(children(old)) == list(children(new))):
        before, after = children(old), children(new)
        return [each for key in before | after for each in differences(before.get(key), after.get(key), (*path, key))]
    return [] if old == new and isinstance(old, bool) == isinstance(new, bool) else [(path, new)]
