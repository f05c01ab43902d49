"""What mines, ice and headquarters on a unit's way cost the heuristic player. `precomputed.MEDAL` is the scale."""

from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.ai.precomputed import MEDAL
from sim.games.memoir44.ai.threat_map import expected_loss
from sim.games.memoir44.enums import DIE
from sim.games.memoir44.rules.hexes import OFF_BOARD
from sim.games.memoir44.rules.special_troops import is_mined_against, must_lift_mines
from sim.games.memoir44.scenario.piece_schema import MAX_DICE
from sim.games.memoir44.state import HIDDEN, Battle, Unit, hex_at, widened
from sim.jit import kernel

_FACES = len(DIE)


@kernel
def move_cost(battle: Battle, tables: Tables, unit: Unit, end: int) -> int:
    """Of a move to a hex of `battle.reachable`, or of staying. Mines that it would lift are a gain."""
    cost = path_cost(battle, tables, unit, end)
    if must_lift_mines(battle, unit, end, widened(battle.reachable.cost[end])):
        return cost - int(battle.weights[unit.side].lift_mines * MEDAL)
    return cost if end == unit.hex else cost + _mine_cost(battle, tables, unit, end)


@kernel
def advance_cost(battle: Battle, tables: Tables, unit: Unit, cell: int) -> int:
    """Of a step after its battle."""
    return _step_cost(battle, tables, unit, cell) + _mine_cost(battle, tables, unit, cell)


@kernel
def path_cost(battle: Battle, tables: Tables, unit: Unit, end: int) -> int:
    """Of the steps to a hex of `battle.reachable`, as in a retreat, which sets off no mines."""
    cost = 0
    while end != unit.hex:
        cost += 0 if end == OFF_BOARD else _step_cost(battle, tables, unit, end)
        end = battle.reachable.came_from[end]
    return cost


@kernel
def _step_cost(battle: Battle, tables: Tables, unit: Unit, cell: int) -> int:
    ground, weights = hex_at(battle, cell), battle.weights[unit.side]
    for_a_star = expected_loss(tables, unit.side, unit, 1) / max(_FACES * unit.hit_chance, 1)
    changes_hands = ground.headquarters != NOBODY and ground.is_captured == (ground.headquarters == unit.side)
    return int(weights.hazard * widened(ground.hazard_dice) * for_a_star - weights.headquarters * MEDAL * changes_hands)


@kernel
def _mine_cost(battle: Battle, tables: Tables, unit: Unit, cell: int) -> int:
    """Hidden mines count as the average of the tokens that have not been seen."""
    if not is_mined_against(battle, unit, cell) or unit.order.ignores_terrain:
        return 0
    known, loss, tokens = hex_at(battle, cell).mines, 0, 0
    for strength in range(MAX_DICE + 1):
        copies = widened(battle.mine_tokens[strength]) if known == HIDDEN else int(strength == known)
        loss, tokens = loss + copies * expected_loss(tables, unit.side, unit, strength), tokens + copies
    return int(battle.weights[unit.side].mines * loss / tokens)
