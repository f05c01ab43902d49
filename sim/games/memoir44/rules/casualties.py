"""Removing figures, and the unit with its last one."""

from sim.engine.recording import count, count_at, note
from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.memoir44.enums import UNITS_LOST, Counter, EventKind
from sim.games.memoir44.rules.hexes import PLACE
from sim.games.memoir44.rules.lost_cards import lose_card
from sim.games.memoir44.rules.placement import leave_board
from sim.games.memoir44.state import Battle, Unit
from sim.jit import kernel


@kernel
def remove_figures(battle: Battle, tables: Tables, unit: Unit, figures: int) -> None:
    if figures == 0:
        return
    core, ours, enemy = battle.core, battle.sides[unit.side], 1 - unit.side
    unit.figures -= figures
    ours.survivors -= figures
    ours.casualties += figures
    battle.ai.quiet_turns = 0
    if unit.figures == 0:
        unit.fate = Fate.DESTROYED
        count(core, tables, Counter.UNITS_DESTROYED, enemy, 1)
        count_at(core, tables, UNITS_LOST, unit.side, PLACE[unit.hex])
        score = min(battle.sides[enemy].medals + unit.medals, battle.sides[enemy].medals_needed)
        note(core, tables, EventKind.DESTROYED, unit.side, unit.number, NOBODY, (unit.hex, unit.medals, score, 0))
        leave_board(battle, tables, unit, enemy, unit.medals)
        if ours.full_hand > ours.least_cards:
            lose_card(battle, tables, unit.side)
