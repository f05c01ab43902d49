"""`sim new --on-table`: the text of a `custom` scenario, rewritten for `custom-table` with its comments kept."""

import math
import textwrap
from collections.abc import Iterator
from typing import Any

from sim.combat import rule_sets
from sim.errors import KeyPath, dotted, shown
from sim.loading.key_paths import value_at
from sim.loading.scenario import Scenario
from sim.loading.toml_text import without_keys
from sim.words import first_named

LINE_GAME, TABLE_GAME = "custom", "custom-table"

_DROPPED_RULES = {
    "distance": "the armies start in their deployment zones",
    "strikes": "rules.activation says who acts next",
    "at_limit": "objectives decide",
    "initiative": "rules.first says who starts",
    "to_move": "the armies start a new battle",
}
_DROPPED_FROM_SIDES = {"tactics": "each unit plays its own role", "weights": "this game's player has other weights"}
_USUAL_DISTANCE, _USUAL_SIDE, _USUAL_MODEL_SIZE = 24, 48, 1.25
_WIDEST_UNIT = 8
_USUAL_LENGTHS: dict[KeyPath, float] = {
    ("terrain", "woods", "across"): 8,
    ("terrain", "ruins", "across"): 6,
    ("rules", "spacing"): 1,
    ("rules", "objectives", "radius"): 3,
}


def converted(text: str, scenario: Scenario) -> tuple[str, list[str]]:
    """The new text, and a remark on each thing that no longer holds. The remarks are also at the head of the text."""
    import tomlkit  # it keeps a file's comments and layout

    dropped = dict(_dropped(scenario))
    document: Any = tomlkit.parse(without_keys(text, dropped))
    document["game"] = TABLE_GAME
    for path, value in _additions(scenario):
        owner = document
        for key in path[:-1]:
            owner = owner.setdefault(key, {})
        owner[path[-1]] = value
    remarks = [f"{dotted(path)} is dropped: {reason}" for path, reason in dropped.items()] + list(_doubts(scenario))
    head = [f'# Converted from game = "{LINE_GAME}". Comments that were written for that game are kept.']
    for remark in remarks:
        head += textwrap.wrap(f"{remark}.", 110, initial_indent="# - ", subsequent_indent="#   ")
    return "\n".join([*head, "", tomlkit.dumps(document)]), remarks


def _dropped(scenario: Scenario) -> Iterator[tuple[KeyPath, str]]:
    own = scenario.layers[-1].data
    reasons: dict[KeyPath, str] = {("rules", key): reason for key, reason in _DROPPED_RULES.items()}
    reasons |= {("sides", side, key): why for side in scenario.sides for key, why in _DROPPED_FROM_SIDES.items()}
    return ((path, reason) for path, reason in reasons.items() if value_at(own, path) is not None)


def _additions(scenario: Scenario) -> Iterator[tuple[KeyPath, Any]]:
    """The zones are as far apart as the armies were. If that is no likely number of inches, all sizes follow it."""
    rules: Any = scenario.spec.rules
    gap = rules.distance or _USUAL_DISTANCE
    is_in_inches = _USUAL_DISTANCE / 2 <= gap <= _USUAL_SIDE or _has_table_rules(scenario)
    scale = 1 if is_in_inches else gap / _USUAL_DISTANCE
    side = max(2 * gap, _USUAL_SIDE * scale)
    for key, length in (("width", side), ("depth", side), ("zone_depth", (side - gap) / 2)):
        yield ("table", key), _rounded(length)
    for key, count in (("woods", 4), ("ruins", 4), ("objectives", 3)):
        yield ("table", "random", key), count
    if scale != 1:
        yield from ((path, _rounded(length * scale)) for path, length in _USUAL_LENGTHS.items())
    units: Any = scenario.spec.units.values()
    widest = math.sqrt(max(unit.models * unit.wounds for unit in units))  # in sizes of a model
    if (size := scale * min(_USUAL_MODEL_SIZE, _WIDEST_UNIT / widest)) != _USUAL_MODEL_SIZE:
        yield ("rules", "model_size"), _rounded(size)
    if rules.strikes == "initiative":
        yield ("rules", "activation"), "sides"
    if not _has_table_rules(scenario):
        yield ("rules", "turns"), rules.turns  # a rule set may have given it to `custom` alone


def _rounded(length: float) -> float:
    return int(length) if length == int(length) else float(f"{length:.4g}")


def _has_table_rules(scenario: Scenario) -> bool:
    return any(layer.is_rule_set and rule_sets.has_table_rules(layer.source.label) for layer in scenario.layers)


def _doubts(scenario: Scenario) -> Iterator[str]:
    """What is kept, but means something else on a table."""
    for layer in scenario.layers:
        if layer.is_rule_set and not _has_table_rules(scenario):
            yield f"{layer.source.label} has no table rules, so actions, melee and objectives follow house rules"
    units: dict[str, Any] = {each.type: scenario.spec.units[each.type] for each in scenario.spec.fielded()}
    if still := [name for name, unit in units.items() if not unit.move]:
        yield f"a unit with no move stays where it deploys: {first_named(still)}"
    if unlimited := [key for unit in units.values() for key, each in unit.weapons.items() if each.range is None]:
        yield f"a weapon with no range shoots at any distance, and needs range = 0 for melee: {first_named(unlimited)}"
    for side in scenario.sides:
        if conditions := value_at(scenario.data, ("sides", side, "conditions")):
            yield f"{dotted(('sides', side, 'conditions'))} = {shown(conditions)} holds wherever its units stand"
