"""Decisions for single units: where to move, whom to attack, where to retreat. The cards are in `card_play`."""

from sim.engine.bits import pop_lowest
from sim.engine.players import pick_any, plays_at_random
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.appraisal import attack_worth, best_attack, plan_move, size_up, standing_worth
from sim.games.memoir44.danger import harm, imagine
from sim.games.memoir44.lore import MEDAL
from sim.games.memoir44.state import Battle, Mood, Unit, distance, in_line, within
from sim.games.memoir44.targets import attack_dice
from sim.jit import kernel

CLEAR_WIRE = -2  # in place of a target
_CLEARING_WIRE = round(0.05 * MEDAL)
_AMBUSH_SAVING = 0.15 * MEDAL


@kernel
def _claim(battle: Battle, unit: Unit, change: int) -> None:
    """Tell the other units of its planned attack (1), or that it is off (-1)."""
    plan = unit.plan
    if plan.target != NOBODY:
        battle.units[plan.target].plan.claimed += change * plan.dice
    if change < 0:
        plan.target = NOBODY


@kernel
def choose_move(battle: Battle, tables: Tables, unit: Unit) -> int:
    """One of the hexes in `battle.reach`."""
    if plays_at_random(battle.core, unit.side):
        return battle.reach.hexes[pick_any(battle.core, battle.reach.found)]
    plan_move(battle, tables, unit)
    _claim(battle, unit, 1)
    return unit.plan.destination


@kernel
def order_battles(battle: Battle) -> None:
    """Those at long range fire first, while their targets are still there. The nearest can then take ground."""
    command = battle.command
    for place in range(1, command.named):
        if plays_at_random(battle.core, battle.core.side):
            to = pick_any(battle.core, place + 1)
        else:
            to = place
            while to and _planned_range(battle, command.units[to - 1]) < _planned_range(battle, command.units[place]):
                to -= 1
        for at in range(place, to, -1):
            command.units[at], command.units[at - 1] = command.units[at - 1], command.units[at]


@kernel
def _planned_range(battle: Battle, index: int) -> int:
    """A unit with no target yet waits, in case one turns up."""
    unit = battle.units[index]
    return 0 if unit.plan.target == NOBODY else distance(unit.hex, battle.units[unit.plan.target].hex)


@kernel
def choose_target(battle: Battle, tables: Tables, unit: Unit, may_clear_wire: bool) -> int:
    """An enemy, `CLEAR_WIRE`, or NOBODY."""
    enemy, at_random = 1 - unit.side, plays_at_random(battle.core, unit.side)
    _claim(battle, unit, -1)
    choice, best, options = NOBODY, 0, 1 + may_clear_wire
    if may_clear_wire and not (at_random and pick_any(battle.core, 2)):
        choice, best = CLEAR_WIRE, _CLEARING_WIRE
    foes = within(battle, enemy, unit.hex, unit.reach)
    while foes:
        nth, foes = pop_lowest(foes)
        target = in_line(battle, enemy, nth)
        dice = attack_dice(battle, unit, target)
        if dice:
            options += 1
            worth = attack_worth(battle, tables, target, dice)
            is_better = pick_any(battle.core, options) == 0 if at_random else worth > best
            if is_better:
                choice, best = target.number, worth
    return choice


@kernel
def choose_retreat(battle: Battle, tables: Tables, unit: Unit, steps: int) -> int:
    """One of the hexes in `battle.reach` that are at least so many steps back. They come last in it."""
    reach, first = battle.reach, 0
    while reach.cost[reach.hexes[first]] < steps:
        first += 1
    if plays_at_random(battle.core, unit.side):
        return reach.hexes[first + pick_any(battle.core, reach.found - first)]
    choice, best = reach.hexes[first], 0
    if reach.found - first > 1:
        mood, battle.thoughts.mood = battle.thoughts.mood, Mood.USUAL  # the mood is the attacker's
        size_up(battle, tables, unit, 0)
        battle.thoughts.mood, battle.thoughts.is_mapped = mood, False
        for place in range(first, reach.found):
            worth = standing_worth(battle, tables, unit, reach.hexes[place])
            if place == first or worth > best:
                choice, best = reach.hexes[place], worth
    return choice


@kernel
def takes_ground(battle: Battle, tables: Tables, unit: Unit, cell: int, may_overrun: bool) -> bool:
    if plays_at_random(battle.core, unit.side):
        return pick_any(battle.core, 2) == 0
    size_up(battle, tables, unit, 0)
    overrun = best_attack(battle, tables, unit, cell) if may_overrun else 0
    return standing_worth(battle, tables, unit, cell) + overrun > standing_worth(battle, tables, unit, unit.hex)


@kernel
def springs_ambush(battle: Battle, tables: Tables, defender: Unit, attacker: Unit, dice: int) -> bool:
    """With a fair roll of its own, or with any when it is in danger."""
    side = defender.side
    if plays_at_random(battle.core, side):
        return pick_any(battle.core, 2) == 0
    danger = harm(tables, side, defender, attack_dice(battle, attacker, defender))
    return harm(tables, side, attacker, dice) + danger * dice / 6 >= _AMBUSH_SAVING * battle.sides[side].tactics.thrift


@kernel
def forget_plans(battle: Battle) -> None:
    battle.thoughts.is_mapped = battle.thoughts.lists_all = False
    for index in range(battle.rules.unit_count):
        plan = battle.units[index].plan
        plan.target, plan.claimed, plan.is_surveyed = NOBODY, 0, False


@kernel
def end_turn(battle: Battle) -> None:
    forget_plans(battle)
    imagine(battle, -1)
    battle.thoughts.choice_count, battle.thoughts.mood = 0, Mood.USUAL
    battle.thoughts.quiet_turns += 1
