"""The kernels, the duel path, the exact solution and the die-by-die reference game all play the same rules."""

import numpy as np
import pytest
from scipy.stats import binom

import sim
from sim.engine.tallies import Tallies
from tests.games.custom.reference_game import ReferenceGame
from tests.support import BOARDING, FIREFIGHT, HIT_ON_4, MISPRICED, SIGMAS, custom, refusal, unit

MORALE = {"die": "2d6", "at_most": "8 - lost + unit.models_left // 3", "below": 0.7}
BY_RANGE = {"name": "hit", "die": 6, "at_least": "4 + (range > 9) + moved - (attacker.models_left > 4)"}
LANCERS = unit(6, {"range": 0, "attacks": 2, "damage": "d3"}, move=7, wounds=2)
GUNNERS = unit(5, {"range": 15, "attacks": "1 + (target.models_left > 3)"}, move=3, wounds=3)
SNIPERS = unit(
    4,
    weapons={"rifle": {"range": 20, "min_range": 6, "damage": 2}, "knife": {"range": 0, "count": 2, "attacks": 3}},
    move=4,
)

ONE_AGAINST_ONE = {
    "firefight": lambda: sim.load(FIREFIGHT),
    "boarding": lambda: sim.load(BOARDING),
    "answered re-rolls": lambda: sim.load(BOARDING, set={"sides.crew.rerolls": 3, "sides.crew.initiative": -1}),
    "morale": lambda: sim.load(FIREFIGHT, set={"rules.morale": MORALE}),
    "a charge": lambda: custom(
        {"a": LANCERS, "b": GUNNERS}, attack=[BY_RANGE], distance=25, spill=False, morale=MORALE
    ),
    "a charge by initiative": lambda: custom(
        {"a": GUNNERS, "b": LANCERS},
        blue={"rerolls": 1},
        attack=[BY_RANGE],
        distance=23,
        strikes="initiative",
        at_limit="losses",
        morale=MORALE,
    ),
    "a best range that changes with losses": lambda: custom(
        {"a": SNIPERS, "b": GUNNERS}, blue={"tactics": {"stance": "hold"}}, attack=[HIT_ON_4], distance=22, turns=9
    ),
    "weights that keep one side from closing": lambda: custom(
        {"a": GUNNERS, "b": GUNNERS | {"move": 5}},
        {"weights": {"gain_to_close": 0.2}},
        {"weights": {"gain_to_close": 0.6, "overkill_avoidance": 3}},
        attack=[BY_RANGE],
        distance=22,
    ),
    "mid-game": lambda: sim.load(
        FIREFIGHT,
        set={"rules.start_turn": 4, "sides.red": {"units": {"few": {"type": "musketeers", "models_left": 9}}}},
    ),
}
MANY = {
    "mispriced": lambda: sim.load(MISPRICED),
    "best against weakest": lambda: sim.load(
        MISPRICED, set={"sides.red.tactics.target": "best", "sides.blue.tactics.target": "weakest"}
    ),
    "skirmish": lambda: sim.load("custom/skirmish"),
    "both closing": lambda: sim.load(
        "custom/skirmish",
        set={
            "sides.crown.tactics": {"target": "random"},
            "sides.rebels.tactics": {"stance": "advance", "target": "nearest"},
        },
    ),
    "hit-wound-save": lambda: sim.load(
        "custom/hit-wound-save", set={"units.raiders.models": 3, "units.walker.weapons.shrapnel.attacks": "d6"}
    ),
    "symbol dice": lambda: sim.load("custom/symbol-dice"),
}


def match_of(scenario):
    return scenario.game_definition.prepare(scenario.spec)


def batch_means(scenario, batches, size):
    match = match_of(scenario)
    return np.array([match.play(7, batch * size, (batch + 1) * size).flat / size for batch in range(batches)])


@pytest.mark.parametrize("name", ONE_AGAINST_ONE)
def test_every_tally_of_sampled_battles_agrees_with_the_exact_solution(name):
    assert_sampled_battles_agree_with_the_exact_solution(ONE_AGAINST_ONE[name]())


def assert_sampled_battles_agree_with_the_exact_solution(scenario, batches=400, size=1000):
    exact, means = scenario.game_definition.solve(scenario.spec), batch_means(scenario, batches, size)
    error = np.hypot(means.std(axis=0, ddof=1) / np.sqrt(batches), 3 / (batches * size))  # the latter for rare events
    agrees = np.abs(means.mean(axis=0) - exact.flat) <= SIGMAS * error
    assert np.all(agrees[: exact.schema.parts["squares"][0]])  # an exact solution needs no squares
    assert exact.results.sum() == pytest.approx(1, abs=1e-12)

    sampled = Tallies(exact.schema, np.rint(means.sum(axis=0) * size).astype(int))
    low, high = binom.interval(1 - 1e-7, batches * size, exact.levels(0).clip(0, 1))
    assert np.all((low <= sampled.levels(0)) & (sampled.levels(0) <= high))


def figures_of(result):
    """A run's JSON, keyed as the reference game keys its figures."""
    found, sides = result.to_dict(), list(result.to_dict()["casualties"])
    figures = {"turns": found["turns"]["mean"]}
    figures |= {("outcome", index): row["rate"] for index, row in enumerate(found["outcomes"].values())}
    for side, name in enumerate(sides):
        figures |= {("casualties", side, turn): mean for turn, mean in enumerate(found["casualties"][name], 1)}
        figures |= {(key, side): mean for key, mean in found["counters_by_side"][name].items() if key != "units_fled"}
    for index, row in enumerate(found["units"]):
        figures |= {(key, index): row[key] for key in ("kills", "losses", "survival", "fled")}
    return figures


@pytest.mark.parametrize("name", [*MANY, "a charge by initiative", "a best range that changes with losses", "mid-game"])
def test_battles_agree_with_the_die_by_die_game(name):
    scenario, slow_trials, fast_trials = (MANY | ONE_AGAINST_ONE)[name](), 800, 100_000
    game = ReferenceGame(scenario)
    battles = [game.play() for _ in range(slow_trials)]
    for key, mean in figures_of(sim.run(scenario, trials=fast_trials)).items():
        values = np.array([battle[key] for battle in battles])
        error = np.hypot(values.std(ddof=1) * np.sqrt(1 / slow_trials + 1 / fast_trials), 2 / slow_trials)
        assert abs(values.mean() - mean) <= SIGMAS * error, key


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"rules.at_limit": "draw", "rules.turns": 40},
        {"rules.start_turn": 3, "sides.blue": {"units": {"few": {"type": "dragoons", "models_left": 7}}}},
        {"units.musketeers.wounds": 3, "units.dragoons.weapons.carbine.damage": "d3", "units.dragoons.models": 9},
        {"units.musketeers.models": 200, "units.dragoons.models": 150, "units.dragoons.wounds": 2},
        {"units.musketeers.skill": 0, "units.dragoons.skill": 0},
        {"units.musketeers.wounds": 2, "units.dragoons.models": 8, "rules.turns": 3},
        {"sides.red.player": "random", "sides.blue.player": "search"},
        {"sides.red.weights": {"gain_to_close": 5, "overkill_avoidance": 10, "own_strength": 0.01}},
    ],
)
def test_the_duel_path_equals_the_general_one_trial_by_trial(changes):
    scenario = sim.load(FIREFIGHT, set=changes)
    duel, general = match_of(scenario), match_of(scenario).resumed(b"")
    general.start[0].settings.is_duel = False
    assert duel.start[0].settings.is_duel
    winners = np.zeros((2, 5003), np.int8)
    tallies = [match.play(9, 77, 5080, winners=row).flat for match, row in zip((duel, general), winners, strict=True)]
    assert np.array_equal(*winners)
    assert np.array_equal(*tallies)


def test_what_cannot_be_solved_is_refused():
    assert "one unit against one" in refusal(sim.run, MISPRICED, exact=True)
    large = {"a": unit(101, {}, wounds=10), "b": unit(100, {}, wounds=10)}
    assert "1,000,000 states" in refusal(sim.run, custom(large), exact=True)
    moving = custom({"a": LANCERS, "b": GUNNERS}, red={"player": "random"}, distance=20)
    assert "heuristic" in refusal(sim.run, moving, exact=True)
