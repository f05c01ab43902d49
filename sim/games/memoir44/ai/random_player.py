"""The `random` player: each choice is any of the legal ones, all being equally likely."""

from sim.engine.players import keep_in_reservoir, pick_any
from sim.engine.state import NOBODY
from sim.games.memoir44.rules.attack_dice import attack_dice
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.commissar import may_play
from sim.games.memoir44.rules.deck import nth_card
from sim.games.memoir44.rules.hexes import LEFT, ON_BOARD
from sim.games.memoir44.rules.orders import card_repeated, has_spotter, is_recon, may_order, may_strike, select_unit
from sim.games.memoir44.state import CLEAR_WIRE, Battle, Candidate, Unit, nth_unit
from sim.jit import inline, kernel


@inline
def flip_coin(battle: Battle) -> bool:
    return pick_any(battle.core, 2) == 0


@kernel
def choose_card(battle: Battle, side: int) -> Candidate:
    core, ours, choice = battle.core, battle.sides[side], battle.ai.candidates[0]
    choice.card, choice.section = nth_card(ours.hand, pick_any(core, ours.cards)), LEFT << pick_any(core, 3)
    while not may_play(ours, choice.card):
        choice.card = choose_next_card(battle, side)
    may_call = is_recon(card_repeated(battle, side, choice.card)) and has_spotter(battle, side)
    choice.calls_air_power = may_call and flip_coin(battle)
    return choice


@kernel
def choose_next_card(battle: Battle, side: int) -> int:
    """Any card of the hand, or NOTHING if it is empty."""
    ours = battle.sides[side]
    return nth_card(ours.hand, pick_any(battle.core, ours.cards)) if ours.cards else Card.NOTHING.value


@kernel
def choose_unit(battle: Battle, side: int) -> int:
    """The next unit to order, or NOBODY to order no more."""
    choice, options = NOBODY, 1
    for place in range(battle.sides[side].units_left):
        if may_order(battle, nth_unit(battle, side, place)):
            options += 1
            choice = battle.sides[side].on_board[place] if keep_in_reservoir(battle.core, options) else choice
    return choice


@inline
def choose_hex(battle: Battle, first: int) -> int:
    """One of `battle.reachable`, from the place `first` on."""
    return battle.reachable.hexes[first + pick_any(battle.core, battle.reachable.found - first)]


@kernel
def choose_target(battle: Battle, unit: Unit, may_clear_wire: bool) -> int:
    choice, options = CLEAR_WIRE if may_clear_wire and flip_coin(battle) else NOBODY, 1 + may_clear_wire
    for place in range(battle.sides[1 - unit.side].units_left):
        target = nth_unit(battle, 1 - unit.side, place)
        if attack_dice(battle, unit, target):
            options += 1
            choice = target.number if keep_in_reservoir(battle.core, options) else choice
    return choice


@kernel
def choose_strike(battle: Battle, side: int) -> None:
    """Select the targets of a Barrage or of Air Power."""
    while battle.command.card == Card.AIR_POWER or battle.command.selected == 0:
        choice, options = NOBODY, 1
        for place in range(battle.sides[1 - side].units_left):
            if may_strike(battle, nth_unit(battle, 1 - side, place)):
                options += 1
                choice = battle.sides[1 - side].on_board[place] if keep_in_reservoir(battle.core, options) else choice
        if choice == NOBODY:
            return
        select_unit(battle.command, battle.units[choice])


@inline
def choose_place(battle: Battle, place: int) -> int:
    """Where the ordered unit at `place` goes in the order of attack, among those before it."""
    return pick_any(battle.core, place + 1)


@inline
def choose_drop_zone(battle: Battle) -> int:
    return int(ON_BOARD[pick_any(battle.core, len(ON_BOARD))])
