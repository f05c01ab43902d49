"""`sim odds`, against every roll of the dice, and against the battles' own rules."""

import itertools

import numpy as np
import pytest

import sim
from tests.games.memoir44.table import Table
from tests.support import refusal

DIE = ("infantry", "infantry", "armor", "grenade", "star", "flag")
ARMS = ("infantry", "armor", "artillery")


def by_every_roll(dice, target, flags_kill=False, ignored=0):
    losses = [
        roll.count(target) + roll.count("grenade") + flags_kill * max(roll.count("flag") - ignored, 0)
        for roll in itertools.product(DIE, repeat=dice)
    ]
    return np.bincount(losses) / 6**dice


def odds(attacker, target, *conditions, gap=1):
    return sim.odds("memoir44", attacker, target, range=gap, conditions=conditions).to_dict()


@pytest.mark.parametrize("target", ARMS)
@pytest.mark.parametrize(
    ("conditions", "dice", "flags"),
    [
        ("", 3, {}),
        ("forest", 2, {}),
        ("forest sandbags from_wire", 1, {}),
        ("hill from_hill", 3, {}),
        ("hill from_hill sandbags", 2, {}),
        ("cornered", 3, {"flags_kill": True}),
        ("cornered hedgehog", 3, {"flags_kill": True, "ignored": 1}),
        ("cornered bunker sandbags", 2, {"flags_kill": True, "ignored": 1}),
    ],
)
def test_damage_equals_a_count_of_every_roll(target, conditions, dice, flags):
    answer = odds("infantry", target, *conditions.split())
    assert answer["damage"] == pytest.approx(by_every_roll(dice, target, **flags), abs=1e-12)


@pytest.mark.parametrize("attacker", ARMS)
@pytest.mark.parametrize("own", ["open", "hill", "town", "wire"])
def test_it_rolls_the_dice_that_a_battle_would(attacker, own):
    for gap, theirs in itertools.product((1, 3, 5), ("open", "hill", "hedgerow", "bunker", "sandbags")):
        target = f"4,{2 * gap}"
        terrain = {own: f"4,0 {target}"} if own == theirs else {own: "4,0", theirs: target}
        dice = Table(f"4,0:{attacker}", target, **terrain).targets("4,0").get(target, 0)
        conditions = [theirs] + [f"from_{own}"] * (own != "open")
        assert odds(attacker, "infantry", *conditions, gap=gap)["mean_damage"] == pytest.approx(dice / 2)


def test_a_bridge_replaces_the_ground_under_it_as_in_a_battle():
    assert Table("4,0", "4,2", forest="4,2", bridge="4,2").targets("4,0") == {"4,2": 3}
    assert odds("infantry", "infantry", "forest", "bridge")["mean_damage"] == pytest.approx(3 / 2)


def test_attacks_add_up_and_losses_stop_at_the_figures():
    answer, chances = odds("infantry+armor", "artillery"), by_every_roll(6, "artillery")
    assert answer["losses"] == pytest.approx([chances[0], chances[1], chances[2:].sum()])


def test_each_attack_has_its_own_flag_ignored():
    one = by_every_roll(2, "armor", flags_kill=True, ignored=1)
    assert odds("infantry+infantry", "armor", "cornered", "sandbags")["damage"] == pytest.approx(np.convolve(one, one))


def test_no_dice_do_nothing():
    assert (
        odds("armor", "infantry", "town", "from_town")["losses"][0] == odds("armor", "armor", gap=4)["losses"][0] == 1
    )


def test_questions_that_make_no_sense_are_refused():
    assert "whole number of hexes" in refusal(odds, "armor", "armor", gap=1.5)
    assert "forest" in refusal(odds, "armor", "armor", "forrest")
    assert "one ground" in refusal(odds, "armor", "armor", "forest", "hill")
