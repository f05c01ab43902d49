"""The players' weights: each is read, each side has its own, and any values within the bounds are safe."""

import functools

import pytest

import sim
from sim.engine.state import START
from sim.games.fire_and_sword import GAME, turn
from sim.games.fire_and_sword.ai.search_hooks import shortlist, value
from sim.games.fire_and_sword.ai.weights import Weights
from sim.training import value_fit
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


@functools.cache
def features_seen():
    specs = [spec_of("take-and-hold"), spec_of("ambush")]
    return value_fit.sample_positions(GAME, Weights, specs, 5, seed=0).features


@pytest.mark.parametrize("name", Weights.coefficient_names())
def test_each_feature_varies(name):
    assert features_seen()[:, Weights.coefficient_names().index(name)].std() > 0


@pytest.mark.parametrize("name", [name for name in BOUNDS if name not in Weights.coefficient_names()])
def test_each_weight_changes_play(name):
    players, sizes = (("search",) * 2, [2]) if name.startswith(SEARCH_ONLY) else (("heuristic",) * 2, [100, 2000])
    start = "v1" if name.startswith("value_") else "v2"  # the rule of thumb is all of v1's value, and little of v2's
    values = Weights.built_in(start).model_dump()
    assert any(
        played(where, players, trials, [values | {name: float(bound)}] * 2)
        != usual(where, players, trials, (start,) * 2)
        for trials in sizes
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
    changed = Weights.built_in("v1").model_dump() | {"value_order_point": 0.5, "search_bids": 1}
    match = prepared("mirror", ("search",) * 2, (changed, "v1")[:: 1 - 2 * side])
    battle, tables = match.states()[START], match.tables()
    turn.set_up(battle, tables)
    for asked, expected, bids in (side, 0.75, 1), (1 - side, 0.5 + 0.5 * 0.04 / 2.04, 3):
        battle.core.side = asked
        assert (value(battle, tables, asked), shortlist(battle, tables)) == (pytest.approx(expected), bids)


@pytest.mark.filterwarnings("ignore:.*has no effect:sim.InputWarning")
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
