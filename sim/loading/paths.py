"""The key paths of a scenario: what type lies at each, and what each means."""

import functools
import types
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel

from sim.engine.scenario import Spec
from sim.errors import KeyPath
from sim.words import listed


class Setting(NamedTuple):
    path: KeyPath
    value: Any  # None where it is not set
    meaning: str


def _bare(annotation: Any) -> Any:
    """A type without its metadata, and without `| None`."""
    if get_origin(annotation) is Annotated:
        return _bare(get_args(annotation)[0])
    if get_origin(annotation) in (Union, types.UnionType):
        others = [member for member in get_args(annotation) if member is not types.NoneType]
        return _bare(others[0]) if len(others) == 1 else annotation
    return annotation


def is_model(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, BaseModel)


def is_collection(annotation: Any) -> bool:
    """Whether the user names the keys, as for units, and not the game."""
    return get_origin(annotation) in (dict, Mapping, list)


@functools.lru_cache(maxsize=4096)
def type_at(model: type[BaseModel], path: KeyPath) -> Any:
    """None for a path that the models do not describe."""
    if not path:
        return model
    parent = type_at(model, path[:-1])
    if is_model(parent):
        field = parent.model_fields.get(path[-1])
        return field and _bare(field.annotation)
    return _bare(get_args(parent)[-1]) if is_collection(parent) else None


def item_key(items: list[Any], index: int) -> str:
    """An item of a list goes by its name, or if it has none by its place, from 1."""
    name = items[index].get("name") if isinstance(items[index], dict) else None
    return name if isinstance(name, str) and name else str(index + 1)


def children(node: Any) -> dict[str, Any]:
    if isinstance(node, list):
        return {item_key(node, index): item for index, item in enumerate(node)}
    return node if isinstance(node, dict) else {}


def value_at(node: Any, path: KeyPath) -> Any:
    """None if there is nothing at the path."""
    for key in path:
        node = children(node).get(key)
    return node


def settings(spec: Spec) -> Iterator[Setting]:
    """Every path that `--set` takes, in the models' order."""
    for key, value in spec.model_dump(mode="json", by_alias=True).items():
        if key not in ("format", "game"):
            yield from _settings(type(spec), (key,), value, "")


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
        yield Setting(path, int(value) if isinstance(value, float) and value.is_integer() else value, meaning)
