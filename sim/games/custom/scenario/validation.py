"""Checks on a whole scenario. They work out every roll that a battle can need, so that none can fail later."""

from collections.abc import Iterator
from functools import cached_property

from sim.combat.armies import given_conditions
from sim.combat.matchup_cache import shared_matchup
from sim.combat.matchups import Situation
from sim.combat.morale import flight_chances
from sim.combat.name_checks import name_problems, undeclared_conditions
from sim.combat.procedure import RuleError, TooLargeError
from sim.combat.validation import as_problem, structure_errors
from sim.combat.volley_grid import TOO_LARGE
from sim.combat.volleys import volley_in
from sim.dice.tables import MAX_BYTES
from sim.errors import Problem
from sim.games.custom.scenario.alike import shared_if_alike
from sim.games.custom.scenario.forces import Forces, Grids
from sim.games.custom.scenario.position import position_problems
from sim.games.custom.scenario.schema import Spec
from sim.games.custom.scenario.warnings import Warnings


def review(spec: Spec) -> list[Problem]:
    return _review_of(spec).with_rolls(spec)


class _Review:
    """What holds for all alike scenarios. Each stage runs only on values that the earlier ones have passed."""

    def __init__(self, spec: Spec) -> None:
        self._forces, errors = Forces(spec), structure_errors(spec)
        self._can_roll = not errors
        self._problems = [
            *name_problems(spec),
            *undeclared_conditions(spec, given_conditions(spec.sides)),
            *errors,
            *position_problems(spec),
            *_points_problems(self._forces),
        ]

    def with_rolls(self, spec: Spec) -> list[Problem]:
        """The whole review of one of those scenarios."""
        problems = self._problems.copy()
        if not self._can_roll:
            return problems
        # An unknown name has no value either, and once is enough to say so.
        said = {problem.path for problem in problems if not problem.warning}
        grids: Grids = {}
        problems += [problem for cause, problem in self._roll_errors(spec, grids) if cause.path not in said]
        if all(problem.warning for problem in problems):
            problems += self._warnings.given(grids)
        return list(dict.fromkeys(problems))

    @cached_property
    def _warnings(self) -> Warnings:
        return Warnings(self._forces)

    def _roll_errors(self, spec: Spec, grids: Grids) -> Iterator[tuple[RuleError, Problem]]:
        """Fills in `grids`, for each pairing that has no error."""
        forces = self._forces
        for attacker, target in forces.pairings:
            try:
                grids[attacker, target] = forces.grid(spec, attacker, target)
            except RuleError as error:
                yield error, as_problem(error, spec, attacker.type, target.type)
                if isinstance(error, TooLargeError):
                    return
        if sum([grid.most_bytes for grid in set(grids.values())]) > MAX_BYTES:
            yield RuleError((), TOO_LARGE), Problem(("sides",), TOO_LARGE)

        for ours, theirs in self._tries:
            matchup = shared_matchup(spec, ours, theirs, frozenset())
            for weapon in matchup.weapons:
                distance = min(max(forces.far, weapon.near), weapon.far)
                try:
                    volley_in(matchup, Situation(distance, False, matchup.attackers, matchup.targets))
                except RuleError as error:
                    yield error, as_problem(error, spec, ours, theirs)

        for name in spec.units if spec.rules.morale else ():
            try:
                flight_chances(spec, name)
            except RuleError as error:
                yield error, as_problem(error, spec, name, None)

    @cached_property
    def _tries(self) -> list[tuple[str, str]]:
        """Weapons that never come into range, and units that are not fielded, get one try each."""
        forces = self._forces
        partner, fielded = forces.units[0].type, {unit.type for unit in forces.units}
        tries = [(name, partner) for name in forces.spec.units if name not in fielded]
        tries += [(theirs, ours) for ours, theirs in tries]
        pairs = ((ours.type, theirs.type) for ours, theirs in forces.pairings)
        return tries + [(ours, theirs) for ours, theirs in pairs if _has_weapon_out_of_range(forces, ours)]


_review_of = shared_if_alike(_Review)


def _points_problems(forces: Forces) -> Iterator[Problem]:
    spec, by_losses = forces.spec, forces.spec.rules.at_limit == "losses"
    for name in dict.fromkeys(unit.type for unit in forces.units):
        if spec.units[name].points is None and (by_losses or len(forces.units) > 2):
            message = "has no points, so targets and losses are weighed by its wounds"
            yield Problem(("units", name), message, warning=True)
    for side, name in enumerate(spec.sides):
        if by_losses and not forces.army_points(side):
            yield Problem(("sides", name), 'is worth 0 points, so at_limit = "losses" has no share to compare')


def _has_weapon_out_of_range(forces: Forces, name: str) -> bool:
    """At the start of the battle."""
    distance = forces.spec.rules.distance
    weapons = forces.spec.units[name].weapons.values()
    return any(w.min_range > distance or (w.range is not None and w.range < distance) for w in weapons)
