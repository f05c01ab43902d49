"""Checking scenario data against a game's models, and saying what is wrong in the user's terms."""

from collections.abc import Iterable
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from sim.engine.game import Data, Game
from sim.engine.scenario import Memo, Spec
from sim.errors import KeyPath, Problem, brief, hint, near_miss, shown
from sim.loading.expansion import expand, outline_problems
from sim.loading.key_paths import children, is_collection, is_model, item_key, type_at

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
_PRUNINGS = 8


def check(game: Game[Any], data: Data, memo: Memo | None = None) -> tuple[Spec | None, list[Problem]]:
    """The scenario, unless it has errors; and all its errors and warnings."""
    spec, problems = build(game, data, memo)
    if spec is None:
        return None, problems + _hidden_problems(game, data, problems)
    problems = list(game.review(spec))
    return (spec if all(problem.warning for problem in problems) else None), problems


def build(game: Game[Any], data: Data, memo: Memo | None = None) -> tuple[Spec | None, list[Problem]]:
    """The scenario, if each value is fine taken alone. The game has yet to review the whole."""
    data, problems = expand(data)
    problems += outline_problems(data)
    try:
        spec: Spec = game.spec.model_validate(data, context=memo)
    except ValidationError as error:
        said = {problem.path for problem in problems}
        return None, problems + [p for p in translated(error, game.spec, data) if p.path not in said]
    if spec.rules.start_turn > spec.rules.turns:
        message = f"found {spec.rules.start_turn}, but the last turn is {spec.rules.turns}"
        problems.append(Problem(("rules", "start_turn"), message))
    return (None if problems else spec), problems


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
        return f"unknown key; {hint(path[-1], fields) if fields else 'this table takes no keys, so leave it out'}"
    if kind == "missing":
        meaning = fields[path[-1]].description if path[-1] in fields else None
        typo = near_miss(path[-1], (key for key in found if key not in fields)) if isinstance(found, dict) else None
        meant = f"; is {shown(typo)} meant to be it?" if typo else ""
        return f"is missing ({meaning[0].lower()}{meaning[1:]}){meant}" if meaning else f"is missing{meant}"
    if kind == "value_error":
        return str(context["error"])
    if kind == "too_long":
        return f"found {len(found):,} entries, but the limit is {context['max_length']:,}"
    if kind == "literal_error" and (choices := get_args(type_at(model, path))):
        return f"found {brief(found)}; {hint(str(found), map(str, choices))}"
    if kind in _WANTED:
        return f"found {brief(found)}, but it must be {_WANTED[kind].format(**context)}"
    return f"found {brief(found)}; {details['msg'][0].lower()}{details['msg'][1:]}"


def _hidden_problems(game: Game[Any], data: Data, known: list[Problem]) -> list[Problem]:
    """What the game's review finds once the bad values are cut out, so that all errors come at once.

    What it says of a table that was cut into may be the cut's doing, and is left out.
    """
    problems, cut = known, set()
    model: type[BaseModel] = game.spec
    for _ in range(_PRUNINGS):
        cut |= {problem.path for problem in problems}
        if any(len(path) == 1 and is_collection(type_at(model, path)) for path in cut):
            break  # without a whole table of names, such as `terrain`, every use of one would seem wrong
        data = _without(data, (problem.path for problem in problems))
        spec, problems = build(game, data)
        if spec is not None:
            tables = {path[:depth] for path in cut for depth in range(1, len(path) + 1)}
            return [p for p in game.review(spec) if not p.warning and p.path not in tables]
    return []


def _without(node: Any, paths: Iterable[KeyPath]) -> Any:
    """A copy without the values at `paths`. Where a value is missing, its table goes instead."""
    below: dict[str, list[KeyPath]] = {}
    for path in filter(None, paths):
        below.setdefault(path[0], []).append(path[1:])
    kept = {}
    for key, child in children(node).items():
        if key not in below:
            kept[key] = child
        elif all(rest and rest[0] in children(child) for rest in below[key]):
            kept[key] = _without(child, below[key])
    return list(kept.values()) if isinstance(node, list) else kept
