"""How the heuristic player picks the target of a volley."""

from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.napoleon.ai.evaluation import kill_value, volley_value
from sim.games.napoleon.enums import MAX_MEN, Arm
from sim.games.napoleon.rules.line_of_sight import blocker_between, blocks_line, is_open_to_fire
from sim.games.napoleon.rules.pool_tables import mean_dead
from sim.games.napoleon.rules.shooting import is_in_range, most_dice, range_to
from sim.games.napoleon.state import (
    ALL_UNITS,
    BLOCKERS_KEPT,
    Battle,
    Unit,
    may_be_within,
    nth_unit,
    side_at,
    unit_at,
    weights_of,
)
from sim.jit import Array, inline, kernel, scratch, unsigned
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF, block_of, distance_to, to_local

# A candidate is one integer: an upper bound on a target's value, in fixed point, and then the target's number.
_VALUE_SCALE, _NUMBER_BITS = float(1 << 40), 8
_ARC_SLACK = 1.5  # above the square root of 2, so that the quick test of the arc never rejects a target in it


@inline
def enemies_near(battle: Battle, unit: Unit, distance: float, found: Array[int]) -> int:
    """List those that `may_be_within` a distance, and count them. It does not branch."""
    enemies, count = side_at(battle, 1 - unit.side), 0
    for place in range(enemies.first, enemies.end):
        found[unsigned(count)] = battle.standing_units[unsigned(place)]
        count += may_be_within(unit, nth_unit(battle, place), distance)
    return count


@inline
def _may_be_in_arc(unit: Unit, target: Unit) -> bool:
    right, ahead = to_local(block_of(unit.at), target.at.x, target.at.y)
    return ahead + _ARC_SLACK * target.radius + unit.at.half_width > abs(right)


@inline
def _is_still_blocked(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Most of a gun's targets are blocked, and by the same unit as in the round before."""
    blocker = unit_at(battle, unit.ai.blockers[unsigned(target.number % BLOCKERS_KEPT)])
    is_third = (blocker.fate == Fate.SURVIVED) & (blocker.number != unit.number) & (blocker.number != target.number)
    return is_third & blocks_line(blocker, unit, target)


@inline
def _has_clear_shot(battle: Battle, unit: Unit, target: Unit) -> bool:
    """`can_hit`, with a note of any unit that is in the way."""
    if not is_open_to_fire(battle, unit, target):
        return False
    blocker = blocker_between(battle, unit, target)
    if blocker != NOBODY:
        unit.ai.blockers[unsigned(target.number % BLOCKERS_KEPT)] = blocker
    return blocker == NOBODY


@inline
def _drop_blocked(battle: Battle, gun: Unit, targets: Array[int], count: int) -> int:
    """Drop the targets that are in close combat or still blocked, and count the rest."""
    kept = 0
    for place in range(count):
        target = unit_at(battle, targets[unsigned(place)])
        targets[unsigned(kept)] = target.number
        kept += (target.combats == 0) & (not _is_still_blocked(battle, gun, target))
    return kept


@inline
def _make_candidates(battle: Battle, tables: Tables, unit: Unit, targets: Array[int], count: int) -> int:
    """Turn each target's number in a list into a candidate, and return the highest."""
    here, near, top = block_of(unit.at), max(unit.canister_range, battle.settings.short_range) + EPSILON, 0
    far_dead = mean_dead(tables, unit, most_dice(unit, INF), False, MAX_MEN)
    near_dead = max(mean_dead(tables, unit, most_dice(unit, 0.0), True, MAX_MEN), far_dead)
    for place in range(count):
        target = unit_at(battle, targets[unsigned(place)])
        least = distance_to(here, target.at.x, target.at.y) - target.radius
        is_likely = is_in_range(unit, least) & _may_be_in_arc(unit, target) & (target.combats == 0)
        value = (near_dead if least <= near else far_dead) * kill_value(battle, unit, target, least)
        candidate = (int(value * _VALUE_SCALE) << _NUMBER_BITS | target.number) * is_likely
        targets[unsigned(place)], top = candidate, max(top, candidate)
    return top


@inline
def _highest_below(candidates: Array[int], count: int, limit: int) -> int:
    top = 0
    for place in range(count):
        candidate = candidates[unsigned(place)]
        top = max(top, candidate * (candidate < limit))
    return top


@kernel
def choose_target(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Note its best target. Range and sight are slow to measure, so targets are tried from the highest bound down."""
    ai, options, best = unit.ai, scratch(ALL_UNITS), 0.0
    ai.target, count = NOBODY, enemies_near(battle, unit, unit.range + EPSILON, options)
    if unit.arm == Arm.ARTILLERY:
        count = _drop_blocked(battle, unit, options, count)
    top = _make_candidates(battle, tables, unit, options, count) if count else 0
    while top >> _NUMBER_BITS > int(best * _VALUE_SCALE):
        target = unit_at(battle, top & ((1 << _NUMBER_BITS) - 1))
        distance = range_to(battle, unit, target)
        value = volley_value(battle, tables, unit, target, distance)
        if value > best and _has_clear_shot(battle, unit, target):
            best, ai.target, ai.distance, ai.target_men = value, target.number, distance, target.men
        top = _highest_below(options, count, top)


@inline
def shot_value(battle: Battle, tables: Tables, unit: Unit) -> float:
    """The value of a volley at its target, or 0 if it has none. It picks again once the target has lost many men."""
    ai, share = unit.ai, weights_of(battle, unit).retarget_at
    if ai.target != NOBODY and unit_at(battle, ai.target).men <= share * ai.target_men:
        choose_target(battle, tables, unit)
    if ai.target == NOBODY:
        return 0.0
    return volley_value(battle, tables, unit, unit_at(battle, ai.target), ai.distance)
