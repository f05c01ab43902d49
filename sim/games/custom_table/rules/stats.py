"""What a battle reports to the engine: its series after every round, and each unit's fate at the end."""

from sim.engine.recording import tally_kills, tally_unit, track
from sim.engine.state import Tables
from sim.engine.tallies import CASUALTIES, SURVIVORS
from sim.games.custom_table.enums import OBJECTIVES_HELD, VICTORY_POINTS
from sim.games.custom_table.rules.objectives import held_by
from sim.games.custom_table.state import Battle, side_at, unit_at
from sim.jit import kernel


@kernel
def record_turn(battle: Battle, tables: Tables) -> None:
    for side in range(2):
        ours = side_at(battle, side)
        track(battle.core, tables, CASUALTIES, side, ours.casualties)
        track(battle.core, tables, SURVIVORS, side, ours.survivors)
        if battle.settings.objective_count:
            track(battle.core, tables, OBJECTIVES_HELD, side, held_by(battle, side))
            track(battle.core, tables, VICTORY_POINTS, side, ours.points)


@kernel
def finish(battle: Battle, tables: Tables) -> None:
    """A unit that is still in reserve has survived."""
    for number in range(battle.settings.unit_count):
        unit = unit_at(battle, number)
        tally_unit(battle.core, tables, number, unit.fate, unit.start_models - unit.models_left, unit.models_left, 1)
        tally_kills(battle.core, tables, number, unit.kills)
