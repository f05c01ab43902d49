"""`sim odds`, against a published figure, against Icepool, and against the battles."""

import math

import icepool
import numpy as np
import pytest

import sim
from sim.engine.tallies import CASUALTIES
from tests.games.flames_of_war.position import DEFENDER, scenario, unit
from tests.support import assert_rate, refusal


def odds(attacker, target, *conditions, gap=None, of="flames-of-war"):
    return sim.odds(of, attacker, target, range=gap, conditions=list(conditions)).to_dict()


def assert_same(chances, die):
    expected = [float(die.probability(value)) for value in range(max(die.max_outcome() + 1, len(chances)))]
    assert [*chances, *[0] * (len(expected) - len(chances))] == pytest.approx(expected, abs=1e-12)


def test_the_published_figure():
    found = odds("us_sherman_76", "german_stug", "moved", "concealed", gap=16)
    assert found["mean_damage"] == pytest.approx(0.74074, abs=5e-6)
    assert found["mean_losses"] < found["mean_damage"]
    assert odds("us_sherman_76", "german_stug", "moved", "concealed")["damage"] == found["damage"]


@pytest.mark.parametrize(
    ("attacker", "target", "conditions", "gap", "mean"),
    [
        ("german_panzergrenadiers", "us_rifles", [], 10, 21 * 4 / 6 / 3),
        ("german_panzergrenadiers", "us_rifles", ["moved"], 10, 7 * 4 / 6 / 3),
        ("german_panzergrenadiers", "us_rifles", ["pinned"], 10, 14 * 4 / 6 / 3),
        ("german_panzergrenadiers", "us_rifles", ["gone_to_ground"], 10, 21 * 4 / 6 / 3),
        ("german_panzergrenadiers", "us_rifles", ["concealed", "gone_to_ground", "dug_in"], 10, 21 / 3 / 3 / 6),
        ("us_rifles", "german_panzergrenadiers", ["moved"], 10, 10 / 3 / 3),
        ("us_hmgs", "german_panzergrenadiers", ["concealed", "gone_to_ground"], 17, 0),
        ("us_57mm", "german_panzergrenadiers", [], 10, 0),
        ("us_sherman", "german_panther", [], 10, 0),
        ("us_sherman", "german_panther", ["side_armour"], 20, 10 / 3 * 3 / 6 * 4 / 6),
        ("us_rifles", "german_stug", ["side_armour"], 8, 1 / 2 * 1 * 1 / 3 * 1 / 2),
        ("german_stug", "us_rifles", [], 10, 9 * 4 / 6 / 3),
        ("german_stug+german_pak40", "us_sherman", [], 20, 6 / 2 * 3 / 6 * 4 / 6 + 6 / 2 * 4 / 6 * 4 / 6),
    ],
)
def test_means_worked_out_by_hand(attacker, target, conditions, gap, mean):
    found = odds(attacker, target, *conditions, gap=gap)
    assert (found["mean_damage"], sum(found["damage"]), sum(found["losses"])) == pytest.approx((mean, 1, 1))


def test_two_weapons_at_a_mixed_platoon_against_icepool():
    """Two 75mm dice and two of machine-guns, on 3+, dealt round two shielded guns and then their leader."""
    loaded = scenario({"a": unit("panzer_iv", 36, 10)}, {"d": unit("post, 2 pak40", 36, 20)})

    def killed(hit, firepower):
        return (icepool.d6 < 3) if hit % 3 == 2 else (icepool.d6 < 5) & (icepool.d6 >= firepower)

    def result(shells, bullets, count):
        rolls = [killed(hit, 3 if hit < shells else 6) for hit in range(shells + bullets)]
        return icepool.map(lambda *kills: count([hit % 3 for hit, kill in enumerate(kills) if kill]), *rolls, False)

    hits, found = 2 @ (icepool.d6 >= 3), odds("a", "d", gap=10, of=loaded)
    assert_same(found["damage"], icepool.map(lambda a, b: result(a, b, len), hits, hits))
    assert_same(found["losses"], icepool.map(lambda a, b: result(a, b, lambda teams: len(set(teams))), hits, hits))


@pytest.mark.parametrize(
    ("shooters", "targets", "gap", "keys", "conditions"),
    [
        ("2 hmg", "3 post", 10, {}, ["concealed", "gone_to_ground"]),
        ("3 panzer_iv", "4 post", 10, {"dug_in": True}, ["concealed", "gone_to_ground"]),
        ("rifle, 2 light_mortar", "post, 2 shielded", 5, {"dug_in": True}, ["concealed", "gone_to_ground"]),
        ("2 hmg", "2 shielded", 20, {}, ["gone_to_ground"]),
        ("is2", "hulk", 20, {}, []),
        ("2 bazooka", "2 hulk", 6, {"facing": 0}, ["side_armour"]),
    ],
)
def test_battles_roll_what_the_odds_say(shooters, targets, gap, keys, conditions):
    """The shooters are held where they are, and the battle ends after their first volley."""
    settings = {f"teams__{team.split()[-1]}__move": 0 for team in shooters.split(",")}
    settings |= {"teams__shielded": {"kind": "gun", "shield": True}, "sides__attacker__tactics__hold_fire": 0}
    ours = {"a": unit(shooters, 36, 10, dug_in="panzer" not in shooters and "is2" not in shooters)}
    loaded = scenario(ours, {"d": unit(targets, 36, 10 + gap, **keys)}, {"turns": 1}, **settings)
    counts = loaded.game_definition.prepare(loaded.spec).play(0, 0, 20_000).finals(CASUALTIES)[DEFENDER].sum(axis=0)
    chances = odds("a", "d", *conditions, gap=gap, of=loaded)["losses"]
    assert not math.isclose(chances[0], 1)
    for count, chance in zip(counts, np.pad(chances, (0, len(counts) - len(chances))), strict=True):
        assert_rate(count, 20_000, chance)


def test_a_placed_unit_brings_its_losses_and_its_state():
    loaded = scenario({"a": unit("7 mg", 36, 10, models_left=3, pinned=True)}, {"d": unit("post", 36, 20, dug_in=True)})
    assert odds("a", "d", of=loaded)["mean_damage"] == pytest.approx(6 / 2 / 3 / 6)


def test_too_large_a_question_is_refused():
    assert "fewer attackers" in refusal(odds, "+".join(["soviet_t34"] * 4), "soviet_motor_rifles")
