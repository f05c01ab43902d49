"""A Tiger's armor: every hit on it is rolled again, and stands only on a grenade."""

from sim.dice.rolls import showing
from sim.engine.recording import note
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.enums import EventKind, Face
from sim.games.memoir44.rules.rolls import roll_dice
from sim.games.memoir44.state import Battle, Unit
from sim.jit import inline


@inline
def confirm_hits(battle: Battle, target: Unit, hits: int) -> tuple[int, int]:
    """The figures that a unit loses to so many hits, and the second roll, which is 0 if there is none."""
    again = roll_dice(battle, hits) if target.rerolls_hits and hits else 0
    return min(showing(again, Face.GRENADE) if again else hits, target.figures), again


@inline
def note_reroll(battle: Battle, tables: Tables, target: Unit, again: int) -> None:
    """It follows the first roll in the log."""
    if again:
        note(battle.core, tables, EventKind.REROLL, target.side, target.number, NOBODY, (again, 0, 0, 0))
