"""Where the heuristic player aims a Barrage or Air Power."""

from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.ai.evaluation import attack_value
from sim.games.memoir44.enums import DIE
from sim.games.memoir44.rules.cards import BARRAGE_DICE, Card
from sim.games.memoir44.rules.hexes import STEPS
from sim.games.memoir44.rules.orders import may_strike, select_unit
from sim.games.memoir44.state import Battle, Unit, hex_at, nth_unit
from sim.jit import inline, kernel

_FACES = len(DIE)


@kernel
def choose_strike(battle: Battle, tables: Tables, side: int) -> int:
    """Select the best targets for the card in effect, and give the value of striking them."""
    choice, best, enemies = NOBODY, 0, battle.sides[1 - side].units_left
    for place in range(enemies):
        target = nth_unit(battle, 1 - side, place)
        target.plan.strike_value = _strike_value(battle, tables, side, target)
    for place in range(enemies):
        target, battle.command.selected = nth_unit(battle, 1 - side, place), 0
        value = select_group(battle, side, target.number) if may_strike(battle, target) else 0
        if value > best:
            choice, best = target.number, value
    return select_group(battle, side, choice)


@inline
def _strike_value(battle: Battle, tables: Tables, side: int, target: Unit) -> int:
    if battle.command.card == Card.BARRAGE:
        return attack_value(battle, tables, target, BARRAGE_DICE)
    with_stars = 1 + 1 / max(_FACES * target.hit_chance, 1)  # one more face hits
    return int(attack_value(battle, tables, target, battle.sides[side].air_power_dice) * with_stars)


@kernel
def select_group(battle: Battle, side: int, target: int) -> int:
    """Select a first target, and for Air Power the best that touch the group, one by one."""
    total = battle.command.selected = 0
    while target != NOBODY:
        select_unit(battle.command, battle.units[target])
        total += battle.units[target].plan.strike_value
        target = _best_neighbour(battle, side) if battle.command.card == Card.AIR_POWER else NOBODY
    return total


@kernel
def _best_neighbour(battle: Battle, side: int) -> int:
    """Of the enemies that Air Power can add to its group, or NOBODY."""
    choice, best = NOBODY, 0
    for place in range(battle.command.selected):
        for direction in range(6):
            index = hex_at(battle, battle.units[battle.command.units[place]].hex + STEPS[direction]).unit
            is_enemy = index != NOBODY and battle.units[index].side != side
            if is_enemy and battle.units[index].plan.strike_value > best and may_strike(battle, battle.units[index]):
                choice, best = index, battle.units[index].plan.strike_value
    return choice
