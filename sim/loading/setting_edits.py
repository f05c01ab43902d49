"""Writing into a scenario's text what `--set` would do, with as little added to it as can be."""

import tomllib
from typing import Any

from sim.errors import InputError, KeyPath, dotted
from sim.loading.key_paths import is_army, value_at
from sim.loading.overrides import PathError, apply
from sim.loading.scenario import Scenario
from sim.loading.toml_editing import differences, with_value


def with_setting(text: str, scenario: Scenario, path: KeyPath, value: Any) -> str:
    """`scenario` is what the text gave. None takes the file's own value out, so that the default holds."""
    if value is None:
        return with_value(text, path, None) if value_at(tomllib.loads(text), path) is not None else text
    try:
        wanted = apply(scenario.data, type(scenario.spec), path, value)
    except PathError as error:
        raise InputError(f"{dotted(path)}: {error}") from None
    changes = [(path, value)] if isinstance(value, str) else []  # a name, such as an army's, may replace a table
    for at, new in differences(scenario.data, wanted):
        changes += [] if at[: len(path)] == path and changes else [(at, new)]
    for at, new in changes or [(path, value)]:
        text = with_value(_with_what_cannot_merge(text, scenario, wanted, at), at, new)
    return text


def _with_what_cannot_merge(text: str, scenario: Scenario, wanted: Any, path: KeyPath) -> str:
    """An army, or a list that the game gives, is replaced whole. An included list merges by its items' names."""
    for depth in range(1, len(path)):
        whole, written = value_at(wanted, path[:depth]), value_at(tomllib.loads(text), path[:depth])
        if written is None and isinstance(whole, list):
            is_included = any(value_at(layer.data, (*path[: depth + 1], "name")) for layer in scenario.layers)
            text = with_value(text, path[:depth], [] if is_included and path[0] == "rules" else whole)
        elif written is None and is_army(path[:depth]):
            text = with_value(text, path[:depth], whole)
    return text
