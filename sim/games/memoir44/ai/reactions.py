"""Choices in the middle of a rule: the target, where to retreat, whether to take ground, and when to play Ambush."""

from sim.engine.forced import is_forced
from sim.engine.players import plays_at_random
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.ai import random_player, target_choice
from sim.games.memoir44.ai.control_variate import record_luck
from sim.games.memoir44.ai.evaluation import best_attack_value, evaluate_unit, hex_value
from sim.games.memoir44.ai.forced_choice import forced_target
from sim.games.memoir44.ai.hazard_costs import advance_cost, path_cost
from sim.games.memoir44.ai.precomputed import MEDAL
from sim.games.memoir44.ai.threat_map import expected_loss
from sim.games.memoir44.enums import DIE
from sim.games.memoir44.rules.attack_dice import attack_dice, may_overrun_from
from sim.games.memoir44.rules.rolls import chance_of
from sim.games.memoir44.state import Battle, Style, Unit
from sim.jit import inline, kernel

_FACES = len(DIE)  # of which one is a flag, and one a grenade


@inline
def choose_target(battle: Battle, tables: Tables, unit: Unit, may_clear_wire: bool) -> int:
    """An enemy, `CLEAR_WIRE`, or NOBODY."""
    if plays_at_random(battle.core, unit.side):
        return random_player.choose_target(battle, unit, may_clear_wire)
    choice = target_choice.choose_target(battle, tables, unit, may_clear_wire)
    return forced_target(battle, unit, choice) if is_forced(battle.forced, unit.side, unit.number) else choice


@kernel
def choose_retreat(battle: Battle, tables: Tables, unit: Unit, steps: int) -> int:
    """One of the hexes in `battle.reachable` that are at least so many steps back. They come last in it."""
    reachable, first = battle.reachable, 0
    while reachable.cost[reachable.hexes[first]] < steps:
        first += 1
    if plays_at_random(battle.core, unit.side):
        return random_player.choose_hex(battle, first)
    choice, best = reachable.hexes[first], 0
    if reachable.found - first > 1:
        style, battle.ai.style = battle.ai.style, Style.NORMAL  # the style is the attacker's
        evaluate_unit(battle, tables, unit, 0)
        battle.ai.style, battle.ai.is_threat_current = style, False
        for place in range(first, reachable.found):
            value = hex_value(battle, tables, unit, reachable.hexes[place])
            if battle.settings.has_hazards:
                value -= path_cost(battle, tables, unit, reachable.hexes[place])
            if place == first or value > best:
                choice, best = reachable.hexes[place], value
    return choice


@kernel
def takes_ground(battle: Battle, tables: Tables, unit: Unit, cell: int, may_overrun: bool) -> bool:
    if plays_at_random(battle.core, unit.side):
        return random_player.flip_coin(battle)
    evaluate_unit(battle, tables, unit, 0)
    return _advance_value(battle, tables, unit, cell, may_overrun) > hex_value(battle, tables, unit, unit.hex)


@kernel
def choose_overrun_move(battle: Battle, tables: Tables, unit: Unit) -> int:
    """One of the hexes in `battle.reachable`."""
    if plays_at_random(battle.core, unit.side):
        return random_player.choose_hex(battle, 0)
    evaluate_unit(battle, tables, unit, 1)
    choice, best = unit.hex, _advance_value(battle, tables, unit, unit.hex, True)
    for place in range(1, battle.reachable.found):
        cell = battle.reachable.hexes[place]
        value = _advance_value(battle, tables, unit, cell, may_overrun_from(battle, unit, cell))
        if value > best:
            choice, best = cell, value
    return choice


@kernel
def _advance_value(battle: Battle, tables: Tables, unit: Unit, cell: int, may_overrun: bool) -> int:
    value = hex_value(battle, tables, unit, cell) + (
        best_attack_value(battle, tables, unit, cell) if may_overrun else 0
    )
    if battle.settings.has_hazards and cell != unit.hex:
        value -= advance_cost(battle, tables, unit, cell)
    return value


@kernel
def plays_ambush(battle: Battle, tables: Tables, defender: Unit, attacker: Unit, dice: int) -> bool:
    """It gains the attacker's losses, and saves the defender's own if a flag drives the attacker off."""
    side = defender.side
    if plays_at_random(battle.core, side):
        return random_player.flip_coin(battle)
    at_risk = expected_loss(tables, side, defender, attack_dice(battle, attacker, defender))
    gain = expected_loss(tables, side, attacker, dice) + at_risk * dice / _FACES
    return gain >= battle.weights[side].keep_ambush * MEDAL * battle.sides[side].tactics.thrift


@inline
def observe_roll(battle: Battle, target: Unit, dice: int, faces: int, hits: int) -> None:
    """Tell the players of a roll at a unit, before its hits are taken. `faces` has a bit for each face that hits."""
    battle.ai.is_threat_current = False
    if battle.core.in_rollout:
        record_luck(battle, target, dice, chance_of(faces) / (_FACES if target.rerolls_hits else 1), hits)


@inline
def observe_accident(battle: Battle, unit: Unit) -> None:
    """Tell the players that mines or ice have rolled at a unit. If it is gone, so is the attack that it planned."""
    battle.ai.is_threat_current = False
    if unit.figures == 0 and unit.plan.target != NOBODY:
        battle.units[unit.plan.target].plan.incoming_dice -= unit.plan.dice
        unit.plan.target = NOBODY
