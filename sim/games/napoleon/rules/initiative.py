"""The roll that opens a round, and its re-rolls."""

from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.reactions import wants_reroll
from sim.games.napoleon.enums import Counter, EventKind
from sim.games.napoleon.rules.rolls import NO_UNIT, Purpose, roll_key, roll_off
from sim.games.napoleon.state import Battle, side_at
from sim.jit import kernel


@kernel
def _roll(battle: Battle, tables: Tables, attempt: int) -> int:
    first, second = roll_off(roll_key(battle, NO_UNIT, Purpose.INITIATIVE, attempt), False)
    winner = 0 if first > second else 1
    dice = (max(first, second), min(first, second), attempt, 0)
    note(battle.core, tables, EventKind.INITIATIVE, winner, NOBODY, NOBODY, dice)
    return winner


@kernel
def _asks_for_reroll(battle: Battle, winner: int, have_asked: int) -> int:
    """The loser is asked first. `have_asked` has a bit for each side that has had its re-roll in this round."""
    for side in (1 - winner, winner):
        if side_at(battle, side).rerolls and not have_asked >> side & 1 and wants_reroll(battle, side, side == winner):
            return side
    return NOBODY


@kernel
def roll_initiative(battle: Battle, tables: Tables) -> None:
    core, winner, side, have_asked = battle.core, NOBODY, NOBODY, 0
    for attempt in range(3):
        winner = _roll(battle, tables, attempt)
        if side == winner:
            count(core, tables, Counter.REROLLS_WON, side, 1)
        side = _asks_for_reroll(battle, winner, have_asked)
        if side == NOBODY:
            break
        have_asked |= 1 << side
        side_at(battle, side).rerolls -= 1
        count(core, tables, Counter.REROLLS_SPENT, side, 1)
        note(core, tables, EventKind.REROLL, side, NOBODY, NOBODY, (side_at(battle, side).rerolls, 0, 0, 0))
    battle.initiative = winner
    count(core, tables, Counter.INITIATIVE_WON, winner, 1)
