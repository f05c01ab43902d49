"""The roll for the initiative, and the bids that are added to it."""

from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.ai import reactions
from sim.games.fire_and_sword.enums import Counter, EventKind
from sim.games.fire_and_sword.rules.command_range import is_in_command
from sim.games.fire_and_sword.rules.order_points import refresh_points
from sim.games.fire_and_sword.rules.rolls import Phase, d10, phase_key, set_phase_key
from sim.games.fire_and_sword.state import Battle, Officer, Side
from sim.jit import inline, kernel


@inline
def commander_in_chief(battle: Battle, side: Side) -> Officer:
    """The senior officer still in command; if none is, the first."""
    if side.officer_count == 1:
        return side.officers[0]
    for place in range(side.officer_count):
        if is_in_command(battle, side.officers[place]):
            return side.officers[place]
    return side.officers[0]


@inline
def highest_bid(battle: Battle, side: Side) -> int:
    officer = commander_in_chief(battle, side)
    return officer.points if is_in_command(battle, officer) else 0


@inline
def roll_for_initiative(battle: Battle, tables: Tables) -> None:
    """The bids are paid once, and count again if a tie is re-rolled."""
    set_phase_key(battle, Phase.INITIATIVE)
    first, second = battle.sides[0], battle.sides[1]
    ours = theirs = rolled = 0
    while rolled == 0 or ours + first.bid == theirs + second.bid:
        ours, theirs = d10(phase_key(battle), rolled), d10(phase_key(battle), rolled + 1)
        rolled += 2
    battle.initiative = int(theirs + second.bid > ours + first.bid)
    values = ours, first.bid, theirs, second.bid
    note(battle.core, tables, EventKind.INITIATIVE.value, battle.initiative, NOBODY, NOBODY, values)
    take_initiative(battle, tables)


@kernel
def take_initiative(battle: Battle, tables: Tables) -> None:
    """What follows once `battle.initiative` is known: who moves first, and paying the bids."""
    battle.first_mover = battle.initiative ^ (battle.settings.winner_chooses and reactions.would_move_second(battle))
    count(battle.core, tables, Counter.INITIATIVE_WON.value, battle.initiative, 1)
    for number in range(2):
        side = battle.sides[number]
        if side.bid:
            commander_in_chief(battle, side).points -= side.bid
            count(battle.core, tables, Counter.POINTS_BID.value, number, side.bid)
        side.bid, side.is_bid_guessed = 0, False
        if battle.settings.bids_leftovers:
            refresh_points(battle, side)
