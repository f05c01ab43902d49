"""A profile's actions, hooks, morale and other rules, worked out as the words that `profile_layout` describes."""

import functools
import itertools
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from sim.combat.expressions import Expression, ExpressionError, MissingValueError, exact_number
from sim.combat.morale import chance_to_fail
from sim.combat.procedure import RuleError, results_of
from sim.combat.range_bands import TICKS
from sim.combat.schema import RollTest
from sim.dice.tables import CERTAIN, Words, threshold
from sim.errors import KeyPath, brief
from sim.games.custom_table import profile_layout as at
from sim.games.custom_table.enums import MELEE
from sim.games.custom_table.scenario.attacks import carried, weapons_in
from sim.games.custom_table.scenario.profiles import Profile
from sim.games.custom_table.scenario.schema import Morale
from sim.tabletop.scenario import MAX_LENGTH

_MAX_ENTRIES = 200_000
_MAX_NUMBER = 1_000_000
_OUTCOMES = {"flee": "flee", "shaken": "shaken"}  # so that the words need no quotes
_MORALE = "rules", "morale"


@functools.lru_cache(maxsize=4096)
def profile_words(profile: Profile, most_wounds: int) -> Words:
    """`most_wounds` is at least what any enemy has. Raises `RuleError` if a rule has no answer."""
    rules = profile.rulebook.rules
    head, tail = [0] * (at.ACTIONS + at.ACTION_WORDS * len(rules.actions)), list[int]()

    def put(words: Sequence[int]) -> int:
        tail.extend(words)
        return len(head) + len(tail) - len(words) if words else 0

    head[at.IGNORES_TERRAIN] = bool(profile.value(rules.ignores_terrain, ("rules", "ignores_terrain")))
    head[at.SHIELDED] = bool(profile.value(rules.shielded, ("rules", "shielded")))
    head[at.STRIKES_FIRST] = bool(profile.value(rules.melee.strikes_first, ("rules", "melee", "strikes_first")))
    head[at.DANGER_CHANCE] = threshold(_chance_to_fail(profile, rules.dangerous, ("rules", "dangerous")))
    head[at.RESULT_AT], head[at.CONTROL_AT] = put(_results(profile, most_wounds)), put(_control(profile))

    sets = list(profile.rulebook.weapon_sets)
    ranged = len(carried(profile)) - len(weapons_in(profile, MELEE))
    for number, (name, action) in enumerate(rules.actions.items()):
        path, first = ("rules", "actions", name), at.ACTIONS + number * at.ACTION_WORDS
        if profile.value(action.when, (*path, "when")):
            head[first + at.ALLOWED], head[first + at.FALLS_BACK] = True, action.falls_back
            head[first + at.MOVE_AT] = put(_distances(profile, action.move, (*path, "move")))
            head[first + at.CHARGE_AT] = put(_distances(profile, action.charge, (*path, "charge")))
            weapon_set = 1 + sets.index(action.shoot) if action.shoot in sets else 0
            if weapon_set and (weapons := weapons_in(profile, weapon_set)):
                head[first + at.WEAPON_SET], head[first + at.WEAPON_SHARE] = weapon_set, TICKS * len(weapons) // ranged
    if rules.morale:  # last, as `can_fail_morale` expects
        head[at.MORALE_AT] = put(_morale(profile, rules.morale))
        head[at.SECOND_CHANCE] = threshold(_second_chance(profile, rules.morale))
    return np.array(head + tail, np.int64)


def can_fail_morale(words: Words) -> bool:
    entries = words[words[at.MORALE_AT] + at.GRID_ENTRIES :]
    return bool(words[at.MORALE_AT]) and bool((entries > 0).any())


def _length(value: Any) -> int:
    """No table is so large that a longer move could matter."""
    return round(min(max(value, 0), 2 * MAX_LENGTH) * TICKS)


def _number(value: Any) -> int:
    return round(min(max(value, -_MAX_NUMBER), _MAX_NUMBER) * TICKS)


def _distances(profile: Profile, formula: Expression, path: KeyPath) -> list[int]:
    """Empty if the distance is never above 0."""
    difficult, rows = profile.rulebook.rules.difficult, []
    for move, chance in sorted(results_of(formula, path, profile.names(formula)).items()):
        slowed = profile.value(difficult, ("rules", "difficult"), {"move": move}) if move > 0 else 0
        rows.append((chance, _length(move), min(_length(slowed), _length(move))))
    chances, open_ground, slow = map(np.array, zip(*rows, strict=True))
    if not open_ground[-1]:
        return []
    limits = [*map(threshold, np.cumsum(chances)[:-1].tolist()), CERTAIN]
    summary = round(chances @ open_ground), round(chances @ slow), open_ground[0], open_ground[-1]
    return [*summary, *itertools.chain(*zip(limits, open_ground, slow, strict=True))]


def _grid(path: KeyPath, lengths: tuple[int, int, int], entry: Callable[[int, int, int], int]) -> list[int]:
    """An axis of length 1 is one that nothing reads."""
    first, second, third = lengths
    if first * second * third > _MAX_ENTRIES:
        raise RuleError(path, f"would need more than {_MAX_ENTRIES:,} cases; use fewer models or wounds")
    strides = second * third * (first > 1), third * (second > 1), int(third > 1)
    return [*strides, *itertools.starmap(entry, itertools.product(*map(range, lengths)))]


def _results(profile: Profile, most_wounds: int) -> list[int]:
    """By whether it charged, its models left and the wounds that it dealt."""
    formula, path = profile.rulebook.rules.melee.result, ("rules", "melee", "result")
    axes = {"charged": 2, "unit.models_left": profile.unit.models + 1, "wounds": most_wounds + 1}
    first, second, third = (length if name in formula.names else 1 for name, length in axes.items())

    def entry(charged: int, models: int, wounds: int) -> int:
        situation = {"charged": bool(charged), "unit.models_left": max(models, 1), "wounds": wounds}
        return _number(profile.value(formula, path, situation))

    return _grid(path, (first, second, third), entry)


def _control(profile: Profile) -> list[int]:
    """By its models left."""
    formula, path = profile.rulebook.rules.objectives.control, ("rules", "objectives", "control")
    if formula is None:
        return []
    counts = range(1, profile.unit.models + 1)
    return [0, *(max(_number(profile.value(formula, path, {"unit.models_left": left})), 0) for left in counts)]


def _chance_to_fail(profile: Profile, test: RollTest, path: KeyPath, situation: dict[str, Any] | None = None) -> float:
    return chance_to_fail(test, profile.value(test.threshold, (*path, test.threshold_key), situation or {}))


def _second_chance(profile: Profile, morale: Morale) -> float:
    test, path = morale.second_chance, (*_MORALE, "second_chance")
    return 1 - _chance_to_fail(profile, test, path) if test and profile.value(test.when, (*path, "when")) else 0.0


def _morale(profile: Profile, morale: Morale) -> list[int]:
    """By whether it lost a melee, and what it has left and has just lost: in models, or in a lone model's wounds."""
    unit, below = profile.unit, exact_number(morale.below)
    full = unit.models if unit.models > 1 else unit.wounds
    reads_lost = "lost" in morale.threshold.names | morale.on_fail.names

    def entry(melee: int, left: int, lost: int) -> int:
        strength = Fraction(left, full)
        is_weak = left < full and (strength <= below if morale.or_equal else strength < below)
        is_possible = (
            left and left + lost <= full and (lost or melee or not reads_lost or morale.tested == "each_round")
        )
        if not (is_possible and (melee or is_weak)):
            return at.NO_TEST
        situation = {"melee": bool(melee), "strength": strength, "lost": lost}
        situation["unit.models_left"] = min(left, unit.models)
        failing = threshold(_chance_to_fail(profile, morale, _MORALE, situation))
        return failing & ~1 | _flees(profile, morale, situation) if failing else 0

    return _grid(
        _MORALE, (1 + profile.rulebook.rules.melee.loser_tests, full + 1, full + 1 if reads_lost else 1), entry
    )


def _flees(profile: Profile, morale: Morale, situation: dict[str, Any]) -> bool:
    formula, path = morale.on_fail, (*_MORALE, "on_fail")
    try:
        outcome = formula.evaluate(profile.names(formula) | situation | _OUTCOMES)
    except MissingValueError as error:
        raise RuleError(path, str(error), missing=error.name) from None
    except (ExpressionError, RecursionError) as error:
        raise RuleError(path, f"{brief(formula.source)} {error}") from None
    if outcome not in _OUTCOMES:
        found = brief(outcome if isinstance(outcome, str | bool) else float(outcome))
        raise RuleError(path, f"gives {found}, but it must give 'flee' or 'shaken'")
    return bool(outcome == "flee")
