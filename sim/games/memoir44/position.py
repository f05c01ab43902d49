"""How a position stands at the end of one of search's rollouts. Values are in medals, roughly."""

import math

from sim.engine.state import Tables
from sim.games.memoir44.appraisal import safety, take_fright
from sim.games.memoir44.card_play import SAVING
from sim.games.memoir44.cards import KINDS
from sim.games.memoir44.luck import damage
from sim.games.memoir44.state import Battle, in_line
from sim.jit import kernel

_SAFETY = 0.5  # what the shelter and the danger of units' hexes count for
_PRECARIOUS = 0.5  # taken off an objective's medal


@kernel
def _prospects(battle: Battle, tables: Tables, side: int) -> float:
    ours = battle.sides[side]
    worth = ours.medals - ours.medals_needed - ours.luck - _PRECARIOUS * ours.objective_medals
    for place in range(ours.standing):
        unit = in_line(battle, side, place)
        take_fright(battle, tables, unit)
        worth += _SAFETY * safety(battle, unit, unit.hex) - damage(unit, unit.figures)
    for card in range(KINDS):
        worth += ours.hand[card] * SAVING[card]
    return worth


@kernel
def value(battle: Battle, tables: Tables, side: int) -> float:
    """A lead counts for more as the end nears."""
    ours, theirs = battle.sides[side], battle.sides[1 - side]
    left = ours.medals_needed - ours.medals + theirs.medals_needed - theirs.medals
    lead = _prospects(battle, tables, side) - _prospects(battle, tables, 1 - side)
    return 1 / (1 + math.exp(-1.6 * lead / math.sqrt(left)))
