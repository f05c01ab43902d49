"""The expansions' terrain and minefields, with the dice handed in."""

from collections import Counter

import pytest

from sim.dice.streams import derive
from sim.engine.game import Attack
from sim.games.memoir44 import GAME
from sim.games.memoir44.ai.threat_tables import dice_table
from sim.games.memoir44.rules import minefields
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.terrain import sites_of
from sim.games.memoir44.scenario.build_board import build_board
from tests.games.memoir44.board import Board, cell, each
from tests.support import assert_rate

HQ = Card.DIRECT_FROM_HQ
ROAD = "8,12 7,13 6,14 5,15 4,16 3,17"


def mined(where="5,13", strengths=(3,), side="axis"):
    return {"board": {"minefields": {side: each(where)}}, "rules": {"mines": list(strengths)}}


@pytest.mark.parametrize(
    ("terrain", "infantry", "armor", "flags", "blocks_sight"),
    [
        *((name, 0, 0, 0, False) for name in ("road", "railway", "frozen_river", "stream", "ford", "marsh")),
        *((name, 1, 2, 1, True) for name in ("ruins", "prison_camp", "radar_station", "field_bunker")),
        *((name, 1, 1, 1, False) for name in ("trench", "roadblock")),
        *((name, 1, 1, 0, True) for name in ("ridge", "hill_road")),
        *((name, 0, 0, 1, False) for name in ("ravine", "cemetery")),
        *((name, 1, 2, 0, True) for name in ("jungle", "hill_forest", "hill_town")),
        ("oasis", 1, 1, 1, True),
        ("mountain", 2, 2, 0, True),
        ("fortress", 1, 2, 3, True),
        ("dam", 0, 0, 1, True),
        ("tents", 0, 0, 0, True),
        ("wadi", 1, 1, 0, False),
    ],
)
def test_cover_flags_and_sight(terrain, infantry, armor, flags, blocks_sight):
    board = Board("1,11 1,13:armor", "0,12", **{terrain: "0,12 4,12"})
    assert [board.targets(at) for at in ("1,11", "1,13")] == [{"0,12": 3 - infantry}, {"0,12": 3 - armor}]
    assert board.retreats("0,12", 3) == ({"0,12"}, 3 - flags)
    assert board.sees("4,10", "4,14") != blocks_sight


@pytest.mark.parametrize(
    ("terrain", "infantry", "armor", "artillery"),
    [
        *((name, "stop", "stop", "stop") for name in ("stream", "ford", "jungle", "oasis", "ridge", "prison_camp")),
        *((name, "stop", "stop", "shut") for name in ("marsh", "trench")),
        *((name, "stop", "shut", "shut") for name in ("ruins", "roadblock", "dragons_teeth")),
        *((name, "free", "shut", "shut") for name in ("fortress", "ravine", "dam")),
        *((name, "shut", "shut", "shut") for name in ("lake", "escarpment", "wide_river", "mountain")),
        ("railway", "free", "stop", "stop"),
        ("frozen_river", "free", "free", "free"),
    ],
)
def test_who_may_enter_and_who_must_stop(terrain, infantry, armor, artillery):
    for kind, expected in (("infantry", infantry), ("armor", armor), ("mobile_artillery", artillery)):
        moves = Board(f"4,12:{kind}", **{terrain: "4,14"}).moves("4,12")
        assert ("shut" if "4,14" not in moves else "free" if moves.get("4,16") == 2 else "stop") == expected


def test_a_road_adds_a_hex_to_a_move_that_starts_and_stays_on_it():
    moves = Board("8,12", road=ROAD).moves("8,12")
    assert [moves.get(at) for at in ("7,13", "6,14", "5,15", "4,16", "5,13")] == [1, 1, 2, None, None]
    assert "5,15" not in Board("8,12", road=ROAD[5:]).moves("8,12")
    assert Board("8,12", "5,13", road=ROAD).move("8,12", "6,14").targets("8,12") == {"5,13": 3}
    assert Board("8,12:artillery", "5,13", road=ROAD).move("8,12", "6,14").targets("8,12") == {}


@pytest.mark.parametrize(
    "broken", [{"more": {"board": {"road_gaps": [each("6,14 7,13")]}}}, {"wire": "6,14"}, {"axis": "6,14"}]
)
def test_a_road_is_broken_by_a_gap_wire_or_a_unit(broken):
    given = dict(broken)
    board = Board("8,12", given.pop("axis", "0,0"), "country", given.pop("more", None), road=ROAD, **given)
    assert "5,15" not in board.moves("8,12")


def test_jungle_allows_a_battle_after_a_move_that_began_beside_it():
    for start, targets in (("6,12", {"4,12": 3}), ("7,11", {})):
        assert Board(f"{start}:armor", "4,12", jungle="5,13").move(start, "5,13").targets(start) == targets


@pytest.mark.parametrize(("terrain", "offers"), [("jungle", 1), ("stream", 1), ("railway", 1), ("oasis", 0)])
def test_taking_ground_after_stopping(terrain, offers):
    board = Board("6,12:armor", "4,12:infantry:1 0,0", **{terrain: "5,13"})
    assert len(board.play(HQ, "6,12", "5,13", "4,12", ["grenade star star"]).offers) == offers


@pytest.mark.parametrize(("terrain", "dice", "may_overrun"), [("jungle", 1, True), ("marsh", 3, False)])
def test_an_overrun_from_the_ground_taken(terrain, dice, may_overrun):
    board = Board("5,13:armor", "4,12:infantry:1 0,0", **{terrain: "4,12"})
    assert board.play(HQ, "5,13", "", "4,12", ["grenade " * dice]).offers == [("4,12", may_overrun)]


def test_armor_cannot_battle_as_it_enters_or_leaves_a_marsh_nor_in_a_trench():
    def targets(kind, to, **terrain):
        return Board(f"6,12:{kind}", "4,12", **terrain).move("6,12", to).targets("6,12")

    assert [targets("armor", "5,13", marsh=at) for at in ("5,13", "6,12")] == [{}, {}]
    assert [targets("infantry", "5,13", marsh=at) for at in ("5,13", "6,12")] == [{"4,12": 3}] * 2
    assert (targets("armor", "6,12", marsh="6,12"), targets("armor", "6,12", trench="6,12")) == ({"4,12": 3}, {})
    assert Board("8,12:armor", trench="8,12").retreats("8,12", 1)[1] == 1


def test_a_ford_costs_a_die_and_takes_no_sandbags():
    board = Board("5,13 8,0", "4,12", ford="5,13")
    assert (board.targets("5,13"), board.orderable(Card.DIG_IN)) == ({"4,12": 2}, {"8,0"})


def test_a_mountain_is_reached_and_left_only_by_high_ground():
    board = Board("4,12 5,15", mountain="4,14 4,16", hill="4,12")
    assert (board.moves("4,12")["4,16"], "4,14" in board.moves("5,15")) == (2, False)
    assert Board("4,14", mountain="4,14", hill="5,15").retreats("4,14", 1) == ({"5,15"}, 0)


def test_a_mountain_covers_against_a_hill_and_lengthens_a_guns_range():
    board = Board("4,12 3,15", "4,14", mountain="4,14 3,15", hill="4,12")
    assert [board.targets(at) for at in ("4,12", "3,15")] == [{"4,14": 1}, {"4,14": 3}]
    assert Board("4,14", "4,12", mountain="4,14", hill="4,12").targets("4,14") == {"4,12": 3}
    assert Board("4,0:artillery", "4,14 4,16", mountain="4,0").targets("4,0") == {"4,14": 1}


@pytest.mark.parametrize(("mountains", "dice"), [("4,12 4,14 4,16", 2), ("4,12 4,16", 0)])
def test_a_mountain_covers_against_another_range(mountains, dice):
    board = Board("4,12", "4,16", mountain=mountains)
    assert board.targets("4,12").get("4,16", 0) == dice
    hexes = build_board(board.spec, sites_of(board.spec)).hexes
    assert dice_table(hexes, board.spec.units["infantry"], 1)[cell("4,16"), cell("4,12")] == dice
    attacker, target = board.spec.fielded()
    odds = GAME.odds(board.spec, Attack((attacker,), target, None, frozenset()))
    assert ("less 2 for cover" in odds.workings[0]) == (dice == 0)


def test_a_ridge_does_not_stop_a_unit_that_is_already_high():
    assert Board("4,12", ridge="4,12 4,14").moves("4,12")["4,16"] == 2


def test_a_lake_blocks_sight_only_with_two_hexes():
    assert [Board(lake=at).sees("4,10", "4,16") for at in ("4,12", "4,12 4,14")] == [True, False]


def test_a_wadi_is_entered_by_its_ends_and_fought_over_only_from_beside_it():
    walls = {"board": {"walls": [each("4,12 5,13")]}}
    assert Board("5,13", "0,0", "country", walls, wadi="4,12").moves("5,13")["4,12"] == 2
    board = Board("6,12 6,14:artillery 4,16", "4,12", wadi="4,12 4,16")
    assert [board.targets(at) for at in ("6,12", "6,14", "4,16")] == [{}, {"4,12": 3}, {"4,12": 2}]
    assert Board("4,12", "2,12", wadi="4,12").targets("4,12") == {}


def test_ice_costs_a_figure_for_each_star_in_each_hex_entered():
    board = Board("4,12", frozen_river="4,14 4,16").play(HQ, "4,12", "4,16", rolls=["star grenade", "star star"])
    assert (board.stands("4,12"), board.unused) == (("4,16", 1), [])
    assert Board("4,12", frozen_river="4,14", bridge="4,14").play(HQ, "4,12", "4,14").rolled == []


def test_a_unit_that_goes_through_the_ice_is_a_medal_and_goes_no_farther():
    board = Board("4,12:infantry:1 8,0", frozen_river="4,14").play(HQ, "4,12", "4,16", rolls=["star star"])
    assert (board.stands("4,12"), board.medals, board.hex("4,16").unit) == ((None, 0), (0, 1), -1)


def test_a_retreat_on_to_ice_is_rolled_for():
    board = Board("5,13", "4,12", frozen_river="3,11 3,13")
    assert board.play(HQ, "5,13", "", "4,12", ["flag armor armor", "star flag"]).stands("4,12")[1] == 3


@pytest.mark.parametrize("ice", ["5,11", "5,13"])
def test_a_unit_goes_round_ice_if_that_is_no_longer(ice):
    assert Board("6,12", frozen_river=ice).play(HQ, "6,12", "4,12").rolled == []


def test_mines_stop_a_unit_and_hit_it_with_its_own_faces():
    board = Board("6,12", "0,0", "country", mined())
    assert "4,14" not in board.moves("6,12")
    board.play(HQ, "6,12", "5,13", rolls=["infantry flag star"])
    assert (board.stands("6,12"), board.hex("5,13").mines, board.hex("5,13").has_mines) == (("5,13", 3), 3, True)


def test_a_decoy_is_removed_but_stops_the_unit():
    board = Board("6,12", "4,12:infantry:1 0,0", "country", mined(strengths=[0]))
    board.play(HQ, "6,12", "5,13", "4,12", ["", "grenade star star"])
    assert (board.hex("5,13").has_mines, board.offers) == (False, [])
    assert "decoy" in board.told("mines")[0].text


def test_own_mines_retreats_and_behind_enemy_lines_set_nothing_off():
    own = Board("6,12", "0,0", "country", mined(side="allies"))
    assert ("4,14" in own.moves("6,12"), own.play(HQ, "6,12", "5,13").rolled) == (False, [])
    assert Board("6,12", "0,0", "country", mined()).play(Card.BEHIND_ENEMY_LINES, "6,12", "5,13").rolled == []
    assert Board("4,12", "0,0", "country", mined("5,11 5,13")).flag("4,12", 1)[1] == 4


def test_neutral_mines_hit_both_sides():
    board = Board("6,12", "4,16", "country", mined("5,13 5,17", side="neutral"))
    assert board.play(HQ, "6,12", "5,13").play(HQ, "4,16", "5,17").rolled == [3, 3]


def test_taking_ground_sets_mines_off_even_under_engineers():
    board = Board("6,12:engineers", "5,13:infantry:1 0,0", "country", mined())
    board.play(HQ, "6,12", "", "5,13", ["grenade star star", "grenade grenade armor"], advance=True)
    assert board.stands("6,12") == ("5,13", 2)


def test_engineers_lift_mines_in_place_of_a_battle_if_they_could_have_fought():
    near = Board("6,12:engineers", "4,12", "country", mined()).play(HQ, "6,12", "5,13", "4,12")
    assert (near.hex("5,13").has_mines, near.rolled, near.unused) == (False, [], ["4,12"])
    far = Board("7,11:engineers", "4,12", "country", mined()).play(HQ, "7,11", "5,13")
    assert (far.hex("5,13").has_mines, far.rolled) == (True, [3])
    assert (far.skip().play(HQ, "7,11", "", "4,12").hex("5,13").has_mines, far.rolled) == (False, [3])


def test_mine_tokens_are_drawn_without_replacement_and_evenly():
    battle, firsts = Board().battle, Counter()
    for key in range(300):
        battle.core.dice = derive(1, key)
        drawn = [minefields.draw_strength(battle, cell("4,12") + nth) for nth in range(9)]
        assert sorted(drawn) == [0, 0, 0, 1, 1, 2, 2, 3, 4]
        firsts[drawn[0]] += 1
    for strength, copies in enumerate((3, 2, 2, 1, 1)):
        assert_rate(firsts[strength], 300, copies / 9)


def test_a_headquarters_costs_its_owner_a_card_until_it_is_retaken():
    board = Board("6,12", "4,12", axis_hq="5,13").give(1, *[Card.ATTACK_CENTRE] * 4, Card.BARRAGE)
    axis = board.battle.sides[1]
    board.play(HQ, "6,12", "5,13")
    assert (axis.cards, axis.full_hand) == (4, 4)
    board.battle.core.side = 0
    board.play(HQ, "6,12", "6,12").play(Card.MOVE_OUT, "4,12", "5,13")
    assert (axis.full_hand, len(board.told("lose_card")), len(board.told("regain_card"))) == (5, 1, 1)


def test_an_exit_may_be_worth_more_for_infantry():
    way_out = {"objectives": {"out": {"side": "allies", "kind": "exit", "hexes": each("0,12"), "infantry_medals": 2}}}
    for kind, medals in (("infantry", 2), ("armor", 1)):
        assert Board(f"0,12:{kind} 8,0", "0,0", "country", way_out).move("0,12", "exit").medals == (medals, 0)


def test_a_denial_medal_counts_until_the_enemy_gets_there():
    hill = {"objectives": {"hill": {"side": "axis", "kind": "denial", "hexes": each("5,13 4,14")}}}
    board = Board("6,12", "0,0", "country", hill)
    assert [board.play(HQ).medals, board.move("6,12", "5,13").medals] == [(0, 1), (0, 0)]
