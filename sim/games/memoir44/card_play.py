"""Decisions about cards: what each would gain now, which units it should order, and which is worth keeping."""

import numpy as np

from sim.engine.players import pick_any, plays_at_random
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.appraisal import appraise, attack_worth, harm, plan_move, size_up
from sim.games.memoir44.cards import BARRAGE_DICE, Card
from sim.games.memoir44.hexes import ANYWHERE
from sim.games.memoir44.movement import find_moves
from sim.games.memoir44.orders import (
    allot,
    brief,
    has_room,
    issue,
    may_order,
    may_strike,
    name_unit,
    pools_for,
    take_room,
)
from sim.games.memoir44.player import forget_plans
from sim.games.memoir44.state import Battle, Mood, Unit, hex_at, in_line
from sim.jit import kernel

_WORTH_SAVING = {
    **dict.fromkeys((Card.RECON_LEFT, Card.RECON_CENTRE, Card.RECON_RIGHT), 0.0),
    **dict.fromkeys((Card.PROBE_LEFT, Card.PROBE_CENTRE, Card.PROBE_RIGHT), 0.08),
    **dict.fromkeys((Card.ATTACK_LEFT, Card.ATTACK_CENTRE, Card.ATTACK_RIGHT), 0.15),
    **dict.fromkeys((Card.ASSAULT_LEFT, Card.ASSAULT_CENTRE, Card.ASSAULT_RIGHT), 0.2),
    **dict.fromkeys((Card.RECON_IN_FORCE, Card.PINCER_MOVE, Card.COUNTER_ATTACK), 0.2),
    **dict.fromkeys((Card.DIG_IN, Card.MEDICS_AND_MECHANICS, Card.ARTILLERY_BOMBARD), 0.1),
}
SAVING = np.array([_WORTH_SAVING.get(card, 0.3) for card in Card])
"""What it is worth to keep each card for a better moment."""


@kernel
def survey(battle: Battle, tables: Tables, unit: Unit) -> None:
    """What a plain order would gain. It is worked out once a turn, and only if a card could order the unit."""
    if not unit.plan.is_surveyed:
        brief(unit, Card.ANY_ONE_UNIT.value)
        find_moves(battle, unit)
        unit.plan.gain, unit.plan.is_surveyed = plan_move(battle, tables, unit), True
        unit.plan.gain_by_fire, unit.plan.target = unit.plan.fire, NOBODY


@kernel
def _promise(battle: Battle, tables: Tables, unit: Unit) -> float:
    """What the card in effect would gain by ordering a unit. Its extra moves and dice are guessed at."""
    card, plan, thoughts = battle.command.card, unit.plan, battle.thoughts
    if card == Card.CLOSE_ASSAULT or card == Card.FIREFIGHT or card == Card.DIG_IN:
        brief(unit, card)
        size_up(battle, tables, unit, 0)
        standing = appraise(battle, tables, unit, unit.hex, card != Card.DIG_IN)
        if card != Card.DIG_IN:
            return thoughts.fire
        ground = hex_at(battle, unit.hex)
        ground.sandbags = True
        dug_in = appraise(battle, tables, unit, unit.hex, False)
        ground.sandbags = False
        return dug_in - standing
    survey(battle, tables, unit)
    if card == Card.MEDICS_AND_MECHANICS:
        healed = min(battle.sides[unit.side].cards * unit.hit_chance, unit.start_figures - unit.figures)
        return 0.8 * (plan.gain + healed / unit.start_figures)
    if card == Card.ARTILLERY_BOMBARD:
        return plan.gain + plan.gain_by_fire
    if card == Card.ARMOR_ASSAULT or card == Card.THEIR_FINEST_HOUR:
        return plan.gain + 0.35 * plan.gain_by_fire
    if card == Card.INFANTRY_ASSAULT:
        return 1.3 * plan.gain + 0.03
    return 1.5 * plan.gain + 0.2 if card == Card.BEHIND_ENEMY_LINES else plan.gain


@kernel
def rank_units(battle: Battle, tables: Tables, side: int) -> None:
    """List the units that the card in effect could order, the most promising first."""
    thoughts, ranked = battle.thoughts, 0
    for place in range(battle.sides[side].standing):
        unit = in_line(battle, side, place)
        unit.plan.pools = pools_for(battle, unit)
        if has_room(battle.command, unit.plan.pools):
            unit.plan.promise, at = _promise(battle, tables, unit), ranked
            while at and battle.units[thoughts.ranking[at - 1]].plan.promise < unit.plan.promise:
                thoughts.ranking[at] = thoughts.ranking[at - 1]
                at -= 1
            thoughts.ranking[at] = unit.number
            ranked += 1
    thoughts.ranked = ranked


@kernel
def worth_of_card(battle: Battle, tables: Tables, side: int, card: int, section: int) -> float:
    """What playing a card now would gain. Taking the best units first gives the best set that it allows."""
    command, worth = battle.command, 0.0
    issue(battle, side, card, section)
    if card == Card.AIR_POWER or card == Card.BARRAGE:
        return _aim_strike(battle, tables, side)
    if card == Card.THEIR_FINEST_HOUR:
        allot(command, 0, (battle.sides[side].cards + 1) // 2, 0)
    rank_units(battle, tables, side)
    for place in range(battle.thoughts.ranked):
        plan = battle.units[battle.thoughts.ranking[place]].plan
        if has_room(command, plan.pools):
            take_room(command, plan.pools)
            worth += plan.promise
    return worth


@kernel
def think_over_orders(battle: Battle, tables: Tables, side: int) -> None:
    if not plays_at_random(battle.core, side):
        if battle.thoughts.mood != Mood.USUAL:
            forget_plans(battle)
        rank_units(battle, tables, side)


@kernel
def choose_unit(battle: Battle, side: int) -> int:
    """The next unit to order, or NOBODY to order no more."""
    if plays_at_random(battle.core, side):
        choice, options = NOBODY, 1
        for place in range(battle.sides[side].standing):
            if may_order(battle, in_line(battle, side, place)):
                options += 1
                choice = battle.sides[side].line[place] if pick_any(battle.core, options) == 0 else choice
        return choice
    for place in range(battle.thoughts.ranked):
        unit = battle.units[battle.thoughts.ranking[place]]
        if not unit.is_ordered and has_room(battle.command, unit.plan.pools):
            return unit.number
    return NOBODY


@kernel
def _strike_worth(battle: Battle, tables: Tables, side: int, target: Unit) -> float:
    if battle.command.card == Card.BARRAGE:
        return attack_worth(battle, tables, target, BARRAGE_DICE)
    with_stars = 1 + 1 / max(6 * target.hit_chance, 1)
    return harm(tables, side, target, battle.sides[side].air_power_dice) * with_stars


@kernel
def _grow_strike(battle: Battle, tables: Tables, side: int, first: Unit) -> float:
    """Name a first target, and for Air Power the best that touch the group, one by one."""
    battle.command.named = 0
    name_unit(battle.command, first)
    total = _strike_worth(battle, tables, side, first)
    while battle.command.card == Card.AIR_POWER:
        choice, best = NOBODY, 0.0
        for place in range(battle.sides[1 - side].standing):
            target = in_line(battle, 1 - side, place)
            worth = _strike_worth(battle, tables, side, target) if may_strike(battle, target) else 0.0
            if worth > best:
                choice, best = target.number, worth
        if choice == NOBODY:
            break
        name_unit(battle.command, battle.units[choice])
        total += best
    return total


@kernel
def _aim_strike(battle: Battle, tables: Tables, side: int) -> float:
    choice, best = NOBODY, 0.0
    for place in range(battle.sides[1 - side].standing):
        target, battle.command.named = in_line(battle, 1 - side, place), 0
        worth = _grow_strike(battle, tables, side, target) if may_strike(battle, target) else 0.0
        if worth > best:
            choice, best = target.number, worth
    battle.command.named = 0
    return 0.0 if choice == NOBODY else _grow_strike(battle, tables, side, battle.units[choice])


@kernel
def choose_strike(battle: Battle, tables: Tables, side: int) -> None:
    """Name the targets of a Barrage or of Air Power."""
    if not plays_at_random(battle.core, side):
        _aim_strike(battle, tables, side)
        return
    while battle.command.card == Card.AIR_POWER or battle.command.named == 0:
        choice, options = NOBODY, 1
        for place in range(battle.sides[1 - side].standing):
            if may_strike(battle, in_line(battle, 1 - side, place)):
                options += 1
                choice = battle.sides[1 - side].line[place] if pick_any(battle.core, options) == 0 else choice
        if choice == NOBODY:
            return
        name_unit(battle.command, battle.units[choice])


@kernel
def _worth_keeping(battle: Battle, side: int, card: int) -> float:
    """A card that orders nobody is worth nothing, and nor is a good one that can only order any one unit."""
    command = battle.command
    issue(battle, side, card, ANYWHERE)
    units = 0
    for place in range(battle.sides[side].standing):
        units += has_room(command, pools_for(battle, in_line(battle, side, place)))
    worth: float = SAVING[card] + 0.05
    if card <= Card.GENERAL_ADVANCE:
        return worth * min(units, 3) / 3
    return 0.03 if command.card == Card.ANY_ONE_UNIT else worth


@kernel
def choose_discard(battle: Battle, side: int, first: int, second: int) -> int:
    """Of the two cards that a Recon draws."""
    if plays_at_random(battle.core, side):
        return first if pick_any(battle.core, 2) else second
    return first if _worth_keeping(battle, side, first) < _worth_keeping(battle, side, second) else second
