"""Key paths in nested tables: the value and the type at a path, and merging tables."""

import functools
import types
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel

from sim.engine.game import Data
from sim.errors import KeyPath


def _bare(annotation: Any) -> Any:
    """A type without its metadata, and without `| None`."""
    if get_origin(annotation) is Annotated:
        return _bare(get_args(annotation)[0])
    if get_origin(annotation) in (Union, types.UnionType):
        others = [member for member in get_args(annotation) if member is not types.NoneType]
        return _bare(others[0]) if len(others) == 1 else annotation
    return annotation


def is_model(annotation: Any, kind: type[BaseModel] = BaseModel) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, kind)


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


def is_within(path: KeyPath, others: Iterable[KeyPath]) -> bool:
    """Whether it is one of the others, or lies below one."""
    return any(path[: len(other)] == other for other in others)


def is_army(path: KeyPath) -> bool:
    return (len(path) == 2 and path[0] == "armies") or (len(path) == 3 and path[::2] == ("sides", "army"))


class Replacement(dict[str, Any]):
    """A table given by `--set` or a roster. It takes the place of the one that a variant would inherit."""


def merged(under: Data, over: Data) -> Data:
    """Tables are merged key by key, at every depth."""
    result = Replacement(under | over) if isinstance(under, Replacement) else under | over
    for key in under.keys() & over.keys():
        if isinstance(under[key], dict) and type(over[key]) is dict:
            result[key] = merged(under[key], over[key])
    return result


def table(data: Any, key: str) -> Data:
    value = data.get(key) if isinstance(data, dict) else None
    return value if isinstance(value, dict) else {}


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


def without(node: Any, paths: Iterable[KeyPath]) -> Any:
    """A copy without the values at `paths`. Where a value is missing, its table goes instead."""
    below: dict[str, list[KeyPath]] = {}
    for path in filter(None, paths):
        below.setdefault(path[0], []).append(path[1:])
    kept = {}
    for key, child in children(node).items():
        if key not in below:
            kept[key] = child
        elif all(rest and rest[0] in children(child) for rest in below[key]):
            kept[key] = without(child, below[key])
    return list(kept.values()) if isinstance(node, list) else kept
