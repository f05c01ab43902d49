"""Checks on a whole scenario. They work out every roll that a battle can need, so that none can fail later."""

from collections.abc import Iterator

from sim.dice.tables import MOST_BYTES
from sim.errors import Problem, dotted, hint, near_miss, shown
from sim.games.custom.forces import Forces, Kind, flight_chances
from sim.games.custom.matchups import Situation, matchup_of, volley_in
from sim.games.custom.no_effect import no_effect_warnings
from sim.games.custom.procedure import RuleError, path_of
from sim.games.custom.scenario import NO, Spec
from sim.games.custom.schedules import TOO_LARGE, Schedule
from sim.games.custom.vocabulary import name_problems


def review(spec: Spec) -> list[Problem]:
    """Each stage runs only on values that the earlier ones have passed."""
    forces = Forces(spec)
    unsound = [*_step_errors(spec), *_unit_errors(forces)]
    problems = [*name_problems(spec), *unsound, *_other_problems(forces)]
    if unsound:
        return problems
    # An unknown name has no value either, and once is enough to say so.
    said = {problem.path for problem in problems if not problem.warning}
    schedules: dict[tuple[Kind, Kind], Schedule] = {}
    problems += [problem for cause, problem in _roll_errors(forces, schedules) if cause.path not in said]
    if all(problem.warning for problem in problems):
        problems += no_effect_warnings(forces, schedules)
    return list(dict.fromkeys(problems))


def _step_errors(spec: Spec) -> Iterator[Problem]:
    steps = spec.rules.attack
    for index, step in enumerate(steps):
        path = path_of(step)
        if any(earlier.name == step.name for earlier in steps[:index]):
            yield Problem(path, "two steps have this name; each needs its own")
        if index and steps[index - 1].per_damage and not step.per_damage:
            yield Problem(path, "comes after a per_damage step, but those must come last")
        if step.critical.text != NO.text and (step.save or step.per_damage):
            yield Problem((*path, "critical"), f"a {'save' if step.save else 'per_damage step'} has no criticals")


def _unit_errors(forces: Forces) -> Iterator[Problem]:
    spec = forces.spec
    for name, unit in spec.units.items():
        for weapon_name, weapon in unit.weapons.items():
            if weapon.range is not None and weapon.min_range > weapon.range:
                message = f"found {weapon.min_range:g}, but it cannot be above the range of {weapon.range:g}"
                yield Problem(("units", name, "weapons", weapon_name, "min_range"), message)
    for fielded in forces.units:
        if (left := spec.models_at_start(fielded)) > (models := spec.units[fielded.type].models):
            message = f"found {left}, but {shown(fielded.type)} has only {models} models"
            yield Problem((*spec.path_of(fielded), "models_left"), message)


def _other_problems(forces: Forces) -> Iterator[Problem]:
    """Those that do not keep the rolls from being worked out."""
    spec, by_losses = forces.spec, forces.spec.rules.at_limit == "losses"
    if not spec.rules.attack:
        yield Problem(("rules", "attack"), "there are no steps, so every attack succeeds", warning=True)
    for step in spec.rules.attack:
        if type(step.reroll_failed.source) is int and step.reroll_failed.source:
            message = "counts as true, and re-rolls every failure; for one face use reroll_face"
            yield Problem((*path_of(step), "reroll_failed"), message, warning=True)
    for name in dict.fromkeys(unit.type for unit in forces.units):
        if spec.units[name].points is None and (by_losses or len(forces.units) > 2):
            yield Problem(
                ("units", name), "has no points, so targets and losses are weighed by its wounds", warning=True
            )
    for side, name in enumerate(spec.sides):
        if by_losses and not forces.army_points(side):
            yield Problem(("sides", name), 'is worth 0 points, so at_limit = "losses" has no share to compare')


def _roll_errors(forces: Forces, schedules: dict[tuple[Kind, Kind], Schedule]) -> Iterator[tuple[RuleError, Problem]]:
    """Fills in `schedules`, for each pairing that has no error."""
    spec = forces.spec
    for attacker, target in forces.pairings():
        try:
            schedules[attacker, target] = forces.schedule(attacker, target)
        except RuleError as error:
            yield error, explained(error, spec, attacker.type, target.type)
    if sum(schedule.most_bytes for schedule in set(schedules.values())) > MOST_BYTES:
        yield RuleError((), TOO_LARGE), Problem(("sides",), TOO_LARGE)

    # Weapons that never come into range, and units that are not fielded, get one try each.
    partner = forces.units[0].type
    fielded = {unit.type for unit in forces.units}
    tries = [(name, partner) for name in spec.units if name not in fielded]
    tries += [(theirs, ours) for ours, theirs in tries]
    tries += [(ours.type, theirs.type) for ours, theirs in forces.pairings() if _has_idle_weapon(forces, ours.type)]
    for ours, theirs in tries:
        matchup = matchup_of(spec, forces.procedure, ours, theirs, frozenset())
        for arm in matchup.arms:
            situation = Situation(min(max(forces.far, arm.near), arm.far), False, matchup.attackers, matchup.targets)
            try:
                volley_in(matchup, situation)
            except RuleError as error:
                yield error, explained(error, spec, ours, theirs)

    for name in spec.units:
        try:
            flight_chances(spec, name)
        except RuleError as error:
            yield error, explained(error, spec, name, None)


def _has_idle_weapon(forces: Forces, name: str) -> bool:
    distance = forces.spec.rules.distance
    weapons = forces.spec.units[name].weapons.values()
    return any(w.min_range > distance or (w.range is not None and w.range < distance) for w in weapons)


def explained(error: RuleError, spec: Spec, attacker: str, target: str | None) -> Problem:
    """A rule's failure, as a problem at the place where the designer would mend it."""
    weapon = "units", attacker, "weapons", error.weapon
    if len(error.path) == 1:
        error.path = (*weapon, *error.path)
    if error.missing and "." in error.missing and (error.weapon or not error.missing.startswith("weapon.")):
        owner, _, key = error.missing.partition(".")
        name = target if owner == "target" and target is not None else attacker
        item = spec.units[name].weapons[error.weapon] if owner == "weapon" else spec.units[name]
        remedy = f"give it one, or set rules.defaults.{'weapon' if owner == 'weapon' else 'unit'}.{key}"
        if near_miss(key, item.__pydantic_extra__):
            remedy = hint(key, item.__pydantic_extra__)
        message = f"has no value {shown(key)}, which {dotted(error.path)} needs; {remedy}"
        return Problem(weapon if owner == "weapon" else ("units", name), message)
    if not error.path:
        return Problem(("units", attacker), error.message)
    occasion = f"for {shown(attacker)}" if target is None else f"when {shown(attacker)} attacks {shown(target)}"
    return Problem(error.path, f"{error.message} ({', '.join(filter(None, (occasion, error.situation)))})")
