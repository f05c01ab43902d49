"""The order in which the heuristic player moves its units, and which of them it considers for shooting."""

from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.charge_choice import best_charge
from sim.games.napoleon.ai.target_choice import choose_target
from sim.games.napoleon.enums import Arm
from sim.games.napoleon.rules.shooting import may_shoot
from sim.games.napoleon.state import Battle, Side, Unit, centres_apart, nth_queued, nth_unit, side_at, weights_of
from sim.jit import kernel, unsigned
from sim.tabletop.geometry import INF

MOVE_ORDER = ("command", "artillery", "guard", "infantry", "cavalry")
"""How `standing_units` is sorted. Those with little to decide move first, and a guard moves after its ward."""


@kernel
def _is_urgent(battle: Battle, tables: Tables, unit: Unit) -> bool:
    """Whether cavalry has a charge to make, or one to get away from."""
    enemies, margin = side_at(battle, 1 - unit.side), weights_of(battle, unit).cavalry_alert
    for place in range(enemies.first, enemies.end):
        enemy = nth_unit(battle, place)
        is_free_cavalry = enemy.arm == Arm.CAVALRY and not enemy.combats
        if is_free_cavalry and centres_apart(unit, enemy) < enemy.move + margin * enemy.model_size:
            return True
    return best_charge(battle, tables, unit, 0.0, INF)[0] != NOBODY


@kernel
def queue_moves(battle: Battle, tables: Tables, ours: Side) -> None:
    """Cavalry that can charge or be charged moves first, and then the rest in `MOVE_ORDER`."""
    ours.queue_length = 0
    for place in range(ours.end - 1, ours.first - 1, -1):
        unit = nth_unit(battle, place)
        ours.queue[unsigned(ours.queue_length)] = unit.number
        ours.queue_length += unit.combats == 0
    for place in range(ours.queue_length):
        unit = nth_queued(battle, ours, place)
        if unit.arm == Arm.CAVALRY and _is_urgent(battle, tables, unit):
            ours.queue[unsigned(ours.queue_length)] = unit.number
            ours.queue_length += 1


@kernel
def queue_shots(battle: Battle, tables: Tables, ours: Side) -> None:
    """Queue every unit that has a target, and could shoot with or without an order."""
    ours.queue_length = 0
    for place in range(ours.first, ours.end):
        unit = nth_unit(battle, place)
        unit.ai.target = NOBODY
        if may_shoot(unit, ours.double_actions[unsigned(unit.arm)] > 0):
            choose_target(battle, tables, unit)
        unit.ai.had_target = unit.ai.target != NOBODY
        ours.queue[unsigned(ours.queue_length)] = unit.number
        ours.queue_length += unit.ai.had_target
