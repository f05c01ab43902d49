"""The value of an attack, and of a hex to stand on, to the heuristic player. `precomputed.MEDAL` is the scale."""

from sim.engine.bits import pop_lowest
from sim.engine.state import Tables
from sim.games.memoir44.ai.objective_values import nearest_objective, objective_value, would_win
from sim.games.memoir44.ai.precomputed import LOSS_COLUMNS, MEDAL, SIXTEENTHS
from sim.games.memoir44.ai.threat_map import loss_row, safety, sandbags_value, threat_cost, update_threat_maps
from sim.games.memoir44.rules.attack_dice import attack_dice_from
from sim.games.memoir44.rules.hexes import CELLS, OFF_BOARD
from sim.games.memoir44.scenario.schema import MAX_DICE
from sim.games.memoir44.state import Battle, Unit, cell_distance, hex_at, nth_unit, units_within
from sim.jit import byte_at, inline, kernel, unsigned

_MAX_INCOMING = LOSS_COLUMNS - MAX_DICE - 2  # leaves room in the table for one more attack
_CELL_LIMIT = 256  # above any cell number, so that a route's length and its end fit in one integer
LOWEST_VALUE = -(1 << 50)


@inline
def evaluate_target(battle: Battle, target: Unit) -> tuple[int, int]:
    """Its place in the table of losses after the dice already aimed at it, and its priority in sixteenths."""
    side, there = 1 - target.side, hex_at(battle, target.hex)
    # The priorities are indexed by three bits: a kill would win, the target is cornered, and it is on an objective.
    facts = would_win(battle, side, target.medals) + 2 * there.is_cornered[unsigned(target.side)]
    priority = battle.weight_tables[unsigned(side)].priority[unsigned(facts + 4 * (there.objectives != 0))]
    return loss_row(side, target) + min(target.plan.incoming_dice, _MAX_INCOMING), priority


@inline
def dice_value(tables: Tables, row: int, priority: int, dice: int) -> int:
    """Of so many more dice at a target, given what `evaluate_target` returned."""
    return priority * (tables.words[unsigned(row + dice)] - tables.words[unsigned(row)]) >> 4  # from sixteenths


@inline
def attack_value(battle: Battle, tables: Tables, target: Unit, dice: int) -> int:
    row, priority = evaluate_target(battle, target)
    return dice_value(tables, row, priority, dice)


@kernel
def best_attack_value(battle: Battle, tables: Tables, unit: Unit, cell: int) -> int:
    best, targets = 0, units_within(battle, 1 - unit.side, cell, unit.max_range)
    while targets:
        nth, targets = pop_lowest(targets)
        target = nth_unit(battle, 1 - unit.side, nth)
        best = max(best, attack_value(battle, tables, target, attack_dice_from(battle, unit, cell, target)))
    return best


@kernel
def evaluate_unit(battle: Battle, tables: Tables, unit: Unit, move: int) -> int:
    """Choose a unit's goal, and set what `hex_value` reads. Returns a bit for each enemy in range after such a move.

    The goal is the nearest enemy, where the weak count as nearer, or else an objective that is not much farther.
    """
    ai, ours, weights = battle.ai, battle.sides[unsigned(unit.side)], battle.weights[unsigned(unit.side)]
    if not ai.is_threat_current:
        update_threat_maps(battle, tables)
    here, enemy, routes = unit.hex, 1 - unit.side, ours.routes_at + unit.arm * CELLS * CELLS
    targets, nearest, per_figure = 0, 1 << 30, int(SIXTEENTHS * weights.hexes_per_figure)
    attack_range = move + unit.max_range
    for place in range(battle.sides[unsigned(enemy)].units_left):
        target = nth_unit(battle, enemy, place)
        targets |= int(cell_distance(here, target.hex) <= attack_range) << place
        length = SIXTEENTHS * byte_at(tables.words, routes + target.hex * CELLS + here) + per_figure * target.figures
        nearest = min(nearest, _CELL_LIMIT * length + target.hex)
    length, goal = divmod(nearest, _CELL_LIMIT)
    strength = unit.figures / unit.full_figures
    ai.goal_range, ai.threat_cost = unit.best_range, threat_cost(battle, tables, unit)
    approach = weights.approach * ours.tactics.advance * strength * strength + weights.impatience * ai.quiet_turns
    if battle.settings.objective_count and unit.takes_ground:
        objective = nearest_objective(battle, tables, unit, routes, length / SIXTEENTHS)
        if objective != OFF_BOARD:
            goal, ai.goal_range = objective, 0
            approach += weights.approach_objective * ours.tactics.objectives
    ai.route_at, ai.distance_cost = routes + goal * CELLS, int(approach * MEDAL)
    return targets


@inline
def hex_value(battle: Battle, tables: Tables, unit: Unit, cell: int) -> int:
    """Of ending the turn on a hex, for the unit last given to `evaluate_unit`."""
    ai, there = battle.ai, hex_at(battle, cell)
    to_go = max(byte_at(tables.words, ai.route_at + cell) - ai.goal_range, 0)
    value = safety(battle, unit.side, cell, ai.threat_cost) - ai.distance_cost * to_go
    return value + _sandbags_and_objectives(battle, unit, cell) if there.objectives | there.sandbags else value


@kernel
def _sandbags_and_objectives(battle: Battle, unit: Unit, cell: int) -> int:
    there = hex_at(battle, cell)
    value = sandbags_value(battle, unit.side, cell, battle.ai.threat_cost) * there.sandbags
    return value + objective_value(battle, unit, cell) if there.objectives else value
