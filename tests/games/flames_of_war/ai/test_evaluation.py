"""The players' cached figures for the objectives are those that they would work out afresh."""

import pytest

import sim
from sim.games.flames_of_war import GAME
from sim.games.flames_of_war.ai.evaluation import evaluate_objectives, turns_to_reach
from sim.games.flames_of_war.rules.platoons import objective_distance
from sim.tabletop.geometry import INF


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


def test_the_objectives_together_are_rated_as_each_would_be_alone():
    occupied = 0
    for battle in GAME.prepare(sim.load("flames-of-war").spec).replay(0, 0).snapshots:
        evaluate_objectives(battle, 0)
        for side, ours in enumerate(battle.sides):
            for index, objective in enumerate(battle.objectives[: battle.settings.objective_count]):
                platoons = list(battle.platoons[ours.first : ours.end])
                ready = [each for each in platoons if objective_distance(battle, each, objective) < INF]
                turns = [turns_to_reach(each, objective) for each in ready]
                assert [each.turns_to[index] for each in ready] == turns
                assert objective.nearest[side] == min(turns, default=INF)
                assert objective.pressure[side] == sum(each.pressure_on[index] for each in platoons)
                assert objective.is_occupied[side] == any(
                    objective_distance(battle, each, objective) <= 4 for each in ready
                )
                occupied += objective.is_occupied[side]
    assert occupied
