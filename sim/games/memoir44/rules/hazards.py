"""What can happen in any hex that a unit steps into: thin ice may cost it figures, and it may take a headquarters."""

from sim.dice.rolls import showing
from sim.engine.recording import note
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.ai import reactions
from sim.games.memoir44.enums import EventKind, Face
from sim.games.memoir44.rules.casualties import remove_figures
from sim.games.memoir44.rules.lost_cards import enter_headquarters
from sim.games.memoir44.rules.placement import step
from sim.games.memoir44.rules.rolls import roll_dice
from sim.games.memoir44.rules.tigers import note_reroll
from sim.games.memoir44.rules.victory import is_over
from sim.games.memoir44.state import Battle, Unit, hex_at, widened
from sim.jit import inline, kernel


@inline
def enter(battle: Battle, tables: Tables, unit: Unit, cell: int) -> None:
    """One step of a move, an advance or a retreat."""
    step(battle, tables, unit, cell)
    if battle.settings.has_hazards and not is_over(battle):
        _meet_hazards(battle, tables, unit)


@kernel
def _meet_hazards(battle: Battle, tables: Tables, unit: Unit) -> None:
    ground = hex_at(battle, unit.hex)
    if ground.headquarters != NOBODY:
        enter_headquarters(battle, tables, unit)
    if ground.hazard_dice:
        roll = roll_dice(battle, widened(ground.hazard_dice))
        suffer(battle, tables, unit, EventKind.HAZARD.value, roll, min(showing(roll, Face.STAR), unit.figures), 0)


@kernel
def suffer(battle: Battle, tables: Tables, unit: Unit, kind: int, roll: int, hits: int, again: int) -> None:
    """Log a roll that no enemy made, and take its hits. A unit that is destroyed so gives the enemy its medals."""
    note(battle.core, tables, kind, unit.side, unit.number, NOBODY, (roll, hits, unit.figures - hits, unit.hex))
    note_reroll(battle, tables, unit, again)
    remove_figures(battle, tables, unit, hits)
    reactions.observe_accident(battle, unit)
