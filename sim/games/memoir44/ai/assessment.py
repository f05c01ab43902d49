"""What the heuristic player takes in as its turn begins: the balance of forces, its hand, and the urgent targets."""

import math

import numpy as np

from sim.engine.state import Tables
from sim.games.memoir44.ai.crowding import is_blocked
from sim.games.memoir44.ai.objective_values import winning_movers
from sim.games.memoir44.ai.precomputed import SIXTEENTHS
from sim.games.memoir44.ai.shifts import USUAL_EXPOSURE, USUAL_LATENESS, USUAL_PRESSURE, USUAL_REACH, factor
from sim.games.memoir44.ai.threat_map import (
    best_shot,
    find_best_targets,
    kill_prospect,
    readiness,
    update_threat_maps,
    weigh_as_targets,
)
from sim.games.memoir44.enums import Arm, Level
from sim.games.memoir44.rules.attack_dice import cover
from sim.games.memoir44.rules.cards import CARD_KINDS, COPIES, ORDERS, Card
from sim.games.memoir44.rules.hexes import CELLS, CENTRE, LEFT, RIGHT
from sim.games.memoir44.rules.retreat import flags_ignored
from sim.games.memoir44.scenario.schema import DAYLIGHT
from sim.games.memoir44.state import Battle, Unit, nth_unit, share_lost
from sim.jit import byte_at, inline, kernel, unsigned

_REAL_SHOT = 0.1  # medals: about a die at a full unit
_ASSAULT_ORDERS = 4  # what an order for all of a section's units counts as
_ORDERS = np.minimum(ORDERS[:CARD_KINDS], _ASSAULT_ORDERS) * (np.arange(CARD_KINDS) <= Card.GENERAL_ADVANCE)[:, None]
_SPARE_ORDERS = _ORDERS - (COPIES @ _ORDERS).mean() / COPIES.sum()  # by card and section: beyond an average card's


@kernel
def assess(battle: Battle, tables: Tables, side: int) -> None:
    update_threat_maps(battle, tables)
    count_spare_orders(battle, side)
    shots, exposure = _rank_targets(battle, tables, side)
    ai, weights, ours, theirs = battle.ai, battle.weights[side], battle.sides[side], battle.sides[1 - side]
    cards = ours.cards - theirs.cards
    force = (ours.survivors - theirs.survivors) / (ours.survivors + theirs.survivors)
    guns = _count_arm(battle, side, Arm.ARTILLERY.value) - _count_arm(battle, 1 - side, Arm.ARTILLERY.value)
    tanks = lead_in_arm(battle, side, Arm.ARMOR.value)
    medals = theirs.medals_needed - theirs.medals - (ours.medals_needed - ours.medals)
    darkness = (DAYLIGHT - battle.visibility) / (DAYLIGHT - 1)
    ai.keep_factor = factor(weights.keep_pressure * (math.sqrt(shots) - USUAL_PRESSURE))
    ai.caution_shift = (
        weights.caution_cards * cards
        + weights.caution_force * force
        + weights.caution_guns * guns
        + weights.caution_tanks * tanks
        + weights.caution_medals * medals
        + weights.caution_reach * (math.sqrt(exposure) - USUAL_REACH)
        + weights.caution_night * darkness
    )
    ai.approach_shift = (
        weights.approach_cards * cards
        + weights.approach_force * force
        + weights.approach_guns * guns
        + weights.approach_tanks * tanks
        + weights.approach_medals * medals
        + weights.approach_late * (1 / (theirs.medals_needed - theirs.medals) - USUAL_LATENESS)
        + weights.approach_night * darkness
    )


@kernel
def _count_arm(battle: Battle, side: int, arm: int) -> int:
    count = 0
    for place in range(battle.sides[side].units_left):
        count += nth_unit(battle, side, place).arm == arm
    return count


@kernel
def lead_in_arm(battle: Battle, side: int, arm: int) -> float:
    """The share of a side's units that are of an arm, less the enemy's."""
    ours = _count_arm(battle, side, arm) / battle.sides[side].units_left
    return ours - _count_arm(battle, 1 - side, arm) / battle.sides[1 - side].units_left


@kernel
def count_spare_orders(battle: Battle, side: int) -> None:
    """The orders that the hand holds for each section, less those of an average hand."""
    ours, spare = battle.sides[side], battle.ai.spare_orders
    left = centre = right = 0.0
    for card in range(CARD_KINDS):
        left += ours.hand[card] * _SPARE_ORDERS[card, 0]
        centre += ours.hand[card] * _SPARE_ORDERS[card, 1]
        right += ours.hand[card] * _SPARE_ORDERS[card, 2]
    if ours.is_on_top:
        left, right = right, left
    spare[LEFT], spare[CENTRE], spare[RIGHT] = left, centre, right
    spare[LEFT | CENTRE], spare[CENTRE | RIGHT] = max(left, centre), max(centre, right)


@inline
def _rank_targets(battle: Battle, tables: Tables, side: int) -> tuple[float, float]:
    """Make the notes on each enemy. Returns the sums of their best shots and of their exposure."""
    weights, winners = battle.weights[side], winning_movers(battle, tables, 1 - side)
    needed, shots, exposure = battle.sides[side].medals_needed - battle.sides[side].medals, 0.0, 0.0
    weigh_as_targets(battle, tables, side)
    for place in range(battle.sides[1 - side].units_left):
        target = nth_unit(battle, 1 - side, place)
        find_best_targets(battle, tables, target)
        plan = target.plan
        plan.let_shot_pass = best_shot(target) > _REAL_SHOT and not plan.was_ordered
        plan.readiness = readiness(target, weights)
        plan.exposure = kill_prospect(target, _reach_at(battle, tables, target))
        plan.detour = int(SIXTEENTHS * weights.hexes_per_cover * _defences(battle, target))
        share = battle.weight_tables[side].target_arm[target.arm] + weights.target_threat * best_shot(target)
        share += weights.target_blocked * is_blocked(battle, target, target.hex)
        share += weights.target_winner * (winners >> place & 1)
        share += weights.target_late * share_lost(target) / needed
        share += weights.target_exposed * (plan.exposure - USUAL_EXPOSURE)
        plan.priority = max(round(SIXTEENTHS * share), 1 - SIXTEENTHS)  # no attack is worthless
        shots, exposure = shots + best_shot(target), exposure + plan.exposure
    battle.ai.known_targets = -1
    return shots, exposure


@inline
def _reach_at(battle: Battle, tables: Tables, target: Unit) -> int:
    """The eighths of a die that all of a unit's enemies could roll at it, as they see that."""
    total = 0
    for place in range(battle.sides[unsigned(1 - target.side)].units_left):
        unit = nth_unit(battle, 1 - target.side, place)
        total += byte_at(tables.words, unit.reach_at + target.hex * CELLS + unit.hex)
    return total


@inline
def _defences(battle: Battle, unit: Unit) -> int:
    """Its dice of cover against infantry, and one more if it may ignore a flag."""
    is_steady = flags_ignored(battle, unit) > 0
    return cover(battle, unit.side, unit.hex, Arm.INFANTRY.value, Level.FLAT.value) + is_steady
