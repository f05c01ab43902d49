"""What a unit makes of each enemy and each objective, before it weighs where to go."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table.ai import estimates as key
from sim.games.custom_table.ai.estimates import THEIRS
from sim.games.custom_table.ai.evaluation import (
    TINY,
    distance_decay,
    estimate,
    estimates_of,
    is_head_start,
    rounds_after,
    strength,
    weights_of,
)
from sim.games.custom_table.ai.harm import Target, as_target, enemies_as_targets, harm_of_losses, melee
from sim.games.custom_table.ai.objective_stakes import weigh_objectives
from sim.games.custom_table.ai.roster import best_of, gaps_from, ones
from sim.games.custom_table.enums import Activation
from sim.games.custom_table.rules.movement import others_on_table
from sim.games.custom_table.rules.proximity import near_point
from sim.games.custom_table.state import Battle, Unit, friends_of, side_at, unit_at
from sim.jit import inline, kernel
from sim.simd import LANES, Vector, load_vector, maximum, minimum, select, splat, store_vector


@inline
def _survey_shots(battle: Battle, tables: Tables, unit: Unit, first: int, enemies: Target) -> None:
    roster, prospects, rows = battle.roster, battle.plan.prospects, estimates_of(battle, unit, first)
    share = select(roster.in_cover >> first, estimate(tables, rows, key.COVER_SHARE), 1.0) * strength(unit)
    near = estimate(tables, rows, key.NEAR_WOUNDS) * share
    value = select(~(roster.engaged | roster.shielded) >> first, harm_of_losses(enemies, near)[0], 0.0)
    per_wound = select(near > 0.0, value / (minimum(near, enemies.body.wounds) + TINY), enemies.wound_worth)
    far = minimum(estimate(tables, rows, key.FAR_WOUNDS) * share * per_wound, value)
    store_vector(prospects.near_value, first, value)
    store_vector(prospects.far_value, first, far)
    store_vector(prospects.shot_wound, first, per_wound + TINY)
    store_vector(prospects.least, first, estimate(tables, rows, key.LEAST))
    store_vector(prospects.near, first, estimate(tables, rows, key.NEAR))
    store_vector(prospects.far, first, estimate(tables, rows, key.FAR))
    store_vector(prospects.unseen_share, first, estimate(tables, rows, key.UNSEEN_SHARE))
    store_vector(prospects.moved_share, first, estimate(tables, rows, key.MOVED_SHARE))


@inline
def _blows(tables: Tables, rows: int, fresh: int, fatigued: int) -> Vector:
    """The key after each `fresh` one is that of a fatigued unit."""
    return select(fatigued, estimate(tables, rows, fresh + 1), estimate(tables, rows, fresh))


@inline
def _survey_charges(battle: Battle, tables: Tables, unit: Unit, first: int, own: Target, enemies: Target) -> None:
    roster, weights, rows = battle.roster, weights_of(battle, unit.side), estimates_of(battle, unit, first)
    ours = (key.STRIKE_WOUNDS if unit.engaged else key.CHARGE_WOUNDS) + (unit.strikes > 0)
    blows, their_strength = estimate(tables, rows, ours) * strength(unit), load_vector(roster.strength, first)
    answer = _blows(tables, rows, THEIRS + key.STRIKE_WOUNDS, roster.fatigued >> first) * their_strength
    dealt, taken, risk = melee(battle, own, enemies, blows, answer)
    value = weights.melee_gain * dealt - weights.melee_loss * taken
    if battle.settings.locks and not unit.engaged:
        silenced = load_vector(roster.firepower, first) * their_strength * ones(~roster.engaged >> first)
        value = value + weights.tie_up * (silenced - unit.role.firepower * strength(unit)) * (rounds_after(battle) > 0)
    store_vector(battle.plan.prospects.charge_value, first, value)
    store_vector(battle.plan.prospects.charge_risk, first, minimum(risk * weights.melee_risk, 1.0))


@inline
def _other_targets(battle: Battle, tables: Tables, unit: Unit, first: int) -> Vector:
    """For each enemy, the sum of the squares of the worth that it could destroy in each of the unit's friends."""
    roster, friends, total = battle.roster, friends_of(battle, unit), splat(0.0)
    advance, reach = load_vector(roster.advance, first), load_vector(roster.charge_reach, first)
    while friends:
        number, friends = pop_lowest(friends)
        friend = unit_at(battle, number)
        rows, gaps = estimates_of(battle, friend, first), gaps_from(battle, first, friend)
        is_open = ((roster.shielded | roster.engaged) >> number & 1) - 1
        in_range = (gaps <= estimate(tables, rows, THEIRS + key.NEAR) + advance) & is_open
        shot = select(in_range, estimate(tables, rows, THEIRS + key.NEAR_WOUNDS), 0.0)
        charge = select(gaps <= reach, estimate(tables, rows, THEIRS + key.CHARGE_WOUNDS), 0.0)
        worth = minimum(maximum(shot, charge), friend.wounds_left) * friend.role.worth_per_wound
        total = total + worth * worth
    return total


@inline
def _attention(unit: Unit, wounds: Vector, others: Vector) -> Vector:
    """The chance that an enemy which could deal it so many wounds picks the unit, and not one of the `others`."""
    worth = minimum(wounds, unit.wounds_left) * unit.role.worth_per_wound
    return worth * worth / (worth * worth + others + TINY)


@inline
def _survey_threats(battle: Battle, tables: Tables, unit: Unit, first: int, own: Target, enemies: Target) -> None:
    roster, prospects, settings = battle.roster, battle.plan.prospects, battle.settings
    weights, rows = weights_of(battle, unit.side), estimates_of(battle, unit, first)
    later = 1.0 if settings.activation == Activation.SIDES else weights.later_threat
    later = weights.scout_caution if is_head_start(battle) else later * (rounds_after(battle) > 0)
    ready = side_at(battle, 1 - unit.side).waiting & ~(roster.shaken * (settings.shaken_acts == 0))
    acts = select(~roster.engaged >> first, select(ready >> first, splat(1.0), later), 0.0)
    others = weights.other_targets * _other_targets(battle, tables, unit, first)
    share = load_vector(roster.strength, first)

    near, far = estimate(tables, rows, THEIRS + key.NEAR_WOUNDS), estimate(tables, rows, THEIRS + key.FAR_WOUNDS)
    caution = weights.caution / (1 + weights.assault_courage * unit.role.assault * unit.role.assault)
    harm, attention = harm_of_losses(own, near * share)[0] * acts * caution, _attention(unit, near, others)
    cover = estimate(tables, rows, THEIRS + key.COVER_SHARE)
    closing = weights.enemy_advance * load_vector(roster.advance, first)
    store_vector(prospects.threat_near, first, estimate(tables, rows, THEIRS + key.NEAR) + closing)
    store_vector(prospects.threat_far, first, estimate(tables, rows, THEIRS + key.FAR) + closing)
    store_vector(prospects.near_threat, first, harm * attention)
    store_vector(prospects.far_threat, first, harm * _attention(unit, far, others) * far / (near + TINY))
    store_vector(prospects.threat_in_cover, first, cover * _attention(unit, near * cover, others) / (attention + TINY))
    unseen = estimate(tables, rows, THEIRS + key.UNSEEN_SHARE)
    store_vector(prospects.threat_unseen, first, maximum(unseen, weights.hidden_threat * ones(closing > 0.0)))

    blows = _blows(tables, rows, THEIRS + key.CHARGE_WOUNDS, (roster.fatigued & ready) >> first)
    answer = estimate(tables, rows, key.STRIKE_WOUNDS) * strength(unit)
    dealt, taken, _ = melee(battle, enemies, own, blows * share, answer)
    threat = maximum(dealt - weights.deterrence * taken, 0.0) * acts * _attention(unit, blows, others)
    can_charge = load_vector(roster.charge_reach, first) > 0.0
    store_vector(prospects.charge_threat, first, select(can_charge, weights.charge_caution * threat, 0.0))


@inline
def _single_out(battle: Battle, unit: Unit, reach: float) -> None:
    """The enemy that it most wants to attack; and the one to fear most, of those that it could get away from."""
    plan, enemies = battle.plan, side_at(battle, 1 - unit.side)
    prospects, decay = plan.prospects, distance_decay(weights_of(battle, unit.side), unit)
    for first in range(enemies.first, enemies.end, LANES):
        gaps = gaps_from(battle, first, unit)
        beyond = maximum(gaps - load_vector(prospects.near, first), 0.0)
        shot = load_vector(prospects.near_value, first) / (1.0 + decay * beyond)
        beyond = maximum(gaps - unit.role.charge_reach, 0.0)
        charge = load_vector(prospects.charge_value, first) / (1.0 + decay * beyond)
        store_vector(prospects.scores, first, maximum(shot, charge * (unit.role.charge_reach > 0)))
    best, most = best_of(enemies, prospects.scores, enemies.standing)
    plan.favourite = best if most > 0 else NOBODY
    for first in range(enemies.first, enemies.end, LANES):
        gaps = gaps_from(battle, first, unit)
        at_the_edge = abs(gaps - load_vector(prospects.threat_near, first)) < reach
        shot = select(at_the_edge, load_vector(prospects.near_threat, first), 0.0)
        at_the_edge = abs(gaps - load_vector(battle.roster.charge_reach, first)) < reach
        charge = select(at_the_edge, load_vector(prospects.charge_threat, first), 0.0)
        store_vector(prospects.scores, first, maximum(shot, charge))
    best, most = best_of(enemies, prospects.scores, unit.engaged or enemies.standing)
    plan.feared = best if most > 0 or unit.engaged else NOBODY


@kernel
def survey(battle: Battle, tables: Tables, unit: Unit, reach: float) -> None:
    """Start the plan of a unit that may move as far as `reach`. The roster must be up to date."""
    plan, weights, enemies = battle.plan, weights_of(battle, unit.side), side_at(battle, 1 - unit.side)
    plan.length = plan.may_charge = 0
    clearance = unit.radius + reach + battle.settings.spacing
    plan.near_units = near_point(battle.discs, others_on_table(battle, unit), unit.x, unit.y, clearance)
    weigh_objectives(battle, tables, unit)
    own = as_target(battle, weights, unit)
    plan.at_stake = (own.wound_worth * own.body.wounds + own.gone_worth)[0] + TINY
    for first in range(enemies.first, enemies.end, LANES):
        targets = enemies_as_targets(battle, weights, first, enemies.waiting >> first)
        _survey_shots(battle, tables, unit, first, targets)
        _survey_charges(battle, tables, unit, first, own, targets)
        _survey_threats(battle, tables, unit, first, own, targets)
    _single_out(battle, unit, unit.role.advance or reach)
