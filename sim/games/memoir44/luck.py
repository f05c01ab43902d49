"""Search discounts the luck of its rollouts' dice (a control variate), so that a few rollouts tell options apart."""

from sim.games.memoir44.goals import would_win
from sim.games.memoir44.state import Battle, Unit
from sim.jit import inline, kernel

_IN_FIGURES = 0.75  # the share of a unit's worth that goes with its figures, one by one
_ONE_LEFT = 0.1


@inline
def damage(unit: Unit, figures: int) -> float:
    """What a unit has as good as given away, in medals, when it has so many figures left."""
    hurt = _IN_FIGURES * (1 - figures / unit.full_figures) + _ONE_LEFT * (figures == 1)
    return unit.medals * (hurt if figures > 0 else 1.0)


@kernel
def note_luck(battle: Battle, target: Unit, dice: int, chance: float, hits: int) -> None:
    """Of a roll at a unit, before its hits are taken. One that could end the battle is taken as it falls."""
    side = 1 - target.side
    if chance >= 1 or (dice >= target.figures and would_win(battle, side, target.medals)):
        return
    expected, likelihood = 0.0, (1 - chance) ** dice
    for could_be in range(dice + 1):
        expected += likelihood * damage(target, target.figures - could_be)
        likelihood *= (dice - could_be) / (could_be + 1) * chance / (1 - chance)
    battle.sides[side].luck += damage(target, target.figures - hits) - expected
