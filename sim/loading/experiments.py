"""An experiment file as options: each key checked alone, and `set` and `vary` as flat tables of paths."""

import functools
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from sim.engine.game import Data
from sim.errors import InputError, Problem, brief, dotted, hint
from sim.loading import options
from sim.loading.axes import MOST_CELLS, parse_axes
from sim.loading.overrides import parse_path
from sim.loading.sources import Source, read_text, read_toml

_PATHS = ("set", "vary")
_TEXTS = ("question", "side", "scheduler", "shard", "sample", "attacker", "anchor", "out", "since", "write")
_KINDS: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(("exact", "dry-run", "dry_run"), (bool, "true or false")),
    **dict.fromkeys((*_PATHS, "slurm"), (dict, "a table")),
    **dict.fromkeys(_TEXTS, (str, "text")),
    **dict.fromkeys(("with", "conditions"), (str | list, "a list of conditions")),
}
_NUMBERS: dict[str, Callable[[object, str], object]] = {
    "trials": functools.partial(options.whole, least=1, most=options.MOST_TRIALS),
    "trial": functools.partial(options.whole, least=0, most=options.MOST_TRIALS - 1),
    "seed": functools.partial(options.whole, least=0, most=options.MOST_SEED),
    "cells": functools.partial(options.whole, least=1, most=MOST_CELLS),
    "jobs": functools.partial(options.whole, least=1, most=options.MOST_JOBS),
    "precision": options.share,
    "target": options.share,
    "budget": options.positive,
    "round": options.positive,
    "range": options.length,
}


def read_experiment(source: Source) -> Data:
    data = read_toml(source)
    if tables := [key for key in _PATHS if isinstance(data.get(key), dict)]:
        import tomlkit  # unlike tomllib, it tells a table in braces from dotted keys

        try:
            written: Any = tomlkit.parse(read_text(source))
        except tomlkit.exceptions.TOMLKitError as error:
            raise InputError(f"{source.label}: cannot be read: {error}") from None
        data |= {key: dict(_flattened(data[key], written[key], "")) for key in tables}
    return data


def _flattened(table: Mapping[str, Any], written: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    """`"rules.turns" = 8` and `rules.turns = 8` mean the same. A table in braces is one value, as it is to `--set`."""
    from tomlkit.items import InlineTable

    for key, value in table.items():
        path = key if not prefix and "." in key else prefix + dotted((key,))
        if isinstance(value, dict) and not isinstance(written[key], InlineTable):
            yield from _flattened(value, written[key], f"{path}.")
        else:
            yield path, value


def key_problems(data: Data, known: Collection[str]) -> Iterator[Problem]:
    """What is wrong with each key, whatever the scenario."""
    study = data["study"]
    for key, value in data.items():
        if key not in known:
            yield Problem((key,), f"unknown key for a {study} study; {hint(key, sorted(known))}")
        elif fault := _fault(study, key, value):
            yield Problem((key,), fault)
        elif key in _PATHS:
            yield from _path_problems(key, value)


def _fault(study: str, key: str, value: Any) -> str | None:
    kind, wanted = _KINDS.get(key, (object, ""))
    items = value if (study, key) == ("price", "scenario") and isinstance(value, list) and value else [value]
    if key == "scenario" or (study, key) == ("odds", "target"):
        kind, wanted = str, "text"
    elif key in _NUMBERS:
        return _complaint(lambda: _NUMBERS[key](value, key), key)
    if not all(isinstance(item, kind) for item in items):
        return f"found {brief(value)}, but it must be {wanted}"
    if kind is str and key != "question" and not all(item.strip() and "\0" not in item for item in items):
        return f"found {brief(value)}, but it must name something"
    return None


def _path_problems(key: str, table: Mapping[str, Any]) -> Iterator[Problem]:
    for text, value in table.items():
        try:
            path = parse_path(text, key)
        except InputError as error:
            yield Problem((key,), str(error).removeprefix(f"{key}: "))
            continue
        read = functools.partial(parse_axes, {text: value})
        if key == "vary" and (fault := _complaint(read, f"--vary {dotted(path)}")):
            yield Problem((key, *path), fault)


def _complaint(read: Callable[[], object], option: str) -> str | None:
    try:
        read()
    except InputError as error:
        return str(error).removeprefix(f"{option}: ")
    return None
