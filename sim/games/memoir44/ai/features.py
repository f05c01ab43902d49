"""The facts about a position to which `value` is fitted.

Each is one side's less the other's. An edge in medals counts for more as the end nears, so it is divided by the square
root of the medals that the two sides still need. An edge in strength needs time to tell, so it is multiplied by that.
"""

import math
from typing import NamedTuple

from sim.engine.state import Tables
from sim.games.memoir44.ai.assessment import lead_in_arm
from sim.games.memoir44.ai.control_variate import damage
from sim.games.memoir44.ai.objective_values import hexes_short, is_one_hex_short, winning_movers, would_win
from sim.games.memoir44.ai.precomputed import MEDAL
from sim.games.memoir44.ai.threat_map import (
    USUAL_DICE,
    best_shot,
    expected_loss,
    find_best_targets,
    kill_prospect,
    sandbags_value,
    threat_at,
    threat_cost,
    update_threat_maps,
    weigh_as_targets,
)
from sim.games.memoir44.ai.threat_tables import EIGHTHS
from sim.games.memoir44.ai.weights import Features, Weights
from sim.games.memoir44.enums import Arm
from sim.games.memoir44.rules.cards import CARD_KINDS
from sim.games.memoir44.rules.hexes import CELLS, FARTHEST
from sim.games.memoir44.state import Battle, Unit, cell_distance, hex_at, nth_unit
from sim.jit import inline, kernel


class _SideFacts(NamedTuple):
    standing: float  # in medals, by the hand-made formula
    material: float
    terrain: float
    threat: float
    shots: float
    risk: float  # the greatest prospect of losing a unit
    last_risk: float  # and of losing one that would end the battle
    hand: float
    full_figures: float  # of its average unit, as is the next
    speed: float


@kernel
def features(battle: Battle, tables: Tables, side: int) -> Features:
    enemy, mover = 1 - side, battle.core.side
    ours, theirs, to_move = battle.sides[side], battle.sides[enemy], 1.0 if side == mover else -1.0
    update_threat_maps(battle, tables)
    we, they = _side_facts(battle, tables, side, side), _side_facts(battle, tables, enemy, side)
    first, second = (we, they) if side == mover else (they, we)
    scale = math.sqrt(ours.medals_needed - ours.medals + theirs.medals_needed - theirs.medals)
    return Features(
        (we.standing - they.standing) / scale,
        (we.material - they.material) / scale,
        (ours.objective_medals - theirs.objective_medals) / scale,
        (_objectives_near(battle, tables, side) - _objectives_near(battle, tables, enemy)) / scale,
        (we.terrain - they.terrain) / scale,
        (they.threat - we.threat) / scale,
        to_move / scale,
        to_move * math.sqrt(first.shots) / scale,
        -to_move * math.sqrt(second.shots) / scale,
        to_move * second.risk / scale,
        to_move * second.last_risk,
        to_move * (winning_movers(battle, tables, mover) != 0),
        -to_move * (winning_movers(battle, tables, 1 - mover) != 0),
        (we.hand - they.hand) / scale,
        math.log(ours.full_hand / theirs.full_hand) * scale,
        math.log(ours.units_left / theirs.units_left) * scale,
        lead_in_arm(battle, side, Arm.ARMOR.value) * scale,
        lead_in_arm(battle, side, Arm.ARTILLERY.value) * scale,
        math.log(we.full_figures / they.full_figures) * scale,
        (we.speed - they.speed) * scale,
    )


@kernel
def _side_facts(battle: Battle, tables: Tables, side: int, judge: int) -> _SideFacts:
    """By the weights of `judge`. The threat to a unit is the one that its own side has mapped."""
    ours, weights = battle.sides[side], battle.weights[judge]
    material = ours.medals - ours.medals_needed - ours.luck
    standing = material - weights.value_objective_risk * ours.objective_medals
    terrain = threat = shots = risk = last_risk = hand = figures = speed = 0.0
    weigh_as_targets(battle, tables, 1 - side)
    for place in range(ours.units_left):
        unit = nth_unit(battle, side, place)
        here, dice = hex_at(battle, unit.hex), threat_at(battle, side, unit.hex) / EIGHTHS
        standing += _unit_standing(battle, tables, unit, weights)
        material -= damage(unit, unit.figures, weights)
        figures, speed = figures + unit.full_figures, speed + unit.move_and_battle
        terrain += here.terrain_value[side] + sandbags_value(battle, side, 0) * here.sandbags
        threat += dice * expected_loss(tables, side, unit, USUAL_DICE)
        find_best_targets(battle, tables, unit)
        shots += best_shot(unit)
        prospect = kill_prospect(unit, threat_at(battle, side, unit.hex))
        risk, last_risk = max(risk, prospect), max(last_risk, prospect * would_win(battle, 1 - side, unit.medals))
    for card in range(CARD_KINDS):
        hand += ours.hand[card] * battle.weight_tables[judge].keep[card]
    standing += weights.value_cards * hand
    terrain, threat = terrain / MEDAL, threat / (USUAL_DICE * MEDAL)
    figures, speed = figures / ours.units_left, speed / ours.units_left
    return _SideFacts(standing, material, terrain, threat, shots, risk, last_risk, hand, figures, speed)


@inline
def _unit_standing(battle: Battle, tables: Tables, unit: Unit, weights: Weights) -> float:
    gap, strength, here = FARTHEST, unit.figures / unit.full_figures, hex_at(battle, unit.hex)
    for place in range(battle.sides[1 - unit.side].units_left):
        gap = min(gap, cell_distance(unit.hex, nth_unit(battle, 1 - unit.side, place).hex))
    danger = threat_cost(battle, tables, unit, battle.weights[unit.side].threat) * threat_at(
        battle, unit.side, unit.hex
    )
    dug_in = sandbags_value(battle, unit.side, danger) * here.sandbags
    total = (here.terrain_value[unit.side] - danger + int(weights.value_sandbags * dug_in)) / MEDAL
    total -= damage(unit, unit.figures, weights)
    total += weights.value_withdrawn * min(gap, weights.value_safe_range) * (1 - strength) * unit.medals
    return total - weights.value_lagging * max(gap - unit.best_range, 0) * strength * strength


@kernel
def _objectives_near(battle: Battle, tables: Tables, side: int) -> float:
    total = 0.0
    for index in range(battle.settings.objective_count):
        objective, short = battle.objectives[index], CELLS
        if is_one_hex_short(objective, side):
            for at in range(objective.hexes_at, objective.hexes_at + objective.hex_count):
                is_free = hex_at(battle, tables.words[at]).unit < 0
                for place in range(battle.sides[side].units_left if is_free else 0):
                    unit = nth_unit(battle, side, place)
                    short = min(short, hexes_short(battle, tables, unit, index, tables.words[at]))
            total += objective.medals / (1 + short)
    return total
