"""Each volley and each strike of a replay: the chances of the wounds that it causes, and how many it did."""

import numpy as np

from sim.dice import exact
from sim.dice.exact import Chances
from sim.engine.attack_results import AttackResult, AttackResults
from sim.engine.rerun import Rerun
from sim.games.fire_and_sword.enums import EventKind
from sim.games.fire_and_sword.state import Battle
from sim.games.fire_and_sword.view.narration import unpack_fields


def attack_results(battle: Rerun[Battle]) -> AttackResults:
    attacks = []
    for index, event in enumerate(battle.events):
        if event.kind in (EventKind.FIRE, EventKind.STRIKE):
            dice, needed, _, wounds = unpack_fields(int(event.values[1]))
            first_needed, save = event.odds[0], event.odds[1]
            chances = exact.add(_one_die(first_needed, save), exact.repeat(_one_die(needed, save), max(dice - 1, 0)))
            attacks.append(AttackResult(index, int(event.side), chances if dice else exact.certainly(0), wounds))
    return AttackResults(attacks, "wound")


def _one_die(needed: int, save: int) -> Chances:
    wounds = needed * (10 - save) / 100
    return np.array([1 - wounds, wounds])
