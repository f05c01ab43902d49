"""How the heuristic player picks a unit's target."""

from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.napoleon.ai.evaluation import prize_of, volley_worth
from sim.games.napoleon.enums import MOST_MEN, Arm
from sim.games.napoleon.rules.line_of_sight import hides, is_open_to_fire, screen_between
from sim.games.napoleon.rules.pool_tables import mean_dead
from sim.games.napoleon.rules.shooting import is_in_range, most_dice, range_to
from sim.games.napoleon.state import ALL_UNITS, SCREENS_KEPT, Battle, Unit, in_line, may_be_within, side_at, unit_at
from sim.jit import Array, inline, kernel, scratch, unsigned
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF, block_of, distance_to, to_local

_FINE, _NUMBER_BITS = float(1 << 40), 8  # a promise is one whole number: a worth in fine parts, then a unit's number


@inline
def _enemies_near(battle: Battle, unit: Unit, distance: float, found: Array[int]) -> int:
    """List those that `may_be_within` a distance, in the order of the line, and count them. It does not branch."""
    enemies, count = side_at(battle, 1 - unit.side), 0
    for place in range(enemies.first, enemies.last):
        found[unsigned(count)] = battle.line[unsigned(place)]
        count += may_be_within(unit, in_line(battle, place), distance)
    return count


@inline
def _may_be_in_arc(unit: Unit, target: Unit) -> bool:
    right, ahead = to_local(block_of(unit.at), target.at.x, target.at.y)
    return ahead + 1.5 * target.radius + unit.at.half_width > abs(right)


@inline
def _is_still_hidden(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Most of a gun's targets are masked, and by the same unit as in the round before."""
    screen = unit_at(battle, unit.aim.screens[unsigned(target.number % SCREENS_KEPT)])
    is_third = (screen.fate == Fate.SURVIVED) & (screen.number != unit.number) & (screen.number != target.number)
    return is_third & hides(screen, unit, target)


@inline
def _has_clear_shot(battle: Battle, unit: Unit, target: Unit) -> bool:
    """`can_hit`, with a note of any unit that is in the way."""
    if not is_open_to_fire(battle, unit, target):
        return False
    screen = screen_between(battle, unit, target)
    if screen != NOBODY:
        unit.aim.screens[unsigned(target.number % SCREENS_KEPT)] = screen
    return screen == NOBODY


@inline
def _keep_unmasked(battle: Battle, gun: Unit, targets: Array[int], count: int) -> int:
    """Thin a list, and say how long it now is."""
    kept = 0
    for place in range(count):
        target = unit_at(battle, targets[unsigned(place)])
        targets[unsigned(kept)] = target.number
        kept += (target.combats == 0) & (not _is_still_hidden(battle, gun, target))
    return kept


@inline
def _make_promises(battle: Battle, tables: Tables, unit: Unit, targets: Array[int], count: int) -> int:
    """Turn each number in a list into the most that its unit could be worth as a target. It gives the highest."""
    here, near, top = block_of(unit.at), max(unit.canister_range, battle.rules.short_range) + EPSILON, 0
    far_dead = mean_dead(tables, unit, most_dice(unit, INF), False, MOST_MEN)
    near_dead = max(mean_dead(tables, unit, most_dice(unit, 0.0), True, MOST_MEN), far_dead)
    for place in range(count):
        target = unit_at(battle, targets[unsigned(place)])
        least = distance_to(here, target.at.x, target.at.y) - target.radius
        is_likely = is_in_range(unit, least) & _may_be_in_arc(unit, target) & (target.combats == 0)
        worth = (near_dead if least <= near else far_dead) * prize_of(target, least)
        promise = (int(worth * _FINE) << _NUMBER_BITS | target.number) * is_likely
        targets[unsigned(place)], top = promise, max(top, promise)
    return top


@inline
def _highest_below(promises: Array[int], count: int, limit: int) -> int:
    top = 0
    for place in range(count):
        promise = promises[unsigned(place)]
        top = max(top, promise * (promise < limit))
    return top


@kernel
def take_aim(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Note its best target. Range and sight are dear to measure, so targets are tried by the most that they promise."""
    aim, options, best = unit.aim, scratch(ALL_UNITS), 0.0
    aim.target, count = NOBODY, _enemies_near(battle, unit, unit.range + EPSILON, options)
    if unit.arm == Arm.ARTILLERY:
        count = _keep_unmasked(battle, unit, options, count)
    top = _make_promises(battle, tables, unit, options, count) if count else 0
    while top >> _NUMBER_BITS > int(best * _FINE):
        target = unit_at(battle, top & ((1 << _NUMBER_BITS) - 1))
        distance = range_to(battle, unit, target)
        worth = volley_worth(battle, tables, unit, target, distance) * is_in_range(unit, distance)
        if worth > best and _has_clear_shot(battle, unit, target):
            best, aim.target, aim.distance, aim.target_men = worth, target.number, distance, target.men
        top = _highest_below(options, count, top)


@inline
def shot_worth(battle: Battle, tables: Tables, unit: Unit) -> float:
    """Of the shot that it has lined up; 0 if it has none. It aims afresh once its target has lost half its men."""
    aim = unit.aim
    if aim.target != NOBODY and 2 * unit_at(battle, aim.target).men <= aim.target_men:
        take_aim(battle, tables, unit)
    if aim.target == NOBODY:
        return 0.0
    return volley_worth(battle, tables, unit, unit_at(battle, aim.target), aim.distance)
