"""How well the players play, and what their tactics do."""

import math

import numpy as np
import pytest

import sim
from sim.games.flames_of_war import turn
from sim.games.flames_of_war.ai.reactions import charges
from sim.games.flames_of_war.enums import Duty, Status
from tests.games.flames_of_war.position import DEFENDER, Position, unit
from tests.support import SIGMAS, assert_rate

FW = "flames-of-war"
SCENARIOS = [f"{FW}/{name}" for name in ("fighting-withdrawal", "tank-attack", "no-mans-land", "mirror", "tank-duel")]


def match_of(scenario, players=("heuristic", "heuristic"), **settings):
    settings = {key.replace("__", "."): value for key, value in settings.items()}
    settings |= {f"sides.{side}.player": player for side, player in zip(sim.load(scenario).sides, players, strict=True)}
    loaded = sim.load(scenario, set=settings)
    return loaded.game_definition.prepare(loaded.spec)


def scores(match, trials):
    """The first side's, in each battle."""
    winners = np.zeros(trials, np.int8)
    match.play(0, 0, trials, winners=winners)
    return np.array([1, 0, 0.5])[winners]


def is_surely_above(values, level, sigmas=SIGMAS):
    return values.mean() - sigmas * values.std() / math.sqrt(len(values)) > level


def test_the_mirror_is_even():
    red, blue, _ = match_of(f"{FW}/mirror").play(0, 0, 6000).outcomes
    assert_rate(red, red + blue, 0.5)


def test_in_the_default_each_side_wins_a_quarter_and_withdrawing_later_helps():
    usual = scores(match_of(FW), 2500)
    assert is_surely_above(usual, 0.25)
    assert is_surely_above(1 - usual, 0.25)
    assert is_surely_above(usual - scores(match_of(FW, rules__withdraw_from=5), 2500), 0)


def edge(scenario, player, opponent, trials):
    first, second = (scores(match_of(scenario, pair), trials) for pair in ((player, opponent), (opponent, player)))
    return (first + 1 - second) / 2


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_heuristic_beats_random(scenario):
    assert is_surely_above(edge(scenario, "heuristic", "random", 500), 0.9)


def test_heuristic_beats_the_first_release():
    first, second = (
        scores(match_of(f"{FW}/mirror", **{f"sides__{old}__weights": "v1"}), 500) for old in ("blue", "red")
    )
    assert is_surely_above((first + 1 - second) / 2, 0.6)


def test_search_beats_heuristic():
    """Showing 60% takes more battles than a test has time for, and is left to the benchmark."""
    assert is_surely_above(edge(f"{FW}/tank-attack", "search", "heuristic", 50), 0.5, sigmas=2)


def test_compiled_and_plain_kernels_play_the_same_battle():
    match = match_of(f"{FW}/no-mans-land", ("heuristic", "random"))
    plain = match.no_tallies()
    turn._play_battles(match.states(), match.tables(plain), match.trials(3, 0, 1, plain))
    assert (plain.flat == match.play(3, 0, 1).flat).all()


@pytest.mark.parametrize(
    ("tactics", "leaver"),
    [
        ({"withdraw": "weakest"}, "battered"),
        ({"withdraw": "safest"}, "scratched"),
        ({"withdraw": "farthest"}, "rear"),
        ({"withdraw": "least_valuable"}, "cheap"),
        ({"withdraw": "least_needed"}, "cheap"),
        ({"withdraw_first": ["guard", "rear"]}, "guard"),
    ],
)
def test_withdrawal_orders(tactics, leaver):
    defenders = {
        "guard": unit("2 mg", 10, 40),
        "battered": unit("9 mg", 10, 34, models_left=4),
        "scratched": unit("9 mg", 24, 30, models_left=8),
        "rear": unit("5 mg", 62, 44),
        "cheap": unit("mg", 50, 20),
    }
    position = Position({"a": unit("9 rifle", 10, 27)}, defenders, sides__defender__tactics=tactics)
    assert position.start(DEFENDER, 3, "6" * (leaver == "battered")).status(leaver) == Status.WITHDRAWN


@pytest.mark.parametrize(
    ("tactics", "removed"),
    [
        ({}, "farm"),
        ({"give_up": "nearest"}, "depot"),
        ({"give_up": "least_guarded"}, "depot"),
        ({"objective": "depot"}, "depot"),
    ],
)
def test_which_objective_is_given_up(tactics, removed):
    attackers = {"many": unit("30 rifle", 10, 26), "few": unit("rifle", 62, 32)}
    position = Position(attackers, {"d": unit("2 mg", 10, 40)}, sides__defender__tactics=tactics).start(DEFENDER, 6)
    assert position.facts("remove_objective") == [{"objective": removed}]


def events(kind, **settings):
    settings = {key.replace("__", "."): value for key, value in settings.items()}
    replays = (sim.replay(FW, trial=trial, set=settings).to_dict() for trial in range(8))
    return [event for replay in replays for event in replay["events"] if event["kind"] == kind]


def test_when_the_ambush_is_sprung():
    early, late = ([e["turn"] for e in events("ambush", sides__defender__tactics__ambush_at=at)] for at in (48, 8))
    assert min(early) == 1 < min(late)
    assert sum(early) / len(early) < sum(late) / len(late)


@pytest.mark.parametrize(("objective", "x"), [("farm", 16), ("depot", 56)])
def test_the_attacker_goes_for_the_objective_that_he_is_told_to(objective, x):
    state = match_of(FW, sides__attacker__tactics__objective=objective).replay(0, 0).snapshots[5]
    assert all(
        abs(platoon.x + 36 - x) < 18
        for platoon in state.platoons[: state.sides[0].end]
        if platoon.duty == Duty.INFANTRY
    )


def test_when_the_attacker_assaults():
    """Nine dice on 3+ usually throw a charge back, and six from pinned teams usually do not."""

    def dares(level, turn=1, pinned=False):
        defenders = {"d": unit("3 mg", 10, 40, pinned=pinned)}
        position = Position(
            {"a": unit("5 rifle", 10, 37)},
            defenders,
            sides__attacker__tactics__assault_at=level,
            sides__attacker__weights="v1",
        )
        position.battle.core.turn = turn
        return charges(position.battle, position["a"], position["d"])

    assert [dares(0.1), dares(0.5), dares(0.5, pinned=True), dares(0.5, turn=5)] == [True, False, True, True]
