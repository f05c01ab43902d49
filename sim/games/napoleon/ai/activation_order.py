"""The order in which the heuristic player moves its units, and which of them it considers for shooting."""

from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.charge_choice import best_charge
from sim.games.napoleon.ai.merge_choice import wants_men
from sim.games.napoleon.ai.target_choice import choose_target
from sim.games.napoleon.enums import Arm
from sim.games.napoleon.rules.shooting import may_shoot
from sim.games.napoleon.state import Battle, Side, Unit, centres_apart, nth_queued, nth_unit, side_at, weights_of
from sim.jit import inline, kernel, unsigned
from sim.tabletop.geometry import INF

MOVE_ORDER = ("command", "artillery", "guard", "infantry", "cavalry")
"""How `standing_units` is sorted. Those with little to decide move first, and a guard moves after its ward."""


@kernel
def _is_threatened(battle: Battle, unit: Unit) -> bool:
    enemies, margin = side_at(battle, 1 - unit.side), weights_of(battle, unit).cavalry_alert
    for place in range(enemies.end - 1, enemies.first - 1, -1):
        enemy = nth_unit(battle, place)
        if enemy.arm != Arm.CAVALRY:
            break  # see MOVE_ORDER
        if not enemy.combats and centres_apart(unit, enemy) < enemy.move + margin * enemy.model_size:
            return True
    return False


@inline
def _enqueue(ours: Side, number: int) -> None:
    ours.queue[unsigned(ours.queue_length)] = number
    ours.queue_length += 1


@kernel
def queue_moves(battle: Battle, tables: Tables, side: int) -> None:
    """A great charge comes first, then other cavalry that can charge or be charged, and the rest in `MOVE_ORDER`."""
    ours, weights = side_at(battle, side), battle.weights[side]
    ours.queue_length, ours.thin_arms, first, best = 0, 0, NOBODY, weights.urgent_charge
    for place in range(ours.end - 1, ours.first - 1, -1):
        unit = nth_unit(battle, place)
        if not unit.combats:
            _enqueue(ours, unit.number)
            ours.thin_arms |= (wants_men(ours, unit) & (unit.men < unit.full_men)) << unit.arm
    for place in range(ours.queue_length):
        unit = nth_queued(battle, ours, place)
        if unit.arm == Arm.CAVALRY:
            enemy, value = best_charge(battle, tables, unit, 0.0, INF)
            if enemy != NOBODY or _is_threatened(battle, unit):
                _enqueue(ours, unit.number)
            if value > best:
                first, best = unit.number, value
    if first != NOBODY:
        _enqueue(ours, first)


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
