"""The desert's rule: a unit that has taken ground may move one more hex before its overrun attack."""

from sim.engine.recording import note
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.ai import reactions
from sim.games.memoir44.enums import EventKind
from sim.games.memoir44.rules.attack_dice import may_overrun_from
from sim.games.memoir44.rules.hexes import STEPS
from sim.games.memoir44.rules.reachable import add_reachable, is_climb, start_reachable, stops_in
from sim.games.memoir44.rules.taking_ground import advance, may_take_ground
from sim.games.memoir44.rules.victory import is_over
from sim.games.memoir44.state import Battle, Unit, hex_at
from sim.jit import kernel


@kernel
def move_before_overrun(battle: Battle, tables: Tables, unit: Unit, came_from: int) -> bool:
    """Returns whether it may still attack."""
    start = unit.hex
    if stops_in(battle, start, unit.arm) or (hex_at(battle, start).stops_climbers and is_climb(battle, came_from)):
        return True
    start_reachable(battle.reachable, start)
    for direction in range(6):
        if may_take_ground(battle, unit, start + STEPS[direction]):
            add_reachable(battle.reachable, start + STEPS[direction], 1, start)
    end = reactions.choose_overrun_move(battle, tables, unit)
    if end == start:
        return True
    may_attack = may_overrun_from(battle, unit, end)
    note(battle.core, tables, EventKind.OVERRUN_MOVE, unit.side, unit.number, NOBODY, (start, end, 0, 0))
    advance(battle, tables, unit, end)
    return may_attack and unit.figures > 0 and not is_over(battle)
