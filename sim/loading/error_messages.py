"""Pydantic's errors in the user's terms: the key path, what was found and what would do."""

from collections.abc import Collection
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from sim.engine.game import Data
from sim.engine.weights import Weights
from sim.errors import KeyPath, Problem, brief, dotted, hint, near_miss, shown
from sim.loading.key_paths import is_model, item_key, type_at
from sim.words import listed

_WANTED = {
    "bool_type": "true or false",
    "dict_type": "a table",
    "finite_number": "a finite number",
    "float_type": "a number",
    "greater_than": "above {gt:,.10g}",
    "greater_than_equal": "at least {ge:,.10g}",
    "int_type": "a whole number",
    "less_than": "below {lt:,.10g}",
    "less_than_equal": "at most {le:,.10g}",
    "list_type": "a list",
    "model_type": "a table",
    "string_too_short": "some text",
    "string_type": "text, in quotes",
}
NO_WEIGHTS = "this game's player has no weights"


def translated(error: ValidationError, model: type[BaseModel], data: Data) -> list[Problem]:
    problems: dict[KeyPath, Problem] = {}
    for details in error.errors():
        path = _path(details, data)
        problems.setdefault(path, Problem(path, _message(details, model, path)))  # a union fails once a member
    return list(problems.values())


def _path(details: ErrorDetails, node: Any) -> KeyPath:
    path: list[str] = []
    for key in details["loc"]:
        if isinstance(node, list) and isinstance(key, int) and key < len(node):
            path.append(item_key(node, key))
            node = node[key]
        elif isinstance(node, dict) and (key in node or details["type"] == "missing"):
            path.append(str(key))
            node = node.get(key)
    return tuple(path)


def _message(details: ErrorDetails, model: type[BaseModel], path: KeyPath) -> str:
    kind, found, context = details["type"], details["input"], details.get("ctx", {})
    parent = type_at(model, path[:-1])
    fields = {f.alias or name: f for name, f in parent.model_fields.items()} if is_model(parent) else {}
    if kind == "extra_forbidden":
        return f"unknown key; {unknown_key_advice(model, path, fields)}"
    if kind == "missing":
        meaning = fields[path[-1]].description if path[-1] in fields else None
        typo = near_miss(path[-1], (key for key in found if key not in fields)) if isinstance(found, dict) else None
        meant = f"; is {shown(typo)} meant to be it?" if typo else ""
        return f"is missing ({meaning[0].lower()}{meaning[1:]}){meant}" if meaning else f"is missing{meant}"
    if kind == "value_error":
        is_weights_name = isinstance(found, str) and is_model(type_at(model, path), Weights)
        return str(context["error"]) + " (a weights file's name ends in .toml)" * is_weights_name
    if kind == "too_long":
        return f"found {len(found):,} entries, but the limit is {context['max_length']:,}"
    if kind == "literal_error" and (choices := get_args(type_at(model, path))):
        return f"found {brief(found)}; {hint(str(found), map(str, choices))}"
    if kind in _WANTED:
        return f"found {brief(found)}, but it must be {_WANTED[kind].format(**context)}"
    return f"found {brief(found)}; {details['msg'][0].lower()}{details['msg'][1:]}"


def unknown_key_advice(model: type[BaseModel], path: KeyPath, known: Collection[str]) -> str:
    """The same key in a table nearby is a better guess than a similar one among those `known` in its own."""
    if path[0] == "sides" and path[2:] == ("weights",):
        return f"{NO_WEIGHTS}, so leave it out"
    nearby = [(*path[:-1], key) for key in known]
    if len(path) == 4 and path[0] == "sides":
        nearby += [(*path[:2], "tactics"), (*path[:2], "weights")]
    tables = (at for at in nearby if is_model(table := type_at(model, at)) and path[-1] in table.model_fields)
    if meant := [dotted((*at, path[-1])) for at in tables]:
        return f"did you mean {listed(meant, 'or')}?"
    return hint(path[-1], known) if known else "this table takes no keys, so leave it out"
