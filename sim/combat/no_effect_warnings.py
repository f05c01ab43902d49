"""Keys of the steps, the weapons and the morale test that are valid, but can have no effect."""

import functools
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from sim.combat.expressions import Expression, ExpressionError
from sim.combat.field_types import NO
from sim.combat.matchups import names_in
from sim.combat.procedure import Procedure, passes, path_of, procedure_of, roll_of
from sim.combat.schema import Spec, Step
from sim.combat.shots import NOT_ROLLED
from sim.combat.volley_grid import VolleyGrid
from sim.combat.volleys import weapons_used
from sim.errors import KeyPath, shown

_VARIES = object()


def keys_with_no_effect(
    spec: Spec, grids: Collection[VolleyGrid], can_fail_morale: Callable[[str], bool]
) -> Iterator[tuple[KeyPath, str]]:
    """Each such key, with a warning. The scenario has no errors, and `grids` holds every attack of its battle."""
    rules = spec.rules
    if not (rules.attack or rules.damage):
        yield ("rules", "attack"), "there are no steps, so every attack succeeds"
    for index, step in enumerate(rules.attack):
        reasons = dict(_keys_by_step(procedure_of(rules))[index])
        if step.reroll_face.text != NO.text and not procedure_of(rules).dice_interact:
            helps = {_reroll_face_helps(grid, index) for grid in grids}
            if False in helps and True not in helps:
                reasons.setdefault("reroll_face", "it re-rolls only a failure, and this face passes whenever any does")
        for key, reason in reasons.items():
            yield (*path_of(step), key), f"has no effect, since {reason}"
        if type(step.reroll_failed.source) is int and step.reroll_failed.source:
            message = "counts as true, and re-rolls every failure; for one face use reroll_face"
            yield (*path_of(step), "reroll_failed"), message
    weapons = [weapon for unit in spec.units.values() for weapon in unit.weapons.values()]
    if not (rules.spill or rules.damage) and all(weapon.damage.text in ("0", "1") for weapon in weapons):
        yield ("rules", "spill"), "has no effect, since no weapon deals more than 1 damage"
    if rules.morale and not any(map(can_fail_morale, spec.units)):
        yield ("rules", "morale"), "has no effect, since no unit can both take the test and fail it"
    yield from _weapon_keys(spec)


def _constant(formula: Expression) -> Any:
    """Its value, if that is a number or a flag that is the same in every attack."""
    try:
        return _VARIES if formula.names or formula.has_dice or isinstance(value := formula.evaluate({}), str) else value
    except (ExpressionError, RecursionError):  # in a step that is never rolled
        return _VARIES


@functools.lru_cache(maxsize=4096)
def _keys_by_step(procedure: Procedure) -> list[list[tuple[str, str]]]:
    return [
        list(_step_keys(step, procedure.steps[index + 1 :], f"{step.name}.critical" in procedure.names))
        for index, step in enumerate(procedure.steps)
    ]


def _step_keys(step: Step, later: Sequence[Step], criticals_are_read: bool) -> Iterator[tuple[str, str]]:
    """The keys that no unit could give an effect, each with the reason."""
    if not step.has_threshold:
        return
    value = {key: _constant(formula) for key, formula in step.formulas().items()}
    faces, number = dict(step.die.faces), value[step.threshold_key]
    face = {key: value[key] for key in ("always_pass", "always_fail", "reroll_face", "critical")}
    face = {key: named for key, named in face.items() if named is not _VARIES and not isinstance(named, bool)}

    def is_critical(shown_face: int) -> bool:
        return value["critical"] is _VARIES or ("critical" in face and passes(step, shown_face, face["critical"]))

    if number is not _VARIES:
        if "always_pass" in face and passes(step, face["always_pass"], number):
            yield "always_pass", f"{face['always_pass']} passes anyway"
        if (failing := face.get("always_fail")) is not None:
            forced = value["always_pass"] is _VARIES or face.get("always_pass") == failing or is_critical(failing)
            if not (forced or passes(step, failing, number)):
                yield "always_fail", f"{failing} fails anyway"
        is_plain = not (criticals_are_read or value["critical_extra"] or value["critical_skips"])
        if "critical" in face and is_plain and passes(step, face["critical"], number):
            yield "critical", "those faces pass anyway, and there is no critical_extra or critical_skips"
        if value["reroll_failed"] and value["always_fail"] is False and all(passes(step, f, number) for f in faces):
            yield "reroll_failed", "every face passes"
    if "always_pass" in face and face["always_pass"] == face.get("always_fail"):
        yield "always_pass", "always_fail names the same face, and comes first"
    if value["reroll_face"] is not False and value["reroll_failed"] is not _VARIES and value["reroll_failed"]:
        yield "reroll_face", "reroll_failed already re-rolls every failure"
    if value["critical_skips"] and all(other.per_damage for other in later):
        yield "critical_skips", "no step follows that a critical can skip"
    if value["critical"] is False:
        yield from ((key, "the step has no critical") for key in ("critical_extra", "critical_skips") if value[key])
    for key, named in face.items():
        if not (any(map(is_critical, faces)) if key == "critical" else named in faces):
            yield key, f"{step.die} cannot show {named}"


@functools.lru_cache(maxsize=16_384)
def _reroll_face_helps(grid: VolleyGrid, index: int) -> bool | None:
    """Whether a step's `reroll_face` ever changes a chance. None if it never gets the opportunity."""
    matchup = grid.matchup
    step = matchup.procedure.steps[index]
    without, helps = step.model_copy(update={"reroll_face": NO}), None
    for situation in grid.situations():
        for weapon, shot, _ in weapons_used(matchup, situation):
            if (roll := (shot.rolls + shot.lines[0].rolls)[index]) is not NOT_ROLLED:
                names = names_in(weapon, situation)
                if not math.isclose(roll.stops, roll_of(without, names).stops, abs_tol=1e-12):
                    return True
                if step.reroll_face.evaluate(names) is not False and not step.reroll_failed.evaluate(names):
                    helps = False
    return helps


def _weapon_keys(spec: Spec) -> Iterator[tuple[KeyPath, str]]:
    usual_group = spec.rules.defaults.weapon.get("group")
    for name, unit in spec.units.items():
        groups = [weapon.group for weapon in unit.weapons.values()]
        for weapon_name, weapon in unit.weapons.items():
            path = "units", name, "weapons", weapon_name
            if weapon.count is not None and weapon.count > unit.models:
                yield (*path, "count"), f"found {weapon.count}, but the unit has {unit.models} models, so all carry it"
            if weapon.group not in (None, usual_group) and groups.count(weapon.group) == 1 < len(groups):
                message = f"has no effect, since no other weapon of the unit is in {shown(weapon.group)}"
                yield (*path, "group"), message
