"""How the heuristic player picks the target of a volley."""

from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.evaluation import kill_value, volley_value
from sim.games.napoleon.ai.scans import LIST_LENGTH, enemies_in_range
from sim.games.napoleon.enums import MAX_MEN
from sim.games.napoleon.rules.broad_phase import is_screened
from sim.games.napoleon.rules.line_of_sight import can_hit
from sim.games.napoleon.rules.pool_tables import mean_dead
from sim.games.napoleon.rules.shooting import most_dice, range_to
from sim.games.napoleon.state import Battle, Unit, unit_at, weights_of
from sim.jit import Array, inline, kernel, scratch, unsigned
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF, block_of, distance_to

# A candidate is one integer: an upper bound on a target's value, in fixed point, and then the target's number.
_VALUE_SCALE, _NUMBER_BITS = float(1 << 40), 8


@inline
def _drop_hidden(battle: Battle, unit: Unit, targets: Array[int], count: int) -> int:
    """Drop the targets that are in close combat or certainly screened, and count the rest."""
    kept = 0
    for place in range(count):
        target = unit_at(battle, targets[unsigned(place)])
        targets[unsigned(kept)] = target.number
        kept += (target.combats == 0) & (not is_screened(battle, unit, target))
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
        value = (near_dead if least <= near else far_dead) * kill_value(battle, unit, target, least)
        candidate = int(value * _VALUE_SCALE) << _NUMBER_BITS | target.number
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
    ai, options, best = unit.ai, scratch(LIST_LENGTH), 0.0
    ai.target, count = NOBODY, _drop_hidden(battle, unit, options, enemies_in_range(battle, unit, options))
    top = _make_candidates(battle, tables, unit, options, count) if count else 0
    while top >> _NUMBER_BITS > int(best * _VALUE_SCALE):
        target = unit_at(battle, top & ((1 << _NUMBER_BITS) - 1))
        distance = range_to(battle, unit, target)
        value = volley_value(battle, tables, unit, target, distance)
        if value > best and can_hit(battle, unit, target):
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
