"""Step 1 of a turn: the roll for who strikes first, and its re-rolls."""

from sim.dice.streams import derive, happens
from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.custom.enums import Counter, EventKind
from sim.games.custom.state import Battle
from sim.jit import kernel


@kernel
def roll_off(battle: Battle, tables: Tables, attempt: int) -> int:
    """The side that wins. Ties are rolled again, which the threshold already allows for."""
    core = battle.core
    winner = 0 if happens(derive(core.dice, (core.turn << 8) + attempt), battle.settings.initiative_threshold) else 1
    note(core, tables, EventKind.INITIATIVE, winner, NOBODY, NOBODY, (attempt, 0, 0, 0))
    return winner


@kernel
def roll_initiative(battle: Battle, tables: Tables) -> int:
    """A losing side spends a re-roll if it has one, once a turn, so the other may answer."""
    core = battle.core
    if battle.is_initiative_given:
        battle.is_initiative_given = False
        note(core, tables, EventKind.INITIATIVE, battle.given_initiative, NOBODY, NOBODY, (0, 0, 0, 0))
        count(core, tables, Counter.INITIATIVE_WON, battle.given_initiative, 1)
        return battle.given_initiative
    winner, spent_by = roll_off(battle, tables, 0), NOBODY
    for attempt in range(1, 3):
        loser = 1 - winner
        if loser == spent_by or battle.sides[loser].rerolls == 0:
            break
        spent_by = loser
        battle.sides[loser].rerolls -= 1
        count(core, tables, Counter.REROLLS_SPENT, loser, 1)
        note(core, tables, EventKind.REROLL, loser, NOBODY, NOBODY, (battle.sides[loser].rerolls, 0, 0, 0))
        winner = roll_off(battle, tables, attempt)
    count(core, tables, Counter.INITIATIVE_WON, winner, 1)
    return winner
