"""Whether the heuristic player fires a salvo, countermarches, caracoles or fires one rank."""

from sim.games.fire_and_sword.ai.evaluation import is_shooter
from sim.games.fire_and_sword.enums import FireMode, Order, Step
from sim.games.fire_and_sword.rules.arcs_and_targets import Aim
from sim.games.fire_and_sword.rules.fire_modes import may_use
from sim.games.fire_and_sword.state import Battle, Unit
from sim.jit import inline


@inline
def has_salvo(battle: Battle, unit: Unit) -> bool:
    return unit.tactics.salvo and unit.ammunition >= battle.settings.salvo_rounds


@inline
def countermarches(unit: Unit) -> bool:
    return unit.tactics.countermarch and unit.ranks > 1


@inline
def caracoles(unit: Unit) -> bool:
    return unit.tactics.caracole and unit.ranks > 1 and is_shooter(unit)


@inline
def best_mode(battle: Battle, unit: Unit, aim: Aim, step: Step) -> int:
    """A salvo costs more ammunition, so it must bring more dice or a better aim than the alternative."""
    countermarches = unit.tactics.countermarch and may_use(battle, unit, aim, FireMode.COUNTERMARCH.value, step)
    if has_salvo(battle, unit) and may_use(battle, unit, aim, FireMode.SALVO.value, step):
        ranks = min(unit.ranks, battle.settings.salvo_ranks)
        if ranks > 1 + countermarches or not (countermarches or unit.order == Order.DEFENCE):
            return FireMode.SALVO.value
    if countermarches:
        return FireMode.COUNTERMARCH.value
    if unit.tactics.caracole and may_use(battle, unit, aim, FireMode.CARACOLE.value, step):
        return FireMode.CARACOLE.value
    return FireMode.ONE_RANK.value
