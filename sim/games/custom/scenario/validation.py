"""Checks on a whole scenario. They work out every roll that a battle can need, so that none can fail later."""

from collections.abc import Iterator

from sim.combat.armies import given_conditions
from sim.combat.matchups import Situation, matchup_of
from sim.combat.morale import flight_chances
from sim.combat.name_checks import name_problems, undeclared_conditions
from sim.combat.procedure import RuleError, TooLargeError
from sim.combat.validation import as_problem, structure_errors
from sim.combat.volley_grid import TOO_LARGE
from sim.combat.volleys import volley_in
from sim.dice.tables import MAX_BYTES
from sim.errors import Problem
from sim.games.custom.scenario.forces import Forces, Grids
from sim.games.custom.scenario.position import position_problems
from sim.games.custom.scenario.schema import Spec
from sim.games.custom.scenario.warnings import find_warnings


def review(spec: Spec) -> list[Problem]:
    """Each stage runs only on values that the earlier ones have passed."""
    forces, errors = Forces(spec), structure_errors(spec)
    problems = [
        *name_problems(spec),
        *undeclared_conditions(spec, given_conditions(spec.sides)),
        *errors,
        *position_problems(spec),
        *_points_problems(forces),
    ]
    if errors:
        return problems
    # An unknown name has no value either, and once is enough to say so.
    said = {problem.path for problem in problems if not problem.warning}
    grids: Grids = {}
    problems += [problem for cause, problem in _roll_errors(forces, grids) if cause.path not in said]
    if all(problem.warning for problem in problems):
        problems += find_warnings(forces, grids)
    return list(dict.fromkeys(problems))


def _points_problems(forces: Forces) -> Iterator[Problem]:
    spec, by_losses = forces.spec, forces.spec.rules.at_limit == "losses"
    for name in dict.fromkeys(unit.type for unit in forces.units):
        if spec.units[name].points is None and (by_losses or len(forces.units) > 2):
            message = "has no points, so targets and losses are weighed by its wounds"
            yield Problem(("units", name), message, warning=True)
    for side, name in enumerate(spec.sides):
        if by_losses and not forces.army_points(side):
            yield Problem(("sides", name), 'is worth 0 points, so at_limit = "losses" has no share to compare')


def _roll_errors(forces: Forces, grids: Grids) -> Iterator[tuple[RuleError, Problem]]:
    """Fills in `grids`, for each pairing that has no error."""
    spec = forces.spec
    for attacker, target in forces.pairings():
        try:
            grids[attacker, target] = forces.grid(attacker, target)
        except RuleError as error:
            yield error, as_problem(error, spec, attacker.type, target.type)
            if isinstance(error, TooLargeError):
                return
    if sum(grid.most_bytes for grid in set(grids.values())) > MAX_BYTES:
        yield RuleError((), TOO_LARGE), Problem(("sides",), TOO_LARGE)

    # Weapons that never come into range, and units that are not fielded, get one try each.
    partner = forces.units[0].type
    fielded = {unit.type for unit in forces.units}
    tries = [(name, partner) for name in spec.units if name not in fielded]
    tries += [(theirs, ours) for ours, theirs in tries]
    pairs = ((ours.type, theirs.type) for ours, theirs in forces.pairings())
    tries += [(ours, theirs) for ours, theirs in pairs if _has_weapon_out_of_range(forces, ours)]
    for ours, theirs in tries:
        matchup = matchup_of(spec, forces.procedure, ours, theirs, frozenset())
        for weapon in matchup.weapons:
            distance = min(max(forces.far, weapon.near), weapon.far)
            try:
                volley_in(matchup, Situation(distance, False, matchup.attackers, matchup.targets))
            except RuleError as error:
                yield error, as_problem(error, spec, ours, theirs)

    for name in spec.units:
        try:
            flight_chances(spec, name)
        except RuleError as error:
            yield error, as_problem(error, spec, name, None)


def _has_weapon_out_of_range(forces: Forces, name: str) -> bool:
    """At the start of the battle."""
    distance = forces.spec.rules.distance
    weapons = forces.spec.units[name].weapons.values()
    return any(w.min_range > distance or (w.range is not None and w.range < distance) for w in weapons)
