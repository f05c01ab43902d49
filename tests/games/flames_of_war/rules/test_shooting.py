"""Direct fire. Dice come in this order: a team's rolls to hit, then each hit's save and firepower test."""

import pytest

from sim.games.flames_of_war.enums import Status
from sim.games.flames_of_war.rules import pinning
from sim.games.flames_of_war.rules.line_of_sight import may_be_targeted
from tests.games.flames_of_war.position import DEFENDER, Position, area, unit


def duel(shooter, target, gap=10, areas=None, rules=None, **keys):
    return Position({"a": unit(shooter, 36, 10)}, {"d": unit(target, 36, 10 + gap, **keys)}, rules, areas)


@pytest.mark.parametrize(
    ("team", "halted", "moved", "pinned"),
    [("rifle", 1, 1, 1), ("rifle_mg", 2, 1, 1), ("mg", 3, 1, 2), ("smg", 3, 3, 3), ("hmg", 6, 3, 3), ("zis3", 2, 0, 1)],
)
def test_dice(team, halted, moved, pinned):
    position = duel(team, "post", 4)
    assert position.volley("a", "d")[0] == halted
    assert position.volley("a", "d", on_the_move=True)[0] == moved
    position["a"].is_pinned = True
    assert position.volley("a", "d")[0] == pinned
    position["a"].is_pinned = False
    assert position.mark("a", has_moved=True).volley("a", "d")[0] == moved


def test_a_tanks_machine_guns():
    position = duel("sherman", "post")
    assert position.volley("a", "d")[0] == 2 + 3
    assert position.volley("a", "d", main_guns=False)[0] == 3 + 1 + 1
    assert position.mark("a", has_moved=True).volley("a", "d")[0] == 1 + 3
    assert duel("sherman", "post", 16.1).volley("a", "d")[0] == 2
    assert duel("firefly", "post").volley("a", "d")[0] == 3  # its gun has no HE


def test_a_target_at_the_double_draws_twice_the_dice():
    position = duel("mg", "post")
    position["d"].has_doubled = True
    assert position.volley("a", "d")[0] == 6


@pytest.mark.parametrize(("skill", "score"), [("conscript", 2), ("trained", 3), ("veteran", 4)])
def test_the_score_goes_by_the_targets_skill(skill, score):
    assert duel("pak40", "hulk", skill=skill).needs("a", "d") == score


def test_modifiers_add_up():
    crops = area("crops", 36, 28, 10, 10)
    assert duel("pak40", "hulk", 16).needs("a", "d") == 3  # going to ground does nothing in the open
    assert duel("pak40", "hulk", 16.01).needs("a", "d") == 4
    assert duel("pak40", "hulk", 16, crops).mark("d", has_fired=True).needs("a", "d") == 4
    assert duel("pak40", "hulk", 16, crops).needs("a", "d") == 5
    assert duel("pak40", "hulk", 17, crops).needs("a", "d") == 6
    assert duel("is2", "hulk").mark("a", has_moved=True).needs("a", "d") == 4


def test_dug_in_veterans_gone_to_ground_cannot_be_hit_at_long_range():
    assert duel("hmg", "post", 17, skill="veteran", dug_in=True).volley("a", "d", 6) == (0, 0)


def test_what_conceals():
    assert duel("hmg", "post").mark("d", has_fired=True).needs("a", "d") == 4  # infantry that lies still
    assert duel("hmg", "post").mark("d", has_moved=True).needs("a", "d") == 3
    assert duel("hmg", "hmg").needs("a", "d") == 3
    assert duel("hmg", "hmg", dug_in=True).needs("a", "d") == 5
    assert duel("hmg", "hmg", areas=area("hedge", 36, 15, 10, 1)).needs("a", "d") == 5
    assert duel("hmg", "hmg", areas=area("crops", 36, 10, 10, 4)).needs("a", "d") == 3  # the shooter's own field
    assert duel("hmg", "hmg", rules={"light": "night"}).needs("a", "d") == 5


def test_half_of_the_targets_must_qualify():
    assert duel("hmg", "4 post").mark("d", 2, has_moved=True).needs("a", "d") == 5
    assert duel("hmg", "4 post").mark("d", 3, has_moved=True).needs("a", "d") == 3


def test_range_sight_and_arc():
    wood = area("woods", 36, 25, 20, 14)  # from 18 to 32
    assert [duel("rifle", "post", gap).valid("a", "d") for gap in (16, 16.01)] == [1, 0]
    assert [duel("hmg", "post", gap, wood).valid("a", "d") for gap in (14, 14.1, 23)] == [1, 0, 0]
    assert [duel(tank, "post", -5).valid("a", "d") for tank in ("stug", "panzer_iv")] == [0, 1]


def test_at_night_only_fire_gives_away_what_is_beyond_the_roll():
    position = duel("hmg", "post", 13, rules={"light": "night"})
    assert (position.valid("a", "d", 12), position.valid("a", "d", 16)) == (0, 1)
    assert position.mark("d", has_fired=True).valid("a", "d", 12) == 1


@pytest.mark.parametrize(
    ("target", "keys", "flags", "saving", "killing"),
    [
        ("post", {}, {}, "3", "2"),
        ("hmg", {}, {}, "3", "2"),
        ("hmg", {}, {"has_fired": True}, "5", "4"),
        ("post", {"dug_in": True}, {}, "2 3", "2 4"),
        ("pak40", {}, {"has_fired": True}, "4 3", "4 4"),
        ("pak40", {"facing": 0}, {"has_fired": True}, "5", "4"),  # its shield is the wrong way round
    ],
)
def test_saves_and_bulletproof_cover(target, keys, flags, saving, killing):
    for dice, left in ((saving, 1), (killing, 0)):
        assert duel("light_mortar", target, **keys).mark("d", **flags).fire("a", "d", f"6 {dice}").left("d") == left


def test_a_breakthrough_gun_allows_no_save():
    position = Position({"a": unit("rifle", 36, 10)}, {"d": unit("post", 36, 20)}, teams__rifle__breakthrough=True)
    assert position.fire("a", "d", "6 6").status("d") == Status.WIPED_OUT


def fate(position):
    return "destroyed" if not position.left("d") else "bailed" if position.teams("d")[0].is_bailed_out else "unhurt"


@pytest.mark.parametrize(
    ("gap", "facing", "dice", "result"),
    [
        (10, 180, "5", "unhurt"),
        (10, 180, "4 4", "bailed"),
        (10, 180, "4 3", "unhurt"),
        (10, 180, "3 4", "destroyed"),
        (10, 180, "3 3", "bailed"),
        (17, 180, "4", "unhurt"),
        (17, 180, "3 4", "bailed"),
        (10, 0, "6 4", "destroyed"),
    ],
)
def test_armour(gap, facing, dice, result):
    """Anti-tank 10 and firepower 4+, against armour of 6 and 3."""
    assert fate(duel("gun_57mm", "hulk", gap, facing=facing).fire("a", "d", f"611 {dice}")) == result


def test_where_hull_and_turret_differ_a_die_decides():
    for dice, result in (("4 5", "unhurt"), ("3 5 4", "destroyed")):
        position = duel("gun_57mm", "hulk", facing=0).mark("d", turret_y=-1.0)
        assert fate(position.fire("a", "d", f"611 {dice}")) == result


@pytest.mark.parametrize(
    ("tank", "dice", "result"),
    [("sherman", "4", "bailed"), ("sherman", "3", "destroyed"), ("panzer_iv", "34", "bailed")],
)
def test_a_second_bail_out_tests_the_crew(tank, dice, result):
    position = duel("gun_57mm", tank).mark("d", is_bailed_out=True)
    assert fate(position.fire("a", "d", f"611 1 1 {dice}")) == result


def test_schuerzen():
    for die, result in (("4", "unhurt"), ("3", "destroyed")):
        assert fate(duel("bazooka", "stug", 5, facing=0).fire("a", "d", f"6 1 5 {die}")) == result


class TestAllocation:
    def test_hits_are_spread_and_then_doubled_up(self):
        position = duel("hmg", "4 post").fire("a", "d", "666666 333333")
        assert sorted(team.hits for team in position.teams("d")) == [1, 1, 2, 2]
        assert duel("hmg", "2 post").fire("a", "d", "666111 1 3 1").left("d") == 1  # one team dies twice

    def test_each_type_of_weapon_is_spread_for_itself(self):
        """The leader's rifle belongs with the other rifle, though the bazooka stands between them."""
        shooters = {
            "skill": "trained",
            "motivation": "confident",
            "leader": "rifle",
            "teams": {"bazooka": 1, "rifle": 1},
        }
        position = Position({"a": unit("us_rifles", 36, 10)}, {"d": unit("2 post", 36, 14)}, units__us_rifles=shooters)
        assert position.fire("a", "d", "61 61 63").left("d") == 0

    def test_only_valid_targets_take_them(self):
        position = duel("mg", "3 post", 16).fire("a", "d", "666 111")
        assert [abs(team.x) for team in position.teams("d")] == [2.5, 2.5]

    def test_guns_come_first_and_the_exposed_before_those_in_cover(self):
        position = duel("rifle", "post, 2 hmg").fire("a", "d", "6 1")
        assert [position.battle.profiles[team.profile].kind for team in position.teams("d")] == [0, 1]
        position = duel("rifle", "3 post").mark("d", 2, is_dug_in=True).fire("a", "d", "6 1")
        assert [team.is_dug_in for team in position.teams("d")] == [True, True]

    def test_the_order_of_priorities_is_a_setting(self):
        rules = {"allocation": ["exposed", "named", "working", "near", "weak"]}
        position = duel("rifle", "post, 2 pak40", rules=rules).fire("a", "d", "6 1")
        assert [position.battle.profiles[team.profile].kind for team in position.teams("d")] == [1, 1]

    def test_working_tanks_come_first(self):
        position = duel("pak40", "2 hulk").mark("d", 1, is_bailed_out=True).fire("a", "d", "61 1 6")
        assert [team.is_bailed_out for team in position.teams("d")] == [True]

    @pytest.mark.parametrize(("die", "fireflies"), [("5", 0), ("4", 1)])
    def test_a_gun_tank_is_picked_out_on_5(self, die, fireflies):
        assert duel("pak40", "british_sherman").fire("a", "d", f"61 {die} 1 6")["d"].anti_tank_teams == fireflies

    def test_warriors_and_observers_beside_a_platoon_cannot_be_shot_at(self):
        for y, is_target in ((24, False), (24.1, True)):
            defenders = {"d": unit("post", 36, 20), "hq": unit("post", 36, y, headquarters=True)}
            position = Position({"a": unit("hmg", 36, 10)}, defenders)
            assert may_be_targeted(position.battle, position["hq"]) == is_target


@pytest.mark.parametrize(
    ("target", "keys", "hits", "is_pinned"),
    [
        ("post", {}, 4, False),
        ("post", {}, 5, True),
        ("15 post", {"massed": True}, 9, False),
        ("15 post", {"massed": True}, 10, True),
        ("14 post", {"massed": True}, 5, True),
    ],
)
def test_five_hits_in_a_step_pin_even_if_saved(target, keys, hits, is_pinned):
    position = Position({"a": unit("hmg", 36, 10), "b": unit("hmg", 38, 10)}, {"d": unit(target, 36, 20, **keys)})
    for name, share in (("a", hits // 2), ("b", hits - hits // 2)):
        position.fire(name, "d", "6" * share + "1" * (6 - share) + "3" * share)
    position.do(pinning.pin_targets, DEFENDER)
    assert position["d"].is_pinned == is_pinned


def test_a_massed_company_is_counted_before_the_step_and_not_after_its_losses():
    position = Position(
        {"a": unit("hmg", 36, 10), "b": unit("hmg", 38, 10)}, {"d": unit("15 post", 36, 20, massed=True)}
    )
    position.fire("a", "d", "666111 133").fire("b", "d", "666111 333").do(pinning.pin_targets, DEFENDER)
    assert (position.left("d"), position["d"].hits, position["d"].is_pinned) == (14, 6, False)


def test_tanks_are_never_pinned():
    position = duel("2 gun_57mm", "hulk").fire("a", "d", "6" * 12)
    position.do(pinning.pin_targets, DEFENDER)
    assert (position["d"].hits, position["d"].is_pinned) == (6, False)


@pytest.mark.parametrize(("die", "warriors", "riflemen"), [("4", 0, 2), ("3", 1, 1)])
def test_a_warrior_who_is_hit_may_take_over_a_team(die, warriors, riflemen):
    defenders = {"d": unit("2 post", 36, 22), "hq": unit("post", 36, 20, headquarters=True)}
    position = Position({"a": unit("rifle", 36, 10)}, defenders).fire("a", "hq", f"6 1 {die}")
    assert (position.left("hq"), position.left("d"), len(position.facts("commander_lost"))) == (
        warriors,
        riflemen,
        1 - warriors,
    )
