"""The ranges at which one unit's attack on another may change."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from sim.combat.expressions import Expression, ExpressionError
from sim.combat.matchups import SITUATIONAL, BoundWeapon, Matchup, names_of
from sim.combat.procedure import Procedure, RuleError, path_of
from sim.combat.program import Part
from sim.combat.range_bands import Bounds, band_ends
from sim.combat.simplify import Bindings, parts_that_read
from sim.errors import KeyPath, brief


class _OfRange(NamedTuple):
    path: KeyPath
    expression: Expression
    bounds: Bounds
    is_part: bool = False


def ends_of_bands(matchup: Matchup, near: int, far: int, *axes: Iterable[Any]) -> set[int]:
    """`axes` hold the values that each name of the situation can have, after the range."""
    ends = {far}
    for weapon in matchup.weapons:
        low, high = max(near, weapon.near), min(far, weapon.far)
        if not weapon.carriers or low > high:
            continue
        ends.update(end for end in (low - 1, high) if end >= near)
        for path, expression, bounds, is_part in _expressions(matchup.procedure, weapon):
            if "range" in expression.names and low < high:
                fixed = tuple(fact for fact in weapon.bindings if fact[0] in expression.names)
                varied = [
                    [(name, value, type(value)) for value in axis]
                    for name, axis in zip(SITUATIONAL[1:], axes, strict=True)
                    if name in expression.names
                ]
                try:
                    for bindings in itertools.product(*varied):
                        ends |= _ends_of(expression, fixed + bindings, low, high, bounds, is_part)
                except ExpressionError as error:
                    refusal = RuleError(path, f"{brief(expression.source)} {error}")
                    refusal.weapon = weapon.name
                    raise refusal from None
    return ends


@functools.lru_cache(maxsize=16_384)
def _ends_of(
    expression: Expression, bindings: Bindings, near: int, far: int, bounds: Bounds, is_part: bool
) -> set[int]:
    return band_ends(expression, names_of(bindings), near, far, bounds, is_part)


def _expressions(procedure: Procedure, weapon: BoundWeapon) -> Iterator[_OfRange]:
    """Those that can read the range."""
    if weapon.program:
        for part in weapon.program.parts():
            yield from _of_part(procedure, part) if "range" in part.names else ()
    elif "range" in weapon.situational:
        formulas = {("attacks",): weapon.attacks, ("damage",): weapon.damage, **procedure.formulas}
        yield from (_OfRange(path, formula, _bounds(procedure, path)) for path, formula in formulas.items())


@functools.lru_cache(maxsize=16_384)
def _of_part(procedure: Procedure, part: Part) -> list[_OfRange]:
    """An expression that also reads the dice has no value yet, so pieces of it stand in for it."""
    found = []
    for key, formula in part.formulas.items():
        path, is_whole = part.path_of(key), not formula.names & procedure.pool_names
        for piece in parts_that_read(formula, "range", procedure.pool_names) if "range" in formula.names else ():
            if is_whole and piece.tree is formula.tree:
                found.append(_OfRange(path, piece, _bounds(procedure, path)))
            else:
                found.append(_OfRange(path, piece, None, is_part=True))
    return found


def _bounds(procedure: Procedure, path: KeyPath) -> Bounds:
    """It does not matter how far a threshold lies beyond the die."""
    for step in procedure.steps:
        if step.has_threshold and path == path_of(step, step.threshold_key):
            return step.die.faces[0][0] - 1, step.die.faces[-1][0] + 1
    return None
