"""The settings `first_move` and `saddle_shot`."""

import pytest

import sim
from sim.games.fire_and_sword import GAME
from tests.games.fire_and_sword.battles import loaded
from tests.games.fire_and_sword.position import Position, at


@pytest.mark.parametrize(
    ("reading", "worth", "winner_is_first"), [("winner", -1, True), ("choice", -1, False), ("choice", 1, True)]
)
def test_the_winner_of_the_initiative_moves_first_unless_it_may_choose_not_to(reading, worth, winner_is_first):
    weights = {"first_move_contact": worth, "first_move_near": worth, "far_distance": 100}
    settings = {"rules.first_move": reading, "rules.deployment_depth": 36, "sides.horse.weights": weights}
    scenario = loaded("caracole", **settings, **{"sides.enemy.weights": weights})
    for trial in range(6):
        events = sim.replay(scenario, trial=trial).to_dict()["events"]
        winner = next(event["side"] for event in events if event["kind"] == "initiative")
        first = next(event["side"] for event in events if event["kind"] == "move")
        assert (first == winner) == winner_is_first


@pytest.mark.parametrize(("saddle_shot", "skill"), [(True, 3), (False, 1)])
def test_without_saddle_shot_reiters_take_the_mounted_penalty(saddle_shot, skill):
    """Skill 4, less 1 for moving, and 2 more from horseback."""
    game = Position({"horse": at("reiters", 50, 40)}, {"foot": at("pikemen", 50, 54)}, saddle_shot=saddle_shot)
    assert game.volley(game.horse)[1] == skill


def test_the_odds_follow_saddle_shot():
    """Two dice hit on 4, or on 2. Pikemen save on 2."""
    means = [
        sim.odds("fire-and-sword", "reiters", "pikemen", range=4, set={"rules.saddle_shot": has}).to_dict()[
            "mean_damage"
        ]
        for has in (True, False)
    ]
    assert means == pytest.approx([2 * 0.4 * 0.8, 2 * 0.2 * 0.8])


def test_results_list_the_readings():
    notes = " ".join(GAME.house_rules(loaded("mirror", **{"rules.first_move": "choice"}).spec))
    assert "chooses who moves first" in notes
    assert "rules.saddle_shot" in notes
    assert "saddle_shot" not in " ".join(GAME.house_rules(loaded("firefight").spec))
