"""What the heuristic player thinks a hex, or an attack, is worth. See `lore.MEDAL` for the scale."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.danger import fear_of, harm_row, map_danger, safety, sandbags_worth
from sim.games.memoir44.goals import exit_worth, nearest_objective, objective_worth, would_win
from sim.games.memoir44.hexes import CELLS, OFF_BOARD
from sim.games.memoir44.lore import HARM_DICE, MEDAL
from sim.games.memoir44.scenario import MOST_DICE
from sim.games.memoir44.state import Battle, Unit, distance, hex_at, in_line, within
from sim.games.memoir44.targets import attack_dice_from, may_battle_from
from sim.jit import byte_at, inline, kernel, unsigned

_LAST_MEDAL_PRIZE = 19  # the sixteenths that are added to an attack's worth: when a kill would win,
_CORNERED_PRIZE = 5  # where flags kill,
_OBJECTIVE_PRIZE = 8  # and on an objective
_MOST_CLAIMED = HARM_DICE - MOST_DICE - 2  # leaves room in the table for one more attack

NO_GOOD = -(1 << 50)
_PULL = 0.022  # for each hex nearer to the goal
_OBJECTIVE_PULL = 0.01
_IMPATIENCE = 0.005  # more pull for each card played since the last loss, so that no stand-off lasts


@inline
def as_target(battle: Battle, target: Unit) -> tuple[int, int]:
    """Its place in the table of harm after the dice already meant for it, and its prize in sixteenths."""
    judge, ground = 1 - target.side, hex_at(battle, target.hex)
    prize = (
        16
        + _LAST_MEDAL_PRIZE * would_win(battle, judge, target.medals)
        + _CORNERED_PRIZE * ground.is_cornered[unsigned(target.side)]
        + _OBJECTIVE_PRIZE * (ground.objectives != 0)
    )
    return harm_row(judge, target) + min(target.plan.claimed, _MOST_CLAIMED), prize


@inline
def added_worth(tables: Tables, row: int, prize: int, dice: int) -> int:
    return prize * (tables.words[unsigned(row + dice)] - tables.words[unsigned(row)]) >> 4


@inline
def attack_worth(battle: Battle, tables: Tables, target: Unit, dice: int) -> int:
    row, prize = as_target(battle, target)
    return added_worth(tables, row, prize, dice)


@kernel
def size_up(battle: Battle, tables: Tables, unit: Unit, move: int) -> int:
    """Note a unit's goal and its fears. Returns a bit for each enemy in line that it might attack after such a move."""
    thoughts, tactics, enemy = battle.thoughts, battle.sides[unsigned(unit.side)].tactics, 1 - unit.side
    if not thoughts.is_mapped:
        map_danger(battle, tables)
    here, reach, routes = unit.hex, move + unit.reach, battle.rules.routes_at + unit.arm * CELLS * CELLS
    foes, nearest = 0, 1 << 30
    for place in range(battle.sides[unsigned(enemy)].standing):
        foe = in_line(battle, enemy, place)
        foes |= int(distance(here, foe.hex) <= reach) << place
        walk = 2 * byte_at(tables.words, routes + foe.hex * CELLS + here) + foe.figures  # the weak seem nearer
        nearest = min(nearest, 256 * walk + foe.hex)
    walk, goal = divmod(nearest, 256)
    strength = unit.figures / unit.full_figures
    thoughts.close_enough, thoughts.fear = unit.best_range, fear_of(battle, tables, unit)
    pull = _PULL * tactics.advance * strength * strength + _IMPATIENCE * thoughts.quiet_turns
    if battle.rules.objective_count and unit.takes_ground:
        objective = nearest_objective(battle, tables, unit, routes, walk)
        if objective != OFF_BOARD:
            goal, thoughts.close_enough = objective, 0
            pull += _OBJECTIVE_PULL * tactics.objectives
    thoughts.route_at, thoughts.pull = routes + goal * CELLS, int(pull * MEDAL)
    return foes


@inline
def standing_worth(battle: Battle, tables: Tables, unit: Unit, cell: int) -> int:
    """Of ending the turn on a hex, for the unit last sized up."""
    thoughts = battle.thoughts
    to_go = max(byte_at(tables.words, thoughts.route_at + cell) - thoughts.close_enough, 0)
    worth = safety(battle, unit.side, cell, thoughts.fear) - thoughts.pull * to_go
    ground = hex_at(battle, cell)
    return worth + _extras(battle, unit, cell) if ground.objectives | ground.sandbags else worth


@kernel
def _extras(battle: Battle, unit: Unit, cell: int) -> int:
    ground = hex_at(battle, cell)
    worth = sandbags_worth(battle, unit.side, cell, battle.thoughts.fear) * ground.sandbags
    return worth + objective_worth(battle, unit, cell) if ground.objectives else worth


@kernel
def best_attack(battle: Battle, tables: Tables, unit: Unit, cell: int) -> int:
    best, foes = 0, within(battle, 1 - unit.side, cell, unit.reach)
    while foes:
        nth, foes = pop_lowest(foes)
        foe = in_line(battle, 1 - unit.side, nth)
        best = max(best, attack_worth(battle, tables, foe, attack_dice_from(battle, unit, cell, foe)))
    return best


@kernel
def plan_move(battle: Battle, tables: Tables, unit: Unit) -> int:
    """Note the best hex of `battle.reach`, and the attack from there. Returns its gain over doing nothing."""
    reach, plan, stands = battle.reach, unit.plan, battle.thoughts.stands
    foes = size_up(battle, tables, unit, min(unit.order.move, unit.order.move_and_battle))
    idle = standing_worth(battle, tables, unit, unit.hex)
    stands[0] = idle if may_battle_from(battle, unit, unit.hex, 0) else NO_GOOD
    best, destination, last = idle, unit.hex, 0
    for place in range(1, reach.found):
        cell = reach.hexes[unsigned(place)]
        worth = exit_worth(battle, unit) if cell == OFF_BOARD else standing_worth(battle, tables, unit, cell)
        best, destination = max(worth, best), cell if worth > best else destination
        may_battle = may_battle_from(battle, unit, cell, reach.cost[unsigned(cell)])
        stands[unsigned(place)], last = (worth, place) if may_battle else (NO_GOOD, last)
    plan.destination, plan.fire, plan.target = destination, 0, NOBODY
    return _plan_attack(battle, tables, unit, foes, last + 1, best) - idle


@inline
def _plan_attack(battle: Battle, tables: Tables, unit: Unit, foes: int, stands: int, best: int) -> int:
    """Change a unit's plan if an attack from one of the first `stands` hexes beats it, and give its new worth."""
    plan, bonus = unit.plan, unit.order.close_bonus
    while foes:
        nth, foes = pop_lowest(foes)
        foe = in_line(battle, 1 - unit.side, nth)
        (row, prize), shots = as_target(battle, foe), unit.shots_at + foe.hex * CELLS
        for place in range(stands):
            cell, worth = battle.reach.hexes[unsigned(place)], battle.thoughts.stands[unsigned(place)]
            hope = added_worth(tables, row, prize, max(byte_at(tables.words, shots + cell) + bonus, 0))
            if worth + hope > best:  # only then are the rules asked
                dice = attack_dice_from(battle, unit, cell, foe)
                fire = added_worth(tables, row, prize, dice)
                if worth + fire > best:
                    best, plan.destination = worth + fire, cell
                    plan.fire, plan.target, plan.dice = fire, foe.number, dice
    return best
