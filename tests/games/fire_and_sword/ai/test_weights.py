"""The players' weights: each is read, each side has its own, and any values within the bounds are safe."""

import functools

import pytest

import sim
from sim.engine.state import START
from sim.games.fire_and_sword import GAME, turn
from sim.games.fire_and_sword.ai.search_hooks import shortlist, value
from sim.games.fire_and_sword.ai.weights import Weights
from tests.games.fire_and_sword.battles import assert_legal, states_of
from tests.games.weights import bounds_of, random_weights, with_weights
from tests.support import refusal

BOUNDS = bounds_of(Weights)
any_weights = functools.partial(random_weights, BOUNDS)
SEARCH_ONLY = "search_", "value_"


@functools.cache
def spec_of(name):
    return sim.load(f"fire-and-sword/{name}").spec


def prepared(name, players, weights=({}, {})):
    return GAME.prepare(with_weights(spec_of(name), players, weights))


def played(name, players, trials, weights=({}, {})):
    return prepared(name, players, weights).play(0, 0, trials).flat.tobytes()


usual = functools.cache(played)


@pytest.mark.parametrize("name", BOUNDS)
def test_each_weight_changes_play(name):
    players, trials = (("search",) * 2, 2) if name.startswith(SEARCH_ONLY) else (("heuristic",) * 2, 100)
    assert any(
        played(where, players, trials, [{name: float(bound)}] * 2) != usual(where, players, trials)
        for where in ("take-and-hold", "battle", "ambush")
        for bound in BOUNDS[name]
    )


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("where", "trials"), [("battle", 100), ("mirror", 300)])
def test_a_player_reads_only_its_own_sides_weights(where, trials, order):
    players, changed = ("heuristic", "random")[::order], any_weights(0)
    assert played(where, players, trials, ({}, changed)[::order]) == usual(where, players, trials)
    assert played(where, players, trials, (changed, {})[::order]) != usual(where, players, trials)


@pytest.mark.parametrize("side", [0, 1])
def test_search_reads_the_weights_of_the_side_asked_about(side):
    """The armies are equal and off the objectives, so only the 4 order points count: a lead of 2, on a scale of 2."""
    changed = {"value_order_point": 0.5, "search_bids": 1}
    match = prepared("mirror", ("search",) * 2, (changed, {})[:: 1 - 2 * side])
    battle, tables = match.states()[START], match.tables()
    turn.set_up(battle, tables)
    for asked, expected, bids in (side, 0.75, 1), (1 - side, 0.5 + 0.5 * 0.04 / 2.04, 3):
        battle.core.side = asked
        assert (value(battle, tables, asked), shortlist(battle, tables)) == (pytest.approx(expected), bids)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("where", "player"), [("battle", "heuristic"), ("ambush", "heuristic"), ("mirror", "search")])
def test_any_weights_play_by_the_rules(where, player, seed):
    weights = any_weights(seed), any_weights(-1 - 10 * seed)
    settings = {f"sides.{side}.weights": given for side, given in zip(spec_of(where).sides, weights, strict=True)}
    for state in states_of(where, player, 1, **settings):
        assert_legal(*state)
    assert prepared(where, ("heuristic",) * 2, weights).play(seed, 0, 200).outcomes.sum() == 200


def test_weights_beyond_the_bounds_are_refused():
    assert "at least 0" in refusal(sim.load, "fire-and-sword", set={"sides.poles.weights.approach": -1})
