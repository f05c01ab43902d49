"""The players' weights: each is read, each side has its own, and any values within the bounds are safe."""

import functools
import itertools
import math

import numpy as np
import pytest

import sim
from sim.games.napoleon import GAME
from sim.games.napoleon.ai import evaluation, outlook, search_hooks
from sim.games.napoleon.ai.features import features
from sim.games.napoleon.ai.weights import Weights
from tests.games.napoleon.position import AUSTRIAN, FRENCH, Position, at, side
from tests.games.napoleon.referee import Referee
from tests.games.napoleon.rules.test_invariants import CROWDED, OTHER_READINGS
from tests.games.weights import bounds_of, random_weights, with_weights
from tests.support import refusal

BOUNDS = bounds_of(Weights)
any_weights = functools.partial(random_weights, BOUNDS | {"search_rollouts": (1, 20), "search_horizon": (0, 6)})
SIDES = "french", "austrian"
SETTINGS = {
    "meeting": {},
    "crowded": CROWDED | OTHER_READINGS,
    "deep": {"table.depth": 300, "rules.turns": 20, "units.line_infantry.move": 8, "units.line_battalion.move": 8},
    "withdrawing": {f"sides.{name}.tactics.stance": "withdraw" for name in SIDES},
    "unequal": {"sides.austrian.command": "rerolls"},
}
"""Between them, they give every weight something to decide."""


@functools.cache
def scenario(where):
    return sim.load("napoleon/meeting", set=SETTINGS[where]).spec


def weighted(where, players, **by_side):
    return with_weights(scenario(where), players, [by_side.get(name, {}) for name in SIDES])


def played(where, players, trials, **by_side):
    return GAME.prepare(weighted(where, players, **by_side)).play(0, 0, trials).flat.tobytes()


by_default = functools.cache(played)


@pytest.mark.parametrize(("name", "own"), list(zip(BOUNDS, itertools.cycle(SIDES))))
def test_each_weight_changes_the_play(name, own):
    """Of the default player, or else of `v1`, which follows its script everywhere."""
    is_for_search = name.startswith(("search_", "value_"))
    players = tuple("search" if is_for_search and each == own else "heuristic" for each in SIDES)
    trials = 2 if is_for_search else 150
    assert any(
        played(where, players, trials, **{own: Weights.built_in(base).model_dump() | {name: float(bound)}})
        != by_default(where, players, trials, **{own: base})
        for where in SETTINGS
        for base in ("v2", "v1")
        for bound in BOUNDS[name]
    )


@pytest.mark.parametrize("where", ["meeting", "crowded", "withdrawing"])
@pytest.mark.parametrize(("player", "trials"), [("heuristic", 200), ("search", 2)])
@pytest.mark.parametrize("order", [1, -1])
def test_a_player_reads_only_its_own_sides_weights(where, player, trials, order):
    """The enemy plays at random. Search imagines it as the heuristic player, so only its search weights go unread."""
    players, (own, other) = (player, "random")[::order], SIDES[::order]
    for seed in range(2):
        changes = any_weights(seed)
        unread = {n: v for n, v in changes.items() if player == "heuristic" or n.startswith(("search_", "value_"))}
        assert played(where, players, trials, **{other: unread}) == by_default(where, players, trials)
        assert played(where, players, trials, **{own: changes}) != by_default(where, players, trials)


def test_each_side_puts_its_own_value_on_a_command_unit():
    """A free staff has 6 double actions and 3 re-rolls left."""
    french = side("staff") | {"weights": {"command_per_order": 0.01, "command_rerolls": 1, "command_base": 1}}
    position = Position(french, side(x=at("line", 100, 150)) | {"weights": "v1"})
    outlook.value_men(position.battle)
    staff = position["general_staff"]
    assert evaluation.man_value(staff, staff) == pytest.approx(0.01 * (6 + 3 + 1))
    assert evaluation.man_value(staff, position["x"]) == pytest.approx(0.002 * (6 + 1 + 0.1))


def test_search_values_a_position_by_the_weight_of_the_side_asked_about():
    steeper = Weights.built_in("v1").model_dump() | {"value_lead": 10 * math.log(3)}
    position = Position(side() | {"weights": steeper}, side() | {"weights": "v1"})
    position.battle.sides[AUSTRIAN].share_lost += 0.1
    values = [position.call(search_hooks.value, asked) for asked in (FRENCH, AUSTRIAN)]
    assert values == pytest.approx([0.75, 1 / (1 + math.exp(0.9))])


def test_every_feature_changes_its_sign_with_the_side():
    match, seen = GAME.prepare(sim.load("napoleon/vanguards").spec), 0
    for battle in (battle for trial in range(5) for battle in match.replay(0, trial).snapshots):
        ours, theirs = (np.array(features(battle, match.tables(), asked)) for asked in (FRENCH, AUSTRIAN))
        assert ours == pytest.approx(-theirs)
        seen |= ours != 0
    assert seen.all()


@pytest.mark.parametrize("where", ["meeting", "crowded"])
@pytest.mark.parametrize("seed", range(8))
def test_any_weights_play_by_the_rules(where, seed):
    for players, trials in (("heuristic", "heuristic"), 20), (("search", "search"), 1):
        spec = weighted(where, players, french=any_weights(seed), austrian=any_weights(100 + seed))
        match = GAME.prepare(spec)
        for trial in range(trials):
            Referee(spec, match.schema).follow(match.replay(seed, trial))


def test_weights_beyond_the_bounds_are_refused():
    assert "at least 1" in refusal(sim.load, "napoleon", set={"sides.french.weights.loaded_target": 0.5})
