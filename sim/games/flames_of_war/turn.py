"""The order of a turn, and the game's entry. A decision is one side's whole turn."""

from sim.engine.forced import is_forced
from sim.engine.kernels import Kernels
from sim.engine.loop import battle_loop
from sim.engine.players import plays_at_random
from sim.engine.queue_entry import queue_entry
from sim.engine.state import NOBODY, UNDECIDED, Tables, Trials
from sim.engine.tallies import DRAWN
from sim.games.flames_of_war.ai import random_player, reactions
from sim.games.flames_of_war.ai.ambush_choice import choose_ambush
from sim.games.flames_of_war.ai.assault_choice import confirm_charge
from sim.games.flames_of_war.ai.features import features
from sim.games.flames_of_war.ai.forced_choice import all_but_forced_target, force_order
from sim.games.flames_of_war.ai.heuristic import give_order
from sim.games.flames_of_war.ai.objective_choice import give_tasks
from sim.games.flames_of_war.ai.search_hooks import redeal, search_budget, shortlist, value
from sim.games.flames_of_war.ai.set_up_draw import draw_set_ups
from sim.games.flames_of_war.ai.withdrawal_choice import choose_removal, choose_withdrawal
from sim.games.flames_of_war.enums import Change, Ending, EventKind, Status
from sim.games.flames_of_war.rules.ambush import spring_ambush
from sim.games.flames_of_war.rules.artillery import bombard
from sim.games.flames_of_war.rules.assault import assault, may_charge
from sim.games.flames_of_war.rules.events import log_side, tenths
from sim.games.flames_of_war.rules.line_of_sight import find_valid_targets
from sim.games.flames_of_war.rules.morale import check_lone_survivors, check_platoons, company_holds, recover
from sim.games.flames_of_war.rules.movement import carry_out_order
from sim.games.flames_of_war.rules.pinning import pin_targets
from sim.games.flames_of_war.rules.platoon_index import add_to_index
from sim.games.flames_of_war.rules.platoons import is_on_table, place_team, update_platoon
from sim.games.flames_of_war.rules.reserves import arrive, reserves_due
from sim.games.flames_of_war.rules.rolls import Purpose, Step, begin_step, company_roll, roll
from sim.games.flames_of_war.rules.shooting import may_shoot, shoot
from sim.games.flames_of_war.rules.stats import finish, record_turn
from sim.games.flames_of_war.rules.victory import check_objectives, win
from sim.games.flames_of_war.rules.withdrawal import delay, must_withdraw, removals_due, remove_objective, withdraw
from sim.games.flames_of_war.state import Battle, copy_battle, platoon_at, platoon_range, team_at, team_range
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import Array, kernel, short_loops
from sim.tabletop.geometry import INF
from sim.tabletop.terrain_index import areas_around

_DAWN_FROM, _DAWN_BREAKS = 3, 5


@kernel
def set_up(battle: Battle, tables: Tables) -> None:
    settings = battle.settings
    draw_set_ups(battle)
    for index in range(settings.objective_count):
        at = battle.objectives[index].at
        battle.ai.objective_x[index], battle.ai.objective_y[index] = at.x, at.y
    for index in range(settings.obstacle_count):
        obstacle = battle.obstacles[index]
        if plays_at_random(battle.core, obstacle.side) and not obstacle.is_fixed:
            random_player.lay_obstacle(battle, obstacle)
        x, y = tenths(obstacle.at.x), tenths(obstacle.at.y)
        log_side(battle, tables, EventKind.OBSTACLE, obstacle.side, (x, y, int(obstacle.is_minefield), 0))
    for number in range(battle.sides[1].end):
        platoon = platoon_at(battle, number)
        add_to_index(battle, platoon)
        update_platoon(battle, platoon)
        if areas_around(battle.terrain.index, platoon.box, 0.0):
            for index in team_range(platoon):
                team = team_at(battle, index)
                place_team(battle, team, team.x, team.y)
    if battle.first_side == NOBODY:
        battle.first_side = company_roll(battle, Purpose.ROLL_OFF, 0) % 2
    record_turn(battle, tables)
    battle.core.side = battle.first_side ^ battle.is_turn_half_played
    battle.core.turn = settings.first_turn - (not battle.is_turn_half_played)


@kernel
def begin_turn(battle: Battle, tables: Tables, side: int) -> None:
    """The part of the Starting step that can end the battle."""
    is_last = side == battle.settings.defender and battle.core.turn == battle.settings.last_turn
    begin_step(battle, Step.STARTING)
    log_side(battle, tables, EventKind.TURN, side, (0, 0, 0, 0))
    check_lone_survivors(battle, tables, side)
    if not company_holds(battle, tables, side):
        win(battle, tables, 1 - side, Ending.COMPANY_MORALE)
    elif not check_objectives(battle, tables, side) and is_last:
        win(battle, tables, side, Ending.TURN_LIMIT)


@kernel
def _roll_for_dawn(battle: Battle, tables: Tables, side: int) -> None:
    for index in range(battle.core.turn - _DAWN_FROM + 1):
        if battle.is_dark and company_roll(battle, Purpose.DAWN, index) >= _DAWN_BREAKS:
            battle.is_dark = False
            log_side(battle, tables, EventKind.DAWN, side, (0, 0, 0, 0))


@kernel
def starting_step(battle: Battle, tables: Tables, side: int) -> None:
    """The rest of it: objectives are removed, ambushes and reserves come on, a platoon withdraws, and troops rally."""
    settings, has_reserves, at_random = battle.settings, False, plays_at_random(battle.core, side)
    if settings.has_dawn and side != battle.first_side:
        _roll_for_dawn(battle, tables, side)
    for _ in range(removals_due(battle, battle.core.turn) if side == settings.defender else 0):
        index = random_player.choose_removal(battle) if at_random else choose_removal(battle, side)
        remove_objective(battle, tables, index)
    for number in platoon_range(battle, side):
        platoon = platoon_at(battle, number)
        platoon.has_doubled, platoon.has_dug, platoon.fired_in_full, platoon.fired_at = False, False, False, NOBODY
        for index in team_range(platoon):
            team = team_at(battle, index)
            team.has_moved, team.has_fired, team.is_busy = False, False, False
        has_reserves |= platoon.status == Status.IN_RESERVE
        if platoon.status == Status.IN_AMBUSH:
            found, x, y = random_player.choose_ambush(battle, platoon) if at_random else choose_ambush(battle, platoon)
            if found:
                spring_ambush(battle, tables, platoon, x, y)
    for _ in range(reserves_due(battle) if has_reserves else 0):
        number, x = reactions.choose_reserve(battle, side)
        if number != NOBODY:
            arrive(battle, tables, platoon_at(battle, number), x)
    if side == settings.defender and battle.core.turn >= settings.withdraw_from:
        if must_withdraw(battle):
            number = random_player.choose_withdrawal(battle, side) if at_random else choose_withdrawal(battle, side)
            withdraw(battle, tables, platoon_at(battle, number))
        else:
            delay(battle, tables)
    recover(battle, tables, side)


@kernel
def movement_step(battle: Battle, tables: Tables, side: int) -> None:
    begin_step(battle, Step.MOVEMENT)
    give_tasks(battle, side)
    at_random = plays_at_random(battle.core, side)
    for number in platoon_range(battle, side):
        platoon = platoon_at(battle, number)
        platoon.order.charge_target = NOBODY
        if is_on_table(platoon) and platoon.working:
            if at_random:
                random_player.give_order(battle, platoon)
            else:
                give_order(battle, platoon)
            if is_forced(battle.forced, side, number):
                force_order(battle, platoon)
            carry_out_order(battle, tables, platoon)
            if is_on_table(platoon) and at_random:
                platoon.order.charge_target = random_player.choose_charge_target(battle, platoon)
            elif is_on_table(platoon):
                confirm_charge(battle, platoon)
    check_platoons(battle, tables)


@kernel
def open_fire(battle: Battle, tables: Tables, platoon: Platoon) -> None:
    """A platoon that picks a target which none of its teams can see picks again."""
    vision, excluded = battle.settings.night_sight * roll(battle, platoon) if battle.is_dark else INF, 0
    if is_forced(battle.forced, platoon.side, platoon.number):
        excluded = all_but_forced_target(battle)
    choice, to_beat = reactions.choose_target(battle, platoon, vision, excluded)
    if platoon.battery.reach:
        shelled, aim, is_wide = reactions.choose_bombardment(battle, platoon, to_beat)
        if shelled != NOBODY:
            bombard(battle, tables, platoon, platoon_at(battle, shelled), team_at(battle, aim), is_wide)
            return
    while choice != NOBODY:
        target = platoon_at(battle, choice)
        valid = find_valid_targets(battle, platoon, target, INF, vision)
        if valid:
            main_guns = reactions.fires_main_guns(battle, platoon, target)
            shoot(battle, tables, platoon, target, valid, platoon.order.charge_target == choice, main_guns)
            return
        excluded |= 1 << target.place
        choice = reactions.choose_target(battle, platoon, vision, excluded)[0]


@kernel
def shooting_step(battle: Battle, tables: Tables, side: int) -> None:
    begin_step(battle, Step.SHOOTING)
    for number in platoon_range(battle, side):
        if may_shoot(battle, platoon_at(battle, number)):
            open_fire(battle, tables, platoon_at(battle, number))
    pin_targets(battle, tables, 1 - side)
    check_platoons(battle, tables)


@kernel
def assault_step(battle: Battle, tables: Tables, side: int) -> None:
    begin_step(battle, Step.ASSAULT)
    for number in platoon_range(battle, side):
        platoon = platoon_at(battle, number)
        if platoon.order.charge_target != NOBODY:
            target = platoon_at(battle, platoon.order.charge_target)
            if may_charge(battle, platoon, target) and reactions.charges(battle, platoon, target):
                assault(battle, tables, platoon, target)
                check_platoons(battle, tables)


@kernel
def play(battle: Battle, tables: Tables, option: int) -> None:
    core, side, ai = battle.core, battle.core.side, battle.ai
    ai.change = Change.NOTHING
    if option:
        candidate = ai.candidates[option]
        ai.change, ai.platoon, ai.objective = candidate.change, candidate.platoon, candidate.objective
    core.turn += side == battle.first_side
    begin_turn(battle, tables, side)
    if core.winner == UNDECIDED:
        starting_step(battle, tables, side)
        movement_step(battle, tables, side)
        shooting_step(battle, tables, side)
        assault_step(battle, tables, side)
        if core.turn == battle.settings.last_turn and side != battle.first_side:
            win(battle, tables, DRAWN, Ending.TURN_LIMIT)
    if not core.in_rollout and (side != battle.first_side or core.winner != UNDECIDED):
        record_turn(battle, tables)
    core.side, battle.forced.is_set = 1 - side, False


KERNELS = Kernels(
    set_up, shortlist, play, redeal, value, finish, features=features, search_budget=search_budget, copy=copy_battle
)
_play_battles = battle_loop(KERNELS)


@queue_entry
@short_loops
def play_trials(states: Array[Battle], tables: Tables, trials: Trials) -> None:
    _play_battles(states, tables, trials)
