"""A side's `weights` in a TOML file of the user's.

A file is read once, and its values go into the scenario's data. So workers and result folders never need the file.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from sim import games
from sim.engine.game import Data, Game
from sim.engine.weights import Weights
from sim.errors import InputError, KeyPath, dotted, near_miss, shown
from sim.loading.error_messages import translated
from sim.loading.files import Source, named_file, read_toml
from sim.loading.key_paths import is_model, type_at
from sim.loading.vary_syntax import Axis, Range
from sim.words import listed

WEIGHTS_SUFFIX = ".weights.toml"
"""`sim new` writes weights to a name that ends so. Any name that ends in .toml can be read."""

VARIED_FILES = "weights files of --vary"
"""The key under which a scenario's data holds the values of these files, by their labels."""

_MAX_MISSPELT = 3


def weights_model(game: Game[Any]) -> type[Weights] | None:
    """None if the game's sides have no `weights`, or give that key a meaning of their own."""
    spec: type[BaseModel] = game.spec
    model = type_at(spec, ("sides", "", "weights"))
    return model if is_model(model, Weights) else None


def map_files(path: KeyPath, value: Any, change: Callable[[KeyPath, str], Any]) -> Any:
    """The value at `path`, with `change` applied to each name of a weights file in it."""
    if path[0] != "sides":
        return value
    if len(path) < 3 and isinstance(value, dict):
        return {key: map_files((*path, key), child, change) for key, child in value.items()}
    name = os.fspath(value) if isinstance(value, os.PathLike) else value
    is_file = path[2:] == ("weights",) and isinstance(name, str) and name.lower().endswith(".toml")
    return change(path, name) if is_file else value


def read_files(game: Game[Any], path: KeyPath, value: Any, folder: Path, where: str) -> Any:
    """The value at `path`, with each weights file's values in place of its name. An error begins with `where`."""
    if not (model := weights_model(game)):
        return value
    return map_files(path, value, lambda at, name: _read(model, named_file(folder, name), f"{where} {dotted(at)}"))


def read_varied_files(game: Game[Any], axes: Sequence[Axis], folder: Path, where: str) -> tuple[list[Axis], Data]:
    """The axes with a label for each file, and the files' values by label.

    A label is the name as it was given. An absolute path is cut to the file's name, unless another file has that name.
    """
    if not (model := weights_model(game)):
        return list(axes), {}
    files: dict[str, Path] = {}
    values: Data = {}

    def labelled(path: KeyPath, name: str) -> str:
        file = named_file(folder, name)
        label = file.name if Path(name).is_absolute() else name
        if files.setdefault(label, file) != file:
            label = os.fspath(file.absolute())
        files[label], values[label] = file, _read(model, file, f"{where} {dotted(path)}")
        return label

    def with_labels(axis: Axis) -> Axis:
        return replace(axis, source=[map_files(axis.path, value, labelled) for value in axis.values()], files=files)

    return [axis if isinstance(axis.source, Range) else with_labels(axis) for axis in axes], values


def _read(model: type[Weights], file: Path, where: str) -> Data:
    """Every weight, in the model's order, so that two files which mean the same give the same data."""
    label, command = os.path.normpath(file), f"`sim new SCENARIO NAME{WEIGHTS_SUFFIX}`"
    if not os.path.isfile(file):  # noqa: PTH113 - as in `locate`
        nearby = [other.stem for other in file.parent.glob("*.toml")] if os.path.isdir(file.parent) else []  # noqa: PTH112
        meant = near_miss(file.stem, nearby)
        advice = f"did you mean {shown(meant + '.toml')}?" if meant else f"{command} writes one"
        raise InputError(f"{where}: there is no file {shown(label)}; {advice}")
    try:
        values = read_toml(Source(label, file))
        if "game" in values and "game" not in model.model_fields:
            raise InputError(f"{label}: this is a scenario; {command} writes a weights file")
        if reason := _why_not_for(model, values):
            raise InputError(f"{label}: {reason}; {command} writes a file for this game")
        return model.model_validate(values).model_dump(by_alias=True)
    except ValidationError as error:
        raise InputError.listing(f"{where}: {label}", translated(error, model, values)) from None
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def _why_not_for(model: type[Weights], values: Data) -> str | None:
    """One reason for a file that is empty or whose keys are mostly unknown, in place of an error for each key."""

    def known_to(other: type[Weights] | None) -> int:
        return len(values.keys() & other.model_fields.keys()) if other else 0

    if not values:
        return "this file has no weights in it"
    if 2 * known_to(model) >= len(values):
        return None
    known = {name: known_to(weights_model(games.find(name))) for name in games.names()}
    if 2 * (most := max(known.values())) > len(values):
        return f"these weights are for {listed([name for name in known if known[name] == most], 'or')}, not this game"
    if (unknown := len(values) - known_to(model)) > _MAX_MISSPELT:
        return f"these are not weights for this game, which does not know {unknown} of the {len(values)} keys"
    return None
