"""The chance to win, the turning points and the luck of a replay."""

import functools
import json

import numpy as np
import pytest

import sim
from sim import games
from sim.dice import exact
from sim.engine.rerun import Rerun
from sim.games.fire_and_sword.enums import FIELD_BITS
from sim.games.napoleon.enums import EventKind as Napoleon
from sim.report import playback
from sim.studies.common.explanation import Explanation
from tests.support import BOARDING, FIREFIGHT, HIT_ON_4, SIGMAS, assert_rate, custom, refusal, unit

each_game = pytest.mark.parametrize("game", games.names())


def explained(scenario, trials, rollouts=0, settings=None):
    loaded = sim.load(scenario, set=settings)
    match = loaded.game_definition.prepare(loaded.spec)
    return [Explanation(loaded.game_definition, loaded.spec, Rerun(match, 0, trial), rollouts) for trial in trials]


@functools.cache
def boarding_actions():
    return explained(BOARDING, range(200), rollouts=100)


def assert_averages_zero(values):
    assert abs(np.mean(values)) <= SIGMAS * np.std(values) / np.sqrt(len(values))


@each_game
@pytest.mark.parametrize("player", ["heuristic", "random", "search"])
def test_a_branch_on_the_battle_s_own_dice_repeats_every_event(game, player):
    sides = sim.load(game).sides
    settings = {f"sides.{sides[0]}.player": player} | ({f"sides.{sides[0]}.effort": 0.1} if player == "search" else {})
    battle = explained(game, [0], settings=settings)[0].battle
    own_dice = int(battle.snapshots[0].core.dice)  # the stream that cancels out to seed 0
    for index in range(battle.snapshots[0].core.logged, len(battle.events), 3):
        assert battle.samples(index, own_dice, 1).tobytes()[:72] == battle.events[index].tobytes()[:72]


def test_each_side_s_luck_averages_zero_and_has_the_spread_that_is_stated():
    for side in range(2):
        lucks = [battle.luck[side] for battle in boarding_actions()]
        assert_averages_zero([each.luck for each in lucks])
        assert_averages_zero([each.luck**2 - each.spread**2 for each in lucks])


@pytest.mark.parametrize(("game", "battles"), [("memoir44", 25), ("flames-of-war", 2)])
def test_luck_averages_zero_over_attacks_and_the_results_add_up_to_the_losses(game, battles):
    attacks = [attack for battle in explained(game, range(battles)) for attack in battle.attack_facts()]
    assert_averages_zero([attack["luck"] for attack in attacks])
    told = sim.replay(game, rollouts=0).to_dict()
    lost = sum(unit["losses"] for unit in told["units"]) + told["counters"].get("figures_restored", 0)
    dealt = sum(luck["actual"] for luck in told["luck"].values())
    assert dealt == (lost if game == "memoir44" else sum(event.get("kills", 0) for event in told["events"]))


RESULT_OF = {
    "custom": lambda values, event: values[:, 0],
    "custom-table": lambda values, event: values[:, 0],
    "fire-and-sword": lambda values, event: values[:, 1] >> 3 * FIELD_BITS,
    "napoleon": lambda values, event: values[:, 2 if event.kind == Napoleon.VOLLEY else 0],
}


@pytest.mark.parametrize("game", RESULT_OF)
def test_an_attack_s_exact_chances_are_those_of_rolling_it_again(game):
    (battle,), errors = explained(game, [1]), []
    for attack in battle.results.attacks:
        event, samples = battle.battle.events[attack.event], battle.battle.samples(attack.event, 5, 200)
        is_alike = (samples["kind"] == event.kind) & (samples["unit"] == event.unit)
        if attack.side == event.side and (is_alike & (samples["target"] == event.target)).all():
            results, mean = RESULT_OF[game](samples["values"], event), exact.mean(attack.chances)
            spread = np.sqrt(attack.chances @ (np.arange(len(attack.chances)) - mean) ** 2)
            errors.append(abs(results.mean() - mean) - SIGMAS * spread / np.sqrt(200))
    assert len(errors) > 10
    assert max(errors) <= 0.01


def test_an_expected_result_is_that_of_the_rules_and_stops_at_the_target_s_last_wound():
    scenario = custom({"big": unit(4, {"attacks": 1}), "small": unit(1)}, attack=[HIT_ON_4])
    first = sim.replay(scenario, rollouts=0).to_dict()["attacks"][0]
    assert (first["side"], first["unit"], first["target"]) == ("red", "big_1", "small_1")
    assert first["expected"] == pytest.approx(15 / 16)


def test_the_chance_to_win_is_calibrated_and_sharpens():
    battles = [(each.chances.shares[:-2, 0], each.chances.shares[-1, 0]) for each in boarding_actions()]
    for low in (0, 0.25, 0.5, 0.75):
        assert_averages_zero([(won - said)[abs(said - low - 0.125) <= 0.125].sum() for said, won in battles])
    briers = np.mean([[(won - said[len(said) * part // 3]) ** 2 for part in range(3)] for said, won in battles], axis=0)
    assert briers[0] > briers[1] > briers[2]
    assert briers[2] < briers[0] / 2


def test_the_chance_begins_at_the_exact_solution_and_ends_at_the_result():
    battle, solved = sim.replay(FIREFIGHT, rollouts=20_000).to_dict(), sim.run(FIREFIGHT, exact=True).to_dict()
    first, *_, last = battle["win_chance"]
    for name, outcome in first["outcomes"].items():
        assert_rate(outcome["rate"] * first["rollouts"], first["rollouts"], solved["outcomes"][name]["rate"])
    assert last["outcomes"][battle["winner"]] == {"rate": 1, "low": 1, "high": 1}


def test_in_the_middle_of_a_turn_the_chance_knows_the_dice_so_far_and_no_others():
    """Two single models shoot at once, and hit on 4+. After a miss by Red, Blue wins 2 times in 3 that anyone dies."""
    scenario = custom({"one": unit(1, {"attacks": 1})}, attack=[HIT_ON_4], turns=50)
    chances = {0: {"red": 1 / 6, "blue": 2 / 3}, 1: {"red": 1 / 2, "blue": 0}}
    for trial in range(4):
        battle = sim.replay(scenario, trial=trial, rollouts=2000).to_dict()
        shot = battle["attacks"][0]
        after = battle["win_chance"][shot["step"]]
        for side, chance in chances[shot["actual"]].items():
            assert_rate(after["outcomes"][side]["rate"] * after["rollouts"], after["rollouts"], chance)


def test_a_turning_point_is_real_and_noise_makes_none():
    found = 0
    for rough, fine in zip(boarding_actions()[:6], explained(BOARDING, range(6), 2000), strict=True):
        scores = fine.chances.shares @ [1, 0, 0.5]
        for point in rough.chances.turning_points:
            found += 1
            assert (scores[point.after] - scores[point.before]) * np.sign(point.change) > 0.03
    assert found
    assert not any(each.chances.turning_points for each in explained(BOARDING, range(20), 1))


def test_the_terminal_and_the_tables_tell_it():
    battle = sim.replay(BOARDING, trial=2, rollouts=300)
    text, facts = " ".join(str(battle).split()), json.loads(json.dumps(battle.to_dict()))
    assert facts["turning_points"]
    for words in (facts["turning_points"][0]["text"], facts["win_chance_method"], "(Expected ", " luck: "):
        assert words in text
    assert battle.win_chance["step"].tolist() == list(range(len(facts["win_chance"])))
    assert battle.luck["luck"].sum() == pytest.approx(battle.attacks["luck"].sum())
    assert "--rollouts 300" in battle._document.command


def test_rollouts_can_be_left_out_and_a_stand_in_for_search_is_named():
    assert sim.replay(FIREFIGHT, rollouts=0).to_dict()["win_chance"] == []
    assert "rollouts" in refusal(sim.replay, FIREFIGHT, rollouts=-1)
    searching = sim.replay("custom", set={"sides.crown.player": "search"})
    assert "heuristic player takes its place" in searching.to_dict()["win_chance_method"]


def test_a_run_stores_its_charts_and_opens_a_folder_that_has_none():
    (first, _) = playbacks = sim.run(BOARDING, trials=100)._document.playbacks()
    assert playback.from_file(playback.as_file(playbacks))[0].win_chart == first.win_chart
    assert first.win_chart.wins[-1] == [1, 0]
    older = {key: value for key, value in first.as_json().items() if key != "win_chart"}
    assert playback.from_file(json.dumps([older]).encode())[0].win_chart is None
