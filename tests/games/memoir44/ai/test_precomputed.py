"""The player's tables restate the rules for speed, so they are held to the rules themselves."""

import numpy as np
import pytest

from sim.engine.state import NOBODY, START
from sim.games.memoir44 import GAME
from sim.games.memoir44.ai.move_choice import plan_move
from sim.games.memoir44.ai.quick_eval import quick_eval
from sim.games.memoir44.ai.reachability import CELL_MASK, HEX_COUNT, ROW_LENGTH
from sim.games.memoir44.ai.threat_map import update_threat_maps
from sim.games.memoir44.rules import movement, orders
from sim.games.memoir44.rules.attack_dice import attack_dice, may_battle
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.hexes import CELLS, ON_BOARD
from sim.jit import byte_at
from tests.games.memoir44.board import Board
from tests.games.memoir44.rules.test_invariants import everything


def bare_board():
    """Every lasting terrain, with one unit of each kind, none of them on the board."""
    match = GAME.prepare(everything().model_copy(update={"objectives": {}}))
    battle = match.states()[START]
    battle.hexes["unit"], battle.hexes["wire"], battle.hexes["sandbags"] = NOBODY, False, False
    kinds = {unit.type: battle.units[index] for index, unit in enumerate(match.schema.units) if unit.side == 0}
    return battle, match.tables(), kinds


@pytest.mark.parametrize("kind", ["infantry", "special_forces", "resistance", "armor", "artillery"])
def test_the_table_of_moves_holds_the_legal_moves(kind):
    battle, tables, kinds = bare_board()
    unit, reach = kinds[kind], battle.reachable
    orders.set_order(unit, Card.ANY_ONE_UNIT)
    for unit.hex in ON_BOARD:
        movement.find_moves(battle, unit)
        row = tables.words[unit.moves_at + unit.hex * ROW_LENGTH :]
        assert sorted(row[: row[HEX_COUNT]] & CELL_MASK) == sorted(reach.hexes[: reach.found])


@pytest.mark.parametrize("kind", ["infantry", "armor", "artillery"])
def test_the_table_of_dice_holds_the_dice(kind):
    battle, tables, kinds = bare_board()
    unit, target = kinds[kind], battle.units[battle.sides[1].on_board[0]]
    orders.set_order(unit, Card.ANY_ONE_UNIT)
    for unit.hex in ON_BOARD[::4]:
        for target.hex in ON_BOARD:
            dice = attack_dice(battle, unit, target) * may_battle(battle, unit)
            assert max(byte_at(tables.words, unit.dice_at + target.hex * CELLS + unit.hex), 0) == dice


@pytest.mark.parametrize(
    ("allies", "axis"),
    [("5,11", "3,11"), ("6,12:armor", "2,12 1,21:artillery"), ("5,11::1", "4,10:armor"), ("5,11 4,10 4,12", "0,12")],
)
def test_a_quick_estimate_agrees_with_a_full_plan_where_nothing_is_in_the_way(allies, axis):
    board = Board(allies, axis, forest="5,13 3,11", hill="4,14", sandbags="2,12")
    unit = board.battle.units[0]
    movement.find_moves(board.battle, unit)
    planned = plan_move(board.battle, board.tables, unit), unit.plan.attack_value
    quick_eval(board.battle, board.tables, unit)
    assert (unit.plan.gain, unit.plan.attack_gain) == planned
    assert unit.plan.gain > 0


def test_the_threat_map_that_is_kept_up_equals_a_fresh_one():
    spec = everything()
    sides = {name: side.model_copy(update={"player": "search"}) for name, side in spec.sides.items()}
    match = GAME.prepare(spec.model_copy(update={"sides": sides}))
    battle, tables = match.replay(0, 0).snapshots[-1], match.tables()
    update_threat_maps(battle, tables)
    kept = np.array(battle.sides["threat"])
    battle.sides["threat"], battle.units["plan"]["mapped_hex"] = 0, 0
    update_threat_maps(battle, tables)
    assert kept.any()
    assert (battle.sides["threat"] == kept).all()
