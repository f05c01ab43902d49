"""The roll that opens a round, and its re-rolls."""

from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.enums import Counter, EventKind
from sim.games.napoleon.rules.rolls import NO_UNIT, Purpose, roll_key, roll_off
from sim.games.napoleon.state import Battle, side_at
from sim.jit import kernel


@kernel
def _roll(battle: Battle, tables: Tables) -> None:
    attempt = battle.sides[0].has_rerolled + battle.sides[1].has_rerolled
    first, second = roll_off(roll_key(battle, NO_UNIT, Purpose.INITIATIVE, attempt), False)
    battle.initiative = 0 if first > second else 1
    battle.sides[0].accepts_roll = battle.sides[1].accepts_roll = 0
    dice = (max(first, second), min(first, second), attempt, 0)
    note(battle.core, tables, EventKind.INITIATIVE, battle.initiative, NOBODY, NOBODY, dice)


@kernel
def roll_initiative(battle: Battle, tables: Tables) -> None:
    """The result stands once there is no `side_to_ask`."""
    battle.sides[0].has_rerolled = battle.sides[1].has_rerolled = 0
    _roll(battle, tables)


@kernel
def side_to_ask(battle: Battle) -> int:
    """Who may now have the dice rolled again, or NOBODY. The loser is asked first, and each side may once a round."""
    for side in (1 - battle.initiative, battle.initiative):
        ours = side_at(battle, side)
        if ours.rerolls and not (ours.has_rerolled or ours.accepts_roll):
            return side
    return NOBODY


@kernel
def answer_roll(battle: Battle, tables: Tables, side: int, is_rerolled: bool) -> None:
    ours = side_at(battle, side)
    if not is_rerolled:
        ours.accepts_roll = 1
        return
    ours.has_rerolled, ours.rerolls, before = 1, ours.rerolls - 1, battle.initiative
    count(battle.core, tables, Counter.REROLLS_SPENT, side, 1)
    note(battle.core, tables, EventKind.REROLL, side, NOBODY, NOBODY, (ours.rerolls, 0, 0, 0))
    _roll(battle, tables)
    count(battle.core, tables, Counter.REROLLS_WON, side, int(battle.initiative != before))
