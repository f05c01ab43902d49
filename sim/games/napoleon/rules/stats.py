"""What a battle reports to the engine: its series after every round, and each unit's fate at the end."""

from sim.engine.recording import tally_kills, tally_unit, track
from sim.engine.state import Tables
from sim.engine.tallies import CASUALTIES, SURVIVORS
from sim.games.napoleon.enums import POINTS_LOST
from sim.games.napoleon.state import Battle, nth_unit, side_at, unit_at
from sim.jit import kernel


@kernel
def record_turn(battle: Battle, tables: Tables) -> None:
    """A man counts at the points of the unit that he stands in, and a unit that fled is wholly lost."""
    for side in range(2):
        ours, survivors, share_left = side_at(battle, side), 0, 0.0
        for place in range(ours.first, ours.end):
            unit = nth_unit(battle, place)
            survivors += unit.men
            share_left += unit.men * unit.share_per_man
        ours.share_lost = 1.0 - share_left
        track(battle.core, tables, CASUALTIES, side, ours.casualties)
        track(battle.core, tables, SURVIVORS, side, survivors)
        track(battle.core, tables, POINTS_LOST, side, int(100 * ours.share_lost + 0.5))


@kernel
def finish(battle: Battle, tables: Tables) -> None:
    """A unit's losses are net of the men that it gave or was given, so a side's add up to its dead."""
    for index in range(battle.settings.unit_count):
        unit = unit_at(battle, index)
        tally_unit(battle.core, tables, index, unit.fate, unit.start_men - unit.men, unit.men, 1)
        tally_kills(battle.core, tables, index, unit.kills)
