"""Search subtracts the luck of its rollouts' dice (a control variate), so that a few rollouts tell options apart."""

from sim.games.memoir44.ai.objective_values import would_win
from sim.games.memoir44.ai.weights import Weights
from sim.games.memoir44.state import Battle, Unit
from sim.jit import inline, kernel


@inline
def damage(unit: Unit, figures: int, weights: Weights) -> float:
    """The medals that a unit counts as having given away, when it has so many figures left."""
    share = weights.value_figures * (1 - figures / unit.full_figures) + weights.value_last_figure * (figures == 1)
    return unit.medals * (share if figures > 0 else 1.0)


@kernel
def record_luck(battle: Battle, target: Unit, dice: int, chance: float, hits: int) -> None:
    """How much more damage a roll did than was expected. A roll that could end the battle is left uncorrected."""
    side, weights = 1 - target.side, battle.weights[battle.ai.searching_side]
    if chance >= 1 or (dice >= target.figures and would_win(battle, side, target.medals)):
        return
    expected, probability = 0.0, (1 - chance) ** dice
    for count in range(dice + 1):
        expected += probability * damage(target, target.figures - count, weights)
        probability *= (dice - count) / (count + 1) * chance / (1 - chance)
    battle.sides[side].luck += damage(target, target.figures - hits, weights) - expected
