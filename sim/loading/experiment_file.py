"""An experiment file as options: each key checked alone, and `set` and `vary` as flat tables of paths."""

import functools
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from sim.engine.game import Data
from sim.errors import InputError, Problem, brief, dotted, hint
from sim.loading.argument_checks import read_argument
from sim.loading.files import Source, read_text, read_toml
from sim.loading.set_syntax import parse_path
from sim.loading.vary_syntax import parse_axes

_PATHS = ("set", "vary")
_NAMES = ("scenario", "side", "scheduler", "shard", "sample", "attacker", "anchor", "out", "since", "write")
_LISTS = (*((study, "scenario") for study in ("compare", "price", "meta")), ("odds", "attacker"), ("odds", "target"))
"""Names of which there may be several."""
ARGUMENTS = {"with": "conditions", "dry-run": "dry_run", "no-grid": "no_grid", "sample-seed": "sample_seed"}
"""Where a long option differs from Python's name for it."""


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
        elif fault := _key_error(study, key, value):
            yield Problem((key,), fault)
        elif key in _PATHS:
            yield from _path_problems(key, value)


def _key_error(study: str, key: str, value: Any) -> str | None:
    """A file is stricter than Python: its tables are tables, and its names are text."""
    if key in (*_PATHS, "slurm") and not isinstance(value, dict):
        return f"found {brief(value)}, but it must be a table"
    if key in _NAMES or (study, key) == ("odds", "target"):
        items = value if (study, key) in _LISTS and isinstance(value, list) and value else [value]
        if not all(isinstance(item, str) for item in items):
            return f"found {brief(value)}, but it must be text"
        if not all(item.strip() and "\0" not in item for item in items):
            return f"found {brief(value)}, but it must name something"
    if key in ("exact", "both", "dry-run", "dry_run", "no-grid", "no_grid") and not isinstance(value, bool):
        return f"found {brief(value)}, but it must be true or false"
    return _error_of(lambda: read_argument(study, ARGUMENTS.get(key, key), value, key), key)


def _path_problems(key: str, table: Mapping[str, Any]) -> Iterator[Problem]:
    for text, value in table.items():
        try:
            path = parse_path(text, key)
        except InputError as error:
            yield Problem((key,), str(error).removeprefix(f"{key}: "))
            continue
        read = functools.partial(parse_axes, {text: value})
        if key == "vary" and (fault := _error_of(read, f"--vary {dotted(path)}")):
            yield Problem((key, *path), fault)


def _error_of(read: Callable[[], object], option: str) -> str | None:
    try:
        read()
    except InputError as error:
        return str(error).removeprefix(f"{option}: ")
    return None
