"""The expansions' troops, nations and special rules, with the dice handed in."""

import pytest

from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.commissar import may_play
from sim.games.memoir44.rules.orders import has_spotter
from tests.games.memoir44.board import Board

HQ = Card.DIRECT_FROM_HQ


def allies(**keys):
    return {"sides": {"allies": keys}}


def axis(**keys):
    return {"sides": {"axis": keys}}


@pytest.mark.parametrize(("kind", "close", "far"), [("engineers", 3, 1), ("flame_tank", 2, 1), ("sniper", 1, 1)])
def test_cover_counts_for_less(kind, close, far):
    for start, dice in (("5,13", close), ("6,12", far)):
        assert Board(f"{start}:{kind}", "4,12", town="4,12").targets(start) == {"4,12": dice}


def test_engineers_cut_the_wire_that_they_attack_from():
    board = Board("6,12:engineers", "4,12", wire="5,13").play(HQ, "6,12", "5,13", "4,12")
    assert (board.rolled, board.hex("5,13").wire) == ([2], False)


@pytest.mark.parametrize(
    ("kind", "start", "target", "left"),
    [
        ("anti_tank", "5,13", "armor", 1),
        ("anti_tank", "6,12", "armor", 3),
        ("anti_tank", "5,13", "infantry", 4),
        ("early_anti_tank", "5,13", "armor", 1),
    ],
)
def test_an_anti_tank_guns_stars_hit_armor_if_it_has_not_moved(kind, start, target, left):
    board = Board(f"{start}:{kind}", f"4,12:{target}").play(HQ, start, "5,13", "4,12", ["star star flag"])
    assert (board.stands("4,12")[1], board.offers) == (left, [])


@pytest.mark.parametrize("card", [HQ, Card.INFANTRY_ASSAULT])
def test_an_early_anti_tank_gun_moves_or_battles(card):
    assert Board("6,12:early_anti_tank", "4,12").move("6,12", "5,13", card).targets("6,12") == {}


@pytest.mark.parametrize(("again", "figures"), [("armor star", 1), ("armor grenade", 0)])
def test_a_hit_on_a_tiger_stands_only_on_a_second_grenade(again, figures):
    board = Board("5,13", "4,12:tiger 0,0").play(HQ, "5,13", "", "4,12", ["armor grenade star", again])
    assert (board.stands("4,12")[1], len(board.told("reroll"))) == (figures, 1)


def test_big_guns_have_a_die_more_against_a_unit_that_they_have_hit_until_it_moves():
    board = Board("4,0:big_guns", "4,16")
    assert board.play(HQ, "4,0", "", "4,16", ["star"]).skip().targets("4,0") == {"4,16": 1}
    assert board.play(HQ, "4,0", "", "4,16", ["grenade"]).targets("4,0") == {"4,16": 2}
    assert board.move("4,16", "4,14").targets("4,0") == {"4,14": 1}


def test_a_sniper():
    board = Board("4,0:sniper", "4,14 2,4:armor", forest="4,4").move("4,0", "4,4")
    assert board.targets("4,0") == {"4,14": 1}
    assert Board("4,0:sniper", "4,4").play(HQ, "4,0", "", "4,4", ["star"]).stands("4,4")[1] == 3
    for roll, figures in (("infantry infantry star", 1), ("grenade star star", 0)):
        board = Board("4,2", "4,4:sniper 0,0").play(HQ, "4,2", "", "4,4", [roll])
        assert (board.stands("4,4")[1], board.medals) == (figures, (0, 0))


@pytest.mark.parametrize(
    ("kind", "move", "fighting_move", "dice"),
    [("mobile_artillery", 2, 1, 3), ("slow_armor", 2, 2, 3), ("ski_troops", 3, 3, 3), ("cavalry", 3, 3, 2)],
)
def test_how_far_they_move_and_still_battle(kind, move, fighting_move, dice):
    assert max(Board(f"4,0:{kind}").moves("4,0").values()) == move
    for hexes in range(1, move + 1):
        end, enemy = f"4,{2 * hexes}", f"4,{2 * hexes + 2}"
        targets = Board(f"4,0:{kind}", enemy).move("4,0", end).targets("4,0")
        assert targets == ({enemy: dice} if hexes <= fighting_move else {})


def test_japanese_infantry_has_a_die_more_in_close_assault_at_full_strength():
    board = Board("5,13:japanese_infantry 5,11:japanese_infantry:3 4,16:japanese_infantry", "4,12")
    assert [board.targets(at) for at in ("5,13", "5,11", "4,16")] == [{"4,12": 4}, {"4,12": 3}, {"4,12": 2}]


def test_japanese_infantry_may_move_two_hexes_only_into_a_close_assault():
    for end, targets in (("5,13", {"4,12": 4}), ("5,9", {})):
        assert Board("7,11:japanese_infantry", "4,12").move("7,11", end).targets("7,11") == targets


def test_japanese_infantry_must_ignore_a_flag_and_two_behind_sandbags():
    plain, dug_in = (Board("4,12:japanese_infantry", **terrain) for terrain in ({}, {"sandbags": "4,12"}))
    assert [plain.retreats("4,12", flags)[0] for flags in (1, 2)] == [{"4,12"}, {"5,11", "5,13"}]
    assert [dug_in.retreats("4,12", flags)[0] for flags in (2, 3)] == [{"4,12"}, {"5,11", "5,13"}]


def test_italians_go_up_to_three_hexes_a_flag_and_their_guns_may_stay():
    for kind, rows in (("italian_infantry", "567"), ("italian_artillery", "4567")):
        assert {at[0] for at in Board(f"4,12:{kind}").retreats("4,12", 1)[0]} == set(rows)


def test_the_high_command_loses_a_card_with_each_unit_down_to_its_least():
    board = Board("5,13 5,17", "4,12:infantry:1 4,16:infantry:1 0,0", "country", axis(cards=4, least_cards=3))
    board.give(1, *[Card.ATTACK_CENTRE] * 4).play(HQ, "5,13 5,17", "", "4,12 4,16", ["grenade star star"] * 2)
    assert (board.medals, board.battle.sides[1].cards, board.battle.sides[1].full_hand) == ((2, 0), 3, 3)


@pytest.mark.parametrize(
    ("start", "roll", "rolled"),
    [
        ("5,13", "grenade star star", [3, 1]),
        ("5,13", "star star star", [3]),
        ("5,13", "grenade flag star", [3]),
        ("6,12", "grenade star", [2]),
    ],
)
def test_one_figure_that_holds_against_a_close_assault_strikes_back(start, roll, rolled):
    board = Board(start, "4,12:infantry:2", "country", axis(strike_back=1), town=start)
    board.play(HQ, start, "", "4,12", [roll, "infantry"])
    assert (board.rolled, board.stands(start)[1]) == (rolled, 5 - len(rolled))


def test_no_unit_strikes_back_from_the_sea_or_against_an_ambush():
    at_sea = Board("6,12", "7,13:infantry:1", "beach", axis(strike_back=1)).play(HQ, "6,12", "", "7,13")
    board = Board("5,13:infantry:2", "4,12", "country", allies(strike_back=1)).give(1, Card.AMBUSH)
    assert (at_sea.rolled, board.play(HQ, "5,13", "", "4,12", ["grenade star star"]).rolled) == ([3], [3, 3])


@pytest.mark.parametrize(
    ("card", "given", "more"),
    [
        (Card.RECON_LEFT, "8,0", True),
        (Card.RECON_LEFT, "8,0 8,2", False),
        (Card.RECON_IN_FORCE, "8,0 8,12 8,24", True),
        (Card.RECON_IN_FORCE, "8,0 8,2 8,12 8,24", False),
        (HQ, "8,0 8,2 8,4 8,12", True),
        (Card.DIG_IN, "8,0 8,2 8,4 8,12 8,14", False),
        (Card.ARMOR_ASSAULT, "8,0", True),
        (Card.AMBUSH, "", False),
    ],
)
def test_marines_order_one_more_unit(card, given, more):
    board = Board("8,0 8,2 8,4 8,12 8,14 8,22 8,24", "0,0", "country", allies(extra_orders=1))
    assert bool(board.orderable(card, given=given)) == more


def test_the_extra_order_is_only_for_the_cards_own_sections():
    assert Board("8,0 8,12", "0,0", "country", allies(extra_orders=1)).orderable(Card.PINCER_MOVE) == {"8,0"}


def test_blitz():
    board = Board(
        "8,12:armor", "0,12", "country", {"sides": {"allies": {"armor_move": 2}, "axis": {"air_strikes": True}}}
    )
    assert max(board.moves("8,12").values()) == 2
    assert [has_spotter(board.battle, side) for side in range(2)] == [False, True]
    board.skip().play(Card.RECON_CENTRE, air=True, strike="8,12", rolls=["star"])
    assert (board.stands("8,12")[1], board.told("discard")) == (2, [])


@pytest.mark.parametrize(("terrain", "end"), [({}, "3,13"), ({"jungle": "4,12"}, "4,12")])
def test_in_the_desert_armor_moves_a_hex_before_its_overrun_unless_it_is_stopped(terrain, end):
    board = Board("5,13:armor", "4,12:infantry:1 2,14", "country", allies(overrun_move=True), **terrain)
    board.play(HQ, "5,13", "5,13 3,13", "4,12 2,14", ["grenade " * (1 if terrain else 3)], advance=True)
    assert (board.stands("5,13")[0], len(board.rolled)) == (end, 2)


def night(visibility, **rules):
    return Board("6,12:artillery", "4,12 3,13", "country", {"rules": {"visibility": visibility, **rules}})


def test_night_limits_the_range():
    assert [list(night(seen).targets("6,12")) for seen in (1, 2, 3)] == [[], ["4,12"], ["4,12", "3,13"]]


@pytest.mark.parametrize("card", [Card.BARRAGE, Card.AIR_POWER])
def test_by_night_a_strike_orders_one_unit(card):
    board = night(5).play(card, "6,12", "", "4,12", ["star star star"])
    assert (board.stands("4,12")[1], "dark" in board.told("card")[0].text) == (4, True)


@pytest.mark.parametrize(("light", "start", "after"), [("dawn", 1, 3), ("dawn", 5, 6), ("dusk", 6, 4), ("dusk", 2, 1)])
def test_each_star_changes_the_visibility_before_one_sides_turn(light, start, after):
    board = night(start, light=light).play(HQ)
    assert board.rolled == []
    assert board.play(HQ, rolls=["star star flag grenade"]).battle.visibility == after
    assert len(board.skip().skip().rolled) == 1 + (after not in (1, 6))


def test_a_second_bombard_may_replace_air_power():
    deck = Board("8,0", "0,0", "country", {"rules": {"air_power_as_bombard": True}}).battle.deck
    assert (deck[Card.AIR_POWER], deck[Card.ARTILLERY_BOMBARD], deck.sum()) == (0, 2, 60)


def with_commissar(chosen):
    hand = ["Probe Left", "Attack Centre", "Recon Right", "Counter-Attack", "Ambush"]
    return Board("5,13", "4,12", "country", allies(commissar=True, hand=hand, commissar_card=chosen))


def test_a_commissar_allows_only_his_card_a_recon_or_a_counter_attack():
    ours = with_commissar("Probe Left").battle.sides[0]
    playable = {card for card in Card if card < len(ours.hand) and ours.hand[card] and may_play(ours, card)}
    assert playable == {Card.PROBE_LEFT, Card.RECON_RIGHT, Card.COUNTER_ATTACK}


def test_the_next_card_is_chosen_before_the_draw_and_only_when_his_is_played():
    assert with_commissar("Probe Left").play(Card.RECON_LEFT).told("commissar") == []
    told = with_commissar("Probe Left").play(Card.PROBE_LEFT).told("commissar", "draw")
    assert [each.kind for each in told] == ["commissar", "draw"]


@pytest.mark.parametrize(("chosen", "rolls"), [("Probe Left", 2), ("Ambush", 1)])
def test_ambush_is_played_from_the_hand_only(chosen, rolls):
    board = with_commissar(chosen)
    board.battle.core.side = 1
    assert len(board.play(HQ, "4,12", "", "5,13").rolled) == rolls
