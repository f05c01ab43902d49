"""Where an `army` starts."""

from collections import Counter

import pytest

import sim
from sim.games.memoir44 import GAME
from sim.games.memoir44.rules.hexes import CENTRE, LEFT, POSITION_OF, RIGHT, sections
from sim.games.memoir44.rules.opening_position import OpeningPosition
from tests.games.memoir44.board import Board, each

ARMY = {"special_forces": 1, "infantry": 4, "artillery": 1, "armor": 2}


def with_army(army, deployment="best", axis="0,12", **terrain):
    return Board("", axis, more={"sides": {"allies": {"army": army, "tactics": {"deployment": deployment}}}}, **terrain)


def starts(board, trial=0):
    """The hex of each Allied unit before the first card of a battle, by its id."""
    battle, units = board.match.replay(0, trial).snapshots[0], board.match.schema.units
    return {unit.id: POSITION_OF[battle.units[index].hex] for index, unit in enumerate(units) if unit.side == 0}


def test_a_listed_army_fills_its_edge_from_the_centre_in_the_order_of_its_keys():
    board = with_army({"armor": 1, "infantry": 2}, "listed")
    assert starts(board) == starts(board, 1) == {"armor_1": (8, 12), "infantry_1": (8, 10), "infantry_2": (8, 14)}


def test_the_order_of_an_armys_keys_means_nothing():
    one, other = (with_army(army).match.play(0, 0, 20).flat for army in (ARMY, dict(reversed(ARMY.items()))))
    assert (one == other).all()


def test_battles_draw_several_set_ups_which_all_use_every_section_and_the_two_back_rows():
    board = with_army(ARMY)
    set_ups = {tuple(starts(board, trial).values()) for trial in range(20)}
    assert len(set_ups) > 3
    for hexes in set_ups:
        assert len(set(hexes)) == sum(ARMY.values())
        assert {row for row, _ in hexes} <= {7, 8}
        assert all(any(sections(at) & section for at in hexes) for section in (LEFT, CENTRE, RIGHT))


def test_infantry_takes_the_town_from_which_armor_would_fire_badly():
    board = with_army({"armor": 1, "infantry": 1}, town="7,11")
    assert Counter(starts(board, trial)["infantry_1"] for trial in range(10)).most_common(1)[0][0] == (7, 11)
    assert all(starts(board, trial)["armor_1"] != (7, 11) for trial in range(10))


def test_no_unit_starts_where_a_river_shuts_it_in():
    board = with_army({"infantry": 6}, river="6,6 6,8 7,5 7,9 8,6 8,8")
    assert all((7, 7) not in starts(board, trial).values() for trial in range(10))


def test_no_unit_starts_on_its_own_objective():
    more = {
        "objectives": {"town": {"side": "allies", "hexes": each("7,7")}},
        "sides": {"allies": {"army": {"infantry": 6}}},
    }
    board = Board("", "0,12", more=more, town="7,7")
    assert all((7, 7) not in starts(board, trial).values() for trial in range(10))


def test_a_bunker_is_held_in_every_set_up_or_in_none():
    board = with_army({"infantry": 3}, bunker="7,11")
    assert all((7, 11) in starts(board, trial).values() for trial in range(10))


@pytest.mark.parametrize("deployment", ["best", "listed"])
def test_a_set_up_that_is_written_out_is_one_that_battles_draw(deployment):
    settings = {"sides.allies.army": ARMY, "sides.allies.tactics.deployment": deployment}
    spec = sim.load("memoir44", set=settings).spec
    keys = {f"sides.allies.{key}": value for key, value in GAME.placed_sides(spec)["allies"].items()}
    placed = sim.load("memoir44", set=settings | keys).spec.sides["allies"]
    match = GAME.prepare(spec)
    ids = [unit.id for unit in match.schema.units if unit.side == 0]
    drawn = [match.replay(0, trial).snapshots[0].units["hex"].tolist() for trial in range(30)]
    assert not placed.army
    assert {key: unit.position for key, unit in placed.units.items()} in [
        dict(zip(ids, map(POSITION_OF.get, cells), strict=False)) for cells in drawn
    ]


@pytest.mark.parametrize(("deployment", "is_cornered"), [("listed", True), ("best", False)])
def test_odds_count_only_the_units_whose_places_are_fixed(deployment, is_cornered):
    board = Board(
        "7,11", "6,12", more={"sides": {"allies": {"army": {"infantry": 2}, "tactics": {"deployment": deployment}}}}
    )
    target = next(unit for unit in board.spec.fielded() if unit.id == "7,11")
    assert (OpeningPosition(board.spec).room_to_retreat(target) == 0) == is_cornered
