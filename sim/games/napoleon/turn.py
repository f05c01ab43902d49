"""The order of a round, and the game's entry. Each side decides on its plan, and then the round is played out."""

from sim.engine.kernels import Kernels
from sim.engine.loop import battle_loop
from sim.engine.players import plays_at_random
from sim.engine.queue_entry import queue_entry
from sim.engine.recording import count
from sim.engine.state import NOBODY, Tables, Trials
from sim.games.napoleon.ai import heuristic
from sim.games.napoleon.ai.features import features
from sim.games.napoleon.ai.forced_choice import forced_action
from sim.games.napoleon.ai.guard_return import return_to_ward
from sim.games.napoleon.ai.random_player import random_action
from sim.games.napoleon.ai.reactions import choose_forfeit, wants_contest, wants_reroll
from sim.games.napoleon.ai.search_hooks import decides_after_roll, make_plan, redeal, search_budget, shortlist, value
from sim.games.napoleon.enums import ActionKind, Counter, Decision, Phase
from sim.games.napoleon.rules.close_combat import engage_those_touching, fight, fight_remaining
from sim.games.napoleon.rules.collision import place_unit
from sim.games.napoleon.rules.double_actions import declare, forfeit, is_extra, may_contest, orders_left
from sim.games.napoleon.rules.guards import keeps_tether
from sim.games.napoleon.rules.initiative import answer_roll, roll_initiative, side_to_ask
from sim.games.napoleon.rules.merging import merge
from sim.games.napoleon.rules.morale import check_morale
from sim.games.napoleon.rules.movement import move, move_allowance
from sim.games.napoleon.rules.shooting import shoot
from sim.games.napoleon.rules.stats import finish, record_turn
from sim.games.napoleon.rules.victory import check_victory
from sim.games.napoleon.state import Battle, Unit, side_at, unit_at
from sim.jit import Array, inline, kernel
from sim.tabletop.geometry import block_of
from sim.tabletop.set_up_draw import draw_set_up, placed

_PHASES = len(Phase)


@kernel
def set_up(battle: Battle, tables: Tables) -> None:
    for side in range(2):
        ours = side_at(battle, side)
        drawn = NOBODY if ours.set_ups_at == NOBODY else draw_set_up(battle.core, tables, ours.set_ups_at, side)
        for number in range(ours.first, ours.end):
            unit = unit_at(battle, number)
            block = block_of(unit.at)
            place_unit(battle, unit, block if drawn == NOBODY else placed(tables, drawn, number - ours.first, block))
    if battle.settings.has_placed_units:
        engage_those_touching(battle)
    record_turn(battle, tables)
    battle.core.turn = battle.settings.first_turn - 1
    if battle.is_initiative_given:
        begin_round(battle)
        battle.core.side = 1 - battle.initiative if battle.decision == Decision.REROLL else 0


@inline
def apply_action(battle: Battle, tables: Tables, unit: Unit, is_extra_action: bool) -> None:
    """Take `battle.action`. A guard that is beyond its tether may not stay where it is."""
    action = battle.action
    if not is_extra_action:
        unit.has_acted = 1
    if action.kind == ActionKind.SHOOT:
        shoot(battle, tables, unit, unit_at(battle, action.target))
    elif action.kind == ActionKind.FIGHT:
        fight(battle, tables, battle.combats[action.target], unit.side, is_extra_action)
    elif battle.phase == Phase.MOVEMENT:
        if action.kind == ActionKind.NOTHING and not keeps_tether(battle, unit, block_of(unit.at)):
            return_to_ward(battle, unit, move_allowance(unit))
        if action.kind != ActionKind.NOTHING:
            move(battle, tables, unit)
        if action.partner != NOBODY:
            partner = unit_at(battle, action.partner)
            giver, receiver = (partner, unit) if action.transfer > 0 else (unit, partner)
            merge(battle, tables, giver, receiver, abs(action.transfer))


@inline
def _give_order(battle: Battle, tables: Tables, unit: Unit) -> bool:
    enemy = 1 - unit.side
    if not declare(battle, tables, unit, may_contest(battle, unit) and wants_contest(battle, enemy)):
        return False
    unit.was_ordered = 1
    if battle.settings.skip_costs_action:
        skipped = choose_forfeit(battle, tables, enemy)
        if skipped != NOBODY:
            forfeit(battle, tables, unit_at(battle, skipped))
    return True


@inline
def take_go(battle: Battle, tables: Tables, side: int) -> bool:
    """One unit's action and, by an order, a second; never a third. False if the side did nothing."""
    pause = battle.pause
    first = pause.first if pause.is_set else NOBODY
    pause.is_set, has_acted = False, first != NOBODY
    for number in range(int(has_acted), 2 if orders_left(side_at(battle, side)) else 1):
        is_ordered = number > 0
        battle.action.kind, battle.action.partner = ActionKind.NOTHING, NOBODY
        if plays_at_random(battle.core, side):
            has_choice = random_action(battle, side, is_ordered, first)
        elif battle.forced.is_set and not is_ordered and forced_action(battle, side):
            has_choice = True
        else:
            has_choice = heuristic.choose_action(battle, tables, side, is_ordered, first)
        if has_choice & is_ordered & pause.is_wanted:
            pause.is_set, pause.side, pause.first = True, side, first
        elif has_choice:
            unit = unit_at(battle, battle.action.unit)
            if not is_ordered or _give_order(battle, tables, unit):
                apply_action(battle, tables, unit, is_ordered and is_extra(battle, unit, first))
                first, has_acted = unit.number, True
    return has_acted


@inline
def _begin_phase(battle: Battle, tables: Tables, phase: int) -> None:
    battle.phase = phase
    for number in range(battle.settings.unit_count):
        unit = unit_at(battle, number)
        unit.has_acted = unit.was_ordered = 0
    heuristic.begin_phase(battle, tables)


@kernel
def play_phase(battle: Battle, tables: Tables, phase: int) -> None:
    """The sides take goes in turn, from the one with the initiative, until neither has anything left to do."""
    pause, idle_goes = battle.pause, 0
    side = pause.side if pause.is_set else battle.initiative
    if not pause.is_set:
        _begin_phase(battle, tables, phase)
    while idle_goes < 2:
        idle_goes = 0 if take_go(battle, tables, side) else idle_goes + 1
        if pause.is_set:
            return
        side = 1 - side


@kernel
def begin_moves(battle: Battle, tables: Tables, option: int) -> None:
    """Once the initiative is known, a plan's moves need no dice until the first order, which may be contested."""
    if battle.decision == Decision.LATE_PLAN and not battle.is_initiative_given:
        pause, side = battle.pause, battle.core.side
        redeal(battle, tables, side)  # its guess needs no dice, and the enemy moves by it
        make_plan(battle, side, option)
        pause.is_wanted, pause.first = True, NOBODY
        play_phase(battle, tables, Phase.MOVEMENT.value)
        pause.is_wanted, pause.is_set = False, True


@kernel
def begin_round(battle: Battle) -> None:
    battle.core.turn += 1
    battle.sides[0].declared = battle.sides[1].declared = 0
    for number in range(battle.settings.unit_count):
        unit = unit_at(battle, number)
        unit.has_moved = unit.has_charged = unit.volleys = 0
    for index in range(battle.combat_count):
        battle.combats[index].is_due, battle.combats[index].fights = 1, 0


@kernel
def settle_initiative(battle: Battle, tables: Tables) -> int:
    """Ask the sides for re-rolls until the result stands. It stops early for a side that searches, and returns that."""
    side = side_to_ask(battle)
    while side != NOBODY and not decides_after_roll(battle, side):
        answer_roll(battle, tables, side, wants_reroll(battle, tables, side))
        side = side_to_ask(battle)
    return side


@inline
def _waits_for_search(battle: Battle, tables: Tables) -> bool:
    """Go on to the next decision that search takes between the roll and the moves. False if there is none."""
    core = battle.core
    asked = settle_initiative(battle, tables)
    if asked != NOBODY:
        battle.decision, core.side = Decision.REROLL, asked
        return True
    for side in range(core.side + 1 if battle.decision == Decision.LATE_PLAN else 0, 2):
        if decides_after_roll(battle, side):
            battle.decision, core.side = Decision.LATE_PLAN, side
            return True
    return False


@inline
def _play_round(battle: Battle, tables: Tables) -> None:
    count(battle.core, tables, Counter.INITIATIVE_WON, battle.initiative, 1)
    for phase in range(_PHASES):
        if phase != Phase.CLOSE_COMBAT or battle.combat_count:
            play_phase(battle, tables, phase)
    fight_remaining(battle, tables)
    check_morale(battle, tables)
    record_turn(battle, tables)
    check_victory(battle)
    battle.is_initiative_given = battle.forced.is_set = False


@kernel
def play(battle: Battle, tables: Tables, option: int) -> None:
    core = battle.core
    if battle.decision == Decision.REROLL:
        answer_roll(battle, tables, core.side, wants_reroll(battle, tables, core.side) != (option == 1))
    elif not battle.pause.is_set:
        make_plan(battle, core.side, option)
    if battle.decision == Decision.PLAN:
        if core.side == 0:
            core.side = 1
            return
        begin_round(battle)
        roll_initiative(battle, tables)
    if not _waits_for_search(battle, tables):
        battle.decision, core.side = Decision.PLAN, 0
        _play_round(battle, tables)


KERNELS = Kernels(
    set_up, shortlist, play, redeal, value, finish, features=features, search_budget=search_budget, begin=begin_moves
)
_play_battles = battle_loop(KERNELS)


@queue_entry
def play_trials(states: Array[Battle], tables: Tables, trials: Trials) -> None:
    _play_battles(states, tables, trials)
