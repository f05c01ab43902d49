"""What units and attacks are worth to a player."""

from sim.combat.range_bands import TICKS
from sim.dice.tables import CERTAIN
from sim.engine.state import Tables
from sim.games.custom_table.ai.estimates import CHARGE_WOUNDS, ESTIMATE_WORDS, STRIKE_WOUNDS
from sim.games.custom_table.ai.weights import Weights
from sim.games.custom_table.enums import AtLimit
from sim.games.custom_table.profile_layout import DANGER_CHANCE
from sim.games.custom_table.rules.lookup import word
from sim.games.custom_table.state import Battle, Unit, side_at
from sim.jit import inline, kernel, unsigned

_TICK = 1 / TICKS


@inline
def weights_of(battle: Battle, side: int) -> Weights:
    return battle.weights[unsigned(side)]


@inline
def estimates_of(battle: Battle, unit: Unit, target: Unit) -> int:
    """Where the estimates of a unit's attacks on a target are in the tables."""
    return battle.settings.estimates_at + (unit.kind * battle.settings.kinds + target.kind) * ESTIMATE_WORDS


@inline
def estimate(tables: Tables, row: int, key: int) -> float:
    return tables.words[unsigned(row + key)] * _TICK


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
def objective_worth(battle: Battle, weights: Weights) -> float:
    """Of one objective, in one round that scores."""
    settings = battle.settings
    if settings.at_limit != AtLimit.OBJECTIVES or not settings.objective_count:
        return 0.0
    scorings = max(settings.last_turn - settings.first_scoring_round + 1, 1)
    return weights.objective * settings.unit_count / (2 * settings.objective_count * scorings)


@inline
def wound_worth(battle: Battle, weights: Weights, enemy: Unit, objective: float) -> float:
    """What one wound on an enemy is worth. `objective` is the `objective_worth`."""
    full = enemy.full_models * enemy.wounds
    more = weights.focus * (full - enemy.wounds_left) / full + weights.yet_to_act * is_waiting(battle, enemy)
    worth = enemy.role.worth_per_wound * (1 + more)
    if enemy.objectives and not enemy.shaken:
        worth += weights.on_objective * objective / (enemy.wounds_left * (1 + rounds_after(battle)))
    return worth


@kernel
def melee_value(
    battle: Battle, tables: Tables, weights: Weights, unit: Unit, enemy: Unit, worth: float, charged: bool
) -> float:
    """What a unit gains by attacking an enemy, each of whose wounds has that `worth`, less what it loses."""
    settings, ours, theirs = battle.settings, estimates_of(battle, unit, enemy), estimates_of(battle, enemy, unit)
    blows = estimate(tables, ours, (CHARGE_WOUNDS if charged else STRIKE_WOUNDS) + (unit.strikes > 0))
    dealt = min(blows * strength(unit), enemy.wounds_left)
    answering = strength(enemy)
    if not settings.strike_together:
        answering *= min((enemy.wounds_left - dealt) / max(enemy.wounds_left - enemy.wounds + 1, 1), 1.0)
    taken = min(estimate(tables, theirs, STRIKE_WOUNDS + (enemy.strikes > 0)) * answering, unit.wounds_left)
    value = weights.melee_gain * dealt * worth - weights.melee_loss * taken * unit.role.worth_per_wound
    if settings.loser_tests:
        lead = (dealt - taken) / (dealt + taken + 1)
        value += weights.melee_morale * lead * (worth * (enemy.wounds_left - dealt) if lead > 0 else worth_left(unit))
    if settings.locks and charged:
        value += weights.tie_up * (enemy.role.firepower * answering - unit.role.firepower * strength(unit))
    return value
