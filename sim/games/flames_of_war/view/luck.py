"""Each attack of a replay: the chances of the teams that it destroys, and how many it did.

Each hit has its own target and its own save, so the chances are found by rolling the very attack again.
"""

import numpy as np

from sim.engine.attack_results import AttackResult, AttackResults
from sim.engine.rerun import Rerun
from sim.games.flames_of_war.enums import BY_OBSERVER, EventKind
from sim.games.flames_of_war.state import Battle

_SAMPLES, _STREAM = 400, 0
_PLACE_OF_KILLS = {EventKind.SHOOT: 2, EventKind.DEFENSIVE_FIRE: 2, EventKind.STRIKE: 2, EventKind.BOMBARD: 3}


def attack_results(battle: Rerun[Battle]) -> AttackResults:
    attacks = []
    for index, event in enumerate(battle.events):
        if place := _PLACE_OF_KILLS.get(EventKind(event.kind % BY_OBSERVER)):
            samples = battle.samples(index, _STREAM, _SAMPLES)
            is_alike = (samples["kind"] == event.kind) & (samples["unit"] == event.unit)
            is_alike &= samples["target"] == event.target  # at night, the roll for sight can change it
            if len(kills := samples["values"][is_alike, place]):
                attacks.append(
                    AttackResult(index, int(event.side), np.bincount(kills) / len(kills), int(event.values[place]))
                )
    return AttackResults(attacks, "team", _SAMPLES)
