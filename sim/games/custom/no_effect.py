"""Warnings for what is valid but does nothing: a key that can have no effect, and a unit that cannot attack."""

import functools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sim.errors import Problem, shown
from sim.games.custom.expressions import Expression, ExpressionError
from sim.games.custom.forces import Forces, Kind, flight_chances, initiative_chance
from sim.games.custom.matchups import names_in, weapons_used
from sim.games.custom.procedure import NOT_ROLLED, passes, path_of, roll_of
from sim.games.custom.ranges import ticks
from sim.games.custom.scenario import NO, Rules, Spec, Step
from sim.games.custom.schedules import Schedule
from sim.words import listed

_MOST_NAMED = 20
_VARIES = object()


def no_effect_warnings(forces: Forces, schedules: dict[tuple[Kind, Kind], Schedule]) -> Iterator[Problem]:
    """For a scenario that has no errors."""
    spec = forces.spec
    for index, step in enumerate(spec.rules.attack):
        reasons = dict(_step_keys(step, spec.rules.attack[index + 1 :]))
        if step.reroll_face.text != NO.text:
            helps = {_reroll_face_helps(schedule, index) for schedule in schedules.values()}
            if False in helps and True not in helps:
                reasons.setdefault("reroll_face", "it re-rolls only a failure, and this face passes whenever any does")
        for key, reason in reasons.items():
            yield Problem((*path_of(step), key), f"has no effect, since {reason}", warning=True)
    for *path, message in (*_rule_keys(forces), *_side_keys(forces), *_weapon_keys(spec)):
        yield Problem(tuple(path), message, warning=True)
    for reason, names in _unable_to_attack(forces, schedules).items():
        yield Problem(("units",), f"{_named(names)} cannot attack, having {reason}", warning=True)


def _constant(formula: Expression) -> Any:
    """Its value, if that is a number or a flag that is the same in every attack."""
    try:
        return _VARIES if formula.names or isinstance(value := formula.evaluate({}), str) else value
    except (ExpressionError, RecursionError):  # in a step that is never rolled
        return _VARIES


def _step_keys(step: Step, later: Sequence[Step]) -> Iterator[tuple[str, str]]:
    """The keys that no unit could give an effect, each with the reason."""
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
        is_plain = not (value["critical_extra"] or value["critical_skips"])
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
def _reroll_face_helps(schedule: Schedule, index: int) -> bool | None:
    """Whether a step's `reroll_face` ever changes a chance. None if it never gets the opportunity."""
    matchup = schedule.matchup
    step = matchup.procedure.steps[index]
    without, helps = step.model_copy(update={"reroll_face": NO}), None
    for situation in schedule.situations():
        for arm, shot, _ in weapons_used(matchup, situation):
            if (roll := (shot.rolls + shot.damage_rolls)[index]) is not NOT_ROLLED:
                names = names_in(arm, situation)
                if not math.isclose(roll.stops, roll_of(without, names).stops, abs_tol=1e-12):
                    return True
                if step.reroll_face.evaluate(names) is not False and not step.reroll_failed.evaluate(names):
                    helps = False
    return helps


def _rule_keys(forces: Forces) -> Iterator[tuple[str, ...]]:
    """Each is a key's path, and then the message."""
    spec, rules = forces.spec, forces.spec.rules
    if rules.strikes != "initiative" and rules.initiative_die != Rules.model_fields["initiative_die"].default:
        yield "rules", "initiative_die", 'has no effect unless rules.strikes = "initiative"'
    weapons = [weapon for unit in spec.units.values() for weapon in unit.weapons.values()]
    if not rules.spill and all(weapon.damage.text in ("0", "1") for weapon in weapons):
        yield "rules", "spill", "has no effect, since no weapon deals more than 1 damage"
    flights = (flight_chances(spec, name) for name in spec.units)
    if rules.morale and not any(chances is not None and (chances > 0).any() for chances in flights):
        yield "rules", "morale", "has no effect, since no unit can both take the test and fail it"
    if not rules.distance and (movers := [name for name, unit in spec.units.items() if unit.move]):
        formulas = [getattr(rules.morale, rules.morale.threshold_key)] if rules.morale else []
        formulas += [amount for weapon in weapons for amount in (weapon.attacks, weapon.damage)]
        if not any(name.endswith(".move") for name in forces.procedure.names.union(*(f.names for f in formulas))):
            yield (
                "rules",
                "distance",
                f"is 0, so move has no effect for {_named(movers)}",
            )


def _side_keys(forces: Forces) -> Iterator[tuple[str, ...]]:
    spec = forces.spec
    for index, (name, side) in enumerate(spec.sides.items()):
        ours = [spec.units[unit.type] for unit in forces.units if unit.side == index]
        if spec.rules.strikes != "initiative":
            for key in ("initiative", "rerolls"):
                if getattr(side, key):
                    yield "sides", name, key, 'has no effect unless rules.strikes = "initiative"'
        elif side.rerolls and initiative_chance(spec) in (0, 1):
            yield "sides", name, "rerolls", "has no effect, since one side wins every roll for the initiative"
        if side.tactics.stance == "advance" and not (spec.rules.distance and any(unit.move for unit in ours)):
            reason = "none of the side's units has a move" if spec.rules.distance else "rules.distance = 0"
            yield "sides", name, "tactics", "stance", f"has no effect, since {reason}"
        if side.tactics.target != "best" and len(forces.units) - len(ours) == 1:
            yield "sides", name, "tactics", "target", "has no effect, since the enemy has only one unit"


def _weapon_keys(spec: Spec) -> Iterator[tuple[str, ...]]:
    usual_group = spec.rules.defaults.weapon.get("group")
    for name, unit in spec.units.items():
        groups = [weapon.group for weapon in unit.weapons.values()]
        for weapon_name, weapon in unit.weapons.items():
            path = "units", name, "weapons", weapon_name
            if weapon.count is not None and weapon.count > unit.models:
                yield *path, "count", f"found {weapon.count}, but the unit has {unit.models} models, so all carry it"
            if weapon.group not in (None, usual_group) and groups.count(weapon.group) == 1 < len(groups):
                yield *path, "group", f"has no effect, since no other weapon of the unit is in {shown(weapon.group)}"


def _unable_to_attack(forces: Forces, schedules: dict[tuple[Kind, Kind], Schedule]) -> dict[str, list[str]]:
    """Units by the reason. Of those that are not fielded, only the weapons are judged, and bases are left out."""
    spec = forces.spec
    turns = spec.rules.turns - spec.rules.start_turn + 1
    reach = {kind: turns * ticks(spec.units[kind.type].move) * forces.may_move(kind) for kind in forces.kinds}
    in_range, can_hurt, sides_in_time = set(), set(), set()
    for (ours, theirs), schedule in schedules.items():
        closing = reach[ours] + reach[theirs]
        for band in reversed(schedule.bands if closing else schedule.bands[-1:]):
            if band.volleys:
                in_range.add(ours[:2])
                if any(shot.can_hurt for volley in band.volleys for shot, _ in volley):
                    can_hurt.add(ours[:2])
                    if band.far >= forces.far - closing:
                        sides_in_time.add(ours.side)
                    break
    # A slow unit that misses a short battle is ordinary, unless its whole side does.
    too_slow = {fielded for fielded in can_hurt if fielded[0] not in sides_in_time}

    unable, bases = defaultdict(list), {unit.base for unit in spec.units.values()}
    for name, unit in spec.units.items():
        fielded = {kind[:2] for kind in forces.kinds if kind.type == name}
        carried = [weapon for weapon in unit.weapons.values() if weapon.count != 0]
        if fielded <= can_hurt - too_slow if fielded else name in bases:
            continue
        if fielded & too_slow:
            unable["too few turns to come into range of an enemy"].append(name)
        elif not carried:
            unable["no weapon"].append(name)
        elif all(weapon.attacks.text == "0" for weapon in carried):
            unable["no attacks"].append(name)
        elif not fielded <= in_range:
            unable["no weapon that can come into range of an enemy"].append(name)
        elif fielded:
            unable["no weapon that can hurt any enemy"].append(name)
    return unable


def _named(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return listed([*map(shown, names[:_MOST_NAMED]), *[f"{rest:,} more"] * (rest > 0)])
