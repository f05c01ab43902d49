"""The players' cached figures for the objectives are those that they would work out afresh."""

import pytest

import sim
from sim.games.flames_of_war import GAME
from sim.games.flames_of_war.ai.evaluation import evaluate_objectives


@pytest.mark.parametrize("name", ["fighting-withdrawal", "no-mans-land"])
def test_a_platoon_is_evaluated_again_whenever_it_has_changed(name):
    match, remembered = GAME.prepare(sim.load(f"flames-of-war/{name}").spec), 0
    for trial in range(3):
        for battle in match.replay(1, trial).snapshots:
            remembered += battle.platoons["is_evaluated"].sum()
            evaluate_objectives(battle, 0)
            kept = battle.objectives.tobytes(), battle.platoons["turns_to"].tobytes()
            battle.platoons["is_evaluated"] = False
            evaluate_objectives(battle, 0)
            assert (battle.objectives.tobytes(), battle.platoons["turns_to"].tobytes()) == kept
    assert remembered > 100
