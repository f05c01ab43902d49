"""Which unit acts next."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table.ai.estimates import CHARGE_WOUNDS, NEAR, NEAR_WOUNDS, THEIRS
from sim.games.custom_table.ai.evaluation import (
    estimate,
    estimates_of,
    is_support,
    objectives_decide,
    scores_now,
    strength,
    weights_of,
)
from sim.games.custom_table.ai.roster import gaps_from
from sim.games.custom_table.rules.morale import must_recover
from sim.games.custom_table.state import Battle, Unit, side_at, unit_at
from sim.jit import inline, kernel, lowest_bit
from sim.simd import LANES, load_vector, maximum, reduce_max, reduce_sum, select, splat
from sim.tabletop.geometry import INF


@inline
def _outlook(battle: Battle, tables: Tables, unit: Unit) -> tuple[float, float, bool]:
    """The worth of its best attack in reach, the wounds that waiting enemies could deal, and whether it can charge."""
    roster, enemies = battle.roster, side_at(battle, 1 - unit.side)
    attacks, wounds, in_reach = splat(0.0), splat(0.0), 0
    for first in range(enemies.first, enemies.end, LANES):
        rows, gaps = estimates_of(battle, unit, first), gaps_from(battle, first, unit)
        standing = enemies.standing >> first
        in_range, near = gaps <= estimate(tables, rows, NEAR) + unit.role.advance, gaps <= unit.role.charge_reach
        shot = select(in_range, estimate(tables, rows, NEAR_WOUNDS), 0.0)
        charge = select(near, estimate(tables, rows, CHARGE_WOUNDS), 0.0)
        worth = maximum(shot, charge) * load_vector(roster.worth_per_wound, first)
        attacks, in_reach = maximum(attacks, select(standing, worth, 0.0)), in_reach | near & standing

        in_range = gaps <= estimate(tables, rows, THEIRS + NEAR) + load_vector(roster.advance, first)
        near = gaps <= load_vector(roster.charge_reach, first)
        shot = select(in_range, estimate(tables, rows, THEIRS + NEAR_WOUNDS), 0.0)
        threat = maximum(shot, select(near, estimate(tables, rows, THEIRS + CHARGE_WOUNDS), 0.0))
        wounds = select(enemies.waiting >> first, wounds + threat * load_vector(roster.strength, first), wounds)
    return reduce_max(attacks) * strength(unit), reduce_sum(wounds), in_reach != 0


@inline
def _priority(battle: Battle, tables: Tables, unit: Unit) -> float:
    weights, role, roster = weights_of(battle, unit.side), unit.role, battle.roster
    scores = objectives_decide(battle) & scores_now(battle)
    attack, wounds, can_charge = _outlook(battle, tables, unit)
    peril = wounds / (wounds + unit.wounds_left)
    is_unshielded = (roster.need_shields & ~roster.shielded) >> unit.number & 1
    priority = (
        attack * (weights.first_attack + weights.first_in_peril * peril)
        + weights.first_to_charge * role.assault * can_charge
        + weights.first_unshielded * is_unshielded * peril
        - weights.last_support * is_support(unit)
    )
    delay = (
        weights.last_to_run * role.pace / (battle.settings.zone_depth + 1 + role.pace)
        + weights.last_to_attack * attack
        + weights.last_to_arrive * (unit.objectives == 0)
    )
    if must_recover(battle, unit):
        priority, delay = weights.first_shaken, weights.last_to_recover * (unit.objectives != 0)
    return priority - delay * scores


@kernel
def next_unit(battle: Battle, tables: Tables, among: int) -> Unit:
    """The roster must be up to date."""
    if not among & (among - 1):
        return unit_at(battle, lowest_bit(among))
    best, most = NOBODY, -INF
    while among:
        number, among = pop_lowest(among)
        priority = _priority(battle, tables, unit_at(battle, number))
        best, most = number if priority > most else best, max(priority, most)
    return unit_at(battle, best)
