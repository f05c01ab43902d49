"""The exact result of one attack."""

from sim.combat.odds import attack_odds
from sim.engine.game import Attack, Odds
from sim.games.custom.scenario.schema import Spec


def odds(spec: Spec, attack: Attack) -> Odds:
    """Unless a range is given, it is the one at which the armies start. A fielded target brings its conditions."""
    brought = spec.conditions_on(attack.target) if attack.target.is_in_battle else frozenset()
    distance = spec.rules.distance if attack.range is None else attack.range
    return attack_odds(spec, attack, distance, attack.conditions | brought)
