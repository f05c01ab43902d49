"""The five phases of a turn, and the game's entry."""

from sim.engine.kernels import Kernels
from sim.engine.loop import battle_loop
from sim.engine.players import plays_at_random, uncover
from sim.engine.state import NOBODY, Tables, Trials
from sim.games.fire_and_sword.ai import heuristic, move_choice, random_player, reactions
from sim.games.fire_and_sword.ai.search_hooks import redeal, shortlist, value
from sim.games.fire_and_sword.enums import Counter, Happening, Order, Spirit, Step
from sim.games.fire_and_sword.rules.casualties import take_off_losses
from sim.games.fire_and_sword.rules.charges import press_charge
from sim.games.fire_and_sword.rules.command import refresh, roll_for_initiative
from sim.games.fire_and_sword.rules.events import report_place, tally
from sim.games.fire_and_sword.rules.flight import flee, run_routs
from sim.games.fire_and_sword.rules.melee import fight_round, follow_up, settle_round
from sim.games.fire_and_sword.rules.morale import panic
from sim.games.fire_and_sword.rules.movement import begin_move, may_move, wipe_doings
from sim.games.fire_and_sword.rules.rolls import Phase, Purpose, take_up_dice
from sim.games.fire_and_sword.rules.shooting import exchange_fire
from sim.games.fire_and_sword.rules.stats import finish, take_count
from sim.games.fire_and_sword.rules.victory import conclude, is_decided, score
from sim.games.fire_and_sword.state import Battle, Side, Stage, Unit, in_turn, side_at, unit_at
from sim.jit import Array, compact_entry, inline, kernel


@kernel
def set_up(battle: Battle, tables: Tables) -> None:
    score(battle)
    take_count(battle, tables)
    for side in range(2):
        refresh(battle, side_at(battle, side))
        if side_at(battle, side).is_surprised:
            panic(battle, tables, side)
    battle.core.turn = battle.rules.first_turn - 1


@inline
def move_unit(battle: Battle, tables: Tables, unit: Unit) -> None:
    at, start = unit.at, unit.doings.start
    begin_move(unit)
    if plays_at_random(battle.core, unit.side):
        random_player.move(battle, tables, unit)
    else:
        move_choice.move(battle, tables, unit)
    if unit.order == Order.CHARGE or (unit.doings.travelled == 0 and at.dx == start.dx and at.dy == start.dy):
        return
    report_place(battle, tables, Happening.MOVE, unit, NOBODY)
    if unit.order == Order.DEFENCE and unit.doings.travelled:
        tally(battle, tables, unit, Counter.SHIFTS)
    elif unit.order == Order.NONE:
        tally(battle, tables, unit, Counter.WITHDRAWALS)
    elif unit.doings.is_marching:
        tally(battle, tables, unit, Counter.MARCHES)


@kernel
def move_officers(battle: Battle, tables: Tables, side: Side) -> None:
    for number in range(side.first, side.end):
        officer = unit_at(battle, number)
        if officer.is_officer and may_move(officer):
            if plays_at_random(battle.core, officer.side):
                random_player.attend(battle, tables, officer)
            else:
                move_choice.attend(battle, tables, officer)
            if officer.doings.travelled:
                report_place(battle, tables, Happening.MOVE, officer, NOBODY)


@kernel
def movement_phase(battle: Battle, tables: Tables) -> None:
    """The holder of the initiative moves his whole army first: its fugitives, its other units, then its officers."""
    battle.sides[0].has_moved = battle.sides[1].has_moved = False
    fugitives = 0
    for number in range(battle.rules.unit_count):
        unit = unit_at(battle, number)
        wipe_doings(unit)
        unit.was_fleeing = unit.is_present and unit.spirit == Spirit.FLEEING
        fugitives += unit.was_fleeing
    for place in range(2):
        side = side_at(battle, place ^ battle.initiative)
        for number in range(side.first, side.end if fugitives else side.first):
            unit = unit_at(battle, number)
            if unit.was_fleeing and unit.is_present and unit.foe == NOBODY:
                flee(battle, tables, unit, unit.gait.flight)
                run_routs(battle, tables)
        for number in range(side.first, side.end):
            unit = unit_at(battle, number)
            if not unit.is_officer and may_move(unit):
                move_unit(battle, tables, unit)
        if side.has_officers:
            move_officers(battle, tables, side)


@inline
def clear_the_field(battle: Battle, tables: Tables) -> None:
    if battle.has_losses:
        take_off_losses(battle, tables)
    if battle.has_routs:
        run_routs(battle, tables)


@kernel
def melee_step(battle: Battle, tables: Tables) -> None:
    """Its fire and its first round are simultaneous, so bases that are shot down still strike."""
    for place in range(battle.rules.unit_count):
        press_charge(battle, tables, in_turn(battle, place))
    exchange_fire(battle, tables, Step.MELEE)
    run_routs(battle, tables)
    for purpose in (Purpose.FIRST_ROUND.value, Purpose.SECOND_ROUND.value):
        battle.has_melee = fight_round(battle, tables, purpose)
        clear_the_field(battle, tables)
        if not battle.has_melee:
            return
        settle_round(battle, tables)
        run_routs(battle, tables)
        if purpose == Purpose.FIRST_ROUND:
            follow_up(battle, tables)


@kernel
def combat_phase(battle: Battle, tables: Tables) -> None:
    battle.resolves_first = reactions.first_to_resolve(battle)
    exchange_fire(battle, tables, Step.STANDING_FIRE)
    clear_the_field(battle, tables)
    if battle.has_melee:
        melee_step(battle, tables)
    exchange_fire(battle, tables, Step.MOVING_FIRE)
    clear_the_field(battle, tables)


@inline
def reorganise(battle: Battle) -> None:
    """Points that a bid is to be paid from are refreshed here, so that they are there to be bid."""
    for number in range(battle.rules.unit_count):
        unit = unit_at(battle, number)
        unit.doings.charged_by = NOBODY  # or the next orders would be planned as if it could aim at no one else
        if unit.order == Order.CHARGE or not battle.rules.orders_last:
            unit.order = Order.NONE.value
    if not battle.rules.bids_leftovers:
        for side in range(2):
            refresh(battle, side_at(battle, side))


@kernel
def play_out_turn(battle: Battle, tables: Tables) -> None:
    take_up_dice(battle, Phase.ACTION)
    battle.resolves_first = side_at(battle, battle.initiative).first
    movement_phase(battle, tables)
    combat_phase(battle, tables)
    reorganise(battle)
    if is_decided(battle):
        score(battle)
        conclude(battle, tables)
    elif not battle.core.in_rollout:
        score(battle)
    take_count(battle, tables)


@inline
def play(battle: Battle, tables: Tables, option: int) -> None:
    core, side, stage = battle.core, battle.core.side, battle.stage
    if stage <= Stage.SECOND_BID:
        side_at(battle, side).bid = heuristic.choose_bid(battle, side, option)
    else:
        heuristic.rally_and_order(battle, tables, side, option)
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
        play_out_turn(battle, tables)
        battle.stage, core.side = Stage.FIRST_BID, 0


KERNELS = Kernels(set_up, shortlist, play, redeal, value, finish, rollouts=48, horizon=9)
_play_battles = battle_loop(KERNELS)


@compact_entry
def play_trials(states: Array[Battle], tables: Tables, trials: Trials) -> None:
    _play_battles(states, tables, trials)
