"""`sim odds`, against every roll of the dice, and against the battles' own rules."""

import itertools
import random

import numpy as np
import pytest

import sim
from sim.engine.game import Attack
from sim.engine.scenario import Fielded
from sim.games.memoir44 import GAME
from sim.games.memoir44.rules.hexes import POSITIONS, named
from sim.games.memoir44.rules.terrain import sites_of
from tests.games.memoir44.board import Board
from tests.games.memoir44.files import official
from tests.games.memoir44.rules.test_invariants import everything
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
        dice = Board(f"4,0:{attacker}", target, **terrain).targets("4,0").get(target, 0)
        conditions = [theirs] + [f"from_{own}"] * (own != "open")
        assert odds(attacker, "infantry", *conditions, gap=gap)["mean_damage"] == pytest.approx(dice / 2)


def test_a_bridge_replaces_the_ground_under_it_as_in_a_battle():
    assert Board("4,0", "4,2", forest="4,2", bridge="4,2").targets("4,0") == {"4,2": 3}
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


def on_board(board, attackers, target, *conditions, gap=None):
    """Units are named by their hexes, or are fresh ones of a type."""
    units = {name: Fielded.from_roster(name) for name in ARMS} | {unit.id: unit for unit in board.spec.fielded()}
    asked = Attack(tuple(units[name] for name in attackers.split()), units[target], gap, frozenset(conditions))
    return GAME.odds(board.spec, asked)


def test_placed_units_bring_their_range_and_terrain():
    answer = sim.odds(official("pegasus-bridge"), "allies.infantry_1", "axis.infantry_5").to_dict()
    assert (answer["range"], answer["conditions"], answer["damage"]) == (2, ["sandbags"], [0.5, 0.5])


@pytest.mark.parametrize("seed", range(6))
def test_placed_units_roll_the_dice_and_lose_the_figures_that_a_battle_would(seed):
    """Units are scattered over a board with every terrain."""
    spec, chance = everything(), random.Random(seed)
    sites, starts = sites_of(spec), {"allies": [], "axis": []}
    for position in chance.sample(POSITIONS, 30):
        if sites[position].may_start(arm := chance.choice(ARMS)):
            starts[chance.choice(list(starts))].append(f"{named(position)}:{arm}")
    terrain = {"river": {"blocks_fire": ["artillery"]}, "bunker": {"protects": ("garrison", "axis")[seed % 2]}}
    more = {"board": spec.board.model_dump(), "terrain": terrain}
    board, attacks = Board(*map(" ".join, starts.values()), more=more), 0
    for attacker, target in itertools.permutations(board.spec.fielded(), 2):
        if attacker.side != target.side:
            dice = board.targets(attacker.id).get(target.id, 0)
            harmless = 3 - board.retreats(target.id, 3)[1]
            expected = by_every_roll(dice, target.type, flags_kill=True, ignored=harmless)
            assert on_board(board, attacker.id, target.id).damage == pytest.approx(expected)
            attacks += dice > 0
    assert attacks > 10


@pytest.mark.parametrize(
    ("allies", "axis", "words"),
    [
        ("4,0", "4,8", "out of range, at range 4"),
        ("4,0 4,2", "4,4", "no line of sight, past 4,2"),
        ("4,0", "4,4 5,1", "next to another enemy"),
    ],
)
def test_it_says_why_a_placed_unit_cannot_attack(allies, axis, words):
    answer = on_board(Board(allies, axis), "4,0", axis[:3])
    assert (answer.damage.tolist(), words in answer.workings[0]) == ([1], True)


@pytest.mark.parametrize(
    ("attackers", "conditions", "gap", "dice"),
    [
        ("4,0", "", 1, 1),  # less one for its wire and one for the forest
        ("4,0", "open", 1, 2),
        ("4,0", "open sandbags", 1, 1),
        ("4,12", "", None, 0),  # at range 2, less one for the town and two for the forest
        ("4,12", "from_open", None, 1),
        ("infantry", "", None, 2),
        ("3,7 2,8", "", None, 3),
    ],
)
def test_what_is_asked_overrides_or_adds_to_what_placed_units_bring(attackers, conditions, gap, dice):
    board = Board("4,0 4,12:armor 3,7 2,8", "4,8", forest="4,8", town="4,12", wire="4,0")
    answer = on_board(board, attackers, "4,8", *conditions.split(), gap=gap)
    assert answer.damage == pytest.approx(by_every_roll(dice, "infantry"))


def test_a_placed_target_that_cannot_retreat_is_cornered():
    assert on_board(Board("4,2", "4,0:artillery", bunker="4,0"), "4,2", "4,0").conditions == {"bunker", "cornered"}


@pytest.mark.parametrize(
    ("attacker", "conditions", "gap", "dice"),
    [
        ("infantry", "barrage bunker", 9, 4),
        ("armor", "armor_assault", 1, 4),
        ("armor", "armor_assault", 2, 3),
        ("infantry", "close_assault forest", 1, 3),
        ("infantry", "close_assault", 2, 0),
        ("infantry", "firefight", None, 3),
        ("infantry", "firefight", 1, 0),
        ("infantry", "firefight forest", 3, 1),
        ("infantry", "firefight", 4, 0),
        ("infantry", "behind_enemy_lines", 3, 2),
        ("artillery", "their_finest_hour", 6, 2),
        ("artillery", "artillery_bombard", 3, 4),
    ],
)
def test_a_card_changes_the_dice(attacker, conditions, gap, dice):
    assert odds(attacker, "armor", *conditions.split(), gap=gap)["damage"] == pytest.approx(
        by_every_roll(dice, "armor")
    )


def test_stars_hit_for_air_power_and_no_strike_lets_a_flag_be_ignored():
    def mean(attacker, target, *conditions):
        return odds(attacker, target, *conditions)["mean_damage"]

    assert mean("armor", "infantry", "air_power", "town") == pytest.approx(2 * 4 / 6)
    assert mean("armor", "artillery", "axis_air_power") == pytest.approx(2 / 6)
    assert mean("armor", "infantry", "barrage", "sandbags", "cornered") == pytest.approx(4 * 4 / 6)
    assert "Axis: 1 die" in odds("armor", "allies.infantry_1", "air_power")["workings"][0]


def test_one_card_is_played_and_only_on_units_that_it_orders():
    assert "one card at a time" in refusal(odds, "armor", "armor", "barrage", "armor_assault")
    assert "is for armor, but infantry is infantry" in refusal(odds, "infantry", "armor", "armor_assault")
