"""The players' weights: each is read, each side has its own, and any values within the bounds are safe."""

import functools

import pytest

import sim
from sim.games.flames_of_war import GAME
from sim.games.flames_of_war.ai.search_hooks import value
from sim.games.flames_of_war.ai.weights import Weights
from sim.games.flames_of_war.rules.distances import PIECE_SIZE
from sim.games.flames_of_war.scenario.deployment import deploy
from sim.tabletop.blocks import corners
from tests.games.flames_of_war import position
from tests.games.flames_of_war.position import area, unit
from tests.games.flames_of_war.rules.test_invariants import assert_consistent
from tests.games.weights import bounds_of, random_weights, with_weights

BOUNDS = bounds_of(Weights)
any_weights = functools.partial(random_weights, BOUNDS)
HEURISTICS = "heuristic", "heuristic"
QUICK_SEARCH = {"search_rollouts": 30.0}
UNPRICED = {f"units.german_{name}.points": None for name in ("panzergrenadiers", "pak40", "stug")}
NO_TANKS = {"sides.attacker.army.us_sherman": 0, "sides.attacker.army.us_sherman_76": 0}
SIX_GUNS = {"units.us_artillery.teams.m2a1": 6, "sides.defender.army.german_artillery": 1}
# Between them, these give every weight something to decide.
SCENARIOS = {
    "withdrawal": ("fighting-withdrawal", {}),
    "patrols": ("no-mans-land", {}),
    "tanks": ("tank-attack", {"sides.defender.army.german_panzer_iv": 1}),
    "unusual": ("fighting-withdrawal", UNPRICED | SIX_GUNS),
    "mirror": ("mirror", {}),
    "no_tanks": (
        "fighting-withdrawal",
        NO_TANKS | {"objectives.depot.position": [56, 36]},
    ),
    "mined": ("tank-attack", {"sides.defender.minefields": 1, "table.areas.hamlet.position": [16, 34]}),
    "fair_ambush": ("mirror", {"sides.red.ambushes": 1}),
    "late_ambush": ("tank-attack", {"sides.defender.ambushes": 3, "sides.defender.tactics.ambush_at": 6}),
    "two_fronts": ("tank-attack", {"sides.attacker.tactics.go_for": "spread", "rules.remove_objectives_on": [3, 4]}),
}

# The attacker's units, the defender's, and other settings.
POSITIONS = {
    "one_guarded": ({}, {"guard": unit("9 mg", 10, 36)}, {"sides.attacker.army.us_rifles": 1}),
    "one_occupied": (
        {"many": unit("30 rifle", 10, 26), "few": unit("rifle", 62, 40)},
        {"guard": unit("2 mg", 10, 40)},
        {"rules.win_from": 3, "rules.remove_objectives_on": [1], "sides.attacker.tactics.go_for": "spread"},
    ),
    "poor_target": (
        {"far": unit("us_rifles", 10, 14)},
        {"hidden": {"type": "german_pak40", "starts": "ambush"}, "guard": unit("7 mg", 10, 40)},
        {"sides.defender.ambushes": 1},
    ),
    "one_empty": (
        {"near": unit("5 rifle", 62, 26)},
        {"hidden": {"type": "3 mg", "starts": "ambush"}},
        {"sides.defender.ambushes": 1, "table.areas": area("village", 52, 32, 8, 6)},
    ),
}


@functools.cache
def scenario(name):
    if name in POSITIONS:
        attacker, defender, settings = POSITIONS[name]
        return position.scenario(attacker, defender, **settings).spec
    built_in, settings = SCENARIOS[name]
    return sim.load(f"flames-of-war/{built_in}", set=settings).spec


def weighted(name, players, weights):
    return with_weights(scenario(name), players, [QUICK_SEARCH | each for each in weights])


def played(name, players, trials, weights=({}, {})):
    return GAME.prepare(weighted(name, players, weights)).play(0, 0, trials).flat.tobytes()


STARTS = {name: Weights.built_in(name).model_dump() | QUICK_SEARCH for name in ("v2", "v1")}


@functools.cache
def usual(name, players, trials, start="v2"):
    return played(name, players, trials, [STARTS[start]] * 2)


VALUE_WEIGHTS = [name for name in BOUNDS if name.startswith("value_")]


@pytest.mark.parametrize("weight", [name for name in BOUNDS if name not in VALUE_WEIGHTS])
def test_each_weight_changes_play(weight):
    is_for_search = weight.startswith(("search_", "careful_"))
    players, trials = (("search", "search"), 1) if is_for_search else (HEURISTICS, 30)
    bounds = BOUNDS[weight][:1] if weight.startswith("search_") else BOUNDS[weight][::-1]
    assert any(
        played(name, players, trials, [base | {weight: float(bound)}] * 2) != usual(name, players, trials, start)
        for start, base in STARTS.items()
        for name in SCENARIOS | POSITIONS
        for bound in bounds
    )


def test_each_weight_of_the_value_changes_it():
    def values(name, weights):
        features = GAME.prepare(weighted(name, HEURISTICS, [weights] * 2)).positions(0, 30, len(names)).features
        return (features @ [(default | weights)[key] for key in names]).tolist()

    names, default = Weights.coefficient_names(), Weights.built_in("v2").model_dump()
    before = {name: values(name, {}) for name in ("withdrawal", "mirror")}
    for weight in VALUE_WEIGHTS:
        assert any(values(name, {weight: default[weight] / 2}) != before[name] for name in before), weight


@pytest.mark.parametrize("name", ["withdrawal", "patrols"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_player_reads_only_its_own_sides_weights(name, order):
    """The random player deploys and breaks off as the others do, and reads no other weight."""
    players = ("heuristic", "random")[::order]
    others = {key: each for key, each in any_weights(0).items() if not key.startswith(("deploy_", "assault_break_off"))}
    assert played(name, players, 100, ({}, others)[::order]) == usual(name, players, 100)
    assert played(name, players, 100, (others, {})[::order]) != usual(name, players, 100)


@pytest.mark.parametrize("name", ["unusual", "patrols"])
@pytest.mark.parametrize("side", range(2))
def test_a_position_is_valued_by_the_weights_of_the_side_asked_about(name, side):
    """Whatever the other side has cached."""
    match = GAME.prepare(weighted(name, HEURISTICS, ({}, {})))
    others = {key: each for key, each in any_weights(1).items() if not key.endswith("_points")}
    for state in match.replay(0, 0).snapshots[:6]:
        expected = value(state, match.tables(), side)
        state.settings.weights_differ = True
        for key, each in others.items():
            state.weights[1 - side][key] = each
        value(state, match.tables(), 1 - side)
        assert value(state, match.tables(), side) == expected


@pytest.mark.parametrize("seed", range(len(SCENARIOS)))
def test_any_weights_play_by_the_rules(seed):
    name, weights = list(SCENARIOS)[seed], (any_weights(seed), any_weights(-1 - 10 * seed))
    weights = [each | QUICK_SEARCH | {key: each[key] / 1000 for key in Weights.coefficient_names()} for each in weights]
    spec = weighted(name, HEURISTICS, weights)
    armies, pieces = deploy(spec)
    for side, groups in enumerate(armies):
        depths = [24 + (1 - 2 * side) * y for group in groups if group.at for _, y in corners(group.at)]
        assert -1e-9 <= min(depths) <= max(depths) <= spec.side(side).deployment_depth + 1e-9
    assert len(pieces) == sum(side.wire + side.minefields for side in spec.sides.values())
    assert all(
        (1 - 2 * piece.side) * piece.at.y >= 8 + PIECE_SIZE[1] / 2 for piece in pieces if spec.rules.over_the_wire
    )
    assert sum(GAME.prepare(spec).play(0, 0, 200).outcomes) == 200
    match = GAME.prepare(weighted(name, ("search", "heuristic"), weights))
    for state in match.replay(0, 0).snapshots:
        assert_consistent(state)
        assert 0 <= value(state, match.tables(), seed % 2) <= 1
