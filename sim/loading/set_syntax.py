"""Parsing `--set PATH=VALUE`, and writing a value as it would be typed."""

import datetime
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any

from sim.errors import InputError, KeyPath, brief, dotted, shown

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


def int_if_whole(value: Any) -> Any:
    """4.0 as 4. Any other value stays as it is."""
    return int(value) if isinstance(value, float) and value.is_integer() else value
