"""Each attack of a replay: the chances of the wounds that it removes, and how many it did."""

from sim.combat.attack_results import wounds_removed
from sim.engine.attack_results import AttackResults
from sim.engine.rerun import Rerun
from sim.games.custom_table.enums import EventKind
from sim.games.custom_table.state import Battle


def attack_results(battle: Rerun[Battle]) -> AttackResults:
    return wounds_removed(battle, [EventKind.SHOOT, EventKind.STRIKE])
