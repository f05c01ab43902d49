"""Paths and settings as a sentence or a figure names them. Tables and files keep the paths that `--set` takes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from sim.loading.overrides import parse_path
from sim.studies.cells import as_text
from sim.words import listed, spoken

_SECTIONS = ("rules", "sides", "units")
_FOLDERS = ("tactics", "weapons", "units")  # within a side or a unit


def short_name(path: str, side: str | None = None) -> str:
    """`sides.red.tactics.bid` is "red bid", or "bid" in a sentence about that `side`."""
    keys = list(parse_path(path, "--vary"))
    if len(keys) > 3 and keys[2] in _FOLDERS:
        del keys[2]
    if len(keys) > 2 and keys[:2] == ["sides", side]:
        del keys[1]
    return spoken(" ".join(keys[1:] if len(keys) > 1 and keys[0] in _SECTIONS else keys))


def short_names(paths: Iterable[str], side: str | None = None) -> dict[str, str]:
    """By path. Those that would share a name stay as they are."""
    names = {path: short_name(path, side) for path in paths}
    uses = Counter(names.values())
    return {path: name if uses[name] == 1 else path for path, name in names.items()}


def phrase(settings: Mapping[str, Any], side: str | None = None) -> str:
    """Such as "red bid = 2 and distance = 24"."""
    return listed([f"{name} = {as_text(settings[path])}" for path, name in short_names(settings, side).items()])
