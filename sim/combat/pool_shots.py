"""From a program with all its values put in to a shot, for each size of `rules.pool`."""

import functools
import math

import numpy as np

from sim.combat.count_table import MAX_STATES, Counts
from sim.combat.counted_die import counted_die
from sim.combat.pool import pool_result
from sim.combat.procedure import MAX_DAMAGE, MAX_DICE, RuleError, amounts_of
from sim.combat.program import Part, Program, lines_of
from sim.combat.shots import NEVER, NOT_ROLLED, ONCE, Amounts, Line, Pool, PoolMeans, Roll, Shot
from sim.dice import exact

_HARMLESS = Line(NEVER, (), True)
NO_ATTACKS = Shot(NEVER, (), (_HARMLESS,), Pool((1,), np.ones(1).tobytes(), 0, PoolMeans(NEVER, (), ())))


@functools.lru_cache(maxsize=16_384)
def amounts_in(part: Part, most: int) -> Amounts:
    ((key, formula),) = part.formulas.items()
    return amounts_of(formula, part.path_of(key), {}, most)


def shot_of_a_model(program: Program) -> Shot:
    """Each of its attacks is a pool."""
    attacks = amounts_in(program.attacks, MAX_DICE)
    return _shot(program, attacks, attacks, ONCE) if attacks[-1][0] else NO_ATTACKS


@functools.lru_cache(maxsize=16_384)
def shot_of_a_pool(program: Program, attacks: tuple[tuple[Amounts, int], ...]) -> Shot:
    """All the attacks of some weapons, each with its carriers, are one pool."""
    check_dice(sum(amounts[-1][0] * carriers for amounts, carriers in attacks))
    total = functools.reduce(exact.add, (exact.repeat(exact.from_pairs(each), carriers) for each, carriers in attacks))
    dice = tuple((number, chance) for number, chance in enumerate(total.tolist()) if chance)
    return _shot(program, dice, ONCE, dice) if dice[-1][0] else NO_ATTACKS


def check_dice(dice: int) -> None:
    if dice > MAX_DICE:
        raise RuleError((), f"can roll {dice:,} dice in one attack, extras included, but the limit is {MAX_DICE:,}")


def check_states(shot: Shot, models: int) -> None:
    """Lines that can waste damage must be applied in order, which takes their times together."""
    if shot.pool and len(shot.lines) > 1 and shot.can_waste:
        pools = shot.attacks[-1][0] * models
        if math.prod(pools * (length - 1) + 1 for length in shot.pool.shape) > MAX_STATES:
            raise RuleError(("rules", "damage"), _TOO_MANY_LINES)


_TOO_MANY_LINES = (
    f"the times of its lines combine in more than {MAX_STATES:,} ways. Use fewer lines or fewer attacks, or put lines "
    "of the same damage next to each other"
)


@functools.lru_cache(maxsize=16_384)
def _shot(program: Program, attacks: Amounts, pools: Amounts, dice: Amounts) -> Shot:
    procedure = program.procedure
    result = pool_result(program.steps, program.times, dice)
    values, chances = result.times
    lines: list[Line] = []
    rows: list[Counts] = []
    means = []
    for index, (given, each, times) in enumerate(zip(lines_of(procedure), program.each, values, strict=True)):
        if not times.any():
            continue
        rolls = tuple(_damage_roll(part) for part in program.steps if part.step.per_damage)
        line = Line(amounts_in(each, MAX_DAMAGE), rolls, procedure.spill if given.spill is None else given.spill)
        if not line.most:
            continue
        line = line._replace(spill=not line.can_waste, reported=given.reported)
        means.append((index, float(times @ chances), line))
        if line in lines[-1:]:
            rows[-1] = rows[-1] + times
        elif line.can_hurt:
            lines.append(line)
            rows.append(times)
    if not lines:
        lines, rows = [_HARMLESS], [np.zeros(len(chances), np.int64)]

    shape = tuple(int(row.max()) + 1 for row in rows)
    if math.prod(shape) > MAX_STATES:
        raise RuleError(("rules", "damage"), _TOO_MANY_LINES)
    joint = np.bincount(np.ravel_multi_index(rows, shape), chances, math.prod(shape))
    pool = Pool(
        shape,
        (joint / joint.sum()).tobytes(),
        max(result.most_dice, max(shape) - 1),
        PoolMeans(attacks, result.steps, tuple(means)),
    )
    return Shot(pools, (), tuple(lines), pool)


@functools.lru_cache(maxsize=4096)
def _damage_roll(part: Part) -> Roll:
    die = counted_die(part, ())
    passed, _, failed = die.means
    return NOT_ROLLED if not die.is_rolled else Roll(passed, failed) if part.step.save else Roll(failed, passed)
