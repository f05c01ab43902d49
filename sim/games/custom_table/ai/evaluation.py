"""Small facts and values that all parts of the player share."""

import numpy as np

from sim.dice.tables import CERTAIN
from sim.engine.state import Tables
from sim.games.custom_table.ai.estimates import KEYS
from sim.games.custom_table.ai.weights import Weights
from sim.games.custom_table.enums import AtLimit
from sim.games.custom_table.profile_layout import DANGER_CHANCE
from sim.games.custom_table.rules.lookup import word
from sim.games.custom_table.state import Battle, Unit, side_at
from sim.jit import inline, unsigned, viewed
from sim.simd import LANES, Vector, load_vector

MARGIN = 0.002
"""More than single precision can be out by, so that a place that is judged to be in reach is."""

TINY = 1e-6
"""Keeps a divisor above 0."""


@inline
def weights_of(battle: Battle, side: int) -> Weights:
    return battle.weights[unsigned(side)]


@inline
def estimates_of(battle: Battle, unit: Unit, first: int) -> int:
    """Where the estimates are between a unit and the eight enemies from `first`, which must begin a vector."""
    settings, place = battle.settings, first - side_at(battle, 1 - unit.side).first
    return 2 * settings.estimates_at + (unit.number * settings.estimate_width + place) * KEYS


@inline
def estimate(tables: Tables, rows: int, key: int) -> Vector:
    return load_vector(viewed(tables.words, np.float32), rows + key * LANES)


@inline
def strength(unit: Unit) -> float:
    return unit.models_left / unit.full_models


@inline
def worth_left(unit: Unit) -> float:
    return unit.wounds_left * unit.role.worth_per_wound


@inline
def rounds_after(battle: Battle) -> int:
    return battle.settings.last_turn - battle.core.turn


@inline
def is_head_start(battle: Battle) -> bool:
    return battle.core.turn < battle.settings.first_turn


@inline
def is_waiting(battle: Battle, unit: Unit) -> int:
    return side_at(battle, unit.side).waiting >> unit.number & 1


@inline
def is_support(unit: Unit) -> bool:
    return unit.gives != 0 or unit.may_be_shielded != 0


@inline
def scores_now(battle: Battle) -> bool:
    return battle.core.turn >= battle.settings.first_scoring_round


@inline
def distance_decay(weights: Weights, unit: Unit) -> float:
    """An attack that is a distance d out of reach counts 1 / (1 + d times this)."""
    return weights.distance_decay / max(unit.role.pace, 1.0)


@inline
def danger_cost(battle: Battle, tables: Tables, unit: Unit) -> float:
    """Of crossing dangerous ground."""
    wounds = unit.models_left * (word(tables, unit, DANGER_CHANCE) / CERTAIN)
    return weights_of(battle, unit.side).danger * wounds * unit.role.worth_per_wound


@inline
def objectives_decide(battle: Battle) -> bool:
    return battle.settings.at_limit == AtLimit.OBJECTIVES and battle.settings.objective_count > 0


@inline
def usefulness(battle: Battle, weights: Weights, activations: Vector) -> Vector:
    """What a unit's worth counts for, given the activations that it has left."""
    lasting = weights.lasting if objectives_decide(battle) else weights.lasting_for_losses
    return lasting + activations * (1 + weights.horizon) / (activations + (weights.horizon + TINY))
