"""The order of a turn, and the game's entry. A decision is one side's card, and all that it does with it."""

from sim.engine.kernels import Kernels
from sim.engine.loop import battle_loop
from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables, Trials
from sim.engine.tallies import DRAWN
from sim.games.memoir44 import card_play, player
from sim.games.memoir44.card_choice import choose_card
from sim.games.memoir44.cards import Card
from sim.games.memoir44.combat import fight
from sim.games.memoir44.deck import discard, draw, reshuffle
from sim.games.memoir44.hexes import ANYWHERE, OFF_BOARD
from sim.games.memoir44.lookahead import redeal, shortlist, value
from sim.games.memoir44.movement import find_moves, move
from sim.games.memoir44.orders import (
    brief,
    card_repeated,
    is_recon,
    issue,
    name_unit,
    pools_for,
    recon_section,
    take_room,
)
from sim.games.memoir44.paradrop import drop
from sim.games.memoir44.roll_call import finish, take_count
from sim.games.memoir44.rolls import roll_dice
from sim.games.memoir44.state import Battle, Choice, Unit
from sim.games.memoir44.tactic_cards import dig_in, heal, rally, strike
from sim.games.memoir44.targets import may_battle
from sim.games.memoir44.terms import Counter, Ending, Happening
from sim.games.memoir44.victory import check_sudden_death, is_over, review_objectives, win
from sim.jit import Array, entry, kernel


@kernel
def set_up(battle: Battle, tables: Tables) -> None:
    for side in range(2):
        for _ in range(battle.sides[side].first_hand):
            draw(battle, tables, side)
        drop(battle, tables, side)
    review_objectives(battle, tables, NOBODY)
    take_count(battle, tables)
    battle.core.side = battle.rules.first_side
    battle.core.turn = battle.rules.first_turn - (not is_over(battle))


@kernel
def give_orders(battle: Battle, tables: Tables, side: int) -> None:
    """All the ordered units are named before any moves."""
    command = battle.command
    card_play.think_over_orders(battle, tables, side)
    index = card_play.choose_unit(battle, side)
    while index != NOBODY:
        unit = battle.units[index]
        take_room(command, pools_for(battle, unit), 1)
        name_unit(command, unit)
        brief(unit, command.card)
        unit.is_ordered = True
        note(battle.core, tables, Happening.ORDER, side, index, NOBODY, (unit.hex, 0, 0, 0))
        index = card_play.choose_unit(battle, side)
    count(battle.core, tables, Counter.ORDERS, side, command.named)


@kernel
def move_unit(battle: Battle, tables: Tables, unit: Unit) -> None:
    find_moves(battle, unit)
    move(battle, tables, unit, player.choose_move(battle, tables, unit))


@kernel
def carry_out_orders(battle: Battle, tables: Tables, hand: int) -> None:
    """All moves come before any battle. `hand` counts the card being played."""
    command = battle.command
    for place in range(command.named):
        unit = battle.units[command.units[place]]
        if command.card == Card.DIG_IN:
            dig_in(battle, tables, unit)
        elif command.card == Card.MEDICS_AND_MECHANICS:
            heal(battle, tables, unit, roll_dice(battle, hand))
        if unit.order.move and not is_over(battle):
            move_unit(battle, tables, unit)
    player.order_battles(battle)
    for place in range(command.named):
        unit = battle.units[command.units[place]]
        for _ in range(2 if command.card == Card.ARTILLERY_BOMBARD else 1):
            if may_battle(battle, unit) and not is_over(battle):
                fight(battle, tables, unit)
        if command.card == Card.BEHIND_ENEMY_LINES and unit.hex != OFF_BOARD and not is_over(battle):
            unit.order.move_and_battle = -1
            move_unit(battle, tables, unit)
        unit.is_ordered, unit.moved, unit.halted = False, 0, False


@kernel
def play_card(battle: Battle, tables: Tables, side: int, choice: Choice) -> None:
    ours, command = battle.sides[side], battle.command
    hand, card = ours.cards, card_repeated(battle, side, choice.card)
    section = battle.sides[1 - side].last_section if choice.card == Card.COUNTER_ATTACK else choice.section
    discard(battle, side, choice.card)
    ours.last_card, ours.last_section = card, section
    if choice.calls_air_power:
        issue(battle, side, Card.AIR_POWER.value, recon_section(battle, side, card))
    else:
        issue(battle, side, card, section if card == Card.INFANTRY_ASSAULT else ANYWHERE)
    note(battle.core, tables, Happening.CARD, side, NOBODY, NOBODY, (choice.card, card, command.card, command.section))
    if command.card == Card.AIR_POWER or command.card == Card.BARRAGE:
        strike(battle, tables, side)
        return
    if command.card == Card.THEIR_FINEST_HOUR:
        rally(battle, tables, side, roll_dice(battle, hand))
    give_orders(battle, tables, side)
    carry_out_orders(battle, tables, hand)


@kernel
def draw_cards(battle: Battle, tables: Tables, side: int) -> None:
    """An ambusher draws first. A Recon takes two cards and keeps one, and a short hand takes one more."""
    ours, command = battle.sides[side], battle.command
    if command.card == Card.THEIR_FINEST_HOUR and battle.rules.empty_deck_winner == NOBODY:
        reshuffle(battle, tables)
    if command.was_ambushed:
        draw(battle, tables, 1 - side)
    if is_over(battle):
        return
    first = draw(battle, tables, side)
    if is_recon(command.card) and not is_over(battle):
        spare = card_play.choose_discard(battle, side, first, draw(battle, tables, side))
        discard(battle, side, spare)
        note(battle.core, tables, Happening.DISCARD, side, NOBODY, NOBODY, (spare, 0, 0, 0))
    if ours.cards < ours.full_hand and not is_over(battle):
        draw(battle, tables, side)


@kernel
def play(battle: Battle, tables: Tables, option: int) -> None:
    core, side = battle.core, battle.core.side
    core.turn += side == battle.rules.first_side
    battle.command.rolls, battle.command.was_ambushed = 0, False
    review_objectives(battle, tables, side)
    if not is_over(battle):
        play_card(battle, tables, side, choose_card(battle, tables, option))
        check_sudden_death(battle, side)
    if not is_over(battle):
        draw_cards(battle, tables, side)
    if core.turn == battle.rules.last_turn and side != battle.rules.first_side:
        win(battle, DRAWN, Ending.TURN_LIMIT)
    take_count(battle, tables)
    player.end_turn(battle)
    core.side = 1 - side


KERNELS = Kernels(set_up, shortlist, play, redeal, value, finish, rollouts=64, horizon=1, has_twins=True)
_play_battles = battle_loop(KERNELS)


@entry
def play_trials(states: Array[Battle], tables: Tables, trials: Trials) -> None:
    _play_battles(states, tables, trials)
