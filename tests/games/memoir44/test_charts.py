"""The player's charts restate the rules for speed, so they are held to the rules themselves."""

import numpy as np
import pytest

from sim.engine.state import NOBODY, START
from sim.games.memoir44 import GAME, movement, orders, targets
from sim.games.memoir44.appraisal import plan_move
from sim.games.memoir44.cards import Card
from sim.games.memoir44.danger import map_danger
from sim.games.memoir44.glance import glance
from sim.games.memoir44.hexes import CELLS, ON_BOARD
from sim.games.memoir44.walks import CELL_MASK, HEXES, WALK_ROW
from sim.jit import byte_at
from tests.games.memoir44.table import Table
from tests.games.memoir44.test_invariants import everything


def bare_board():
    """Every lasting terrain, with one unit of each kind, none of them on the board."""
    match = GAME.prepare(everything().model_copy(update={"objectives": {}}))
    battle = match.states()[START]
    battle.hexes["unit"], battle.hexes["wire"], battle.hexes["sandbags"] = NOBODY, False, False
    kinds = {unit.type: battle.units[index] for index, unit in enumerate(match.schema.units) if unit.side == 0}
    return battle, match.tables(), kinds


@pytest.mark.parametrize("kind", ["infantry", "special_forces", "resistance", "armor", "artillery"])
def test_the_chart_of_walks_holds_the_legal_moves(kind):
    battle, tables, kinds = bare_board()
    unit, reach = kinds[kind], battle.reach
    orders.brief(unit, Card.ANY_ONE_UNIT)
    for unit.hex in ON_BOARD:
        movement.find_moves(battle, unit)
        row = tables.words[unit.walks_at + unit.hex * WALK_ROW :]
        assert sorted(row[: row[HEXES]] & CELL_MASK) == sorted(reach.hexes[: reach.found])


@pytest.mark.parametrize("kind", ["infantry", "armor", "artillery"])
def test_the_chart_of_shots_holds_the_dice(kind):
    battle, tables, kinds = bare_board()
    unit, target = kinds[kind], battle.units[battle.sides[1].line[0]]
    orders.brief(unit, Card.ANY_ONE_UNIT)
    for unit.hex in ON_BOARD[::4]:
        for target.hex in ON_BOARD:
            dice = targets.attack_dice(battle, unit, target) * targets.may_battle(battle, unit)
            assert max(byte_at(tables.words, unit.shots_at + target.hex * CELLS + unit.hex), 0) == dice


@pytest.mark.parametrize(
    ("allies", "axis"),
    [("5,11", "3,11"), ("6,12:armor", "2,12 1,21:artillery"), ("5,11::1", "4,10:armor"), ("5,11 4,10 4,12", "0,12")],
)
def test_a_glance_agrees_with_a_full_plan_where_nothing_is_in_the_way(allies, axis):
    table = Table(allies, axis, forest="5,13 3,11", hill="4,14", sandbags="2,12")
    unit = table.battle.units[0]
    movement.find_moves(table.battle, unit)
    planned = plan_move(table.battle, table.tables, unit), unit.plan.fire
    glance(table.battle, table.tables, unit)
    assert (unit.plan.gain, unit.plan.gain_by_fire) == planned
    assert unit.plan.gain > 0


def test_the_map_of_danger_that_is_kept_up_equals_a_fresh_one():
    spec = everything()
    sides = {name: side.model_copy(update={"player": "search"}) for name, side in spec.sides.items()}
    match = GAME.prepare(spec.model_copy(update={"sides": sides}))
    battle, tables = match.replay(0, 0).snapshots[-1], match.tables()
    map_danger(battle, tables)
    kept = np.array(battle.sides["menace"])
    battle.sides["menace"], battle.units["plan"]["mapped_on"] = 0, 0
    map_danger(battle, tables)
    assert kept.any()
    assert (battle.sides["menace"] == kept).all()
