"""Who starts a round, and whose unit acts next."""

from sim.dice.streams import happens, pick
from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table.enums import Activation, Counter, EventKind, NextRound, Purpose
from sim.games.custom_table.rules.rolls import round_key
from sim.games.custom_table.state import Battle, side_at, size_of
from sim.jit import inline, kernel

_ROLL_OFFS = 3  # the first, and a re-roll for each side


@kernel
def settle_initiative(battle: Battle, tables: Tables, winners: int) -> int:
    """`winners` has a bit for each roll-off: the side that wins it. A loser spends a re-roll, once a round."""
    core, winner, spent_by = battle.core, winners & 1, NOBODY
    for attempt in range(_ROLL_OFFS):
        winner = winners >> attempt & 1
        note(core, tables, EventKind.INITIATIVE, winner, NOBODY, NOBODY, (attempt, 0, 0, 0))
        loser = side_at(battle, 1 - winner)
        if attempt == _ROLL_OFFS - 1 or spent_by == 1 - winner or not loser.rerolls:
            break
        spent_by, loser.rerolls = 1 - winner, loser.rerolls - 1
        count(core, tables, Counter.REROLLS_SPENT, spent_by, 1)
        note(core, tables, EventKind.REROLL, spent_by, NOBODY, NOBODY, (loser.rerolls, 0, 0, 0))
    count(core, tables, Counter.INITIATIVE_WON, winner, 1)
    return winner


@kernel
def choose_opener(battle: Battle, tables: Tables) -> int:
    """With a bag nobody starts, and this only settles who places the first reserve."""
    settings, is_first = battle.settings, battle.core.turn == battle.settings.first_turn
    if settings.activation == Activation.BAG:
        return pick(round_key(battle, Purpose.FIRST_TO_PLACE, 0), 2)
    if is_first and settings.first_side != NOBODY:
        return settings.first_side
    if not is_first and settings.next_round != NextRound.ROLL:
        return battle.opener if settings.next_round == NextRound.SAME else battle.finished_first
    winners = 0
    for attempt in range(_ROLL_OFFS):
        first_wins = happens(round_key(battle, Purpose.INITIATIVE, attempt), settings.initiative_threshold)
        winners |= int(not first_wins) << attempt
    return settle_initiative(battle, tables, winners)


@inline
def drawn_side(battle: Battle, key: int) -> int:
    """The bag holds a die for each unit that is still to act."""
    first = size_of(battle.sides[0].waiting)
    return int(pick(key, first + size_of(battle.sides[1].waiting)) >= first)


@inline
def _still_to_act(battle: Battle, side: int) -> int:
    return side_at(battle, side).waiting | side_at(battle, side).reserves & battle.due


@kernel
def next_side(battle: Battle, last: int) -> int:
    """The side that acts after `last`, which is NOBODY as a round starts. NOBODY if the round is over."""
    activation = battle.settings.activation
    side = battle.opener if last == NOBODY else last
    for each in (side, 1 - side):
        if battle.finished_first == NOBODY and not _still_to_act(battle, each):
            battle.finished_first = each
    if not (battle.sides[0].waiting or battle.sides[1].waiting):
        return NOBODY
    if activation == Activation.BAG:
        battle.draws += 1
        return drawn_side(battle, round_key(battle, Purpose.BAG, battle.draws))
    if activation == Activation.ALTERNATE and last != NOBODY:
        side = 1 - last
    return side if side_at(battle, side).waiting else 1 - side
