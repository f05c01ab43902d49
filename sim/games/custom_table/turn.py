"""The order of a round, and the game's entry. A decision is one unit's activation."""

from sim.engine.bits import pop_lowest
from sim.engine.kernels import Kernels
from sim.engine.loop import battle_loop
from sim.engine.players import plays_at_random
from sim.engine.queue_entry import queue_entry
from sim.engine.state import BATTLE, NOBODY, SET_UP, START, UNDECIDED, Tables, Trials
from sim.games.custom_table.ai.deployment_choice import deploy_side
from sim.games.custom_table.ai.features import features
from sim.games.custom_table.ai.heuristic import best_order
from sim.games.custom_table.ai.random_player import random_order
from sim.games.custom_table.ai.roster import note_roles
from sim.games.custom_table.ai.screening import plan_screen
from sim.games.custom_table.ai.search_hooks import redeal, search_budget, shortlist, value
from sim.games.custom_table.ai.sight_estimate import note_obstacles
from sim.games.custom_table.enums import Activation, EventKind, Tested
from sim.games.custom_table.rules.activation import activate
from sim.games.custom_table.rules.auras import take_profile
from sim.games.custom_table.rules.initiative import choose_opener, next_side
from sim.games.custom_table.rules.morale import check_every_unit, recover
from sim.games.custom_table.rules.movement import note_place, place
from sim.games.custom_table.rules.objectives import score_objectives
from sim.games.custom_table.rules.proximity import set_position
from sim.games.custom_table.rules.reserves import bring_on_reserves, move_scouts
from sim.games.custom_table.rules.stats import finish, record_turn
from sim.games.custom_table.rules.terrain import lay_out_table
from sim.games.custom_table.rules.victory import check_victory, is_beaten
from sim.games.custom_table.state import EVERYBODY, Battle, is_standing, side_at, unit_at
from sim.jit import Array, inline, kernel


@kernel
def deploy(battle: Battle, tables: Tables) -> None:
    """All that comes before the scouts move."""
    lay_out_table(battle, tables)
    note_obstacles(battle)
    for number in range(battle.settings.unit_count):
        unit = unit_at(battle, number)
        take_profile(tables, unit, 0)
        set_position(battle, unit, unit.x, unit.y)
    note_roles(battle)
    for side in range(2):
        deploy_side(battle, tables, side)
        units = side_at(battle, side).standing
        while units:
            number, units = pop_lowest(units)
            unit = unit_at(battle, number)
            place(battle, tables, unit, unit.x, unit.y)
            note_place(battle, tables, EventKind.DEPLOY, unit, NOBODY, (0.0, 0.0))
    battle.deployment.is_known = True


@kernel
def begin_round(battle: Battle, tables: Tables) -> None:
    settings = battle.settings
    tests_now = settings.tested == Tested.EACH_ROUND and not battle.position.is_round_begun
    battle.core.turn += 1
    battle.opener = choose_opener(battle, tables)
    battle.finished_first, battle.draws = NOBODY, 0
    battle.sides[0].routed = battle.sides[1].routed = False
    for number in range(settings.unit_count):
        unit = unit_at(battle, number)
        unit.moved = unit.arrived = unit.strikes = unit.morale_tests = 0
        if tests_now and settings.shaken_acts and is_standing(battle, unit):
            recover(battle, tables, unit)
    if tests_now:
        check_every_unit(battle, tables)
    battle.due = (battle.sides[0].reserves | battle.sides[1].reserves) * (battle.core.turn >= settings.reserve_round)
    by_sides = settings.activation == Activation.SIDES
    bring_on_reserves(battle, tables, side_at(battle, battle.opener).reserves if by_sides else battle.due)
    for side in range(2):
        side_at(battle, side).waiting = side_at(battle, side).standing
        plan_screen(battle, tables, side)
    battle.changed = EVERYBODY


@kernel
def end_round(battle: Battle, tables: Tables) -> None:
    if battle.settings.tested == Tested.END_OF_ROUND:
        check_every_unit(battle, tables)
    score_objectives(battle, tables)
    record_turn(battle, tables)
    check_victory(battle)


@kernel
def _go_on(battle: Battle, tables: Tables, last: int) -> None:
    """To the next activation, or to the end. Once a side has no unit left, only the end of that round remains."""
    core = battle.core
    while core.winner == UNDECIDED:
        is_over = is_beaten(battle, 0) or is_beaten(battle, 1)
        if battle.due and not (is_over or side_at(battle, battle.opener).waiting):  # the second army's turn begins
            bring_on_reserves(battle, tables, battle.due)
            plan_screen(battle, tables, 1 - battle.opener)
        side = NOBODY if is_over else next_side(battle, last)
        if side != NOBODY:
            core.side = side
            return
        end_round(battle, tables)
        if core.winner == UNDECIDED:
            begin_round(battle, tables)
        last = NOBODY


@kernel
def _take_up_round(battle: Battle, tables: Tables) -> None:
    """Go on to the point of the round at which a position stands."""
    position = battle.position
    for number in range(battle.settings.unit_count):
        unit_at(battle, number).strikes = position.fatigued >> number & 1
    for side in range(2):
        side_at(battle, side).waiting &= ~position.activated
    position.is_round_begun = False
    _go_on(battle, tables, NOBODY)
    battle.core.side = position.to_move


@kernel
def set_up(battle: Battle, tables: Tables) -> None:
    deploy(battle, tables)
    for number in range(battle.settings.objective_count):
        for side in range(2):
            if battle.position.held[side] >> number & 1:
                battle.objectives[number].holder = side
    record_turn(battle, tables)
    battle.core.turn = battle.settings.first_turn - 1
    move_scouts(battle, tables)
    begin_round(battle, tables)
    if battle.position.is_round_begun:
        _take_up_round(battle, tables)
    else:
        _go_on(battle, tables, NOBODY)


@kernel
def play(battle: Battle, tables: Tables, option: int) -> None:
    side = battle.core.side
    if option:
        order = battle.options[option - 1]
    else:
        order = random_order(battle, tables) if plays_at_random(battle.core, side) else best_order(battle, tables)
    unit_at(battle, order.unit).goal = order.goal
    activate(battle, tables, order)
    battle.forced.is_set = battle.plan.is_current = False
    _go_on(battle, tables, side)


KERNELS = Kernels(set_up, shortlist, play, redeal, value, finish, features=features, search_budget=search_budget)
_play_battles = battle_loop(KERNELS)


@inline
def _keep_deployment(start: Battle, played: Battle) -> None:
    for number in range(start.settings.unit_count):
        kept, chosen = start.deployment.units[number], played.deployment.units[number]
        kept.x, kept.y, kept.goal = chosen.x, chosen.y, chosen.goal
    start.deployment.is_known = True


@queue_entry
def play_trials(states: Array[Battle], tables: Tables, trials: Trials) -> None:
    """Trials take the layouts in turn. Those of one layout are played together, and share the first one's deployment.

    The loop does not tell a game the trial, so it is given one at a time. A battle that goes on from a snapshot already
    has its layout.
    """
    start, (seed, first, last, winners, totals, shares, positions, queue) = states[START], trials
    is_new = start.core.opening == SET_UP
    layouts, count = (tables.words[start.settings.layouts_at], 1) if is_new else (1, max(last - first, 1))
    for earliest in range(first, min(first + layouts, last)):
        if is_new:
            start.layout, start.deployment.is_known = earliest % layouts, False
        for trial in range(earliest, last, layouts * count):
            from_here: Array[int] = winners[trial - first :]  # type: ignore[index, assignment]
            these = Trials(seed, trial, trial + count, from_here, totals, shares, positions, queue)
            _play_battles(states, tables, these)
            if not start.deployment.is_known:
                _keep_deployment(start, states[BATTLE])
