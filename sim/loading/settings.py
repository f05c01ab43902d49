"""Every path that `--set` takes, with its value and its meaning."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, get_args, get_origin

from sim.engine.game import Data
from sim.engine.scenario import Spec
from sim.engine.weights import Weights
from sim.errors import KeyPath
from sim.loading.key_paths import children, is_model, type_at, value_at
from sim.loading.set_syntax import int_if_whole
from sim.words import listed


class Setting(NamedTuple):
    path: KeyPath
    value: Any  # None where it is not set
    meaning: str


def settings(spec: Spec) -> Iterator[Setting]:
    """Every path that `--set` takes, in the models' order."""
    for key, value in spec.model_dump(mode="json", by_alias=True).items():
        if key not in ("format", "game"):
            yield from _settings(type(spec), (key,), value, "")


def general_settings(spec: Spec, data: Data) -> Iterator[Setting]:
    """Those of `[rules]` and of the sides, without placed units. All of a side's weights make one row."""
    named = set[KeyPath]()
    for path, value, meaning in settings(spec):
        if path[0] == "sides" and is_model(type_at(type(spec), path[:3]), Weights):
            if path[:3] not in named:
                named.add(path[:3])
                written, weights = value_at(data, path[:3]), getattr(spec.sides[path[1]], path[2])
                if not isinstance(written, str):
                    written = weights.changes_from(weights.default) if weights.changes else weights.nearest_set
                meaning = type(spec.sides[path[1]]).model_fields[path[2]].description or ""
                yield Setting(path[:3], written, meaning)
        elif path[0] == "rules" or (path[0] == "sides" and path[2] != "units"):
            yield Setting(path, value, meaning)


def completions(spec: Spec, part: KeyPath) -> list[KeyPath]:
    """The whole paths that end as `part` does, and have its other keys on the way."""
    paths = (setting.path for setting in settings(spec))
    return [path for path in paths if path[-1] == part[-1] and set(part) <= set(path)]


def _settings(model: type[Spec], path: KeyPath, value: Any, meaning: str) -> Iterator[Setting]:
    parent, own = type_at(model, path[:-1]), type_at(model, path)
    if is_model(parent):
        field = parent.model_fields.get(path[-1])
        meaning = (field.description or "") if field else "A value of the designer's own"
    if get_origin(own) is Literal:
        meaning += f": {listed([str(choice) for choice in get_args(own)], 'or')}"
    if value is None and is_model(own):
        value = dict.fromkeys(own.model_fields)
    if isinstance(value, dict) or (isinstance(value, list) and is_model(type_at(model, (*path, "")))):
        for key, child in children(value).items():
            yield from _settings(model, (*path, key), child, meaning)
    else:
        yield Setting(path, int_if_whole(value), meaning)
