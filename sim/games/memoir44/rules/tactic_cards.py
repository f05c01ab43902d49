"""The tactic cards that do more than order units. Ambush is in `combat`."""

from sim.dice.rolls import showing
from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.enums import Arm, Counter, EventKind, Face
from sim.games.memoir44.rules.cards import BARRAGE_DICE, Card
from sim.games.memoir44.rules.hits_and_flags import apply_roll
from sim.games.memoir44.rules.orders import fill_pools
from sim.games.memoir44.rules.rolls import roll_dice
from sim.games.memoir44.rules.victory import is_over
from sim.games.memoir44.state import Battle, Unit, hex_at
from sim.jit import kernel


@kernel
def strike(battle: Battle, tables: Tables, side: int) -> None:
    """Barrage or Air Power. The selected targets are struck one by one, with no cover."""
    command = battle.command
    dice = BARRAGE_DICE if command.card == Card.BARRAGE else battle.sides[side].air_power_dice
    for place in range(command.selected):
        if not is_over(battle):
            apply_roll(
                battle, tables, battle.units[command.units[place]], roll_dice(battle, dice), NOBODY, command.card
            )


@kernel
def dig_in(battle: Battle, tables: Tables, unit: Unit) -> None:
    hex_at(battle, unit.hex).sandbags = True
    battle.sandbags += 1
    note(battle.core, tables, EventKind.DIG_IN, unit.side, unit.number, NOBODY, (unit.hex, 0, 0, 0))


@kernel
def heal(battle: Battle, tables: Tables, unit: Unit, roll: int) -> None:
    """Medics & Mechanics. A star or the unit's own symbol returns a figure; with none, the unit does nothing."""
    own_symbols = 0 if unit.arm == Arm.ARTILLERY else showing(roll, unit.arm)
    lost = unit.start_figures - unit.figures
    figures = min(own_symbols + showing(roll, Face.STAR), unit.most_figures - unit.figures)
    unit.start_figures = max(unit.start_figures, unit.figures + figures)  # losses before a position were never counted
    battle.sides[unit.side].casualties -= min(figures, lost)
    battle.sides[unit.side].survivors += figures
    unit.figures += figures
    if figures == 0:
        unit.order.move, unit.order.move_and_battle = 0, -1
    count(battle.core, tables, Counter.FIGURES_RESTORED, unit.side, figures)
    note(battle.core, tables, EventKind.HEAL, unit.side, unit.number, NOBODY, (roll, figures, unit.figures, 0))


@kernel
def finest_hour(battle: Battle, tables: Tables, side: int, roll: int) -> None:
    """Their Finest Hour. Each symbol orders a unit of its arm, and each star any unit."""
    fill_pools(battle.command, showing(roll, Face.INFANTRY), showing(roll, Face.STAR), showing(roll, Face.ARMOR))
    note(battle.core, tables, EventKind.FINEST_HOUR, side, NOBODY, NOBODY, (roll, 0, 0, 0))
