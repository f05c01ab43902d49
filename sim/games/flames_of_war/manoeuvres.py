"""The players' orders for the Movement step."""

import math

from sim.engine.players import pick_any, plays_at_random
from sim.engine.state import NOBODY
from sim.games.flames_of_war.appraisal import (
    best_shot,
    chance_to_close,
    deadlines,
    has_line_to,
    nearest_enemy,
    strength_of,
    turns_to_reach,
)
from sim.games.flames_of_war.movement import KEEP_AWAY_AT_THE_DOUBLE
from sim.games.flames_of_war.platoons import from_objective, is_on_table, nearest_team
from sim.games.flames_of_war.player import charging_odds
from sim.games.flames_of_war.routes import head_for
from sim.games.flames_of_war.rulings import CHARGE, HOLDING_DISTANCE
from sim.games.flames_of_war.state import Battle, Change, Objective, Platoon, platoon_at, team_at
from sim.games.flames_of_war.tasks import is_at_stake
from sim.games.flames_of_war.terms import Action, Duty, Role
from sim.games.flames_of_war.victory import can_take, is_there, stands_on
from sim.jit import kernel
from sim.tabletop.aabb import box_gap
from sim.tabletop.geometry import INF, length

_GOOD_SHOT = 0.65  # in kills
_IN_SUPPORT = 10.0  # how near its objective a platoon is content to be, if others stand on it
_BEHIND = 3.0  # where the commander keeps
_ACTIONS = len(Action)


@kernel
def _order_at_random(battle: Battle, platoon: Platoon) -> None:
    core, order = battle.core, platoon.order
    order.action = pick_any(core, _ACTIONS)  # type: ignore[assignment]
    reach, angle = platoon.stride * pick_any(core, 201) / 100, math.tau * pick_any(core, 360) / 360
    order.x, order.y = platoon.x + reach * math.sin(angle), platoon.y + reach * math.cos(angle)
    order.face_x, order.face_y = platoon.x + pick_any(core, 41) - 20, platoon.y + pick_any(core, 41) - 20
    order.spread, order.clears = (1 + pick_any(core, 4)) / 4, pick_any(core, 2) == 0


@kernel
def _has_good_shot(battle: Battle, platoon: Platoon) -> bool:
    """If so, it is also to face that way."""
    vision = 3.5 * battle.rules.night_sight if battle.is_dark else INF
    target, _, effect = best_shot(battle, platoon, False, vision, 0)
    if target != NOBODY:
        platoon.order.face_x, platoon.order.face_y = platoon_at(battle, target).x, platoon_at(battle, target).y
    return effect >= (_GOOD_SHOT / 6 if battle.idea.change == Change.CAREFUL else _GOOD_SHOT)


@kernel
def _hold(battle: Battle, platoon: Platoon, enemy_gap: float) -> None:
    """Stay: digging in if there is nothing better to do, and turning if a tank's front is to the wrong side."""
    order, team = platoon.order, team_at(battle, platoon.sample)
    if platoon.is_armoured:
        is_behind = team.dx * (order.face_x - platoon.x) + team.dy * (order.face_y - platoon.y) < 0
        order.action = Action.TURN if is_behind else Action.STAY
    elif not (team.is_dug_in or team.in_cover):
        is_firing = platoon.duty == Duty.BATTERY and enemy_gap <= platoon.battery.reach and not platoon.is_pinned
        order.action = Action.STAY if is_firing or _has_good_shot(battle, platoon) else Action.DIG_IN


@kernel
def _choose_prey(battle: Battle, platoon: Platoon, objective: Objective) -> int:
    """An enemy that it could charge in this turn: one on the objective, or else one in the way to it."""
    enemy, choice, best = battle.sides[1 - platoon.side], NOBODY, 0.0
    must_take, our_gap = can_take(objective, platoon.side), box_gap(platoon.box, objective.at)
    for number in range(enemy.first, enemy.last):
        prey = platoon_at(battle, number)
        gap = box_gap(platoon.box, prey.box)
        is_fair_game = is_on_table(prey) and prey.working > 0 and prey.role != Role.OBSERVER
        if not is_fair_game or gap > platoon.pace + CHARGE - 0.5:
            continue
        contests = stands_on(battle, prey, objective)
        is_in_the_way = must_take and gap + box_gap(prey.box, objective.at) <= our_gap + 1
        odds = charging_odds(battle, platoon, prey)
        if (contests or is_in_the_way) and odds <= 1:
            chance = chance_to_close(battle, platoon, prey, True)
            if chance >= odds and chance + int(contests) > best:
                choice, best = number, chance + int(contests)
    return choice


@kernel
def _waits_to_shoot(battle: Battle, platoon: Platoon, objective: Objective, enemy_gap: float) -> bool:
    """Whether a platoon that is to take an objective had better stand and fire, as it may while there is time."""
    sure, possible = deadlines(battle, platoon.side, objective)
    is_guarded = objective.is_manned[1 - platoon.side] != 0
    turns_left = (sure if sure >= battle.core.turn else possible) - battle.core.turn
    has_time = turns_left >= turns_to_reach(platoon, objective) + int(is_guarded)
    if battle.idea.change == Change.BOLD or not (has_time or (is_guarded and platoon.duty == Duty.SUPPORT)):
        return False
    is_stalled = is_guarded and enemy_gap <= CHARGE
    fights_by_fire = platoon.duty != Duty.LINE or battle.idea.change == Change.CAREFUL
    would_win = not is_guarded and battle.core.turn + 1 >= battle.rules.win_from
    is_open = would_win and turns_to_reach(platoon, objective) <= 1
    return not is_open and (is_stalled or (fights_by_fire and _has_good_shot(battle, platoon)))


@kernel
def _stays_on_guard(battle: Battle, platoon: Platoon, objective: Objective, gap: float) -> bool:
    """Whether a platoon that is not on the objective that it guards can do that from where it is."""
    is_covered = is_there(battle, platoon.side, objective)
    if not is_covered and (is_at_stake(battle, platoon.side, objective) or objective.nearest[1 - platoon.side] <= 1):
        return platoon.duty == Duty.BATTERY and turns_to_reach(platoon, objective) > 1
    if platoon.duty == Duty.BATTERY or (is_covered and gap <= _IN_SUPPORT and not platoon.is_armoured):
        return True
    return platoon.duty != Duty.LINE and _has_good_shot(battle, platoon)


@kernel
def _follow(battle: Battle, platoon: Platoon, enemy_gap: float) -> None:
    """The commander keeps behind the strongest platoon that he can keep up with, and the nearer the better."""
    side, ward, best = battle.sides[platoon.side], platoon, 0.0
    for number in range(side.first, side.last):
        other = platoon_at(battle, number)
        if is_on_table(other) and other.role == Role.PLATOON:
            appeal = strength_of(other) * (3 if other.is_armoured == platoon.is_armoured else 1)
            appeal *= (2 if other.duty == Duty.LINE else 1) / (4 + box_gap(platoon.box, other.box))
            if appeal > best:
                ward, best = other, appeal
    platoon.task = ward.task
    is_with_it = box_gap(platoon.box, ward.box) <= ward.command_distance - 1
    if ward.number == platoon.number or (is_with_it and not team_at(battle, ward.sample).has_moved):
        _hold(battle, platoon, enemy_gap)
    else:
        head_for(battle, platoon, ward.x, ward.y - side.forward * (_BEHIND - 2 * platoon.is_armoured), ward.has_doubled)


@kernel
def _sees_enemy(battle: Battle, platoon: Platoon) -> bool:
    """Whether an observer sees a platoon that its battery could usefully shell."""
    enemy = battle.sides[1 - platoon.side]
    for number in range(enemy.first, enemy.last):
        other = platoon_at(battle, number)
        is_worth_it = other.importance > 1 or platoon.side == battle.rules.defender
        if is_on_table(other) and is_worth_it and has_line_to(battle, platoon, other):
            return True
    return False


@kernel
def give_order(battle: Battle, platoon: Platoon) -> None:
    order, objective, side = platoon.order, battle.objectives[platoon.task], platoon.side
    order.action, order.prey, order.spread, order.clears = Action.STAY, NOBODY, 1.0, True
    if plays_at_random(battle.core, side):
        _order_at_random(battle, platoon)
        return
    gap, must_take = from_objective(battle, platoon, objective), can_take(objective, side)
    is_dug_in, is_stuck = team_at(battle, platoon.sample).is_dug_in, platoon.is_pinned or not platoon.pace
    if is_dug_in and (is_stuck or (gap <= HOLDING_DISTANCE and not must_take and platoon.role == Role.PLATOON)):
        return
    nearest, enemy_gap = nearest_enemy(battle, platoon)
    faced = platoon if nearest == NOBODY else platoon_at(battle, nearest)
    order.face_x, order.face_y = faced.x, faced.y
    is_alarm = is_at_stake(battle, side, objective) and not is_there(battle, side, objective)
    if is_stuck:
        stays = True
    elif platoon.duty == Duty.LOOKOUT:
        stays = length(platoon.x - objective.at.x, platoon.y - objective.at.y) <= 12 or _sees_enemy(battle, platoon)
    elif platoon.duty == Duty.COMMAND and not (is_alarm or (gap <= HOLDING_DISTANCE and enemy_gap <= 12)):
        _follow(battle, platoon, enemy_gap)
        return
    else:
        is_entrenched = not must_take and gap <= _IN_SUPPORT and is_dug_in and not is_alarm
        assaults = platoon.duty == Duty.LINE or platoon.duty == Duty.ARMOUR
        if assaults and not is_entrenched and enemy_gap < platoon.pace + CHARGE:
            order.prey = _choose_prey(battle, platoon, objective)
        if order.prey != NOBODY:
            team = team_at(battle, nearest_team(battle, platoon_at(battle, order.prey), platoon.x, platoon.y, True)[0])
            order.action, order.x, order.y, order.spread = Action.MOVE, team.x, team.y, 0.6
            return
        if gap <= HOLDING_DISTANCE:
            stays = True
        elif is_alarm:
            stays = False
        elif not must_take:
            stays = _stays_on_guard(battle, platoon, objective, gap)
        elif platoon.duty == Duty.BATTERY:
            stays = box_gap(platoon.box, objective.at) <= platoon.battery.reach - 4
        else:
            stays = _waits_to_shoot(battle, platoon, objective, enemy_gap)
    if stays:
        _hold(battle, platoon, enemy_gap)
    else:
        is_bold = battle.idea.change == Change.BOLD
        safe_beyond = KEEP_AWAY_AT_THE_DOUBLE if is_bold else battle.sides[side].tactics.double_beyond
        is_safe = enemy_gap - 2 * platoon.pace > safe_beyond * (2 if platoon.is_armoured else 1)  # guns outrange rifles
        hurries = is_safe and gap > platoon.pace + HOLDING_DISTANCE
        order.spread = platoon.open_order if gap > _IN_SUPPORT else 1.0
        head_for(battle, platoon, objective.at.x, objective.at.y, hurries)
