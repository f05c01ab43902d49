"""When the heuristic player spends a double action, and which action it gives up to the enemy's."""

from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.charge_choice import try_charge
from sim.games.napoleon.ai.outlook import battle_left
from sim.games.napoleon.ai.target_choice import shot_value
from sim.games.napoleon.enums import Arm, Phase
from sim.games.napoleon.rules.close_combat import member_of
from sim.games.napoleon.rules.double_actions import may_be_ordered
from sim.games.napoleon.rules.movement import may_charge
from sim.games.napoleon.rules.shooting import may_shoot
from sim.games.napoleon.state import Battle, Side, Unit, nth_unit, side_at, weights_of
from sim.jit import inline, kernel
from sim.tabletop.geometry import INF, block_of, distance_to


@kernel
def order_threshold(battle: Battle, unit: Unit) -> float:
    """What an order must gain in this phase. It falls as the end nears, by the rounds or by either side's losses."""
    weights = weights_of(battle, unit)
    volley = weights.order_gun if unit.arm == Arm.ARTILLERY else weights.order_volley
    share = (weights.order_charge, volley, weights.order_fight)[battle.phase]
    share = side_at(battle, unit.side).tactics.thrift * share * battle_left(battle, weights.order_last_rounds)
    return share * unit.share_per_man * unit.full_men


@kernel
def _is_exposed(battle: Battle, unit: Unit) -> bool:
    """Whether enemy cavalry could answer the charge in `battle.action` in this same phase."""
    enemies, to = side_at(battle, 1 - unit.side), block_of(battle.action.to)
    for place in range(enemies.first, enemies.end):
        enemy = nth_unit(battle, place)
        is_free = enemy.arm == Arm.CAVALRY and not (enemy.has_acted or enemy.combats)
        if is_free and enemy.number != battle.action.target and distance_to(to, enemy.at.x, enemy.at.y) < enemy.move:
            return True
    return False


@inline
def order_charge(battle: Battle, tables: Tables, unit: Unit) -> bool:
    """Choose a charge for the unit that has just moved. False if none is worth an order."""
    if not (unit.has_moved != 0) & may_be_ordered(battle, unit, unit.number) & may_charge(unit, True):
        return False
    battle.action.unit = unit.number
    return try_charge(battle, tables, unit, order_threshold(battle, unit)) and not _is_exposed(battle, unit)


@inline
def _forfeit_cost(battle: Battle, tables: Tables, unit: Unit) -> float:
    """The value of its shot; in other phases, only an ordering by arm, infantry highest. INF if it has no action."""
    if unit.has_acted:
        return INF
    if battle.phase == Phase.SHOOTING:
        return (shot_value(battle, tables, unit) if may_shoot(unit, False) else 0.0) or INF
    can_act = battle.phase == Phase.MOVEMENT and not unit.combats
    for index in range(battle.combat_count if battle.phase == Phase.CLOSE_COMBAT else 0):
        combat = battle.combats[index]
        can_act = can_act or (combat.is_due != 0 and member_of(battle, combat, unit.side).number == unit.number)
    return -float(unit.arm) if can_act else INF


@kernel
def cheapest_forfeit(battle: Battle, tables: Tables, ours: Side) -> int:
    """The unit whose action the side would miss least, among those that could act; NOBODY if none could."""
    choice, least = NOBODY, INF
    for place in range(ours.first, ours.end):
        unit = nth_unit(battle, place)
        cost = _forfeit_cost(battle, tables, unit)
        if cost < least:
            choice, least = unit.number, cost
    return choice
