"""Decisions about cards: what each would gain now, which units it should order, and which is worth keeping."""

import numpy as np

from sim.engine.players import pick_any, plays_at_random
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.appraisal import attack_worth, map_enemies
from sim.games.memoir44.cards import BARRAGE_DICE, Card
from sim.games.memoir44.hexes import ANYWHERE
from sim.games.memoir44.orders import (
    allot,
    has_room,
    issue,
    may_order,
    may_strike,
    name_unit,
    pools_for,
    take_room,
)
from sim.games.memoir44.player import forget_plans
from sim.games.memoir44.prospects import rank_units
from sim.games.memoir44.state import Battle, Mood, Unit, in_line
from sim.jit import kernel

_WORTH_SAVING = {
    **dict.fromkeys((Card.RECON_LEFT, Card.RECON_CENTRE, Card.RECON_RIGHT), 0.04),
    **dict.fromkeys((Card.PROBE_LEFT, Card.PROBE_CENTRE, Card.PROBE_RIGHT), 0.09),
    **dict.fromkeys((Card.ATTACK_LEFT, Card.ATTACK_CENTRE, Card.ATTACK_RIGHT), 0.12),
    **dict.fromkeys((Card.ASSAULT_LEFT, Card.ASSAULT_CENTRE, Card.ASSAULT_RIGHT), 0.14),
    **dict.fromkeys((Card.PINCER_MOVE, Card.GENERAL_ADVANCE, Card.DIRECT_FROM_HQ), 0.34),
    **dict.fromkeys((Card.MEDICS_AND_MECHANICS, Card.ARTILLERY_BOMBARD), 0.05),
    Card.DIG_IN: 0.15,
}
SAVING = np.array([_WORTH_SAVING.get(card, 0.23) for card in Card])
"""What it is worth to keep each card for a better moment."""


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
        return attack_worth(tables, target, BARRAGE_DICE)
    with_stars = 1 + 1 / max(6 * target.hit_chance, 1)
    return attack_worth(tables, target, battle.sides[side].air_power_dice) * with_stars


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
    map_enemies(battle, tables, side)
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
