"""Minefields. Neither side knows their strength, so it is drawn from the tokens only when a unit first sets one off."""

from sim.dice.streams import pick
from sim.engine.recording import note
from sim.engine.scenario import MAX_UNITS
from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.enums import EventKind
from sim.games.memoir44.rules.hazards import suffer
from sim.games.memoir44.rules.rolls import Purpose, roll_dice, roll_key, showing_any
from sim.games.memoir44.rules.special_troops import is_mined_against, must_lift_mines
from sim.games.memoir44.rules.tigers import confirm_hits
from sim.games.memoir44.rules.victory import is_over
from sim.games.memoir44.scenario.piece_schema import MAX_DICE
from sim.games.memoir44.state import HIDDEN, Battle, Unit, hex_at, widened
from sim.jit import kernel


@kernel
def enter_minefield(battle: Battle, tables: Tables, unit: Unit, has_fought: bool) -> None:
    """After a move or an advance. A retreat sets off no mines, and nor does Behind Enemy Lines."""
    ground = hex_at(battle, unit.hex)
    if is_over(battle) or not is_mined_against(battle, unit, unit.hex):
        return
    if not has_fought and must_lift_mines(battle, unit, unit.hex, unit.moved):
        lift_mines(battle, tables, unit)
    elif not unit.order.ignores_terrain:
        if ground.mines == HIDDEN:
            ground.mines = draw_strength(battle, unit.hex)
        ground.has_mines = ground.mines > 0
        roll = roll_dice(battle, widened(ground.mines))
        hits, again = confirm_hits(battle, unit, showing_any(roll, unit.hit_by))
        suffer(battle, tables, unit, EventKind.MINES.value, roll, hits, again)


@kernel
def lift_mines(battle: Battle, tables: Tables, unit: Unit) -> None:
    """In place of its battle."""
    hex_at(battle, unit.hex).has_mines, unit.order.move_and_battle = False, -1
    note(battle.core, tables, EventKind.LIFT_MINES, unit.side, unit.number, NOBODY, (unit.hex, 0, 0, 0))


@kernel
def draw_strength(battle: Battle, cell: int) -> int:
    """When every token has been seen, a fresh set is taken."""
    tokens, left = battle.mine_tokens, 0
    for strength in range(MAX_DICE + 1):
        left += widened(tokens[strength])
    place, drawn = pick(roll_key(battle, Purpose.SET_UP, 0, MAX_UNITS + 1 + cell), left), 0
    while place >= tokens[drawn]:
        place, drawn = place - widened(tokens[drawn]), drawn + 1
    tokens[drawn] -= 1
    for strength in range(MAX_DICE + 1 if left == 1 else 0):
        tokens[strength] = battle.settings.mine_tokens[strength]
    return drawn
