"""A game whose best weights are known. Two archers shoot in turn, and the first to a number of hits wins.

An arrow hits most often if the weight `aim` is 3 and `draw_length` is 0.8. `stance` has no effect.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from sim.dice.streams import derive, pick
from sim.dice.tables import Shelf
from sim.engine import scenario, weights
from sim.engine.evaluation import win_probability
from sim.engine.game import Game
from sim.engine.kernels import Kernels
from sim.engine.loop import battle_loop
from sim.engine.match import Match
from sim.engine.recording import end_battle
from sim.engine.state import State
from sim.engine.tallies import DRAWN, Schema
from sim.errors import Problem
from sim.jit import Array, Int, entry, fill, kernel, new

BEST_AIM, BEST_DRAW_LENGTH, REFUSED_HITS = 3.0, 0.8, 9


class Features(NamedTuple):
    lead: float
    to_shoot: float


class Weights(weights.Weights):
    folder = Path(__file__).parent / "weights"
    default = "v2"
    first_search_weight = "value_lead"
    features = Features

    aim: float = weights.up_to(10, "Where to aim")
    draw_length: float = weights.up_to(1, "How far to draw")
    stance: float = weights.up_to(10, "How to stand")
    left_handed: float = weights.up_to(1, "A switch", trained=False)
    value_lead: float = weights.coefficient("the lead in hits, over the square root of those still needed")
    value_to_shoot: float = weights.coefficient("shooting next")


class Rules(scenario.Rules):
    hits: int = Field(default=5, description="The hits that win")


class Side(scenario.Side):
    weights: Weights = weights.default_weights()


class Spec(scenario.Spec):
    rules: Rules = Field(default_factory=Rules)
    sides: Mapping[str, Side]


class Battle(State):
    needed: Int
    last_turn: Int
    hits: Annotated[Array[Int], 2]
    weights: Annotated[Array[Weights], 2]


@kernel
def nothing(battle, tables):
    pass


@kernel
def play(battle, tables, option):
    core, own = battle.core, battle.weights[battle.core.side]
    chance = 0.7 / (1 + 0.1 * (own.aim - BEST_AIM) ** 2 + 2 * (own.draw_length - BEST_DRAW_LENGTH) ** 2)
    core.turn += core.side == 0
    battle.hits[core.side] += pick(derive(core.dice, 2 * core.turn + core.side), 1000) < 1000 * chance
    if battle.hits[core.side] == battle.needed:
        end_battle(core, core.side, 0)
    elif core.side == 1 and core.turn == battle.last_turn:
        end_battle(core, DRAWN, 0)
    core.side = 1 - core.side


@kernel
def features(battle, tables, side):
    scale = (2 * battle.needed - battle.hits[0] - battle.hits[1]) ** -0.5
    lead = battle.hits[side] - battle.hits[1 - side]
    return Features(lead * scale, scale if battle.core.side == side else -scale)


@kernel
def value(battle, tables, side):
    return win_probability(features(battle, tables, side), battle.weights[side].coefficients)


@kernel
def shortlist(battle, tables):
    return 1


@kernel
def redeal(battle, tables, side):
    pass


_play_trials = battle_loop(Kernels(nothing, shortlist, play, redeal, value, nothing, 1, 1, features=features))


@entry
def play_trials(states, tables, trials):
    _play_trials(states, tables, trials)


class Archery(Game):
    name, title, rules_version, spec = "archery", "Archery", 1, Spec
    conditions = odds = narrate = picture = None

    def review(self, spec):
        return [Problem(("rules", "hits"), "too many")] if spec.rules.hits >= REFUSED_HITS else []

    def prepare(self, spec):
        start = new(Battle)
        start[0].needed, start[0].last_turn = spec.rules.hits, spec.rules.turns
        fill(start, "weights", weights.packed_weights(spec))
        schema = Schema(spec.side_names, 1, spec.rules.turns, ("over",), (), (), ())
        return Match(play_trials, spec, schema, start, Shelf().words())

    def training_scenario(self, rng):
        rules = {"hits": rng.randint(3, REFUSED_HITS), "turns": 200}
        sides = {name: {"army": {"archer": 1}} for name in ("robin", "marian")}
        return {"format": 1, "game": "archery", "rules": rules, "units": {"archer": {}}, "sides": sides}


GAME = Archery()
