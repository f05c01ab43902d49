"""Night: the visibility limits every range, and grounds Air Power and Barrage."""

from sim.dice.rolls import showing
from sim.engine.recording import note
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.enums import EventKind, Face
from sim.games.memoir44.rules.rolls import roll_dice
from sim.games.memoir44.scenario.schema import DAYLIGHT
from sim.games.memoir44.state import Battle
from sim.jit import inline, kernel

_LIGHT_DICE = 4


@inline
def is_dark(battle: Battle) -> bool:
    return battle.visibility < DAYLIGHT


@inline
def can_see(battle: Battle, gap: int) -> bool:
    return gap <= battle.visibility or not is_dark(battle)


@kernel
def roll_for_light(battle: Battle, tables: Tables, side: int) -> None:
    """Before a side chooses its card, until dawn or dusk is over."""
    change = battle.settings.light_change
    if change and side == battle.settings.light_side and 1 <= battle.visibility + change <= DAYLIGHT:
        roll = roll_dice(battle, _LIGHT_DICE)
        battle.visibility = min(max(battle.visibility + change * showing(roll, Face.STAR), 1), DAYLIGHT)
        note(battle.core, tables, EventKind.VISIBILITY, side, NOBODY, NOBODY, (roll, battle.visibility, 0, 0))
