"""The five phases of a turn, and the game's compiled entry point."""

from sim.engine.kernels import Kernels
from sim.engine.loop import battle_loop
from sim.engine.players import plays_at_random, uncover
from sim.engine.queue_entry import queue_entry
from sim.engine.state import NOBODY, Tables, Trials
from sim.games.fire_and_sword.ai import heuristic, move_choice, order_choice, random_player, reactions
from sim.games.fire_and_sword.ai.features import features
from sim.games.fire_and_sword.ai.search_hooks import redeal, search_budget, shortlist, value
from sim.games.fire_and_sword.enums import Counter, EventKind, MoraleState, Order, Step
from sim.games.fire_and_sword.rules.casualties import remove_losses
from sim.games.fire_and_sword.rules.charges import continue_charge
from sim.games.fire_and_sword.rules.events import log_position, tally
from sim.games.fire_and_sword.rules.flight import flee, resolve_routs
from sim.games.fire_and_sword.rules.formation import set_footprint
from sim.games.fire_and_sword.rules.initiative import roll_for_initiative, take_initiative
from sim.games.fire_and_sword.rules.melee import fight_round, resolve_pursuits, resolve_round
from sim.games.fire_and_sword.rules.morale import panic
from sim.games.fire_and_sword.rules.movement import begin_move, may_move, reset_turn_flags
from sim.games.fire_and_sword.rules.order_points import refresh_points
from sim.games.fire_and_sword.rules.rolls import Phase, Purpose, set_phase_key
from sim.games.fire_and_sword.rules.shooting import exchange_fire
from sim.games.fire_and_sword.rules.stats import finish, record_turn
from sim.games.fire_and_sword.rules.victory import declare_result, is_decided, update_victory_points
from sim.games.fire_and_sword.state import Battle, Side, Stage, Unit, side_at, unit_at, unit_in_order
from sim.jit import Array, inline, kernel, lowest_bit, short_loops
from sim.tabletop.geometry import block_of
from sim.tabletop.set_up_draw import draw_set_up, placed


@inline
def deploy(battle: Battle, tables: Tables, side: int) -> None:
    """Put a side in one of its set-ups. Which colonel a unit has depends on where they stand."""
    ours = side_at(battle, side)
    set_up_at = draw_set_up(battle.core, tables, ours.set_ups, side)
    for place in range(ours.end - ours.first):
        unit = unit_at(battle, ours.first + place)
        set_footprint(battle, unit, placed(tables, set_up_at, place, block_of(unit.at)))
        unit.colonel = tables.words[ours.colonels + (set_up_at - ours.set_ups - 2) // 2 + place]


@kernel
def set_up(battle: Battle, tables: Tables) -> None:
    for side in range(2):
        if side_at(battle, side).set_ups:
            deploy(battle, tables, side)
    update_victory_points(battle)
    record_turn(battle, tables)
    for side in range(2):
        refresh_points(battle, side_at(battle, side))
        if side_at(battle, side).is_surprised:
            panic(battle, tables, side)
    battle.core.turn = battle.settings.first_turn - 1
    if battle.stage == Stage.FIRST_ORDERS:  # a position, in which the initiative has been rolled
        battle.core.turn, battle.core.side = battle.settings.first_turn, battle.first_to_order
        take_initiative(battle, tables)


@inline
def move_unit(battle: Battle, tables: Tables, unit: Unit) -> None:
    at, start = unit.at, unit.turn_flags.start
    begin_move(unit)
    if plays_at_random(battle.core, unit.side):
        random_player.move(battle, tables, unit)
    else:
        move_choice.move(battle, tables, unit)
    if unit.order == Order.CHARGE or (unit.turn_flags.travelled == 0 and at.dx == start.dx and at.dy == start.dy):
        return
    log_position(battle, tables, EventKind.MOVE, unit, NOBODY, abs(at.x - start.x) + abs(at.y - start.y))
    if unit.order == Order.DEFENCE and unit.turn_flags.travelled:
        tally(battle, tables, unit, Counter.SHIFTS)
    elif unit.order == Order.NONE:
        tally(battle, tables, unit, Counter.WITHDRAWALS)
    elif unit.turn_flags.is_marching:
        tally(battle, tables, unit, Counter.MARCHES)


@kernel
def move_officers(battle: Battle, tables: Tables, side: Side) -> None:
    for number in range(side.first, side.end):
        officer = unit_at(battle, number)
        if officer.is_officer and may_move(officer):
            if plays_at_random(battle.core, officer.side):
                random_player.move_officer(battle, tables, officer)
            else:
                move_choice.move_officer(battle, tables, officer)
            if officer.turn_flags.travelled:
                log_position(battle, tables, EventKind.MOVE, officer, NOBODY, officer.turn_flags.travelled)


@kernel
def movement_phase(battle: Battle, tables: Tables) -> None:
    """One side moves its whole army first: fleeing units, then other units, then officers."""
    battle.sides[0].has_moved = battle.sides[1].has_moved = False
    fugitives = 0
    for number in range(battle.settings.unit_count):
        unit = unit_at(battle, number)
        reset_turn_flags(unit)
        unit.was_fleeing = unit.is_present and unit.morale_state == MoraleState.FLEEING
        fugitives += unit.was_fleeing
    for place in range(2):
        side = side_at(battle, place ^ battle.first_mover)
        for number in range(side.first, side.end if fugitives else side.first):
            unit = unit_at(battle, number)
            if unit.was_fleeing and unit.is_present and unit.foe == NOBODY:
                flee(battle, tables, unit, unit.speed.flight)
                resolve_routs(battle, tables)
        waiting, early = move_choice.move_order(battle, place ^ battle.first_mover)
        early *= not plays_at_random(battle.core, place ^ battle.first_mover)
        while waiting:
            index = lowest_bit(waiting & early or waiting)
            unit, waiting = unit_at(battle, side.first + index), waiting ^ 1 << index
            if may_move(unit):
                move_unit(battle, tables, unit)
        if side.has_officers:
            move_officers(battle, tables, side)


@inline
def apply_losses_and_routs(battle: Battle, tables: Tables) -> None:
    if battle.has_losses:
        remove_losses(battle, tables)
    if battle.has_routs:
        resolve_routs(battle, tables)


@kernel
def melee_step(battle: Battle, tables: Tables) -> None:
    """The step's fire and its first round are simultaneous, so bases that are shot down still strike."""
    for place in range(battle.settings.unit_count):
        continue_charge(battle, tables, unit_in_order(battle, place))
    exchange_fire(battle, tables, Step.MELEE)
    resolve_routs(battle, tables)
    for purpose in (Purpose.FIRST_ROUND.value, Purpose.SECOND_ROUND.value):
        battle.has_melee = fight_round(battle, tables, purpose)
        apply_losses_and_routs(battle, tables)
        if not battle.has_melee:
            return
        resolve_round(battle, tables)
        resolve_routs(battle, tables)
        if purpose == Purpose.FIRST_ROUND:
            resolve_pursuits(battle, tables)


@kernel
def combat_phase(battle: Battle, tables: Tables) -> None:
    battle.first_in_combat = reactions.first_to_resolve(battle)
    exchange_fire(battle, tables, Step.STANDING_FIRE)
    apply_losses_and_routs(battle, tables)
    if battle.has_melee:
        melee_step(battle, tables)
    exchange_fire(battle, tables, Step.MOVING_FIRE)
    apply_losses_and_routs(battle, tables)


@inline
def reorganise(battle: Battle) -> None:
    """Remove orders. If bids are paid from the new pool, order points are refreshed here, before the next bid."""
    for number in range(battle.settings.unit_count):
        unit = unit_at(battle, number)
        unit.turn_flags.charged_by = NOBODY  # or the next orders would be planned as if it could aim at no one else
        if unit.order == Order.CHARGE or not battle.settings.orders_last:
            unit.order = Order.NONE.value
    if not battle.settings.bids_leftovers:
        for side in range(2):
            refresh_points(battle, side_at(battle, side))


@kernel
def resolve_turn(battle: Battle, tables: Tables) -> None:
    set_phase_key(battle, Phase.ACTION)
    battle.first_in_combat = side_at(battle, battle.initiative).first
    movement_phase(battle, tables)
    combat_phase(battle, tables)
    reorganise(battle)
    update_victory_points(battle)
    if is_decided(battle):
        declare_result(battle, tables)
    record_turn(battle, tables)


@kernel
def play(battle: Battle, tables: Tables, option: int) -> None:
    """Take one of a turn's four decisions. After the last, the rest of the turn is resolved."""
    core, side, stage = battle.core, battle.core.side, battle.stage
    ours, is_random = side_at(battle, side), plays_at_random(core, side)
    if stage <= Stage.SECOND_BID:
        ours.bid = random_player.choose_bid(battle, ours) if is_random else heuristic.choose_bid(battle, side, option)
    else:
        heuristic.rally_units(battle, tables, ours)
        if is_random:
            random_player.give_orders(battle, tables, side)
        else:
            order_choice.give_orders(battle, tables, side, option)
    if stage == Stage.FIRST_BID:
        core.turn += 1
        battle.stage, core.side = Stage.SECOND_BID, 1
    elif stage == Stage.SECOND_BID:
        uncover(core)
        roll_for_initiative(battle, tables)
        battle.stage, core.side = Stage.FIRST_ORDERS, reactions.first_to_order(battle)
    elif stage == Stage.FIRST_ORDERS:
        battle.stage, core.side = Stage.SECOND_ORDERS, 1 - side
    else:
        uncover(core)
        resolve_turn(battle, tables)
        battle.stage, core.side = Stage.FIRST_BID, 0


KERNELS = Kernels(set_up, shortlist, play, redeal, value, finish, features=features, search_budget=search_budget)
_play_battles = battle_loop(KERNELS)


@queue_entry
@short_loops
def play_trials(states: Array[Battle], tables: Tables, trials: Trials) -> None:
    _play_battles(states, tables, trials)
