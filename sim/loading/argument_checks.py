"""What each argument of a verb may be, whatever the scenario. Python, commands and experiment files share it."""

import functools
import inspect
import os
from collections.abc import Callable, Mapping
from typing import Any, ParamSpec, TypeVar

import numpy as np

from sim.errors import InputError
from sim.loading import option_values
from sim.loading.option_names import OPTIONS, called_from, respelled
from sim.loading.option_values import found, is_frame, refusal
from sim.loading.vary_syntax import MAX_CELLS

P = ParamSpec("P")
R = TypeVar("R")

Reader = Callable[[Any, str], Any]
"""Given a value and what to call it, it gives the value that the verb gets, or raises `InputError`."""


def _flag(value: Any, name: str) -> bool:
    if value is not None and not (isinstance(value, int | np.integer | np.bool_) and value in (0, 1)):
        raise refusal(value, name, "true or false")
    return bool(value)


def _text(value: Any, name: str) -> str:
    if not isinstance(value, str):
        raise refusal(value, name, "text")
    return str(value)


def _path(value: Any, name: str) -> Any:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or not text.strip() or "\0" in text:
        raise refusal(
            value, name, f"the path of a {'folder' if name.endswith(('out', 'folder', 'prices')) else 'file'}"
        )
    return value


def _texts(wanted: str, or_mapping: bool = False) -> Reader:
    """One text or several, which become a list."""

    def read(value: Any, name: str) -> Any:
        if isinstance(value, str):
            return str(value)
        if or_mapping and isinstance(value, Mapping):
            if strays := [key for key in value if not isinstance(key, str)]:
                raise InputError(f"{name}: found the key {found(strays[0])}, but a key must be text")
            return value
        items = list(value) if option_values.is_sequence(value) else None
        if items is None or not all(isinstance(item, str) for item in items):
            raise refusal(value if items is None else items, name, wanted)
        return list(map(str, items))

    return read


def _armies(value: Any, name: str) -> Any:
    """One or several, each a text or a table of units."""
    items = option_values.as_list(value)
    if not all(isinstance(name, str) for item in items for name in (item if isinstance(item, Mapping) else [item])):
        raise refusal(value, name, 'an army, a side, or units with their counts, such as {"gun": 3}')
    return items


def _number(check: Callable[..., object], *limits: int) -> Reader:
    """The verb gets it as it came, to quote it so."""

    def read(value: Any, name: str) -> Any:
        check(value, name, *limits)
        return value

    return read


_READERS: dict[str, Reader] = {
    **dict.fromkeys(("exact", "dry_run", "rebuild", "all", "both", "placed", "on_table", "no_grid"), _flag),
    **dict.fromkeys(("side", "sample", "anchor", "scheduler", "name", "prefix", "faction", "against"), _text),
    **dict.fromkeys(("out", "draw", "write", "file", "folder", "design", "log"), _path),
    "question": lambda value, name: _text("" if value is None else value, name),
    "conditions": lambda value, name: _texts("a list of conditions")(() if value is None else value, name),
    "attacker": _texts("a unit's name, or a list of them"),
    "player": _texts("a player's name, or a list of them"),
    "games": _texts("a game's name, or a list of them"),
    "formula": _texts('a list of stats and keywords, or "all"'),
    "set": _texts('a dict of paths and values, such as {"rules.turns": 8}', or_mapping=True),
    "vary": _texts('a dict of paths and their values, such as {"rules.turns": [4, 6]}', or_mapping=True),
    "fix": _texts('a list of units, such as ["gun", "line=100"]', or_mapping=True),
    "prices": lambda value, name: (_texts("", or_mapping=True) if isinstance(value, Mapping) else _path)(value, name),
    "slurm": _texts('a dict of settings, such as {"jobs": 8}', or_mapping=True),
    "trials": _number(option_values.whole, 1, option_values.MAX_TRIALS),
    "got": _number(option_values.whole, 0, option_values.MAX_DAMAGE),
    "rollouts": _number(option_values.whole, 0, option_values.MAX_ROLLOUTS),
    **dict.fromkeys(("trial", "step"), _number(option_values.whole, 0, option_values.MAX_TRIALS - 1)),
    **dict.fromkeys(("seed", "sample_seed"), _number(option_values.whole, 0, option_values.MAX_SEED)),
    "cells": _number(option_values.whole, 1, MAX_CELLS),
    "jobs": _number(option_values.whole, 1, option_values.MAX_JOBS),
    **dict.fromkeys(("precision", "target"), _number(option_values.share)),
    **dict.fromkeys(("budget", "round"), _number(option_values.positive)),
    "range": _number(option_values.attack_range),
    "shard": option_values.shard,
}


def read_argument(verb_name: str, argument: str, value: Any, name: str | None = None) -> Any:
    """A message calls it `name`, or else by its option. A scenario, or a result, is left to the code that opens it."""
    if (verb_name, argument) == ("odds", "target"):
        return _READERS["attacker"](value, argument)
    if (verb_name, argument) in (("sweep", "vary"), ("playtests", "log")) and is_frame(value):
        return value
    if (verb_name, argument) == ("meta", "against"):
        return _armies(value, name or OPTIONS[argument])
    return _READERS[argument](value, name or OPTIONS.get(argument, argument)) if argument in _READERS else value


def public(function: Callable[P, R]) -> Callable[P, R]:
    """For each public function: it checks the arguments, and puts errors in the caller's words."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> R:
        try:
            call = signature.bind(*arguments, **keywords)
        except TypeError:
            return function(*arguments, **keywords)  # Python's own message names the function
        with called_from("python") as is_outermost:
            try:
                for name, value in call.arguments.items():
                    if not (value is None and _may_be_none(signature.parameters[name])):
                        call.arguments[name] = read_argument(function.__name__, name, value)
                return function(*call.args, **call.kwargs)
            except InputError as error:
                if is_outermost:
                    error.args = (respelled(str(error)),)
                raise

    return checked


def _may_be_none(parameter: inspect.Parameter) -> bool:
    """A `vary` that is missing has a message of its own."""
    return parameter.default is None or parameter.name == "vary"
