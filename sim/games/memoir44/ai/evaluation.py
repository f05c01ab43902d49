"""The value of an attack, and of a hex to stand on, to the heuristic player. `precomputed.MEDAL` is the scale."""

from sim.engine.bits import pop_lowest
from sim.engine.state import Tables
from sim.games.memoir44.ai.objective_values import nearest_objective, objective_value, would_win
from sim.games.memoir44.ai.precomputed import LOSS_COLUMNS, MEDAL, SIXTEENTHS
from sim.games.memoir44.ai.shifts import USUAL_EXPOSURE, USUAL_GAP, USUAL_LOSSES, factor
from sim.games.memoir44.ai.threat_map import (
    danger_at,
    loss_row,
    map_drawn_fire,
    sandbags_value,
    threat_cost,
    update_threat_maps,
)
from sim.games.memoir44.ai.threat_tables import EIGHTHS
from sim.games.memoir44.enums import DIE, Arm
from sim.games.memoir44.rules.attack_dice import attack_dice_from
from sim.games.memoir44.rules.hexes import CELLS, OFF_BOARD, SECTIONS
from sim.games.memoir44.rules.night import is_dark
from sim.games.memoir44.rules.special_troops import hits_with_stars
from sim.games.memoir44.scenario.piece_schema import MAX_DICE
from sim.games.memoir44.state import Battle, Unit, cell_distance, hex_at, nth_unit, share_lost, units_within
from sim.jit import byte_at, inline, kernel, unsigned

_MAX_INCOMING = LOSS_COLUMNS - MAX_DICE - 2  # leaves room in the table for one more attack
_CELL_LIMIT = 256  # above any cell number, so that a route's length and its end fit in one integer
_FACES = len(DIE)
LOWEST_VALUE = -(1 << 50)


@inline
def evaluate_target(battle: Battle, target: Unit) -> tuple[int, int]:
    """Its place in the table of losses after the dice already aimed at it, and its priority in sixteenths."""
    side, there = 1 - target.side, hex_at(battle, target.hex)
    # The priorities are indexed by three bits: a kill would win, the target is cornered, and it is on an objective.
    facts = would_win(battle, side, target.medals) + 2 * there.is_cornered[unsigned(target.side)]
    priority = battle.weight_tables[unsigned(side)].priority[unsigned(facts + 4 * (there.objectives != 0))]
    return loss_row(side, target) + min(target.plan.incoming_dice, _MAX_INCOMING), priority + target.plan.priority


@inline
def dice_value(tables: Tables, row: int, priority: int, dice: int) -> int:
    """Of so many more dice at a target, given what `evaluate_target` returned."""
    return priority * (tables.words[unsigned(row + dice)] - tables.words[unsigned(row)]) >> 4  # from sixteenths


@inline
def attack_value(battle: Battle, tables: Tables, target: Unit, dice: int) -> int:
    row, priority = evaluate_target(battle, target)
    return dice_value(tables, row, priority, dice)


@inline
def with_stars(unit: Unit, cell: int, target: Unit, value: int) -> int:
    """An attack's value or priority, raised if the stars of a unit that attacks from a hex would hit too."""
    if hits_with_stars(unit, target, cell != unit.hex or unit.moved > 0):
        return value + int(value / max(_FACES * target.hit_chance, 1))
    return value


@kernel
def best_attack_value(battle: Battle, tables: Tables, unit: Unit, cell: int) -> int:
    best, targets = 0, units_within(battle, 1 - unit.side, cell, unit.max_range)
    while targets:
        nth, targets = pop_lowest(targets)
        target = nth_unit(battle, 1 - unit.side, nth)
        value = attack_value(battle, tables, target, attack_dice_from(battle, unit, cell, target))
        best = max(best, with_stars(unit, cell, target, value))
    return best


@kernel
def evaluate_unit(battle: Battle, tables: Tables, unit: Unit, move: int) -> int:
    """Choose a unit's goal, and set what `hex_value` reads. Returns a bit for each enemy in range after such a move.

    The goal is the nearest enemy, or else an objective that is not much farther. The weak count as nearer, and those in
    cover as farther.
    """
    ai, ours, weights = battle.ai, battle.sides[unsigned(unit.side)], battle.weights[unsigned(unit.side)]
    if not ai.is_threat_current:
        update_threat_maps(battle, tables)
    here, enemy, routes = unit.hex, 1 - unit.side, ours.routes_at + unit.arm * CELLS * CELLS
    targets, threats, nearest, per_figure = 0, 0, 1 << 30, int(SIXTEENTHS * weights.hexes_per_figure)
    attack_range = move + unit.max_range
    for place in range(battle.sides[unsigned(enemy)].units_left):
        target = nth_unit(battle, enemy, place)
        gap = cell_distance(here, target.hex)
        targets |= int(gap <= attack_range) << place
        threats |= int(gap <= unit.move + target.threat_range) << place
        length = SIXTEENTHS * byte_at(tables.words, routes + target.hex * CELLS + here) + per_figure * target.figures
        nearest = min(nearest, _CELL_LIMIT * (length + target.plan.detour) + target.hex)
    length, goal = divmod(nearest, _CELL_LIMIT)
    strength = unit.figures / unit.full_figures
    caution, keenness = _posture(battle, unit, battle.units[unsigned(hex_at(battle, goal).unit)])
    _weigh_threats(battle, tables, unit, caution, threats)
    ai.goal_range = min(unit.best_range, battle.visibility) if is_dark(battle) else unit.best_range
    ai.section_value = weights.section_orders * strength * MEDAL * (unit.side == battle.core.side)
    next_shot = weights.next_shot * strength * (1 + weights.next_shot_artillery * (unit.arm == Arm.ARTILLERY))
    ai.next_shot_at, ai.next_shot_value = unit.reach_at + goal * CELLS, int(next_shot * MEDAL / EIGHTHS)
    approach = weights.approach * ours.tactics.advance * strength * strength * keenness
    is_stranded = hex_at(battle, here).battle_after[unsigned(unit.arm)] < 0
    approach += weights.come_ashore * is_stranded - weights.withdraw * (1 - strength) ** 2
    approach += weights.impatience * (1 - weights.impatience_weak * (1 - strength)) * ai.quiet_turns
    if battle.settings.objective_count and unit.takes_ground:
        objective, urgency = nearest_objective(battle, tables, unit, routes, length / SIXTEENTHS)
        if objective != OFF_BOARD:
            goal, ai.goal_range = objective, 0
            approach += (weights.approach_objective + weights.victory_approach * urgency) * ours.tactics.objectives
    ai.route_at, ai.distance_cost = routes + goal * CELLS, int(approach * MEDAL)
    return targets


@inline
def _weigh_threats(battle: Battle, tables: Tables, unit: Unit, caution: float, threats: int) -> None:
    """Set what `danger_at` reads. `threats` has a bit for each enemy that could attack it after a plain move."""
    ai, weights = battle.ai, battle.weights[unsigned(unit.side)]
    drawn = caution * weights.drawn_fire / (1 + weights.drawn_fire_company * ai.movers_left)
    ai.threat_cost = threat_cost(battle, tables, unit, caution * weights.threat)
    ai.drawn_fire_cost = threat_cost(battle, tables, unit, drawn)
    cost_of_a_die = EIGHTHS * (1 + ai.threat_cost + ai.drawn_fire_cost)
    ai.overkill = weights.threat_overkill * unit.hit_chance / (unit.figures * cost_of_a_die)
    if ai.drawn_fire_cost:
        map_drawn_fire(battle, tables, unit, threats)


@inline
def _posture(battle: Battle, unit: Unit, nearest: Unit) -> tuple[float, float]:
    """The factors on a unit's caution and approach. `ai.assessment` holds only for the side that is playing."""
    ai, side, arm = battle.ai, unsigned(unit.side), unsigned(unit.arm)
    weights, by_arm, is_playing = battle.weights[side], battle.weight_tables[side], unit.side == battle.core.side
    orders = ai.spare_orders[unsigned(SECTIONS[unsigned(unit.hex)])]
    caution = by_arm.caution_shift[arm] + is_playing * (ai.caution_shift + weights.caution_orders * orders)
    approach = by_arm.approach_shift[arm] + is_playing * (ai.approach_shift + weights.approach_orders * orders)
    caution += is_playing * weights.caution_exposed * (nearest.plan.exposure - USUAL_EXPOSURE)
    caution += weights.caution_weak * (share_lost(unit) - USUAL_LOSSES)
    approach += weights.approach_far * (cell_distance(unit.hex, nearest.hex) - USUAL_GAP)
    return factor(caution), factor(approach)


@inline
def hex_value(battle: Battle, tables: Tables, unit: Unit, cell: int) -> int:
    """Of ending the turn on a hex, for the unit last given to `evaluate_unit`."""
    ai, there = battle.ai, hex_at(battle, cell)
    to_go = max(byte_at(tables.words, ai.route_at + cell) - ai.goal_range, 0)
    value = there.terrain_value[unsigned(unit.side)] - danger_at(battle, unit.side, cell) - ai.distance_cost * to_go
    value += ai.next_shot_value * byte_at(tables.words, ai.next_shot_at + cell)
    value += int(ai.section_value * ai.spare_orders[unsigned(SECTIONS[unsigned(cell)])])
    return value + _sandbags_and_objectives(battle, tables, unit, cell) if there.objectives | there.sandbags else value


@kernel
def _sandbags_and_objectives(battle: Battle, tables: Tables, unit: Unit, cell: int) -> int:
    there = hex_at(battle, cell)
    value = sandbags_value(battle, unit.side, danger_at(battle, unit.side, cell)) * there.sandbags
    return value + objective_value(battle, tables, unit, cell) if there.objectives else value
