"""Choices in the middle of a rule: targets, charges and counterattacks, the commander's re-roll, and reserves."""

from sim.engine.bits import pop_lowest
from sim.engine.forced import is_forced
from sim.engine.players import plays_at_random
from sim.engine.state import NOBODY
from sim.games.flames_of_war.ai import random_player, target_choice
from sim.games.flames_of_war.ai.assault_choice import (
    chance_needed,
    chance_to_close,
    is_on_own_objective,
    order_consolidation,
    prefers_counterattack,
)
from sim.games.flames_of_war.ai.bombardment_choice import aiming_point, bombardment_value, prefers_wide_template
from sim.games.flames_of_war.ai.evaluation import strength_of
from sim.games.flames_of_war.ai.objective_choice import task_of_reserve
from sim.games.flames_of_war.enums import Role, Status
from sim.games.flames_of_war.rules.artillery import guns_ready, may_aim, may_widen
from sim.games.flames_of_war.rules.distances import CHARGE
from sim.games.flames_of_war.rules.line_of_sight import may_be_targeted
from sim.games.flames_of_war.rules.platoon_index import enemies_near, enemy_at
from sim.games.flames_of_war.rules.platoons import is_on_table, is_working, morale_margin, team_distance
from sim.games.flames_of_war.state import Battle, platoon_at, platoon_range, team_at, team_count
from sim.games.flames_of_war.troop_state import Platoon, Team
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF, direction

_AIMING_ATTEMPTS = 3


@kernel
def choose_target(battle: Battle, platoon: Platoon, vision: float, excluded: int) -> tuple[int, float]:
    """An enemy outside the `excluded` set, or NOBODY; and the value of firing at it. A charge decides the target."""
    number = platoon.order.charge_target
    if number != NOBODY and is_on_table(platoon_at(battle, number)):
        target = platoon_at(battle, number)
        return number if not excluded >> target.place & 1 and may_be_targeted(battle, target) else NOBODY, 0.0
    if plays_at_random(battle.core, platoon.side):
        return random_player.choose_target(battle, platoon, excluded), 0.0
    return target_choice.choose_target(battle, platoon, vision, excluded)


@kernel
def choose_bombardment(battle: Battle, platoon: Platoon, to_beat: float) -> tuple[int, int, bool]:
    """The platoon and the team that a battery bombards, and whether with its wider template.

    It is NOBODY if no legal bombardment has a value above `to_beat`.
    """
    guns, at_random = guns_ready(battle, platoon), plays_at_random(battle.core, platoon.side)
    to_beat = random_player.any_score(battle) if at_random else to_beat
    waiting = enemies = enemies_near(battle, platoon, platoon.battery.reach) if guns else 0
    while waiting:
        place, waiting = pop_lowest(waiting)
        target = enemy_at(battle, platoon, place)
        target.score = random_player.any_score(battle) if at_random else bombardment_value(battle, platoon, target)
    choice = target_choice.best_scored(battle, platoon, enemies, to_beat)
    while choice != NOBODY:
        target, refused = platoon_at(battle, choice), NOBODY
        for attempt in range(_AIMING_ATTEMPTS if team_count(target) >= _AIMING_ATTEMPTS else 1):
            index = random_player.any_team(battle, target) if at_random else aiming_point(battle, target, attempt)
            aim = team_at(battle, index)
            if index != refused and may_aim(battle, platoon, target, aim, guns, False):
                is_wide = may_widen(guns) and may_aim(battle, platoon, target, aim, guns, True)
                if at_random:
                    return choice, index, is_wide and random_player.flip_coin(battle)
                return choice, index, is_wide and prefers_wide_template(battle, platoon.side, aim, guns)
            refused = index
        enemies ^= 1 << target.place
        choice = target_choice.best_scored(battle, platoon, enemies, to_beat)
    return NOBODY, NOBODY, False


@kernel
def fires_main_guns(battle: Battle, platoon: Platoon, target: Platoon) -> bool:
    if plays_at_random(battle.core, platoon.side):
        return not platoon.is_armoured or random_player.flip_coin(battle)
    return not (platoon.is_armoured and target_choice.prefers_machine_guns(battle, platoon, target))


@kernel
def charges(battle: Battle, platoon: Platoon, target: Platoon) -> bool:
    """Whether it goes through with its charge, once the shooting is over."""
    is_set_on_it = plays_at_random(battle.core, platoon.side) or is_forced(battle.forced, platoon.side, platoon.number)
    return is_set_on_it or chance_to_close(battle, platoon, target, False) >= chance_needed(battle, platoon, target)


@inline
def stays_dug_in(battle: Battle, team: Team, distance: float) -> bool:
    """A team does not leave its foxhole to charge an enemy that it could not strike."""
    return team.is_dug_in and distance > CHARGE + battle.settings.assault_reach


@kernel
def counterattacks(battle: Battle, platoon: Platoon, distance: float) -> bool:
    if plays_at_random(battle.core, platoon.side):
        return random_player.flip_coin(battle)
    return prefers_counterattack(battle, platoon, distance)


@kernel
def choose_break_off(battle: Battle, side: int, team: Team) -> tuple[float, float, float]:
    """A direction away from the enemies in the assault, of whom the nearest count the most; and how far to go."""
    x = y = 0.0
    for number in platoon_range(battle, 1 - side):
        other = platoon_at(battle, number)
        for index in range(other.first, other.end if other.is_engaged else other.first):
            enemy = team_at(battle, index)
            push = is_working(enemy) / (1 + team_distance(team, enemy) ** 2)
            x, y = x + push * (team.x - enemy.x), y + push * (team.y - enemy.y)
    (ux, uy, size), farthest = direction(x, y), battle.weights[side].assault_break_off
    return (ux, uy, farthest) if size > EPSILON else (0.0, -battle.sides[side].forward, farthest)


@kernel
def consolidates(battle: Battle, platoon: Platoon) -> bool:
    """Whether the winner of an assault moves on, as its order then says."""
    if plays_at_random(battle.core, platoon.side):
        return random_player.flip_coin(battle)
    return order_consolidation(battle, platoon)


@kernel
def risks_commander(battle: Battle, platoon: Platoon) -> bool:
    """Whether he re-rolls a platoon's morale test. With a company test near, he does so only on its objective."""
    side = platoon.side
    if plays_at_random(battle.core, side):
        return random_player.flip_coin(battle)
    is_safe = morale_margin(battle, side) > battle.weights[side].commander_risk_margin
    return is_safe or is_on_own_objective(battle, platoon)


@kernel
def choose_reserve(battle: Battle, side: int) -> tuple[int, float]:
    """The platoon to bring on, or NOBODY, and its x. The heuristic takes the strongest, opposite its objective."""
    choice, best, at_random = NOBODY, -INF, plays_at_random(battle.core, side)
    for number in platoon_range(battle, side):
        platoon = platoon_at(battle, number)
        if platoon.status == Status.IN_RESERVE and platoon.role != Role.OBSERVER:
            factor = battle.weights[side].reserve_tanks if platoon.is_armoured else 1.0
            strength = strength_of(battle, platoon, side) * factor
            score = random_player.uniform(battle, 0.0, 1.0) if at_random else strength
            if score > best:
                choice, best = number, score
    if choice == NOBODY or at_random:  # the unused draw keeps the players' stream, and so each seed's results, the same
        return choice, random_player.uniform(battle, -battle.terrain.half_width, battle.terrain.half_width)
    return choice, battle.objectives[task_of_reserve(battle, platoon_at(battle, choice))].at.x
