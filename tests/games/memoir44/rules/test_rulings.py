"""Rulings from the publisher's FAQ, its examples of sight over hills, and the tests of an independent engine."""

import pytest

from sim.games.memoir44.enums import Ending
from sim.games.memoir44.rules import orders
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.hexes import ANYWHERE
from sim.games.memoir44.rules.wire_and_sandbags import may_clear_wire
from tests.games.memoir44.board import Board, cell

HQ = Card.DIRECT_FROM_HQ
KILL_1, FLAG = "grenade star star", "flag star star"


@pytest.mark.parametrize(
    ("blockers", "flags", "ends", "lost"),
    [
        ("3,11 2,12 2,14", 3, {"3,13"}, 1),
        ("3,11 3,13", 2, {"4,12"}, 1),
        ("3,11 3,13", 1, {"4,12"}, 0),
        ("1,9 1,11 1,13 1,15", 3, {"2,10", "2,12", "2,14"}, 0),
        ("", 2, {"3,11", "3,13", "2,10", "2,12", "2,14"}, 0),
    ],
)
def test_a_unit_that_may_ignore_one_flag(blockers, flags, ends, lost):
    assert Board(axis=f"4,12 {blockers}", sandbags="4,12").retreats("4,12", flags) == (ends, lost)


@pytest.mark.parametrize(
    ("unit", "blockers", "flags", "ends", "lost"),
    [
        ("4,12", "2,10 2,12 2,14", 3, {"3,11", "3,13"}, 2),
        ("4,12", "3,11", 2, {"2,12", "2,14"}, 0),
        ("4,12", "3,11 3,13", 1, {"4,12"}, 1),
        ("1,15", "", 3, {"0,14", "0,16"}, 2),
    ],
)
def test_the_longest_retreat_must_be_taken(unit, blockers, flags, ends, lost):
    assert Board(axis=f"{unit} {blockers}").retreats(unit, flags) == (ends, lost)


def test_a_last_figure_that_cannot_retreat_gives_a_medal():
    board = Board(axis="0,0::1 0,24")
    assert (board.flag("0,0", 1), board.medals) == ((None, 0), (1, 0))


def test_a_defender_that_ignores_the_flag_leaves_no_ground_to_take():
    board = Board("5,11", "4,12", sandbags="4,12").play(HQ, "5,11", attacks="4,12", rolls=["flag star"])
    assert (board.stands("4,12"), board.offers) == (("4,12", 4), [])


@pytest.mark.parametrize(("flags", "left"), [(1, ("4,12", 2)), (2, ("4,12", 1)), (3, (None, 0))])
def test_artillery_in_its_bunker_never_retreats(flags, left):
    assert Board(axis="4,12:artillery 0,0", bunker="4,12").flag("4,12", flags) == left


@pytest.mark.parametrize("where", ["6,12", "7,13", "8,12"])
def test_there_is_no_retreat_into_the_ocean(where):
    assert Board(where, face="beach").flag(where, 1) == (where, 3)


@pytest.mark.parametrize("obstacle", ["wire", "hedgerow"])
def test_a_retreat_passes_through_wire_and_hedgerows_or_ends_there(obstacle):
    board = Board(axis="4,12:armor 3,11 2,12", **{obstacle: "3,13 2,14"})
    assert board.flag("4,12", 2) == ("2,14", 3)
    assert [board.hex(where).wire for where in ("3,13", "2,14")] == [obstacle == "wire"] * 2


@pytest.mark.parametrize(
    ("terrain", "unit", "one", "other", "is_clear"),
    [
        ({"hill": "4,16 4,20 4,22"}, "", "4,16", "4,22", False),
        ({"hill": "6,18 8,16"}, "7,17", "6,18", "8,16", False),
        ({"hill": "6,8 7,7 8,8", "town": "7,9"}, "", "6,8", "8,8", True),
        ({"hill": "0,22 1,21 1,23 2,22"}, "", "0,22", "2,22", True),
        ({"hill": "0,8 1,7 1,9"}, "", "3,7", "0,8", False),
        ({"hill": "6,2 8,2"}, "", "6,2", "8,2", True),
        ({"hill": "8,12", "town": "7,13"}, "", "8,12", "6,14", False),
        ({"hill": "0,2 1,1 1,3"}, "", "3,1", "1,1", True),
    ],
)
def test_sight_over_hills(terrain, unit, one, other, is_clear):
    board = Board(axis=f"0,24 {unit}", **terrain)
    assert (board.sees(one, other), board.sees(other, one)) == (is_clear, is_clear)


@pytest.mark.parametrize(
    ("allies", "axis", "terrain", "expected"),
    [
        ("4,12", "3,9 5,15", {"forest": "4,10 5,13"}, [{"3,9": 2, "5,15": 2}]),
        ("4,12", "3,9 5,15", {"forest": "3,11 4,14"}, [{"3,9": 2, "5,15": 2}]),
        ("4,12", "2,12 6,12", {"forest": "3,11 5,11"}, [{"2,12": 2, "6,12": 2}]),
        ("4,12", "2,12", {"forest": "3,11 3,13"}, [{}]),
        ("8,10 8,12", "8,8", {}, [{"8,8": 3}, {}]),
        ("8,14", "8,8 8,10", {}, [{"8,10": 2}]),
        ("8,12", "8,16", {"forest": "8,16"}, [{"8,16": 1}]),
        ("4,12:armor", "4,14", {"town": "4,12 4,14"}, [{}]),
        ("4,12 4,16:armor", "4,14", {"forest": "4,14", "sandbags": "4,14"}, [{"4,14": 2}, {"4,14": 1}]),
        ("4,12 4,16", "4,14", {"hill": "4,14 4,16", "sandbags": "4,14"}, [{"4,14": 2}, {"4,14": 2}]),
        (
            "0,0:artillery",
            "0,4 0,6 0,8",
            {"forest": "0,4", "town": "0,6", "sandbags": "0,8"},
            [{"0,4": 3, "0,6": 2, "0,8": 2}],
        ),
        ("4,12", "4,14 4,8", {}, [{"4,14": 3}]),
    ],
)
def test_targets_and_dice(allies, axis, terrain, expected):
    board = Board(allies, axis, **terrain)
    assert [board.targets(word.partition(":")[0]) for word in allies.split()] == expected


@pytest.mark.parametrize(
    ("kind", "own", "theirs", "dice"),
    [
        ("infantry", "open", "hill", [2, 1, 0]),
        ("infantry", "hill", "hill", [3, 2, 1]),
        *[("infantry", "open", cover, [2, 1, 0]) for cover in ("forest", "town", "hedgerow")],
        *[("armor", "open", cover, [1, 1, 1]) for cover in ("forest", "town", "hedgerow")],
    ],
)
def test_cover_at_each_range(kind, own, theirs, dice):
    for target, expected in zip(("4,2", "4,4", "4,6"), dice, strict=True):
        terrain = {own: f"4,0 {target}"} if own == theirs else {own: "4,0", theirs: target}
        assert Board(f"4,0:{kind}", target, **terrain).targets("4,0").get(target, 0) == expected


def test_an_overrun_must_go_against_an_adjacent_enemy():
    board = Board("5,11:armor", "4,12::1 3,13 4,18").play(HQ, "5,11", "", "4,12", [KILL_1], advance=True)
    assert (board.offers, board.targets("5,11")) == ([("4,12", True)], {"3,13": 3})


def test_infantry_has_no_second_attack():
    board = Board("5,11", "4,12::1 3,13").play(HQ, "5,11", "", "4,12 3,13", [KILL_1], advance=True)
    assert (board.stands("5,11"), board.rolled, board.unused) == (("4,12", 4), [3], ["3,13"])


def test_a_kill_at_range_gives_no_ground():
    board = Board("6,12", "4,12::1 0,0").play(HQ, "6,12", "", "4,12", ["grenade star"])
    assert (board.medals, board.offers) == ((1, 0), [])


@pytest.mark.parametrize(("advance", "end"), [(True, "4,12"), (False, "5,11")])
def test_the_defender_retreats_and_then_the_attacker_may_advance(advance, end):
    board = Board("5,11", "4,12").play(HQ, "5,11", "", "4,12", [FLAG], advance)
    assert [told.kind for told in board.told("retreat", "take_ground")] == ["retreat"] + ["take_ground"] * advance
    assert board.stands("4,12")[0] in ("3,11", "3,13")
    assert board.stands("5,11") == (end, 4)


@pytest.mark.parametrize(("start", "move", "offers"), [("6,10", "5,11", []), ("5,11", "", [("4,12", False)])])
def test_only_a_unit_that_has_not_moved_takes_a_hedgerow(start, move, offers):
    board = Board(start, "4,12::1 0,0", hedgerow="4,12").play(HQ, start, move, "4,12", ["grenade star"])
    assert (board.medals, board.offers) == ((1, 0), offers)


@pytest.mark.parametrize(("kind", "roll"), [("infantry", "grenade star"), ("armor", KILL_1)])
def test_a_unit_that_entered_wire_takes_no_ground(kind, roll):
    board = Board(f"6,10:{kind}", "4,12::1 0,0", wire="5,11").play(HQ, "6,10", "5,11", "4,12", [roll])
    assert (board.medals, board.offers) == ((1, 0), [])


def test_armor_takes_a_steep_hill_and_overruns():
    board = Board("5,11:armor", "4,12::1 3,13", steep_hill="4,12")
    board.play(HQ, "5,11", "", "4,12 3,13", ["grenade star"], advance=True)
    assert (board.stands("5,11"), board.rolled) == (("4,12", 3), [2, 3])


def test_the_last_medal_ends_the_game_before_any_advance():
    board = Board("5,11", "4,12::1 0,0", more={"sides": {"allies": {"medals": 1}}})
    board.play(HQ, "5,11", "", "4,12", [KILL_1], advance=True)
    assert (board.result, board.offers, board.told("draw")) == (("allies", Ending.MEDALS), [], [])


def test_air_power_takes_a_touching_group_of_four():
    row = ["2,4", "2,6", "2,8", "2,10", "2,12"]
    board = Board(axis=" ".join([*row, "6,20"]))
    orders.activate_card(board.battle, 0, Card.AIR_POWER, ANYWHERE)

    def next_after(*named):
        for where in named:
            orders.select_unit(board.battle.command, board.unit(where))
        return {where for where in [*row, "6,20"] if orders.may_strike(board.battle, board.unit(where))}

    assert next_after("2,6") == {"2,4", "2,8"}
    assert next_after("2,8", "2,10") == {"2,4", "2,12"}
    assert next_after("2,12") == set()


@pytest.mark.parametrize(("card", "roll"), [(Card.AIR_POWER, "flag armor"), (Card.BARRAGE, "flag armor armor armor")])
def test_no_flag_from_the_air_is_ignored(card, roll):
    board = Board(axis="4,12", sandbags="4,12").play(card, strike="4,12", rolls=[roll])
    assert board.stands("4,12")[0] in ("3,11", "3,13")


def test_strikes_ignore_cover():
    board = Board("6,12", "4,12", forest="4,12 6,12").play(Card.AIR_POWER, strike="4,12")
    board.battle.deck[Card.AIR_POWER] += 1  # a second copy, for the Axis
    board.play(Card.AIR_POWER, strike="6,12").play(Card.BARRAGE, strike="4,12")
    assert board.rolled == [2, 1, 4]


@pytest.mark.parametrize(("card", "left"), [(Card.AIR_POWER, 2), (Card.BARRAGE, 4)])
def test_stars_hit_only_for_air_power(card, left):
    assert Board(axis="4,12").play(card, strike="4,12").stands("4,12") == ("4,12", left)


def test_close_assault_orders_those_next_to_an_enemy():
    board = Board("6,8 6,10 6,12 6,14", "5,13")
    assert board.orderable(Card.CLOSE_ASSAULT) == {"6,12", "6,14"}
    assert board.play(Card.CLOSE_ASSAULT, "6,12 6,14", "", "5,13 5,13").rolled == [4, 4]


@pytest.mark.parametrize(("card", "target"), [(Card.FIREFIGHT, "5,13"), (Card.ARMOR_ASSAULT, "5,11")])
def test_armor_rolls_four_dice_with_a_bonus(card, target):
    assert Board("5,9:armor", target).play(card, "5,9", "", target).rolled == [4]


@pytest.mark.parametrize(
    ("card", "kind"), [(Card.ARMOR_ASSAULT, "infantry"), (Card.MOVE_OUT, "armor"), (Card.DIG_IN, "armor")]
)
def test_a_side_without_the_arm_orders_any_one_unit(card, kind):
    board = Board(f"6,10:{kind} 8,0:{kind}", "4,12")
    assert (board.orderable(card), board.orderable(card, given="6,10")) == ({"6,10", "8,0"}, set())
    board.play(card, "6,10", "5,11", "4,12")
    assert (board.stands("6,10")[0], board.rolled, board.hex("5,11").sandbags) == ("5,11", [3], False)


def test_dig_in_gives_four_units_sandbags_and_nothing_else():
    four = "5,11 8,0 8,2 8,4"
    board = Board(f"{four} 8,6", "4,12")
    assert board.orderable(Card.DIG_IN, given=four) == set()
    board.play(Card.DIG_IN, four, "6,10", "4,12")
    assert [board.hex(where).sandbags for where in [*four.split(), "8,6"]] == [True] * 4 + [False]
    assert board.unused == ["6,10", "4,12"]


def test_leaving_a_hedgerow_is_a_move_of_one_hex():
    assert set(Board("4,12:armor", hedgerow="4,12").moves("4,12").values()) == {0, 1}


@pytest.mark.parametrize(("hedgerow", "is_allowed"), [("5,19", False), ("5,17", True)])
def test_a_hedgerow_is_entered_only_as_the_first_step(hedgerow, is_allowed):
    assert (hedgerow in Board("5,15", hedgerow=hedgerow).moves("5,15")) == is_allowed


def test_a_third_step_cannot_be_on_to_the_beach():
    moves = Board("1,11:armor", face="beach").moves("1,11")
    assert ("3,11" in moves, "3,15" in moves, "4,12" in moves) == (True, True, False)


@pytest.mark.parametrize(("wire", "is_allowed"), [("4,12", False), ("5,11", True)])
def test_only_infantry_that_could_fight_removes_wire(wire, is_allowed):
    board = Board("6,10", wire=wire).move("6,10", wire)
    assert may_clear_wire(board.battle, board.unit("6,10")) == is_allowed


@pytest.mark.parametrize(("move", "is_kept"), [("5,11", False), ("6,10", True)])
def test_sandbags_go_when_their_unit_moves(move, is_kept):
    board = Board("6,10", sandbags="6,10").play(HQ, "6,10", move)
    assert (board.battle.hexes[cell("6,10")].sandbags, board.battle.sandbags) == (is_kept, is_kept)
