"""A matchup's volleys over every range, strength and other situation that a battle can bring."""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from sim.combat.damage import Volley, can_waste
from sim.combat.expressions import Expression, ExpressionError
from sim.combat.matchups import SITUATIONAL, Bindings, BoundWeapon, Matchup, Situation, names_of, volley_in
from sim.combat.procedure import Procedure, RuleError, path_of
from sim.combat.range_bands import MAX_BANDS, Bounds, band_ends
from sim.dice.tables import MAX_BYTES, table_bytes
from sim.errors import KeyPath, brief

MAX_SITUATIONS = 500_000
TOO_LARGE = (
    f"the sampling tables would take more than {MAX_BYTES >> 20} MB. Use fewer kinds of unit, fewer "
    "models or wounds, or fewer expressions that read models_left and range"
)


class Band(NamedTuple):
    """The volleys at ranges up to `far`: by moved, attackers (most first) and targets. Empty if out of range."""

    far: int
    volleys: tuple[Volley, ...]


@dataclass(frozen=True, eq=False)
class VolleyGrid:
    """A matchup's volleys in every situation that a battle can bring. An axis that nothing reads has length 1."""

    matchup: Matchup
    shape: tuple[int, int, int]
    bands: tuple[Band, ...]
    hurt_states: int  # the tables that a volley needs: one for each wound of a model, if damage can be wasted
    most_bytes: int

    def volley(self, band: int, moved: bool, attackers: int, targets: int) -> Volley:
        volleys, (moves, most_attackers, columns) = self.bands[band].volleys, self.shape
        row = (moved and moves > 1) * most_attackers + most_attackers - attackers
        return volleys[row * columns + min(targets, columns) - 1] if volleys else ()

    def situations(self) -> Iterator[Situation]:
        """One for each volley."""
        (moves, attackers, columns), most = self.shape, self.matchup.targets
        ends = (band.far for band in self.bands if band.volleys)
        axes = ends, (False, True)[:moves], range(1, attackers + 1), range(most + 1 - columns, most + 1)
        return itertools.starmap(Situation, itertools.product(*axes))


@functools.lru_cache(maxsize=16_384)
def volley_grid(matchup: Matchup, near: int, far: int, may_move: bool) -> VolleyGrid:
    """For ranges from `near` to `far`, in ticks. Raises `RuleError` if a rule has no answer anywhere in it."""
    moves = (False, True) if may_move and matchup.reads("moved") else (False,)
    attackers = range(1, matchup.attackers + 1)
    targets = range(1 if matchup.reads("target.models_left") else matchup.targets, matchup.targets + 1)
    shape = len(moves), len(attackers), len(targets)
    ends = sorted(_band_ends(matchup, near, far, moves, attackers, targets))
    if len(ends) > MAX_BANDS or len(ends) * math.prod(shape) > MAX_SITUATIONS:
        raise RuleError((), TOO_LARGE)

    bands: list[Band] = []
    distinct: set[Volley] = set()
    most_bytes, hurt_states = 0, 1
    for end in ends:
        volleys = []
        for moved, strength, models in itertools.product(moves, reversed(attackers), targets):
            if (volley := volley_in(matchup, Situation(end, moved, strength, models))) and volley not in distinct:
                distinct.add(volley)
                tables = matchup.wounds if can_waste(volley, matchup.procedure.spill) else 1
                hurt_states = max(hurt_states, tables)
                most_damage = sum(shot.most_dice * shot.most_damage * carriers for shot, carriers in volley)
                most_bytes += tables * table_bytes(1 + min(most_damage, matchup.targets * matchup.wounds))
                if most_bytes > MAX_BYTES:
                    raise RuleError((), TOO_LARGE)
            volleys.append(volley)
        band = Band(end, tuple(volleys) if volleys[0] else ())
        if bands and bands[-1].volleys == band.volleys:
            bands.pop()
        bands.append(band)
    most_bytes += 8 * hurt_states * sum(len(band.volleys) for band in bands)
    return VolleyGrid(matchup, shape, tuple(bands), hurt_states, most_bytes)


def _band_ends(matchup: Matchup, near: int, far: int, *axes: Iterable[Any]) -> set[int]:
    ends = {far}
    for weapon in matchup.weapons:
        low, high = max(near, weapon.near), min(far, weapon.far)
        if not weapon.carriers or low > high:
            continue
        ends.update(end for end in (low - 1, high) if end >= near)
        for path, expression, bounds in _expressions(matchup.procedure, weapon):
            if "range" in expression.names and low < high:
                fixed = tuple(fact for fact in weapon.bindings if fact[0] in expression.names)
                varied = [
                    [(name, value, type(value)) for value in axis]
                    for name, axis in zip(SITUATIONAL[1:], axes, strict=True)
                    if name in expression.names
                ]
                try:
                    for bindings in itertools.product(*varied):
                        ends |= _ends_of(expression, fixed + bindings, low, high, bounds)
                except ExpressionError as error:
                    refusal = RuleError(path, f"{brief(expression.source)} {error}")
                    refusal.weapon = weapon.name
                    raise refusal from None
    return ends


@functools.lru_cache(maxsize=16_384)
def _ends_of(expression: Expression, bindings: Bindings, near: int, far: int, bounds: Bounds) -> set[int]:
    return band_ends(expression, names_of(bindings), near, far, bounds)


def _expressions(procedure: Procedure, weapon: BoundWeapon) -> Iterator[tuple[KeyPath, Expression, Bounds]]:
    yield ("attacks",), weapon.attacks, None
    yield ("damage",), weapon.damage, None
    for step in procedure.steps:
        beyond_the_die = step.die.faces[0][0] - 1, step.die.faces[-1][0] + 1
        for key, formula in step.formulas().items():
            yield (*path_of(step), key), formula, beyond_the_die if key == step.threshold_key else None
