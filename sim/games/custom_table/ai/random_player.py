"""The `random` player: any unit, any action that it may take, any point to move towards, and any legal target."""

from sim.engine.bits import pop_lowest
from sim.engine.players import keep_in_reservoir, pick_any
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table import profile_layout as at
from sim.games.custom_table.enums import NO_ACTION
from sim.games.custom_table.rules.attacks import NO_ATTACK
from sim.games.custom_table.rules.lookup import length_at, may_take
from sim.games.custom_table.rules.movement import may_arrive_at
from sim.games.custom_table.rules.shooting import aim
from sim.games.custom_table.state import Battle, Order, Unit, enemies_of, gap, side_at, size_of, unit_at
from sim.jit import kernel

_STEPS = 1001  # along each edge of the table
_ARRIVAL_TRIES = 64


@kernel
def any_of(battle: Battle, units: int) -> int:
    """NOBODY if the set is empty."""
    for _ in range(pick_any(battle.core, size_of(units))):
        units &= units - 1
    return pop_lowest(units)[0] if units else NOBODY


@kernel
def any_point(battle: Battle) -> tuple[float, float]:
    across, along = pick_any(battle.core, _STEPS), pick_any(battle.core, _STEPS)
    return battle.terrain.half_width * (2 * across / (_STEPS - 1) - 1), battle.terrain.half_depth * (
        2 * along / (_STEPS - 1) - 1
    )


@kernel
def random_order(battle: Battle, tables: Tables) -> Order:
    """To fight on is one of the choices of a unit in melee."""
    unit, order = unit_at(battle, any_of(battle, side_at(battle, battle.core.side).waiting)), battle.order
    order.unit, order.action, order.target, order.goal = unit.number, NO_ACTION, NOBODY, NOBODY
    seen = int(unit.engaged != 0)
    for action in range(battle.settings.actions):
        if may_take(tables, unit, action):
            seen += 1
            order.action = action if keep_in_reservoir(battle.core, seen) else order.action
    order.x, order.y = any_point(battle)
    return order


@kernel
def any_target(battle: Battle, tables: Tables, unit: Unit, weapon_set: int) -> int:
    enemies, targets = enemies_of(battle, unit), 0
    while enemies:
        number, enemies = pop_lowest(enemies)
        targets |= int(aim(battle, tables, unit, unit_at(battle, number), weapon_set)[0] != NO_ATTACK) << number
    return any_of(battle, targets)


@kernel
def any_charge(battle: Battle, tables: Tables, unit: Unit, distances: int) -> int:
    enemies, targets = enemies_of(battle, unit), 0
    while enemies:
        number, enemies = pop_lowest(enemies)
        targets |= int(gap(unit, unit_at(battle, number)) <= length_at(tables, unit, distances + at.LONGEST)) << number
    return any_of(battle, targets)


@kernel
def any_arrival(battle: Battle, unit: Unit) -> tuple[float, float]:
    x = y = 0.0
    for _ in range(_ARRIVAL_TRIES):
        x, y = any_point(battle)
        if may_arrive_at(battle, unit, x, y):
            break
    return x, y
