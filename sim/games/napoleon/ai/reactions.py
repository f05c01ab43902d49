"""How players spend a command's abilities: re-rolls, double actions, and contests."""

from sim.engine.players import pick_any, plays_at_random
from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.evaluation import bout_worth, towards
from sim.games.napoleon.ai.steering import charge
from sim.games.napoleon.ai.target_choice import shot_worth
from sim.games.napoleon.enums import Arm, Phase
from sim.games.napoleon.rules.close_combat import is_charging, member_of
from sim.games.napoleon.rules.double_actions import is_extra, may_be_ordered
from sim.games.napoleon.rules.movement import may_charge
from sim.games.napoleon.rules.shooting import may_shoot
from sim.games.napoleon.state import Battle, Deed, Reroll, Unit, in_line, may_be_within, queued, side_at, unit_at
from sim.jit import inline, kernel
from sim.tabletop.geometry import block_of, distance_to

# What an order must promise in each phase, of the unit's own points: at the start of a battle, with a thrift of 1.
# A charge must promise more, since it could often be made without an order a round later.
_WORTH_A_USE = (0.33, 0.12, 0.12)


@inline
def _reach(unit: Unit, enemy: Unit) -> float:
    """How far off it can strike in a round, if the enemy comes half way. Guns gain little from going first."""
    return (unit.move + unit.range + enemy.move / 2) * (unit.arm <= Arm.CAVALRY)


@kernel
def wants_reroll(battle: Battle, side: int, has_won: bool) -> bool:
    ours, theirs = side_at(battle, side), side_at(battle, 1 - side)
    if plays_at_random(battle.core, side):
        return pick_any(battle.core, 2) == 0
    if has_won or ours.tactics.reroll != Reroll.IN_REACH:
        return ours.tactics.reroll == Reroll.ALWAYS and not has_won
    for place in range(ours.last - 1, ours.first - 1, -1):  # the likeliest come last in the line
        for other_place in range(theirs.last - 1, theirs.first - 1, -1):
            unit, enemy = in_line(battle, place), in_line(battle, other_place)
            reach = max(_reach(unit, enemy), _reach(enemy, unit))
            if may_be_within(unit, enemy, reach) and towards(unit, enemy)[2] <= reach:
                return True
    return False


@inline
def wants_contest(battle: Battle, side: int) -> bool:
    return not plays_at_random(battle.core, side) or pick_any(battle.core, 2) == 0


@kernel
def _price_of_a_use(battle: Battle, unit: Unit) -> float:
    """What an order must promise. It falls as the end nears, by the clock or by either side's losses."""
    rules, losses = battle.rules, max(battle.sides[0].share_lost, battle.sides[1].share_lost)
    to_come = max(min((rules.last_turn - battle.core.turn) / 3, 1 - losses / rules.break_at), 0.0)
    share = side_at(battle, unit.side).tactics.thrift * _WORTH_A_USE[battle.phase] * to_come
    return share * unit.worth_a_man * unit.full_men


@kernel
def _is_exposed(battle: Battle, unit: Unit) -> bool:
    """Whether enemy cavalry could answer the charge that it has plotted, in this same phase."""
    enemies, to = side_at(battle, 1 - unit.side), block_of(battle.action.to)
    for place in range(enemies.first, enemies.last):
        enemy = in_line(battle, place)
        is_free = enemy.arm == Arm.CAVALRY and not (enemy.has_acted or enemy.combats)
        if is_free and enemy.number != battle.action.target and distance_to(to, enemy.at.x, enemy.at.y) < enemy.move:
            return True
    return False


@inline
def _order_charge(battle: Battle, tables: Tables, unit: Unit) -> bool:
    """For the unit that has just had its move."""
    if not (unit.has_moved != 0) & may_be_ordered(battle, unit, unit.number) & may_charge(unit, True):
        return False
    battle.action.unit = unit.number
    return charge(battle, tables, unit, _price_of_a_use(battle, unit)) and not _is_exposed(battle, unit)


@inline
def _order_shot(battle: Battle, tables: Tables, side: int, first: int) -> bool:
    ours, action, best = side_at(battle, side), battle.action, 0.0
    for place in range(ours.waiting):
        unit = queued(battle, ours, place)
        is_gain = is_extra(battle, unit, first) | (not may_shoot(unit, False))
        if is_gain & (unit.men > 0) & may_be_ordered(battle, unit, first):
            gain = shot_worth(battle, tables, unit) - _price_of_a_use(battle, unit)
            if gain > best:
                best, action.unit, action.deed, action.target = gain, unit.number, Deed.SHOOT, unit.aim.target
    return best > 0


@inline
def _order_fight(battle: Battle, tables: Tables, side: int, first: int) -> bool:
    action, best = battle.action, 0.0
    for index in range(battle.combat_count):
        combat = battle.combats[index]
        unit, enemy = member_of(battle, combat, side), member_of(battle, combat, 1 - side)
        if may_be_ordered(battle, unit, first) & (is_extra(battle, unit, first) | (combat.is_due == 0)):
            worth = bout_worth(battle, tables, unit, enemy, is_charging(unit, combat), is_charging(enemy, combat))
            gain = worth - _price_of_a_use(battle, unit)
            if gain > best:
                best, action.unit, action.deed, action.target = gain, unit.number, Deed.FIGHT, index
    return best > 0


@inline
def choose_order(battle: Battle, tables: Tables, side: int, first: int) -> bool:
    """The heuristic orders only an action that it would not otherwise get: going sooner is not worth a use."""
    if not side_at(battle, side).tactics.double_phases >> battle.phase & 1:
        return False
    if battle.phase == Phase.MOVEMENT:
        return first != NOBODY and _order_charge(battle, tables, unit_at(battle, first))
    if battle.phase == Phase.SHOOTING:
        return _order_shot(battle, tables, side, first)
    return _order_fight(battle, tables, side, first)
