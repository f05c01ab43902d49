"""The players: their strength, their tactics, and what they may know."""

import math

import numpy as np
import pytest

import sim
from sim.engine.state import BATTLE
from sim.games.fire_and_sword import GAME, turn
from sim.games.fire_and_sword.enums import Counter, Order
from sim.games.fire_and_sword.state import Stage
from sim.jit import as_numpy
from sim.loading.files import built_in
from tests.games.fire_and_sword.battles import match_of
from tests.support import SIGMAS

SCENARIOS = list(built_in(GAME))


def score(player, opponent, trials):
    """In the default scenario, with half the battles on each side."""
    first = match_of("take-and-hold", player, opponent).play(0, 0, trials // 2).outcomes
    second = match_of("take-and-hold", opponent, player).play(1, 0, trials // 2).outcomes
    return (first[0] + second[1] + (first[2] + second[2]) / 2) / trials


def test_the_heuristic_player_beats_random():
    assert score("heuristic", "random", 2000) >= 0.9


def test_the_default_weights_beat_the_first_releases():
    first, second = (
        match_of("mirror", **{f"sides.{side}.weights": "v1"}).play(0, 0, 500).outcomes for side in ("blue", "red")
    )
    assert (first[0] + second[1] + (first[2] + second[2]) / 2) / 1000 >= 0.6


def test_search_beats_the_heuristic_player():
    assert score("search", "heuristic", 100) >= 0.5 + SIGMAS * math.sqrt(0.25 / 100)


def test_the_heuristic_player_uses_every_order_manoeuvre_and_way_to_fire():
    """The trained weights find no ride worth mounting for, so the first release's play too."""
    matches = [*map(match_of, SCENARIOS), match_of("battle", **{"sides.swedes.weights": "v1"})]
    used = np.max([match.play(0, 0, 2000).counters.sum(axis=1) for match in matches], axis=0)
    assert [counter.name for counter in Counter if used[counter] < 20] == []


@pytest.mark.parametrize(
    ("name", "tactic", "value", "counter"),
    [
        ("firefight", "bid", 2, "points_bid"),
        ("firefight", "drill", "countermarch", "countermarches"),
        ("firefight", "drill", "salvo", "salvos"),
        ("firefight", "close_to", "short", "salvos"),
        ("firefight", "open_fire", "short", "salvos"),
        ("mirror", "caracole", "always", "caracoles"),
        ("mirror", "reserve", 2, "tests_boosted"),
    ],
)
def test_each_tactic_does_more_of_what_it_names(name, tactic, value, counter):
    usual, changed = (
        match_of(name, **settings).play(0, 0, 1000).counters[Counter[counter.upper()], 0]
        for settings in ({}, {f"sides.red.tactics.{tactic}": value})
    )
    assert changed > 1.15 * usual + 20


def test_tactics_that_forbid():
    tactics = {"pursue": False, "caracole": "never", "drill": "stand", "keep_for": "nothing"}
    counters = match_of("mirror", **{"sides.red.tactics": tactics}).play(0, 0, 1000).counters
    rows = counters[[Counter.PURSUITS, Counter.CARACOLES, Counter.COUNTERMARCHES, Counter.TESTS_BOOSTED]]
    assert not rows[:, 0].any()
    assert rows[:, 1].all()


def test_a_higher_margin_means_fewer_charges():
    wary, usual = (
        match_of("mirror", **{"sides.red.tactics.charge_margin": 6}).play(0, 0, 1000).counters[Counter.CHARGES]
    )
    assert 0 < 2 * wary < usual


def test_spare_points_go_on_targets_only_if_they_are_kept_for_fire():
    kept = {"sides.red.tactics.keep_for": "fire", "sides.blue.tactics.keep_for": "morale"}
    counters = match_of("mirror", **kept, **{"units.commander.order_points": 10}).play(0, 0, 1000).counters
    assert (counters[Counter.TARGETS_CHANGED] > 0).tolist() == [True, False]


@pytest.mark.parametrize("stage", [Stage.SECOND_BID, Stage.SECOND_ORDERS])
def test_a_guess_at_the_enemys_bid_or_orders_does_not_depend_on_the_truth(stage):
    match, guesses, truths = match_of("mirror"), set(), set()
    before = match.replay(0, 0).snapshots[8 + stage - 1]
    for option in range(3 if stage == Stage.SECOND_BID else 12):
        states = match.states()
        as_numpy(states)[BATTLE] = before
        battle = states[BATTLE]
        theirs = battle.sides[battle.core.side]

        def secrets(theirs=theirs, battle=battle):
            orders = (Order(battle.units[number].order) for number in range(theirs.first, theirs.end))
            return theirs.bid, theirs.officers[0].points, *orders

        turn.play(battle, match.tables(), option)
        truths.add(secrets())
        turn.KERNELS.redeal(battle, match.tables(), battle.core.side)
        guesses.add(secrets())
    assert (len(truths) > 1, len(guesses)) == (True, 1)


def test_a_wagon_that_reaches_its_friend_by_opening_out_stays():
    foot = {"type": "musketeers", "ammunition": 1, "order": "defence"}
    train = {"type": "train", "position": [60, 80], "frontage": 1, "order": "move"}
    settings = {
        "table": {"width": 100, "depth": 100},
        "units.train": {"base": "wagon", "models": 2, "frontage": 2},
        "sides.red": {"units": {"foot": {**foot, "position": [50, 50]}}},
        "sides.blue": {"units": {"train": train, "foot": {**foot, "position": [50, 80]}}},
        "rules.turns": 1,
    }
    wagon = GAME.prepare(sim.load("fire-and-sword/firefight", set=settings).spec).replay(0, 0).snapshots[-1].units[1]
    assert (wagon.frontage, wagon.at.x, wagon.at.dy) == (2, 10, -1)  # from the centre of the table


def test_a_replay_says_that_a_unit_fires_on_the_move_only_if_it_moved():
    """With no order points, the red musketeers stand where they are. Blue has dragoons, who advance."""
    settings = {"sides.red.order_points": 0, "sides.blue.tactics.close_to": "short"}
    settings["sides.blue.units.musketeers.type"] = "dragoons"
    events = sim.replay("fire-and-sword/firefight", set=settings).to_dict()["events"]
    red, blue = (
        next(e["text"] for e in events if e["text"].startswith(f"{s} musketeers fires")) for s in ("red", "blue")
    )
    assert ("on the move" in red, "not under Defence" in red) == (False, True)
    assert ("on the move" in blue, "not under Defence" in blue) == (True, False)
