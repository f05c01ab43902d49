"""The end of a round: a unit that took losses closes its ranks, and tests morale if it is below half strength."""

from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.napoleon.enums import Counter, EventKind
from sim.games.napoleon.rules.casualties import remove
from sim.games.napoleon.rules.collision import place_unit, resized
from sim.games.napoleon.rules.rolls import Purpose, d6, roll_key
from sim.games.napoleon.state import Battle, unit_at
from sim.jit import kernel


@kernel
def check_morale(battle: Battle, tables: Tables) -> None:
    for index in range(battle.damaged_count):
        unit = unit_at(battle, battle.damaged[index])
        unit.took_losses = 0
        if unit.men:
            place_unit(battle, unit, resized(unit, unit.men, unit.is_marching))
        if 0 < 2 * unit.men < unit.full_men:
            roll = d6(roll_key(battle, unit.dice_key, Purpose.MORALE, 0))
            kind = EventKind.FLEE if roll <= unit.flees_on else EventKind.STAND
            note(battle.core, tables, kind, unit.side, unit.number, NOBODY, (roll, unit.men, 0, 0))
            if kind == EventKind.FLEE:
                count(battle.core, tables, Counter.UNITS_FLED, unit.side, 1)
                remove(battle, tables, unit, Fate.FLED.value)
    battle.damaged_count = 0
