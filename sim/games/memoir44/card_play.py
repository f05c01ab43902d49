"""Decisions about cards: what each would gain now, which units it should order, and which is worth keeping."""

import numpy as np

from sim.engine.players import pick_any, plays_at_random
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.appraisal import attack_worth
from sim.games.memoir44.cards import BARRAGE_DICE, Card
from sim.games.memoir44.hexes import ANYWHERE, STEPS
from sim.games.memoir44.lore import MEDAL
from sim.games.memoir44.orders import (
    allot,
    has_room,
    is_section_card,
    issue,
    may_order,
    may_strike,
    name_unit,
    pools_for,
    take_room,
)
from sim.games.memoir44.player import forget_plans
from sim.games.memoir44.prospects import in_rank, rank_units
from sim.games.memoir44.state import Battle, Mood, Unit, hex_at, in_line
from sim.jit import inline, kernel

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
    """What playing a card now would gain, in medals. Taking the best units first gives the best set that it allows."""
    command, worth = battle.command, 0
    issue(battle, side, card, section)
    if card == Card.AIR_POWER or card == Card.BARRAGE:
        return _aim_strike(battle, tables, side) / MEDAL
    if card == Card.THEIR_FINEST_HOUR:
        allot(command, 0, (battle.sides[side].cards + 1) // 2, 0)
    rank_units(battle, tables, side)
    for place in range(battle.thoughts.ranked):
        plan = in_rank(battle, place).plan
        is_ordered = has_room(command, plan.pools)
        take_room(command, plan.pools, is_ordered)
        worth += plan.promise * is_ordered
    return worth / MEDAL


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
        unit = in_rank(battle, place)
        if not unit.is_ordered and has_room(battle.command, unit.plan.pools):
            return unit.number
    return NOBODY


@inline
def _strike_worth(battle: Battle, tables: Tables, side: int, target: Unit) -> int:
    if battle.command.card == Card.BARRAGE:
        return attack_worth(battle, tables, target, BARRAGE_DICE)
    with_stars = 1 + 1 / max(6 * target.hit_chance, 1)
    return int(attack_worth(battle, tables, target, battle.sides[side].air_power_dice) * with_stars)


@kernel
def _best_neighbour(battle: Battle, side: int) -> int:
    """Of the enemies that Air Power can add to its group, or NOBODY."""
    choice, best = NOBODY, 0
    for place in range(battle.command.named):
        for direction in range(6):
            index = hex_at(battle, battle.units[battle.command.units[place]].hex + STEPS[direction]).unit
            is_enemy = index != NOBODY and battle.units[index].side != side
            if is_enemy and battle.units[index].plan.promise > best and may_strike(battle, battle.units[index]):
                choice, best = index, battle.units[index].plan.promise
    return choice


@kernel
def _grow_strike(battle: Battle, side: int, target: int) -> int:
    """Name a first target, and for Air Power the best that touch the group, one by one."""
    total = battle.command.named = 0
    while target != NOBODY:
        name_unit(battle.command, battle.units[target])
        total += battle.units[target].plan.promise
        target = _best_neighbour(battle, side) if battle.command.card == Card.AIR_POWER else NOBODY
    return total


@kernel
def _aim_strike(battle: Battle, tables: Tables, side: int) -> int:
    choice, best, enemies = NOBODY, 0, battle.sides[1 - side].standing
    for place in range(enemies):
        target = in_line(battle, 1 - side, place)
        target.plan.promise = _strike_worth(battle, tables, side, target)
    for place in range(enemies):
        target, battle.command.named = in_line(battle, 1 - side, place), 0
        worth = _grow_strike(battle, side, target.number) if may_strike(battle, target) else 0
        if worth > best:
            choice, best = target.number, worth
    return _grow_strike(battle, side, choice)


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
    if is_section_card(card):
        return worth * min(units, 3) / 3
    return 0.03 if command.card == Card.ANY_ONE_UNIT else worth


@kernel
def choose_discard(battle: Battle, side: int, first: int, second: int) -> int:
    """Of the two cards that a Recon draws."""
    if plays_at_random(battle.core, side):
        return first if pick_any(battle.core, 2) else second
    return first if _worth_keeping(battle, side, first) < _worth_keeping(battle, side, second) else second
