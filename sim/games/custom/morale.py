"""Step 4 of a turn: shaken units stand or flee."""

import numpy as np
from numpy.typing import NDArray

from sim.dice.streams import happens
from sim.dice.tables import CERTAIN, Words
from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.custom.state import Battle, Purpose, close_ranks, roll
from sim.games.custom.terms import Counter, Happening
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
        index = ours.line[place]
        unit = battle.units[index]
        lost, unit.models_at_dawn = unit.models_at_dawn - unit.models_left, unit.models_left
        threshold = tables.words[unit.morale_at + unit.models_left * (unit.full_models + 1) + lost]
        if threshold == NO_TEST:
            continue
        count(core, tables, Counter.MORALE_TESTS, side, 1)
        if happens(roll(battle, unit, Purpose.MORALE), threshold):
            unit.fled = ours.routed = True
            ours.survivors -= unit.models_left
            count(core, tables, Counter.UNITS_FLED, side, 1)
        outcome = Happening.FLEE if unit.fled else Happening.STAND
        note(core, tables, outcome, side, index, NOBODY, (unit.models_left, lost, 0, 0))
    close_ranks(battle, ours)
