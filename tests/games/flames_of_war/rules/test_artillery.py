"""Bombardments. Dice come in this order: ranging in, then each team's roll to hit and its save."""

import pytest

from sim.games.flames_of_war.ai import reactions
from sim.games.flames_of_war.rules import artillery, pinning
from tests.games.flames_of_war.position import DEFENDER, Position, area, unit


def battery(guns="3 m2a1", target="hulk", friends=None, enemies=None, areas=None, rules=None, **keys):
    attackers = {"a": unit(guns, 36, 2, **keys)} | (friends or {})
    return Position(attackers, {"d": unit(target, 36, 30)} | (enemies or {}), rules, areas)


def bombard(position, dice, is_wide=False):
    position.do(artillery.bombard, "a", "d", position.teams("d")[0], is_wide, dice=dice)
    return position.facts("bombard")[-1]


def score(position):
    return artillery.score_to_range_in(position.battle, position["a"], position["d"], position.teams("d")[0])


def has_target(position):
    return reactions.choose_bombardment(position.battle, position["a"], 0.0)[0] >= 0


def test_the_score_to_range_in():
    assert score(battery()) == 3
    assert score(battery(target="post").mark("d", has_fired=True)) == 4
    assert score(battery(target="post")) == 5
    assert score(battery(rules={"light": "night"}).mark("d", has_moved=True)) == 5


def test_a_spotter_must_stand_still_and_see():
    hill, hq = area("hill", 36, 10, 10, 4), {"hq": unit("post", 10, 30, headquarters=True)}
    assert score(battery(areas=hill)) == artillery.UNSEEN
    assert score(battery(areas=hill, friends=hq)) == 4
    assert score(battery(areas=hill, friends=hq).mark("hq", has_moved=True)) == artillery.UNSEEN
    assert score(battery("3 m2a1, observer", areas=hill).mark("a'", x=20.0, y=6.0)) == 3


@pytest.mark.parametrize(("ranging", "needed"), [("3", 4), ("23", 5), ("223", 6)])
def test_each_further_try_makes_hitting_harder(ranging, needed):
    assert bombard(battery(), f"{ranging} {needed} 6")["hits"] == 1
    assert bombard(battery(), f"{ranging} {needed - 1}")["hits"] == 0


def test_three_tries_and_a_mortars_re_roll():
    assert bombard(battery(), "222")["hits"] == 0
    assert bombard(battery("3 mortar"), "23 4 6")["hits"] == 1
    assert bombard(battery("3 mortar"), "2222")["hits"] == 0


@pytest.mark.parametrize(("skill", "needed"), [("conscript", 5), ("veteran", 3)])
def test_hitting_goes_by_the_batterys_skill(skill, needed):
    assert bombard(battery(skill=skill), f"3 {needed} 6")["hits"] == 1
    assert bombard(battery(skill=skill), f"3 {needed - 1}")["hits"] == 0


@pytest.mark.parametrize(
    ("guns", "is_wide", "size", "reroll"),
    [
        (2, False, (6, 6), -1),
        (3, False, (6, 6), 0),
        (5, True, (6, 6), 0),
        (6, False, (6, 6), 1),
        (8, True, (12, 6), 0),
        (9, False, (12, 6), 1),
        (13, True, (12, 12), 0),
        (14, False, (12, 12), 1),
    ],
)
def test_templates(guns, is_wide, size, reroll):
    block, found = artillery.template(guns, is_wide, 0.0, 0.0)
    assert (2 * block.half_width, 2 * block.half_depth, found) == (*size, reroll)


def test_re_rolls_and_a_lone_gun():
    assert bombard(battery("2 m2a1"), "3 43")["hits"] == 0
    assert bombard(battery("6 m2a1"), "3 34 6")["hits"] == 1
    assert bombard(battery("m2a1"), "3 4")["hits"] == 0
    assert bombard(battery("m2a1"), "3 55 6")["hits"] == 1


def test_every_enemy_under_the_template_is_rolled_for_and_one_hit_pins():
    enemies = {"edge": unit("post", 39, 33), "clear": unit("post", 39.01, 30)}
    position = battery(enemies=enemies)
    bombard(position, "3 1 4 3")
    position.do(pinning.pin_targets, DEFENDER)
    assert (position["edge"].is_pinned, position["clear"].is_pinned) == (True, False)


def test_top_armour_foxholes_and_shields():
    assert bombard(battery(), "3 4 2 4")["kills"] == 1
    assert bombard(battery(), "3 4 4")["kills"] == 0
    assert bombard(battery(target="post").mark("d", is_dug_in=True), "5 4 2 3")["kills"] == 0
    assert bombard(battery(target="pak40"), "3 4 2")["kills"] == 1


def test_a_staff_team_repeats_in_the_next_turn():
    for guns, wait, ranging in (("3 m2a1, staff", 1, ""), ("3 m2a1, staff", 2, "3"), ("3 m2a1", 1, "3")):
        position = battery(guns)
        bombard(position, "223 1")
        position.battle.core.turn += wait
        assert bombard(position, f"{ranging} 4 6")["hits"] == 1


def test_who_may_not_bombard():
    assert has_target(battery())
    assert not has_target(battery(pinned=True))
    assert not has_target(battery().mark("a", has_moved=True))
    assert not has_target(battery("3 mortar").mark("d", y=18.1))
    assert not has_target(battery(friends={"friend": unit("post", 36, 23)}))
    assert has_target(battery(friends={"friend": unit("post", 36, 22.9)}))
