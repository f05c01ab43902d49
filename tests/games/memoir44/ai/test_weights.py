"""The players' weights: each is read, each side has its own, and any values within the bounds are safe."""

import functools

import pytest

import sim
from sim.games.memoir44 import GAME
from sim.games.memoir44.ai.weights import Weights
from sim.games.memoir44.enums import EventKind
from tests.games.memoir44.files import BRIDGE
from tests.games.memoir44.rules.test_invariants import everything, expansions, refereed, with_players
from tests.games.weights import bounds_of, random_weights, with_weights

BOUNDS = bounds_of(Weights)
any_weights = functools.partial(random_weights, BOUNDS)
SEARCH_ONLY = ("search_", "value_", "noise_", "_caution")
FOR_EXPANSIONS = ["mines", "hazard", "lift_mines", "headquarters", "caution_night", "approach_night"]
FOR_EXPANSIONS += ["commit_play", "commit_follow_up", "commit_free_card"]
QUICK_SEARCH = {"search_rollouts": 48.0, "search_least_rollouts": 2.0}


@functools.cache
def scenario(name):
    """Between them, the six give every weight something to decide."""
    if name == "bridge":
        return sim.load(BRIDGE, set=["rules.first=allies", "sides.allies.starting_medals=2"]).spec
    if name == "expansions":
        return expansions()
    if name == "armies":
        army = ["sides.allies.units={}", "sides.allies.army={infantry=11,armor=2,artillery=1}"]
        return sim.load("memoir44/counterattack", set=army).spec
    settings = ["units.armor.medals=2", "units.artillery.needs_sight=true"]
    return everything() if name == "everything" else sim.load(f"memoir44/{name}", set=settings).spec


def weighted(name="everything", **by_side):
    spec = scenario(name)
    return with_weights(spec, ["heuristic"] * 2, [QUICK_SEARCH | by_side.get(side, {}) for side in spec.sides])


def played(players, trials, name="everything", **by_side):
    return GAME.prepare(with_players(weighted(name, **by_side), players, 30)).play(0, 0, trials).flat.tobytes()


usual = functools.cache(played)


@pytest.mark.parametrize("name", BOUNDS)
def test_each_weight_changes_play(name):
    is_for_search = any(part in name for part in SEARCH_ONLY)
    players, trials = (("search", "heuristic"), 3) if is_for_search else (("heuristic", "heuristic"), 300)
    places = ["armies"] if name.startswith("deploy_") else ["everything", "landing", "counterattack", "bridge"]
    places = ["expansions"] if name in FOR_EXPANSIONS else places
    assert any(
        played(players, trials, where, allies={name: float(bound)}) != usual(players, trials, where)
        for where in places
        for bound in BOUNDS[name][::-1]
    )


def test_the_weights_for_the_expansions_do_nothing_without_them():
    players, highest = ("heuristic", "heuristic"), {name: float(BOUNDS[name][1]) for name in FOR_EXPANSIONS}
    assert played(players, 300, "everything", allies=highest, axis=highest) == usual(players, 300, "everything")


@pytest.mark.parametrize(("own", "other", "order"), [("allies", "axis", 1), ("axis", "allies", -1)])
def test_a_player_reads_only_its_own_sides_weights(own, other, order):
    players = ("heuristic", "random")[::order]
    assert played(players, 100, **{other: any_weights(0)}) == usual(players, 100)
    assert played(players, 100, **{own: any_weights(0)}) != usual(players, 100)


@pytest.mark.parametrize("seed", range(8))
def test_any_weights_play_by_the_rules(seed):
    spec = weighted(allies=any_weights(seed), axis=any_weights(-1 - 10 * seed))
    seen = refereed(spec, 6, [("heuristic", "heuristic")]) + refereed(spec, 1, [("search", "search")])
    assert seen[EventKind.ORDER] > 20
