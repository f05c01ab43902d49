"""What the heuristic player thinks a hex, or an attack, is worth. Values are in medals, roughly."""

import numpy as np

from sim.dice.streams import derive
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.goals import exit_worth, nearest_objective, objective_worth, would_win
from sim.games.memoir44.hexes import CELLS, OFF_BOARD
from sim.games.memoir44.lore import HARM_DICE, HARM_SCALE
from sim.games.memoir44.sight import has_clear_shot
from sim.games.memoir44.state import Battle, Mood, Unit, distance, hex_at, in_line
from sim.games.memoir44.targets import cover, dice_from, may_battle_from
from sim.games.memoir44.threats import LANE_BITS, LANES, QUARTERS, ROW_WORDS
from sim.jit import inline, kernel, scratch, unsigned

_FEAR = 0.19  # the share of the dice that could be rolled at a unit which is expected to come
_FEAR_BY_MOOD = np.array([1.0, 0.3, 2.5, 1.0, 1.0, 0.5])
_PHANTOMS = sum(15 << LANE_BITS * lane for lane in range(LANES))  # a mask: a fancy adds 0 to 15 quarters to each hex
_LAST_MEDAL_FEAR = 0.5  # the rest are added to a factor of 1: when its loss would end the battle,
_CORNERED_FEAR = 0.25  # where flags kill,
_SANDBAGS_FEAR = -0.35  # and behind sandbags

_LAST_MEDAL_PRIZE = 1.2  # these are added to the same factor of an attack's worth
_CORNERED_PRIZE = 0.3
_OBJECTIVE_PRIZE = 0.5

_PULL = 0.022  # for each hex nearer to the goal
_OBJECTIVE_PULL = 0.01
_IMPATIENCE = 0.005  # more pull for each card played since the last loss, so that no stand-off lasts
_FOOTING = 0.008
_SANDBAGS = 0.07


@inline
def harm(tables: Tables, judge: int, unit: Unit, dice: int) -> float:
    """What so many dice would do to a unit, as one side sees it."""
    entry = unit.harm_at[unsigned(judge)] + unit.figures * HARM_DICE + min(dice, HARM_DICE - 1)
    return tables.words[unsigned(entry)] * (1 / HARM_SCALE)


@inline
def attack_worth(tables: Tables, target: Unit, dice: int) -> float:
    """What the dice add to those already meant for the target. Its side must have been mapped as the enemy."""
    judge, claimed = 1 - target.side, target.plan.claimed
    return (harm(tables, judge, target, claimed + dice) - harm(tables, judge, target, claimed)) * target.plan.prize


@kernel
def map_enemies(battle: Battle, tables: Tables, side: int) -> None:
    """Note the menace to each hex, and how good a target each enemy is. This holds until dice are rolled."""
    thoughts = battle.thoughts
    if thoughts.mapped_for == side:
        return
    thoughts.mapped_for, total = side, scratch(ROW_WORDS)  # summed on the stack, where it can be vectorised
    for word in range(ROW_WORDS):
        total[word] = 0
    if thoughts.mood > Mood.WARY:
        for word in range(ROW_WORDS):
            total[word] = derive(derive(thoughts.mood, battle.core.turn), word) & _PHANTOMS
    for place in range(battle.sides[1 - side].standing):
        foe = in_line(battle, 1 - side, place)
        ground, row = hex_at(battle, foe.hex), foe.menace_at + foe.hex * ROW_WORDS
        for word in range(ROW_WORDS):
            total[word] += tables.words[unsigned(row + word)]
        foe.plan.prize = (
            1
            + _LAST_MEDAL_PRIZE * would_win(battle, side, foe.medals)
            + _CORNERED_PRIZE * ground.is_cornered[unsigned(foe.side)]
            + _OBJECTIVE_PRIZE * (ground.objectives != 0)
        )
    for word in range(ROW_WORDS):
        thoughts.menace[word] = total[word]


@inline
def menace_to(battle: Battle, cell: int) -> float:
    """The dice that could be rolled at a hex of the side last mapped for."""
    word, lane = battle.thoughts.menace[unsigned(cell) // unsigned(LANES)], cell & LANES - 1
    return (word >> LANE_BITS * lane & (1 << LANE_BITS) - 1) * (1 / QUARTERS)


@inline
def take_fright(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Note how much a unit minds each die that could be rolled at it."""
    thoughts, caution = battle.thoughts, battle.sides[unsigned(unit.side)].tactics.caution
    if thoughts.mapped_for != unit.side:
        map_enemies(battle, tables, unit.side)
    stake = 1 + _LAST_MEDAL_FEAR * would_win(battle, 1 - unit.side, unit.medals)
    thoughts.fear = _FEAR * _FEAR_BY_MOOD[thoughts.mood] * caution * stake * harm(tables, unit.side, unit, 4) / 4


@kernel
def size_up(battle: Battle, tables: Tables, unit: Unit, move: int) -> None:
    """Note what matters to a unit that might move so far and fight: its targets, its goal, and its fears."""
    thoughts, tactics, enemy = battle.thoughts, battle.sides[unit.side].tactics, 1 - unit.side
    take_fright(battle, tables, unit)
    routes, foes, nearest = battle.rules.routes_at + unit.arm * CELLS * CELLS, 0, 1000 * CELLS
    for place in range(battle.sides[enemy].standing):
        foe = in_line(battle, enemy, place)
        thoughts.foes[unsigned(foes)] = foe.number
        foes += distance(unit.hex, foe.hex) <= move + unit.reach
        walk = 2 * tables.words[unsigned(routes + foe.hex * CELLS + unit.hex)] + foe.figures  # the weak seem nearer
        nearest = min(nearest, walk * CELLS + foe.hex)
    walk, goal = divmod(nearest, CELLS)
    strength = unit.figures / unit.full_figures
    thoughts.foe_count, thoughts.close_enough = foes, unit.best_range
    thoughts.pull = _PULL * tactics.advance * strength * strength + _IMPATIENCE * thoughts.quiet_turns
    if battle.rules.objective_count and unit.takes_ground:
        objective = nearest_objective(battle, tables, unit, routes, walk)
        if objective != OFF_BOARD:
            goal, thoughts.close_enough = objective, 0
            thoughts.pull += _OBJECTIVE_PULL * tactics.objectives
    thoughts.route_at = routes + goal * CELLS


@inline
def safety(battle: Battle, unit: Unit, cell: int) -> float:
    """A hex's shelter less its danger, for the unit that last took fright."""
    ground, side = hex_at(battle, cell), unsigned(unit.side)
    exposure = 1 + _CORNERED_FEAR * ground.is_cornered[side] + _SANDBAGS_FEAR * ground.sandbags
    shelter = _FOOTING * ground.footing[side] + _SANDBAGS * ground.sandbags
    return shelter - battle.thoughts.fear * menace_to(battle, cell) * exposure


@inline
def standing_worth(battle: Battle, tables: Tables, unit: Unit, cell: int) -> float:
    """Of ending the turn on a hex, for the unit last sized up."""
    thoughts = battle.thoughts
    to_go = max(tables.words[unsigned(thoughts.route_at + cell)] - thoughts.close_enough, 0)
    worth = safety(battle, unit, cell) - thoughts.pull * to_go
    return worth + objective_worth(battle, unit, cell) if hex_at(battle, cell).objectives else worth


@inline
def best_attack(battle: Battle, tables: Tables, unit: Unit, cell: int, to_beat: float) -> tuple[float, int, int]:
    """Its worth, target and dice, for the unit last sized up. Attacks worth no more than `to_beat` may be missed."""
    thoughts, order = battle.thoughts, unit.order
    is_engaged = False
    for place in range(thoughts.foe_count):
        is_engaged |= distance(cell, battle.units[unsigned(thoughts.foes[unsigned(place)])].hex) == 1
    best, target, best_dice = 0.0, NOBODY, 0
    if not (order.may_assault if is_engaged else order.may_fire):
        return best, target, best_dice
    bonus = order.close_bonus if is_engaged else order.far_bonus
    for place in range(thoughts.foe_count):
        foe = battle.units[unsigned(thoughts.foes[unsigned(place)])]
        is_allowed = (distance(cell, foe.hex) == 1) == is_engaged
        dice = max(dice_from(battle, unit, cell, foe, bonus), 0) * is_allowed
        worth = attack_worth(tables, foe, dice)
        if worth > max(best, to_beat) and (is_engaged or has_clear_shot(battle, unit, cell, foe.hex)):
            best, target, best_dice = worth, foe.number, dice
    return best, target, best_dice


@inline
def _best_hope(battle: Battle, tables: Tables, unit: Unit) -> float:
    """No attack by the unit last sized up can be worth more, so most hexes need no search for one."""
    thoughts, hope = battle.thoughts, 0.0
    for place in range(thoughts.foe_count):
        foe = battle.units[unsigned(thoughts.foes[unsigned(place)])]
        nearest = max(distance(unit.hex, foe.hex) - min(unit.order.move, unit.order.move_and_battle), 1)
        dice = unit.most_dice[unsigned(nearest)] + unit.order.close_bonus
        hope = max(hope, attack_worth(tables, foe, max(dice - cover(battle, foe.side, foe.hex, unit.arm, True), 0)))
    return hope


@kernel
def plan_move(battle: Battle, tables: Tables, unit: Unit) -> float:
    """Note the best hex of `battle.reach`, and the attack from there. Returns its gain over doing nothing."""
    reach, plan = battle.reach, unit.plan
    size_up(battle, tables, unit, min(unit.order.move, unit.order.move_and_battle))
    idle = standing_worth(battle, tables, unit, unit.hex)
    best, hope = idle, _best_hope(battle, tables, unit)
    plan.destination, plan.fire, plan.target = unit.hex, 0.0, NOBODY
    for place in range(reach.found):
        cell, fire, target, dice = reach.hexes[unsigned(place)], 0.0, NOBODY, 0
        worth = exit_worth(battle, unit) if cell == OFF_BOARD else standing_worth(battle, tables, unit, cell)
        could_be_best = worth + hope > best
        if could_be_best & (hope > 0) & may_battle_from(battle, unit, cell, reach.cost[unsigned(cell)]):
            fire, target, dice = best_attack(battle, tables, unit, cell, best - worth)
        if worth + fire > best:
            best, plan.destination, plan.fire, plan.target, plan.dice = worth + fire, cell, fire, target, dice
    return best - idle
