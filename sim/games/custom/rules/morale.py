"""Step 4 of a turn: units that have taken losses test their morale, and stand or flee."""

import numpy as np
from numpy.typing import NDArray

from sim.dice.streams import happens
from sim.dice.tables import CERTAIN, Words
from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.custom.enums import Counter, EventKind, Purpose
from sim.games.custom.rules.rolls import roll_key
from sim.games.custom.state import Battle, remove_lost_units
from sim.jit import kernel

NO_TEST = -1


def morale_table(flight_chances: NDArray[np.float64]) -> Words:
    """A unit's thresholds for fleeing, by models left and then by models lost this turn."""
    return np.where(np.isnan(flight_chances), NO_TEST, flight_chances * CERTAIN).astype(np.int64).ravel()


@kernel
def check_morale(battle: Battle, tables: Tables, side: int) -> None:
    core, ours = battle.core, battle.sides[side]
    ours.routed = False
    for place in range(ours.standing):
        index = ours.standing_units[place]
        unit = battle.units[index]
        lost, unit.models_at_turn_start = unit.models_at_turn_start - unit.models_left, unit.models_left
        threshold = tables.words[unit.morale_at + unit.models_left * (unit.full_models + 1) + lost]
        if threshold == NO_TEST:
            continue
        count(core, tables, Counter.MORALE_TESTS, side, 1)
        if happens(roll_key(battle, unit, Purpose.MORALE), threshold):
            unit.fled = ours.routed = True
            ours.survivors -= unit.models_left
            count(core, tables, Counter.UNITS_FLED, side, 1)
        outcome = EventKind.FLEE if unit.fled else EventKind.STAND
        note(core, tables, outcome, side, index, NOBODY, (unit.models_left, lost, 0, 0))
    remove_lost_units(battle, ours)
