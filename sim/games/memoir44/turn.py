"""The order of a turn, and the game's entry. A decision is one side's card, and all that it does with it."""

from sim.engine.forced import is_forced
from sim.engine.kernels import Kernels
from sim.engine.loop import battle_loop
from sim.engine.players import plays_at_random
from sim.engine.queue_entry import queue_entry
from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables, Trials
from sim.engine.tallies import DRAWN
from sim.games.memoir44.ai import (
    attack_sequence,
    barrage_and_air_power,
    commissar_choice,
    heuristic,
    move_choice,
    order_choice,
    random_player,
)
from sim.games.memoir44.ai.discard_choice import discards_second
from sim.games.memoir44.ai.features import features
from sim.games.memoir44.ai.forced_choice import force_strike, forced_move, forced_unit
from sim.games.memoir44.ai.search_hooks import redeal, search_budget, shortlist, value
from sim.games.memoir44.ai.set_up_choice import take_places
from sim.games.memoir44.enums import Counter, Ending, EventKind
from sim.games.memoir44.rules.attack_dice import may_battle
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.combat import fight
from sim.games.memoir44.rules.commissar import commit
from sim.games.memoir44.rules.deck import discard, draw, reshuffle
from sim.games.memoir44.rules.hexes import ANYWHERE, OFF_BOARD
from sim.games.memoir44.rules.movement import find_moves, move
from sim.games.memoir44.rules.night import roll_for_light
from sim.games.memoir44.rules.objectives import update_objectives
from sim.games.memoir44.rules.orders import (
    activate_card,
    card_repeated,
    is_recon,
    is_strike,
    pools_for,
    recon_section,
    select_unit,
    set_order,
    use_orders,
)
from sim.games.memoir44.rules.paradrop import drop
from sim.games.memoir44.rules.rolls import roll_dice
from sim.games.memoir44.rules.stats import finish, record_turn
from sim.games.memoir44.rules.tactic_cards import dig_in, finest_hour, heal, strike
from sim.games.memoir44.rules.victory import check_sudden_death, is_over, win
from sim.games.memoir44.state import Battle, Candidate, Unit
from sim.jit import Array, inline, kernel


@kernel
def set_up(battle: Battle, tables: Tables) -> None:
    for side in range(2):
        take_places(battle, tables, side)
    for side in range(2):
        for _ in range(battle.sides[side].first_hand - battle.sides[side].cards):
            draw(battle, tables, side)
        aim = battle.sides[side].drop_zone
        if aim != OFF_BOARD:
            is_free = plays_at_random(battle.core, side) and not battle.sides[side].is_drop_zone_fixed
            drop(battle, tables, side, random_player.choose_drop_zone(battle) if is_free else aim)
    update_objectives(battle, tables, NOBODY)
    record_turn(battle, tables)
    for side in range(2):
        if battle.sides[side].commissar and battle.sides[side].commissar_card == Card.NOTHING:
            battle.core.side = side
            heuristic.survey_hand(battle, tables)
            choose_ahead(battle, tables, side, Card.NOTHING.value)
    battle.core.side = battle.settings.first_side ^ battle.is_turn_half_played
    if battle.settings.first_turn == 1 and not battle.is_turn_half_played:  # a later position gives its visibility
        roll_for_light(battle, tables, battle.core.side)
    battle.core.turn = battle.settings.first_turn - (not (is_over(battle) or battle.is_turn_half_played))


@kernel
def choose_ahead(battle: Battle, tables: Tables, side: int, played: int) -> None:
    """The card that goes under the commissar."""
    if plays_at_random(battle.core, side):
        commit(battle, tables, side, random_player.choose_next_card(battle, side))
    else:
        commit(battle, tables, side, commissar_choice.choose_next_card(battle, side, played))


@kernel
def give_orders(battle: Battle, tables: Tables, side: int) -> None:
    """All the ordered units are selected before any moves."""
    command, at_random = battle.command, plays_at_random(battle.core, side)
    if not at_random:
        heuristic.prepare_orders(battle, tables, side)
    while True:
        index = random_player.choose_unit(battle, side) if at_random else order_choice.choose_unit(battle)
        if battle.forced.is_set:
            index = forced_unit(battle, index)
        if index == NOBODY:
            break
        unit = battle.units[index]
        use_orders(command, pools_for(battle, unit), 1)
        select_unit(command, unit)
        set_order(unit, command.card)
        unit.is_ordered = True
        note(battle.core, tables, EventKind.ORDER, side, index, NOBODY, (unit.hex, 0, 0, 0))
    count(battle.core, tables, Counter.ORDERS, side, command.selected)


@kernel
def move_unit(battle: Battle, tables: Tables, unit: Unit) -> None:
    find_moves(battle, unit)
    at_random = plays_at_random(battle.core, unit.side)
    end = random_player.choose_hex(battle, 0) if at_random else move_choice.choose_move(battle, tables, unit)
    if is_forced(battle.forced, unit.side, unit.number):
        end = forced_move(battle, unit, end)
    move(battle, tables, unit, end)


@kernel
def sort_attackers(battle: Battle) -> None:
    """The player chooses the order in which the ordered units battle."""
    command, at_random = battle.command, plays_at_random(battle.core, battle.core.side)
    for place in range(1, command.selected):
        to = random_player.choose_place(battle, place) if at_random else attack_sequence.choose_place(battle, place)
        for at in range(place, to, -1):
            command.units[at], command.units[at - 1] = command.units[at - 1], command.units[at]


@kernel
def roll_for_hand(battle: Battle, side: int) -> int:
    """A die for each card in hand, and one for the card being played."""
    return roll_dice(battle, battle.sides[side].cards + 1)


@kernel
def order_and_move(battle: Battle, tables: Tables, side: int) -> None:
    """All moves come before any battle."""
    command = battle.command
    if command.card == Card.THEIR_FINEST_HOUR:
        finest_hour(battle, tables, side, roll_for_hand(battle, side))
    give_orders(battle, tables, side)
    for place in range(command.selected):
        unit = battle.units[command.units[place]]
        if command.card == Card.DIG_IN:
            dig_in(battle, tables, unit)
        elif command.card == Card.MEDICS_AND_MECHANICS:
            heal(battle, tables, unit, roll_for_hand(battle, side))
        if unit.order.move and not is_over(battle):
            move_unit(battle, tables, unit)


@kernel
def fight_battles(battle: Battle, tables: Tables) -> None:
    command = battle.command
    sort_attackers(battle)
    for place in range(command.selected):
        unit = battle.units[command.units[place]]
        for _ in range(2 if command.card == Card.ARTILLERY_BOMBARD else 1):
            if may_battle(battle, unit) and not is_over(battle):
                fight(battle, tables, unit)
        if command.card == Card.BEHIND_ENEMY_LINES and unit.hex != OFF_BOARD and not is_over(battle):
            unit.order.move_and_battle = -1
            move_unit(battle, tables, unit)
        unit.is_ordered, unit.moved, unit.halted = False, 0, False


@inline
def rolls_before_battles(battle: Battle) -> bool:
    card = battle.command.card
    return card == Card.THEIR_FINEST_HOUR or card == Card.MEDICS_AND_MECHANICS or battle.settings.has_hazards


@kernel
def play_card(battle: Battle, tables: Tables, side: int, choice: Candidate) -> None:
    """As far as the first roll."""
    ours, command = battle.sides[side], battle.command
    card = card_repeated(battle, side, choice.card)
    section = battle.sides[1 - side].last_section if choice.card == Card.COUNTER_ATTACK else choice.section
    discard(battle, side, choice.card)
    ours.last_card, ours.last_section = card, section
    if choice.calls_air_power:
        activate_card(battle, side, Card.AIR_POWER.value, recon_section(battle, side, card))
    else:
        activate_card(battle, side, card, section if card == Card.INFANTRY_ASSAULT else ANYWHERE)
    note(battle.core, tables, EventKind.CARD, side, NOBODY, NOBODY, (choice.card, card, command.card, command.section))
    if ours.commissar and (ours.commissar_card == choice.card or ours.commissar_card == Card.NOTHING):
        choose_ahead(battle, tables, side, card)
    if is_strike(command.card):
        if plays_at_random(battle.core, side):
            random_player.choose_strike(battle, side)
        else:
            barrage_and_air_power.choose_strike(battle, tables, side)
        if battle.forced.is_set:
            force_strike(battle)
    elif not rolls_before_battles(battle):
        order_and_move(battle, tables, side)


@kernel
def resolve_card(battle: Battle, tables: Tables, side: int) -> None:
    """From the first roll on."""
    if is_strike(battle.command.card):
        strike(battle, tables, side)
    else:
        if rolls_before_battles(battle):
            order_and_move(battle, tables, side)
        fight_battles(battle, tables)


@kernel
def draw_cards(battle: Battle, tables: Tables, side: int) -> None:
    """A side that played Ambush draws first. A Recon takes two cards and keeps one, and a short hand takes one more."""
    ours, command = battle.sides[side], battle.command
    if command.card == Card.THEIR_FINEST_HOUR and battle.settings.empty_deck_winner == NOBODY:
        reshuffle(battle, tables)
    if command.was_ambushed:
        draw(battle, tables, 1 - side)
    if is_over(battle):
        return
    first = draw(battle, tables, side)
    if is_recon(command.card) and not is_over(battle):
        second, at_random = draw(battle, tables, side), plays_at_random(battle.core, side)
        keeps_first = random_player.flip_coin(battle) if at_random else discards_second(battle, side, first, second)
        spare = second if keeps_first else first
        discard(battle, side, spare)
        note(battle.core, tables, EventKind.DISCARD, side, NOBODY, NOBODY, (spare, 0, 0, 0))
    if ours.cards < ours.full_hand and not is_over(battle):
        draw(battle, tables, side)


@kernel
def begin_turn(battle: Battle, tables: Tables, option: int) -> None:
    """All that comes before the first roll."""
    core, side = battle.core, battle.core.side
    core.turn += side == battle.settings.first_side
    battle.command.rolls, battle.command.was_ambushed, battle.command.has_begun = 0, False, True
    update_objectives(battle, tables, side)
    if not is_over(battle):
        at_random = plays_at_random(core, side)
        choice = random_player.choose_card(battle, side) if at_random else heuristic.choose_card(battle, tables, option)
        play_card(battle, tables, side, choice)


@kernel
def play(battle: Battle, tables: Tables, option: int) -> None:
    core, side = battle.core, battle.core.side
    if not battle.command.has_begun:
        begin_turn(battle, tables, option)
    battle.command.has_begun = False
    if not is_over(battle):
        resolve_card(battle, tables, side)
        check_sudden_death(battle, side)
    if not is_over(battle):
        draw_cards(battle, tables, side)
    if core.turn == battle.settings.last_turn and side != battle.settings.first_side:
        win(battle, DRAWN, Ending.TURN_LIMIT)
    if not is_over(battle):
        roll_for_light(battle, tables, 1 - side)
    record_turn(battle, tables)
    heuristic.end_turn(battle)
    core.side, battle.forced.is_set = 1 - side, False


KERNELS = Kernels(
    set_up,
    shortlist,
    play,
    redeal,
    value,
    finish,
    has_twins=True,
    features=features,
    search_budget=search_budget,
    begin=begin_turn,
)
_play_battles = battle_loop(KERNELS)


@queue_entry
def play_trials(states: Array[Battle], tables: Tables, trials: Trials) -> None:
    _play_battles(states, tables, trials)
