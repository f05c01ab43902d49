"""Which unit acts next, and what it does. Moves are in `manoeuvres`, and a command's abilities in `staff_work`."""

from sim.engine.players import plays_at_random
from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.evaluation import bout_worth
from sim.games.napoleon.ai.move_choice import is_eager, manoeuvre
from sim.games.napoleon.ai.random_player import any_action, any_unit
from sim.games.napoleon.ai.reactions import choose_order
from sim.games.napoleon.ai.target_choice import shot_worth, take_aim
from sim.games.napoleon.enums import Arm, Phase
from sim.games.napoleon.rules.close_combat import is_charging, member_of
from sim.games.napoleon.rules.double_actions import orders_left
from sim.games.napoleon.rules.shooting import may_shoot
from sim.games.napoleon.state import Battle, Deed, Unit, in_line, queued, side_at, unit_at
from sim.jit import inline, kernel, unsigned
from sim.tabletop.geometry import INF

_A_USE = 0.002  # the share of an army that a rider of a command unit is worth, for each double action left


@kernel
def _queue_moves(battle: Battle, tables: Tables, side: int) -> None:
    """Cavalry that can charge or be charged goes first. The rest go in the order of the line, which is `fielding`'s."""
    ours, free = side_at(battle, side), 0
    for place in range(ours.last - 1, ours.first - 1, -1):
        unit = in_line(battle, place)
        ours.queue[unsigned(free)] = unit.number
        free += unit.combats == 0
    ours.waiting = free
    for place in range(free):
        unit = queued(battle, ours, place)
        if unit.arm == Arm.CAVALRY and is_eager(battle, tables, unit):
            ours.queue[unsigned(ours.waiting)] = unit.number
            ours.waiting += 1


@kernel
def _queue_shots(battle: Battle, tables: Tables, side: int) -> None:
    """Every unit that has a target, and could shoot with or without an order."""
    ours = side_at(battle, side)
    ours.waiting = 0
    for place in range(ours.first, ours.last):
        unit = in_line(battle, place)
        unit.aim.target = NOBODY
        if may_shoot(unit, ours.double_actions[unsigned(unit.arm)] > 0):
            take_aim(battle, tables, unit)
            ours.queue[unsigned(ours.waiting)] = unit.number
            ours.waiting += unit.aim.target != NOBODY
        unit.aim.had_target = unit.aim.target != NOBODY


@inline
def _value_command(battle: Battle, side: int) -> None:
    """A command unit is worth what it has left to give."""
    ours = side_at(battle, side)
    if ours.command_unit != NOBODY:
        unit = unit_at(battle, ours.command_unit)
        unit.aim.prize = unit.worth_a_man + _A_USE * (orders_left(ours) + ours.rerolls / 3 + 0.1)


@inline
def begin_phase(battle: Battle, tables: Tables) -> None:
    for side in range(2):
        if battle.phase == Phase.MOVEMENT:
            _value_command(battle, side)
            _queue_moves(battle, tables, side)
        elif battle.phase == Phase.SHOOTING:
            _queue_shots(battle, tables, side)


@inline
def _choose_move(battle: Battle, tables: Tables, side: int) -> bool:
    ours = side_at(battle, side)
    while ours.waiting:
        ours.waiting -= 1
        unit = queued(battle, ours, ours.waiting)
        if not unit.has_acted | unit.combats:
            battle.action.unit = unit.number
            manoeuvre(battle, tables, unit)
            return True
    return False


@inline
def _choose_shot(battle: Battle, tables: Tables, side: int) -> bool:
    """The best shot first, before the enemy can spoil it."""
    ours, action, best = side_at(battle, side), battle.action, 0.0
    for place in range(ours.waiting):
        unit = queued(battle, ours, place)
        if (unit.men > 0) & (unit.has_acted == 0) & may_shoot(unit, False):
            worth = shot_worth(battle, tables, unit)
            if worth > best:
                best, action.unit, action.deed, action.target = worth, unit.number, Deed.SHOOT, unit.aim.target
    return best > 0


@inline
def _choose_fight(battle: Battle, tables: Tables, side: int) -> bool:
    action, best = battle.action, -INF
    for index in range(battle.combat_count):
        combat = battle.combats[index]
        unit, enemy = member_of(battle, combat, side), member_of(battle, combat, 1 - side)
        if combat.is_due and not unit.has_acted:
            worth = bout_worth(battle, tables, unit, enemy, is_charging(unit, combat), is_charging(enemy, combat))
            if worth > best:
                best, action.unit, action.deed, action.target = worth, unit.number, Deed.FIGHT, index
    return best > -INF


@inline
def choose_action(battle: Battle, tables: Tables, side: int, is_ordered: bool, first: int) -> bool:
    """Fill in `battle.action`. False if the side has no action to take, or gives no order."""
    battle.action.deed, battle.action.partner = Deed.NOTHING, NOBODY
    if plays_at_random(battle.core, side):
        return any_action(battle, side, is_ordered, first)
    if is_ordered:
        return choose_order(battle, tables, side, first)
    if battle.phase == Phase.MOVEMENT:
        return _choose_move(battle, tables, side)
    if battle.phase == Phase.SHOOTING:
        return _choose_shot(battle, tables, side)
    return _choose_fight(battle, tables, side)


@inline
def _cost_of_forfeit(battle: Battle, tables: Tables, unit: Unit) -> float:
    """INF for a unit that has no action to give up."""
    if unit.has_acted:
        return INF
    if battle.phase == Phase.SHOOTING:
        worth = shot_worth(battle, tables, unit) if may_shoot(unit, False) else 0.0
        return worth if worth > 0 else INF
    can_act = battle.phase == Phase.MOVEMENT and not unit.combats
    for index in range(battle.combat_count if battle.phase == Phase.CLOSE_COMBAT else 0):
        combat = battle.combats[index]
        can_act = can_act or (combat.is_due != 0 and member_of(battle, combat, unit.side).number == unit.number)
    return -float(unit.arm) if can_act else INF


@kernel
def choose_forfeit(battle: Battle, tables: Tables, side: int) -> int:
    """The unit whose action the side would miss least, among those that could act; NOBODY if none could."""
    if plays_at_random(battle.core, side):
        return any_unit(battle, side, False, NOBODY)
    ours, choice, least = side_at(battle, side), NOBODY, INF
    for place in range(ours.first, ours.last):
        cost = _cost_of_forfeit(battle, tables, in_line(battle, place))
        if cost < least:
            choice, least = battle.line[place], cost
    return choice
