"""The heuristic player's next action: a unit's own, or one that it orders as a double action.

It orders only an action that it would not otherwise get, since acting sooner is not worth a double action.
"""

from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.activation_order import queue_moves, queue_shots
from sim.games.napoleon.ai.double_action_choice import order_charge, order_threshold
from sim.games.napoleon.ai.evaluation import fight_value
from sim.games.napoleon.ai.move_choice import choose_move
from sim.games.napoleon.ai.outlook import forces_of, set_aggression, value_men
from sim.games.napoleon.ai.target_choice import shot_value
from sim.games.napoleon.enums import ActionKind, Phase
from sim.games.napoleon.rules.close_combat import is_charging, member_of
from sim.games.napoleon.rules.double_actions import is_extra, may_be_ordered
from sim.games.napoleon.rules.shooting import may_shoot
from sim.games.napoleon.state import Battle, Side, nth_queued, side_at, unit_at
from sim.jit import inline
from sim.tabletop.geometry import INF


@inline
def begin_phase(battle: Battle, tables: Tables) -> None:
    if battle.phase == Phase.MOVEMENT:
        value_men(battle)
        forces = forces_of(battle, battle.sides[0]), forces_of(battle, battle.sides[1])
        for side in range(2):
            set_aggression(battle, side, forces[side], forces[1 - side])
            queue_moves(battle, tables, side)
    elif battle.phase == Phase.SHOOTING:
        for side in range(2):
            queue_shots(battle, tables, side_at(battle, side))


@inline
def _next_move(battle: Battle, tables: Tables, ours: Side) -> bool:
    while ours.queue_length:
        ours.queue_length -= 1
        unit = nth_queued(battle, ours, ours.queue_length)
        if not unit.has_acted | unit.combats:
            battle.action.unit = unit.number
            choose_move(battle, tables, unit)
            return True
    return False


@inline
def _best_shot(battle: Battle, tables: Tables, ours: Side, is_ordered: bool, first: int) -> bool:
    """The best shot comes first, before the enemy can spoil it."""
    action, best = battle.action, 0.0
    for place in range(ours.queue_length):
        unit = nth_queued(battle, ours, place)
        is_ready = may_shoot(unit, False)
        if is_ordered:
            is_option = may_be_ordered(battle, unit, first) & (is_extra(battle, unit, first) | (not is_ready))
        else:
            is_option = (unit.has_acted == 0) & is_ready
        if is_option & (unit.men > 0):
            gain = shot_value(battle, tables, unit) - (order_threshold(battle, unit) if is_ordered else 0.0)
            if gain > best:
                best, action.unit, action.kind, action.target = gain, unit.number, ActionKind.SHOOT, unit.ai.target
    return best > 0


@inline
def _best_fight(battle: Battle, tables: Tables, side: int, is_ordered: bool, first: int) -> bool:
    """A combat that is due is fought even at a loss, but an order must gain something."""
    action, best = battle.action, 0.0 if is_ordered else -INF
    for index in range(battle.combat_count):
        combat = battle.combats[index]
        unit, enemy = member_of(battle, combat, side), member_of(battle, combat, 1 - side)
        if is_ordered:
            is_option = may_be_ordered(battle, unit, first) & (is_extra(battle, unit, first) | (combat.is_due == 0))
        else:
            is_option = (unit.has_acted == 0) & (combat.is_due != 0)
        if is_option:
            gain = fight_value(battle, tables, unit, enemy, is_charging(unit, combat), is_charging(enemy, combat))
            gain -= order_threshold(battle, unit) if is_ordered else 0.0
            if gain > best:
                best, action.unit, action.kind, action.target = gain, unit.number, ActionKind.FIGHT, index
    return action.kind == ActionKind.FIGHT


@inline
def choose_action(battle: Battle, tables: Tables, side: int, is_ordered: bool, first: int) -> bool:
    """Fill in `battle.action`. False if the side has no action, or gives no order. `first` has just acted."""
    ours = side_at(battle, side)
    if is_ordered and not ours.tactics.double_phases >> battle.phase & 1:
        return False
    if battle.phase == Phase.SHOOTING:
        return _best_shot(battle, tables, ours, is_ordered, first)
    if battle.phase == Phase.CLOSE_COMBAT:
        return _best_fight(battle, tables, side, is_ordered, first)
    if is_ordered:
        return first != NOBODY and order_charge(battle, tables, unit_at(battle, first))
    return _next_move(battle, tables, ours)
