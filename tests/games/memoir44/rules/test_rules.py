"""The rulebook's own statements: the board, terrain, cards, medals and the paradrop."""

import numpy as np
import pytest

import sim
from sim.dice.streams import derive
from sim.games.memoir44 import GAME
from sim.games.memoir44.enums import Ending, Face
from sim.games.memoir44.rules import deck, hexes, paradrop, rolls
from sim.games.memoir44.rules.cards import COPIES, Card
from tests.games.memoir44.board import Board, cell, each, name
from tests.games.memoir44.referee_board import BETWEEN
from tests.support import assert_rate

HQ = Card.DIRECT_FROM_HQ
KILL_1 = "grenade star star"


def objective(hexes, side="allies", **values):
    return {"objectives": {"goal": {"side": side, "hexes": each(hexes), **values}}}


def test_the_board_and_the_deck_have_the_printed_counts():
    sections = [hexes.sections(position) for position in hexes.POSITIONS]
    assert [sum(bool(parts & part) for parts in sections) for part in (7, 1, 2, 4)] == [113, 36, 49, 36]
    assert (COPIES.sum(), COPIES[: Card.DIRECT_FROM_HQ].sum()) == (60, 40)


@pytest.mark.parametrize("offset", BETWEEN)
def test_lines_of_sight_pass_the_tabulated_hexes(offset):
    assert [sorted(set(pair)) for pair in hexes.between(*offset)] == BETWEEN[offset]


def test_a_half_hex_at_the_edge_blocks_sight():
    assert (Board().sees("2,0", "4,0"), Board(forest="3,1").sees("2,0", "4,0")) == (True, False)


def test_each_face_comes_as_often_as_it_is_printed():
    battle, total = Board().battle, np.zeros(5, int)
    for _ in range(150):
        roll = rolls.roll_dice(battle, 20)
        total += [rolls.showing(roll, face) for face in Face]
    for count, sides in zip(total, (2, 1, 1, 1, 1), strict=True):
        assert_rate(count, 3000, sides / 6)


def test_every_card_is_as_likely_as_its_copies():
    battle, seen = Board().battle, np.zeros(len(COPIES), int)
    for key in range(3000):
        seen[card := deck.deal(battle, 0, derive(0, key))] += 1
        battle.deck[card], battle.deck_cards = COPIES[card], 60
    for count, copies in zip(seen, COPIES, strict=True):
        assert_rate(count, 3000, copies / 60)


@pytest.mark.parametrize(
    ("kind", "farthest", "dice_after"),
    [
        ("infantry", 2, [3, 3, 0]),
        ("special_forces", 2, [3, 3, 3]),
        ("resistance", 2, [3, 3, 0]),
        ("armor", 3, [3, 3, 3, 3]),
        ("elite_armor", 3, [3, 3, 3, 3]),
        ("artillery", 1, [3, 0]),
    ],
)
def test_how_far_each_unit_moves_and_still_fights(kind, farthest, dice_after):
    for moved, dice in enumerate(dice_after):
        start = f"4,{10 - 2 * moved}"
        board = Board(f"{start}:{kind}", "4,12")
        assert max(board.moves(start).values()) == farthest
        assert board.move(start, "4,10").targets(start).get("4,12", 0) == dice


@pytest.mark.parametrize("terrain", ["forest", "town", "hedgerow"])
@pytest.mark.parametrize(("kind", "targets"), [("infantry", {}), ("resistance", {"4,12": 3})])
def test_only_the_resistance_fights_on_entering_cover(terrain, kind, targets):
    assert Board(f"4,8:{kind}", "4,12", **{terrain: "4,10"}).move("4,8", "4,10").targets("4,8") == targets


def test_the_resistance_goes_back_up_to_three_hexes_a_flag():
    ends, lost = Board("3,1:resistance").retreats("3,1", 1)
    assert ({where[0] for where in ends}, lost) == ({"4", "5", "6"}, 0)


@pytest.mark.parametrize(
    ("terrain", "kind", "cost"),
    [
        ("hill", "armor", 1),
        ("steep_hill", "armor", 2),
        ("steep_hill", "artillery", None),
        ("bluff", "infantry", 2),
        ("bluff", "artillery", None),
        ("bluff", "armor", 2),  # round by the open ground beside it,
        ("cliff", "infantry", 2),
        ("impassable_hill", "infantry", None),
        ("river", "infantry", None),
        ("bunker", "infantry", 1),
        ("bunker", "armor", None),
        ("hedgehog", "artillery", None),
    ],
)
def test_the_cost_of_a_step_up_from_the_beach(terrain, kind, cost):
    assert Board(f"4,12:{kind}", face="beach", **{terrain: "3,11"}).moves("4,12").get("3,11") == cost


@pytest.mark.parametrize(("terrain", "offers"), [("bluff", [("3,11", False)]), ("cliff", [])])
def test_infantry_takes_a_bluff_from_the_beach_but_not_a_cliff(terrain, offers):
    board = Board("4,12", "3,11::1 0,0", "beach", **{terrain: "3,11"})
    assert board.play(HQ, "4,12", "", "3,11", ["grenade star"]).offers == offers


@pytest.mark.parametrize(("start", "rows"), [("8,12", "78"), ("7,13", "5678")])
def test_wading_ashore(start, rows):
    board = Board(f"{start}:armor", "6,10", "beach")
    assert ({where[0] for where in board.moves(start)}, board.targets(start)) == (set(rows), {})


def test_bridges_that_touch_are_joined_only_by_a_span():
    river = {"river": "4,10 4,12 4,14", "bridge": "4,10 4,12"}
    assert Board("4,10:artillery", **river).moves("4,10").keys() == {"4,10", "4,8", "3,9", "3,11", "5,9", "5,11"}
    span = {"board": {"spans": [each("4,8 4,10 4,12 3,13")]}}
    assert Board("4,10:artillery", more=span, **river).moves("4,10").keys() == {"4,10", "4,8", "4,12"}


def test_a_bunker_shelters_only_the_side_that_starts_in_it():
    board = Board("5,11", "4,12 2,10", bunker="4,12")
    assert board.targets("5,11") == {"4,12": 2}
    assert board.move("4,12", "3,13").move("5,11", "4,12").targets("4,12") == {"4,12": 3}


def test_a_unit_of_an_army_is_a_garrison_like_any_other():
    axis = {"army": {"infantry": 1}, "tactics": {"deployment": "listed"}}
    board = Board("1,11", "2,10", more={"sides": {"axis": axis}}, bunker="0,12")
    assert board.targets("1,11") == {"0,12": 2, "2,10": 3}
    assert board.move("infantry_1", "0,14").move("1,11", "0,12").targets("infantry_1") == {"0,12": 3}


def test_a_sea_wall_shelters_only_the_allies():
    board = Board("5,11", "4,12", sea_wall="5,11 4,12")
    assert (board.targets("5,11"), board.targets("4,12")) == ({"4,12": 3}, {"5,11": 2})


def test_a_units_own_penalty_adds_to_the_best_cover():
    assert Board("5,11", "4,12", wire="5,11", forest="4,12", sandbags="4,12").targets("5,11") == {"4,12": 1}


def test_a_cards_bonus_can_make_a_battle_out_of_no_dice():
    board = Board("4,6", "4,12", forest="4,12")
    assert (board.targets("4,6"), board.targets("4,6", Card.FIREFIGHT)) == ({}, {"4,12": 1})


def test_infantry_may_cut_wire_in_place_of_its_battle():
    board = Board("5,11", "4,12", wire="5,11").play(HQ, "5,11", "", "wire 4,12")
    assert (board.hex("5,11").wire, board.unused) == (False, ["4,12"])


def test_armor_takes_ground_twice_but_attacks_only_twice():
    board = Board("5,11:armor", "4,12::1 3,13::1 2,14")
    board.play(HQ, "5,11", "", "4,12 3,13 2,14", [KILL_1, KILL_1], advance=True)
    assert (board.stands("5,11")[0], board.medals, board.unused) == ("3,13", (2, 0), ["2,14"])


def test_new_terrain_is_data():
    marsh = {"terrain": {"marsh": {"stop": True, "closed_to": ["armor"], "cover": {"infantry": 2}}}}
    board = Board("4,8 5,11:armor", "4,12", more=marsh, marsh="4,6 4,10 4,12")
    assert ("4,4" in board.moves("4,8"), "4,10" in board.moves("5,11")) == (False, False)
    assert board.move("4,8", "4,10").targets("4,8") == {"4,12": 1}


def test_left_is_the_players_own_and_a_border_hex_is_in_both_sections():
    board = Board("7,5 7,7 7,9", "1,5 1,17 1,19")
    assert board.orderable(Card.PROBE_LEFT) == {"7,5", "7,7"}
    assert board.orderable(Card.PROBE_LEFT, side=1) == {"1,17", "1,19"}
    assert board.orderable(Card.RECON_IN_FORCE, given="7,7") == {"7,5", "7,9"}
    assert board.orderable(Card.RECON_IN_FORCE, given="7,7 7,5") == set()


def test_a_counter_attack_stays_on_the_same_side_of_the_table():
    board = Board("7,5", "1,5 1,19").play(Card.PROBE_LEFT).play(Card.COUNTER_ATTACK, "1,5")
    assert board.told("card")[-1].facts["effect"] == "probe_right"
    assert Board().play(Card.COUNTER_ATTACK).told("card")[0].facts["effect"] == "nothing"


def test_a_counter_attack_from_the_air_rolls_its_own_sides_dice():
    assert Board().play(Card.AIR_POWER, strike="0,24").play(Card.COUNTER_ATTACK, strike="8,24").rolled == [2, 1]


def test_a_recon_draws_two_and_keeps_one():
    board = Board(more={"sides": {"allies": {"cards": 1}}}).play(Card.RECON_LEFT)
    assert [told.kind for told in board.told("draw", "discard")] == ["draw", "draw", "discard"]


def test_infantry_assault_moves_two_and_fights_or_three():
    board = Board("4,6", "4,12")
    assert max(board.moves("4,6", Card.INFANTRY_ASSAULT).values()) == 3
    assert board.play(Card.INFANTRY_ASSAULT, "4,6", "4,10", "4,12", section=hexes.LEFT).rolled == [3]


@pytest.mark.parametrize(("move", "rolled"), [("4,4", [2, 1]), ("4,10", [])])
def test_artillery_bombard_fires_twice_or_moves_three(move, rolled):
    board = Board("4,4:artillery", "4,12 4,14").play(Card.ARTILLERY_BOMBARD, "4,4", move, "4,12 4,14")
    assert board.rolled == rolled


def test_behind_enemy_lines_runs_through_woods_fights_and_runs_on():
    board = Board("4,4", "4,12", forest="4,6 4,8").play(Card.BEHIND_ENEMY_LINES, "4,4", "4,10 7,7", "4,12")
    assert (board.rolled, board.stands("4,4")[0]) == ([4], "7,7")


@pytest.mark.parametrize(("start", "roll", "rolls"), [("5,11", "flag star star", 1), ("8,12", "flag star star", 2)])
def test_an_ambush_stops_an_attacker_only_if_it_retreats(start, roll, rolls):
    target = "4,12" if start == "5,11" else "7,11"
    board = Board(start, target).give(1, Card.AMBUSH).play(HQ, start, "", target, [roll])
    assert (len(board.rolled), board.told("draw")[0].text.split()[0]) == (rolls, "axis")


@pytest.mark.parametrize(
    ("kind", "roll", "figures", "rolled"),
    [
        ("infantry", "infantry star armor", 3, [3, 3]),
        ("armor", "armor armor star", 3, [3, 3]),
        ("artillery", "grenade infantry armor", 1, [3]),
        ("artillery", "star flag flag", 2, [3, 3]),
    ],
)
def test_medics_roll_a_die_for_each_card_in_hand(kind, roll, figures, rolled):
    board = Board(f"5,11:{kind}", "4,12").give(0, Card.BARRAGE, Card.AIR_POWER)
    board.unit("5,11").figures = 1
    board.play(Card.MEDICS_AND_MECHANICS, "5,11", "", "4,12", [roll])
    assert (board.stands("5,11")[1], board.rolled) == (figures, rolled)


def test_their_finest_hour_orders_by_the_dice_and_shuffles_the_deck():
    board = Board("5,11 5,13:artillery", "4,12").give(0, Card.BARRAGE, Card.AIR_POWER)
    board.play(Card.THEIR_FINEST_HOUR, "5,11 5,13", "", "4,12 4,12", ["infantry star grenade"])
    assert (board.rolled, sum(board.battle.discards)) == ([3, 4, 4], 0)
    with pytest.raises(AssertionError):
        Board("5,11:armor").play(Card.THEIR_FINEST_HOUR, "5,11", rolls=["infantry"])


def test_a_spotter_turns_a_recon_into_air_power_in_its_section():
    more = {"sides": {"allies": {"air_spotters": each("8,24")}}}
    assert Board(more=more).play(Card.RECON_RIGHT, air=True, strike="0,24").rolled == [2]
    with pytest.raises(AssertionError):
        Board(more=more).play(Card.RECON_LEFT, air=True, strike="0,24")


@pytest.mark.parametrize(("kind", "after"), [("temporary", 0), ("permanent", 1), ("last_to_occupy", 1)])
def test_what_a_side_keeps_on_leaving_an_objective(kind, after):
    board = Board("4,10", more=objective("4,12", kind=kind)).move("4,10", "4,12")
    assert (board.medals, board.move("4,10", "4,14").medals) == ((1, 0), (after, 0))


@pytest.mark.parametrize(
    ("values", "medals"),
    [
        ({"hold": 2, "medals": 3}, [(0, 0), (0, 0), (3, 0)]),
        ({"kind": "majority"}, [(1, 0), (0, 0), (1, 0)]),
        ({"kind": "sole_control"}, [(1, 0), (0, 0), (0, 0)]),
        ({"kind": "permanent"}, [(1, 0), (1, 0), (1, 0)]),
    ],
)
def test_objectives_of_several_hexes(values, medals):
    board = Board("5,9 5,13", "3,11", more=objective("4,10 4,12 4,14", "both", **values))
    assert [board.move(*step).medals for step in (("5,9", "4,10"), ("3,11", "4,12"), ("5,13", "4,14"))] == medals


def test_the_last_to_occupy_takes_the_medal_from_the_other():
    board = Board("4,10", "3,11", more=objective("4,12", "both", kind="last_to_occupy"))
    assert board.move("4,10", "4,12").move("4,10", "4,14").move("3,11", "4,12").medals == (0, 1)


def test_a_turn_start_medal_waits_for_the_next_turn():
    board = Board("4,10", more=objective("4,12", turn_start=True)).play(HQ, "4,10", "4,12").skip()
    assert (board.medals, board.skip().medals) == ((0, 0), (1, 0))


def test_sudden_death_comes_at_the_end_of_the_turn():
    board = Board("4,10", "4,14", more=objective("4,12", kind="sudden_death")).play(HQ, "4,10", "4,12", "4,14")
    assert (board.rolled, board.result) == ([3], ("allies", Ending.SUDDEN_DEATH))


def test_leaving_by_an_exit_costs_a_hex_and_wins_a_medal():
    board = Board("1,11 2,12 8,0", more=objective("0,12", kind="exit"))
    assert (board.moves("1,11")["exit"], "exit" in board.moves("2,12")) == (2, False)
    assert (board.move("1,11", "exit").medals, board.stands("1,11")) == ((1, 0), (None, 4))


def test_artillery_does_not_leave_its_bunker_by_an_exit():
    board = Board(
        "0,10:artillery 0,12:artillery 0,14", more=objective("0,10 0,12 0,14", kind="exit"), bunker="0,12 0,14"
    )
    assert ["exit" in board.moves(where) for where in ("0,10", "0,12", "0,14")] == [True, False, True]


def test_the_score_stops_at_the_target():
    more = {"units": {"armor": {"medals": 2}}, "sides": {"allies": {"medals": 1}}}
    assert Board(axis="0,0:armor:1 0,2", more=more).play(Card.BARRAGE, strike="0,0", rolls=["flag " * 4]).medals == (
        1,
        0,
    )


def test_a_side_can_win_when_the_deck_runs_out():
    board = Board(more={"rules": {"empty_deck": "axis_wins"}})
    board.give(1, *(card for card in range(len(COPIES)) if card != HQ for _ in range(COPIES[card])))
    assert board.play(HQ).result == ("axis", Ending.DECK_RAN_OUT)


def test_paratroops_are_lost_on_units_on_rivers_and_on_each_other():
    board = Board(more={"sides": {"allies": {"paradrop": {"units": 5}}}}, river="4,4")
    paradrop.land(board.battle, board.tables, [0, 0, *map(cell, ["0,24", "4,4", "4,8", "4,8", "4,12"])])
    assert [told.facts["landed"] for told in board.told("paradrop")] == [False] * 4 + [True]
    assert (board.medals, board.stands("paratroops_5")) == ((0, 0), ("4,12", 4))


def test_a_figure_drifts_four_random_steps():
    """Of 7**4 walks, 1 + 6*6 + 4*12 + 90 come home: stays mixed with closed walks of 0, 2, 3 and 4 steps."""
    ends = [name(paradrop.drift(cell("4,12"), derive(1, key))) for key in range(3000)]
    assert_rate(ends.count("4,12"), 3000, 175 / 7**4)


def test_sides_that_cannot_meet_draw_at_the_limit():
    river = [[4, column] for column in range(0, 25, 2)] + [[3, column] for column in range(1, 25, 2)]
    settings = {"board.hexes": {"river": river}, "objectives": {}, "rules.turns": 3}
    settings |= {
        "sides.axis.units": {},
        "sides.axis.army": {"infantry": 2},
        "sides.allies.units.artillery_1.type": "armor",
    }
    result = sim.run("memoir44", set=settings, trials=200, jobs=1).to_dict()
    assert (result["endings"]["turn_limit"], result["turns"]["mean"]) == (200, 3)


def test_a_mirror_image_plays_alike_from_either_edge():
    """The Axis has the weaker Air Power, so the sides keep their names and change edges."""
    scores = []
    for top in ("axis", "allies"):
        settings = {"board": {"top": top}, "objectives": {}}
        settings |= {
            f"sides.{side}": {"army": {"infantry": 11, "armor": 2}, "medals": 3} for side in ("allies", "axis")
        }
        scores.append(GAME.prepare(sim.load("memoir44", set=settings).spec).play(0, 0, 1500).outcomes[0])
    assert abs(scores[0] - scores[1]) < 4.5 * np.sqrt(2 * 1500 / 4)
