"""Platoon and company morale, and the rest of the Starting step."""

import pytest

from sim.games.flames_of_war.enums import Status
from sim.games.flames_of_war.rules import ambush, morale
from tests.games.flames_of_war.position import ATTACKER, DEFENDER, Position, area, unit

EAGER = {"sides__defender__weights": "v1"}  # it springs an ambush as soon as it may
SHOOTER = {"a": unit("rifle", 36, 10)}
OTHERS = {f"p{number}": unit("post", 60 + number, 30) for number in range(3)}
BESIDE, AWAY = ({"hq": unit("post", 36, y, headquarters=True)} for y in (23, 30))


def after_a_loss(teams, left, dice, others=None, **keys):
    position = Position(
        SHOOTER, {"d": unit(f"{teams} post", 36, 20, models_left=left + 1, **keys)} | OTHERS | (others or {})
    )
    position.fire("a", "d", "6 1").do(morale.check_platoons, dice=dice)
    return position


def test_exactly_half_is_not_below_half():
    assert after_a_loss(4, 2, "").status("d") == Status.ON_TABLE


@pytest.mark.parametrize(("motivation", "needed"), [("reluctant", 5), ("confident", 4), ("fearless", 3)])
def test_below_half_it_tests_once_for_the_step(motivation, needed):
    assert after_a_loss(5, 2, f"{needed - 1}", motivation=motivation).status("d") == Status.FLED
    position = after_a_loss(5, 2, f"{needed}", motivation=motivation)
    position.do(morale.check_platoons)
    assert position.status("d") == Status.ON_TABLE


def test_bailed_out_tanks_count_on_neither_side():
    for left, dice, status in ((3, "", Status.ON_TABLE), (2, "3", Status.FLED)):
        position = Position({"a": unit("pak40", 36, 10)}, {"d": unit("4 hulk", 36, 20, models_left=left)})
        position.fire("a", "d", "61 1 1").do(morale.check_platoons, dice=dice)
        assert position.status("d") == status


def test_the_commander_lends_a_re_roll_at_his_own_risk():
    assert after_a_loss(5, 2, "3 4", BESIDE).status("d") == Status.ON_TABLE
    assert after_a_loss(5, 2, "3 3", BESIDE).status("hq") == Status.WIPED_OUT
    assert after_a_loss(5, 2, "3", AWAY).status("hq") == Status.ON_TABLE


def test_a_lone_survivor_tests_in_its_own_turn():
    position = Position(SHOOTER, {"d": unit("2 post", 36, 20, models_left=1)} | OTHERS).start(ATTACKER, 1)
    assert position.start(DEFENDER, 1, "4").status("d") == Status.ON_TABLE
    assert position.start(DEFENDER, 2, "3").status("d") == Status.FLED
    assert Position(SHOOTER, {"d": unit("2 hmg", 36, 20, models_left=1)}).start(DEFENDER, 1).left("d") == 1


@pytest.mark.parametrize(
    ("lost", "hq", "dice", "breaks"),
    [(3, AWAY, "", False), (4, AWAY, "4", False), (4, AWAY, "3", True), (4, {}, "", True)],
)
def test_company_morale(lost, hq, dice, breaks):
    position = Position(SHOOTER, OTHERS | hq, sides__defender__platoons_destroyed=lost).start(DEFENDER, 1, dice)
    assert position.result == ((ATTACKER, "company_morale") if breaks else None)


@pytest.mark.parametrize(("starts", "breaks"), [("ambush", False), ("reserve", True)])
def test_an_ambush_counts_for_it_and_a_reserve_does_not(starts, breaks):
    settings = {"sides__defender__platoons_destroyed": 4, "sides__defender__ambushes": int(starts == "ambush")}
    position = Position(SHOOTER, OTHERS | {"d": {"type": "post", "starts": starts}}, **settings)
    assert bool(position.start(DEFENDER, 1).result) == breaks


def test_company_morale_comes_before_the_victory_check():
    position = Position({"a": unit("post", 10, 40)}, OTHERS, sides__attacker__platoons_destroyed=2)
    assert position.start(ATTACKER, 1).result == (DEFENDER, "company_morale")


def test_the_order_of_the_starting_step():
    defenders = OTHERS | AWAY | {"lone": unit("2 post", 20, 20, models_left=1, pinned=True)}
    defenders |= {"tanks": unit("2 hulk", 50, 20), "hidden": {"type": "post", "starts": "ambush"}}
    tactics = {"ambush_at": 48, "withdraw_first": ["p0"]}
    position = Position(SHOOTER, defenders, sides__defender__ambushes=1, sides__defender__tactics=tactics, **EAGER)
    position.battle.sides[DEFENDER].lost_before = 7
    position.mark("tanks", 1, is_bailed_out=True, is_bogged=True).start(DEFENDER, 6, "66666")
    kinds = (
        "turn",
        "lone_survivor",
        "company_morale",
        "remove_objective",
        "ambush",
        "withdraw",
        "rally",
        "remount",
        "free",
    )
    assert position.kinds() == list(kinds)


def test_rallying_remounting_and_getting_free():
    pinned = {"d": unit("post", 36, 20, pinned=True)}
    assert Position(SHOOTER, pinned).start(DEFENDER, 1, "3")["d"].is_pinned
    assert not Position(SHOOTER, pinned | BESIDE).start(DEFENDER, 1, "3 4")["d"].is_pinned
    for tanks, flag, dice in (("sherman", "is_bailed_out", "4 3"), ("stug", "is_bailed_out", "34 33")):
        position = Position(SHOOTER, {"d": unit(f"2 {tanks}", 36, 20)}).mark("d", **{flag: True})
        assert position.start(DEFENDER, 1, dice)["d"].working == 1
    position = Position(SHOOTER, {"d": unit("2 stug", 36, 20, skill="veteran")}).mark("d", is_bogged=True)
    assert position.start(DEFENDER, 1, "3 2")["d"].working == 1


@pytest.mark.parametrize(
    ("tank", "hq", "dice", "working"),
    [("sherman", BESIDE, "3 4", 1), ("sherman", AWAY, "3", 0), ("stug", BESIDE, "3 3", 0)],
)
def test_the_commander_repeats_a_crews_test_but_no_die_is_re_rolled_twice(tank, hq, dice, working):
    position = Position(SHOOTER, {"d": unit(tank, 36, 20)} | hq).mark("d", is_bailed_out=True)
    assert position.start(DEFENDER, 1, dice)["d"].working == working


class TestArrivals:
    @staticmethod
    def may_ambush(team, y, areas=None):
        hidden = {"d": {"type": team, "starts": "ambush"}}
        position = Position({"a": unit("post", 36, 20)}, hidden, areas=areas, sides__defender__ambushes=1)
        return ambush.may_ambush_at(position.battle, position["d"], *position.spec.table.centred((36, y)))

    def test_where_an_ambush_may_go(self):
        assert [self.may_ambush("post", y) for y in (10, 24, 24.1)] == [False, False, True]
        assert [self.may_ambush("pak40", y) for y in (36, 36.1)] == [False, True]
        assert self.may_ambush("pak40", 30, area("crops", 36, 30, 4, 4))
        assert self.may_ambush("pak40", 30, area("hill", 36, 25, 4, 4))

    @pytest.mark.parametrize("is_dug_in", [False, True])
    def test_it_fires_in_full_and_is_dug_in_only_if_the_rules_say(self, is_dug_in):
        hidden, rules = {"d": {"type": "hmg", "starts": "ambush"}}, {"ambush_dug_in": is_dug_in}
        position = Position(
            {"a": unit("post", 10, 20)},
            hidden,
            rules | {"prepared_positions": True},
            sides__defender__ambushes=1,
            **EAGER,
        )
        position.start(DEFENDER, 1)
        assert (position.teams("d")[0].is_dug_in, position.volley("d", "a")[0]) == (is_dug_in, 6)

    @pytest.mark.parametrize(
        ("first", "turn", "dice", "arrive"),
        [
            (1, 1, "4", 0),
            (1, 1, "5", 1),
            (1, 2, "56", 2),
            (1, 2, "44", 0),
            (1, 3, "444", 1),
            (3, 2, "", 0),
            (3, 3, "5", 1),
        ],
    )
    def test_reserves(self, first, turn, dice, arrive):
        waiting = {f"r{number}": {"type": "walker", "starts": "reserve"} for number in range(3)}
        position = Position(SHOOTER | waiting, OTHERS, {"reserves_from": first}).start(ATTACKER, turn, dice)
        assert [facts["position"][1] for facts in position.facts("arrive")] == [0] * arrive

    def test_dawn_is_rolled_for_from_the_defenders_turn_3(self):
        position = Position(SHOOTER, OTHERS, {"light": "dawn", "withdraw_at": 9}).start(DEFENDER, 2).start(ATTACKER, 3)
        assert position.start(DEFENDER, 3, "4").battle.is_dark
        assert not position.start(DEFENDER, 4, "45").battle.is_dark
