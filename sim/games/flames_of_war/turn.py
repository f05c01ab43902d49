"""The order of a turn, and the game's entry. A decision is one side's whole turn."""

from sim.engine.kernels import Kernels
from sim.engine.loop import battle_loop
from sim.engine.players import plays_at_random
from sim.engine.state import NOBODY, UNDECIDED, Tables, Trials
from sim.engine.tallies import DRAWN
from sim.games.flames_of_war import gunnery, player, staff
from sim.games.flames_of_war.arrivals import arrive, reserves_due, spring_ambush
from sim.games.flames_of_war.artillery import bombard
from sim.games.flames_of_war.assault import assault, may_charge
from sim.games.flames_of_war.lookahead import redeal, shortlist, value
from sim.games.flames_of_war.manoeuvres import give_order
from sim.games.flames_of_war.morale import check_lone_survivors, check_platoons, company_holds, recover
from sim.games.flames_of_war.movement import carry_out
from sim.games.flames_of_war.platoons import is_on_table, stand, take_stock
from sim.games.flames_of_war.reports import report_side, tenths
from sim.games.flames_of_war.roll_call import finish, take_count
from sim.games.flames_of_war.rolls import Purpose, Step, begin_step, company_roll, roll
from sim.games.flames_of_war.shooting import may_shoot, pin_targets, shoot
from sim.games.flames_of_war.sight import survey
from sim.games.flames_of_war.state import Battle, Change, Platoon, platoon_at, team_at
from sim.games.flames_of_war.tasks import give_tasks
from sim.games.flames_of_war.terms import Ending, Happening, Status
from sim.games.flames_of_war.victory import check_objectives, win
from sim.games.flames_of_war.withdrawal import delay, must_withdraw, removals_due, remove_objective, withdraw
from sim.jit import Array, entry, kernel
from sim.tabletop.geometry import INF
from sim.tabletop.terrain_index import areas_around

_DAWN_FROM, _DAWN_BREAKS = 3, 5


@kernel
def set_up(battle: Battle, tables: Tables) -> None:
    rules = battle.rules
    for index in range(rules.obstacle_count):
        obstacle = battle.obstacles[index]
        if plays_at_random(battle.core, obstacle.side) and not obstacle.is_fixed:
            staff.lay_at_random(battle, obstacle)
        x, y = tenths(obstacle.at.x), tenths(obstacle.at.y)
        report_side(battle, tables, Happening.OBSTACLE, obstacle.side, (x, y, int(obstacle.is_minefield), 0))
    for number in range(battle.sides[1].last):
        platoon = platoon_at(battle, number)
        take_stock(battle, platoon)
        if areas_around(battle.terrain.index, platoon.box, 0.0):
            for index in range(platoon.first, platoon.last):
                team = team_at(battle, index)
                stand(battle, team, team.x, team.y)
    if battle.first_side == NOBODY:
        battle.first_side = company_roll(battle, Purpose.ROLL_OFF, 0) % 2
    take_count(battle, tables)
    battle.core.side, battle.core.turn = battle.first_side, rules.first_turn - 1


@kernel
def begin_turn(battle: Battle, tables: Tables, side: int) -> None:
    """The part of the Starting step that can end the battle."""
    rules = battle.rules
    begin_step(battle, Step.STARTING)
    report_side(battle, tables, Happening.TURN, side, (0, 0, 0, 0))
    check_lone_survivors(battle, tables, side)
    if not company_holds(battle, tables, side):
        win(battle, tables, 1 - side, Ending.COMPANY_MORALE)
    elif not check_objectives(battle, tables, side) and side == rules.defender and battle.core.turn == rules.last_turn:
        win(battle, tables, side, Ending.TURN_LIMIT)


@kernel
def _watch_for_dawn(battle: Battle, tables: Tables, side: int) -> None:
    for index in range(battle.core.turn - _DAWN_FROM + 1):
        if battle.is_dark and company_roll(battle, Purpose.DAWN, index) >= _DAWN_BREAKS:
            battle.is_dark = False
            report_side(battle, tables, Happening.DAWN, side, (0, 0, 0, 0))


@kernel
def starting_step(battle: Battle, tables: Tables, side: int) -> None:
    """The rest of it: objectives go, ambushes are sprung, reserves come or a platoon goes, and the shaken recover."""
    rules, ours, has_reserves = battle.rules, battle.sides[side], False
    if rules.has_dawn and side != battle.first_side:
        _watch_for_dawn(battle, tables, side)
    for _ in range(removals_due(battle) if side == rules.defender else 0):
        remove_objective(battle, tables, staff.choose_removal(battle, side))
    for number in range(ours.first, ours.last):
        platoon = platoon_at(battle, number)
        platoon.has_doubled, platoon.has_dug, platoon.fired_in_full, platoon.fired_at = False, False, False, NOBODY
        for index in range(platoon.first, platoon.last):
            team = team_at(battle, index)
            team.has_moved, team.has_fired, team.is_busy = False, False, False
        has_reserves |= platoon.status == Status.IN_RESERVE
        if platoon.status == Status.IN_AMBUSH:
            springs, x, y = staff.choose_ambush(battle, platoon)
            if springs:
                spring_ambush(battle, tables, platoon, x, y)
    for _ in range(reserves_due(battle) if has_reserves else 0):
        number, x = staff.choose_reserve(battle, side)
        if number != NOBODY:
            arrive(battle, tables, platoon_at(battle, number), x)
    if side == rules.defender and battle.core.turn >= rules.withdraw_from:
        if must_withdraw(battle):
            withdraw(battle, tables, platoon_at(battle, staff.choose_withdrawal(battle, side)))
        else:
            delay(battle, tables)
    recover(battle, tables, side)


@kernel
def movement_step(battle: Battle, tables: Tables, side: int) -> None:
    begin_step(battle, Step.MOVEMENT)
    give_tasks(battle, side)
    for number in range(battle.sides[side].first, battle.sides[side].last):
        platoon = platoon_at(battle, number)
        platoon.order.prey = NOBODY
        if is_on_table(platoon) and platoon.working:
            give_order(battle, platoon)
            carry_out(battle, tables, platoon)
            if is_on_table(platoon):
                player.line_up_charge(battle, platoon)
    check_platoons(battle, tables)


@kernel
def open_fire(battle: Battle, tables: Tables, platoon: Platoon) -> None:
    """A platoon that picks a target which none of its teams can see picks again."""
    vision, passed_over = battle.rules.night_sight * roll(battle, platoon) if battle.is_dark else INF, 0
    choice, worth = player.choose_target(battle, platoon, vision, passed_over)
    if platoon.battery.reach:
        shelled, aim, is_wide = gunnery.choose_aim(battle, platoon, worth)
        if shelled != NOBODY:
            bombard(battle, tables, platoon, platoon_at(battle, shelled), team_at(battle, aim), is_wide)
            return
    while choice != NOBODY:
        target = platoon_at(battle, choice)
        valid = survey(battle, platoon, target, INF, vision)
        if valid:
            main_guns = player.fires_main_guns(battle, platoon, target)
            shoot(battle, tables, platoon, target, valid, platoon.order.prey == choice, main_guns)
            return
        passed_over |= 1 << target.place
        choice = player.choose_target(battle, platoon, vision, passed_over)[0]


@kernel
def shooting_step(battle: Battle, tables: Tables, side: int) -> None:
    begin_step(battle, Step.SHOOTING)
    for number in range(battle.sides[side].first, battle.sides[side].last):
        if may_shoot(battle, platoon_at(battle, number)):
            open_fire(battle, tables, platoon_at(battle, number))
    pin_targets(battle, tables, 1 - side)
    check_platoons(battle, tables)


@kernel
def assault_step(battle: Battle, tables: Tables, side: int) -> None:
    begin_step(battle, Step.ASSAULT)
    for number in range(battle.sides[side].first, battle.sides[side].last):
        platoon = platoon_at(battle, number)
        if platoon.order.prey != NOBODY:
            prey = platoon_at(battle, platoon.order.prey)
            if may_charge(battle, platoon, prey) and player.charges(battle, platoon, prey):
                assault(battle, tables, platoon, prey)
                check_platoons(battle, tables)


@kernel
def play(battle: Battle, tables: Tables, option: int) -> None:
    core, side = battle.core, battle.core.side
    battle.idea.change = Change.NOTHING
    if option:
        battle.idea.change, battle.idea.choice = battle.ideas[option].change, battle.ideas[option].choice
    core.turn += side == battle.first_side
    begin_turn(battle, tables, side)
    if core.winner == UNDECIDED:
        starting_step(battle, tables, side)
        movement_step(battle, tables, side)
        shooting_step(battle, tables, side)
        assault_step(battle, tables, side)
        if core.turn == battle.rules.last_turn and side != battle.first_side:
            win(battle, tables, DRAWN, Ending.TURN_LIMIT)
    if not core.in_rollout and (side != battle.first_side or core.winner != UNDECIDED):
        take_count(battle, tables)
    core.side = 1 - side


KERNELS = Kernels(set_up, shortlist, play, redeal, value, finish, rollouts=96, horizon=5)
_play_battles = battle_loop(KERNELS)


@entry
def play_trials(states: Array[Battle], tables: Tables, trials: Trials) -> None:
    _play_battles(states, tables, trials)
