"""What a platoon would deal out and suffer by fire, if it stood at some place. Every value is in points."""

import math

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY
from sim.games.flames_of_war.ai.evaluation import (
    is_fair_fight,
    stance_of,
)
from sim.games.flames_of_war.ai.target_choice import (
    Posture,
    kill_value,
    posture_of,
    sight_range,
    volley_at,
    weapons_for,
)
from sim.games.flames_of_war.enums import Action, Change, Duty
from sim.games.flames_of_war.rules.line_of_sight import SIGHT_IN_WOODS, is_concealed
from sim.games.flames_of_war.rules.movement import KEEP_AWAY
from sim.games.flames_of_war.rules.platoon_index import enemy_at, index_of, platoons_near, size_of, squared_gaps
from sim.games.flames_of_war.rules.platoons import morale_margin
from sim.games.flames_of_war.rules.shooting import can_hurt
from sim.games.flames_of_war.rules.victory import can_take
from sim.games.flames_of_war.state import Battle, team_at
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import inline, kernel, unsigned
from sim.simd import ALL_LANES, LANES, Vector, load_vector, maximum, sqrt
from sim.tabletop.aabb import box_gap
from sim.tabletop.blocks import Block
from sim.tabletop.geometry import block_of
from sim.tabletop.rays import rays_in_sight, rays_to
from sim.tabletop.terrain import areas_at
from sim.tabletop.terrain_index import areas_in_bounds


@inline
def _rivals(battle: Battle, platoon: Platoon, enemy: Platoon) -> int:
    """How many friends of its own kind, armoured or not, the enemy could fire at instead."""
    ours = index_of(battle, platoon.side)
    alike = ours.platoons & (ours.armoured if platoon.is_armoured else ~ours.armoured) & ~(1 << platoon.place)
    return size_of(alike & platoons_near(battle, platoon.side, block_of(enemy.box), enemy.reach))


@inline
def _reach_against(battle: Battle, platoon: Platoon, target: Platoon) -> float:
    """How far off it could hurt a target: 0 if it has no weapon that can."""
    ours, theirs, reach = weapons_for(battle, platoon, target), battle.profiles[unsigned(target.main_profile)], 0.0
    for slot in range(ours.weapon_count):
        reach = max(reach, ours.weapons[slot].reach * can_hurt(ours.weapons[slot], theirs))
    return reach


@kernel
def survey_enemies(battle: Battle, platoon: Platoon, move: float) -> None:
    """Store the sets of enemies with which it could trade fire after a move, and what each team lost to them costs.

    A team costs more as its platoon nears half strength, and its company too.
    """
    weights, plan = battle.weights[platoon.side], battle.ai.plan
    risk = weights.position_tank_risk if platoon.is_armoured else weights.position_gun_risk
    risk = weights.position_infantry_risk if platoon.duty == Duty.INFANTRY else risk
    is_guard = not can_take(battle.objectives[platoon.task], platoon.side)
    risk *= math.exp(weights.position_guard_risk * is_guard + weights.position_fair_risk * is_fair_fight(battle))
    wear = (platoon.destroyed + 1) / (platoon.destroyed + platoon.fighting + 1)
    risk *= 1 + weights.position_morale * wear / (1 + max(morale_margin(battle, platoon.side), 0))
    risk *= platoon.team_value[platoon.side] * (
        1 + weights.careful_risk * (stance_of(battle, platoon) == Change.CAREFUL)
    )
    theirs, plan.threats, plan.targets, plan.best_shot = index_of(battle, 1 - platoon.side), 0, 0, 0.0
    enemies = theirs.on_table & (theirs.platoons | theirs.armoured)
    while enemies:
        place, enemies = pop_lowest(enemies)
        enemy = enemy_at(battle, platoon, place)
        gap, reach = box_gap(platoon.box, enemy.box) - move, _reach_against(battle, enemy, platoon)
        plan.threat_ranges[place] = reach and reach + weights.position_closing * enemy.min_move
        plan.target_ranges[place] = _reach_against(battle, platoon, enemy)
        if plan.threat_ranges[place] > max(gap, 0.0):
            plan.threats |= 1 << place
            enemy.threat_cost = risk / (1 + weights.position_sharing * _rivals(battle, platoon, enemy))
        if plan.target_ranges[place] > max(gap, 0.0):
            plan.targets |= 1 << place
            enemy.target_value = kill_value(weights, enemy) * enemy.importance
            kills = volley_at(battle, weights, platoon, enemy, gap, True, False, posture_of(battle, enemy))[1]
            plan.best_shot = max(plan.best_shot, kills * enemy.target_value)


@inline
def _posture_at(battle: Battle, platoon: Platoon, x: float, y: float, action: Action) -> Posture:
    terrain, team = battle.terrain, team_at(battle, platoon.typical)
    if action == Action.STAY:
        return Posture(is_concealed(battle, team), False, team.is_dug_in | team.in_cover, False, False)
    among = areas_in_bounds(terrain.index, x, x, y, y) & (battle.settings.concealing | terrain.cover)
    areas = among and areas_at(terrain, among, x, y)
    is_hidden = (areas & battle.settings.concealing != 0) | battle.is_dark
    return Posture(is_hidden, False, areas & terrain.cover != 0, False, action == Action.DOUBLE)


@inline
def _look_from(battle: Battle, platoon: Platoon, x: float, y: float, first: int) -> tuple[Vector, int, int, int]:
    """For eight enemies from the place `first` on: the gaps, and the masks of its targets, its threats and those seen.

    Only tanks would come round terrain to fire.
    """
    plan, theirs = battle.ai.plan, index_of(battle, 1 - platoon.side)
    gaps = sqrt(squared_gaps(theirs, first, Block(x, y, 0.0, 1.0, 0.0, 0.0))) - platoon.box.half_depth
    gaps = maximum(gaps, KEEP_AWAY)
    targets = plan.targets >> first & (gaps <= load_vector(plan.target_ranges, first))
    threats = plan.threats >> first & (gaps <= load_vector(plan.threat_ranges, first))
    rays = rays_to(x, y, load_vector(theirs.x, first), load_vector(theirs.y, first))
    seen = rays_in_sight(battle.terrain, rays, targets | threats, SIGHT_IN_WOODS)
    return gaps, targets & seen, threats & (seen | theirs.armoured >> first), seen


@inline
def _cost_of_fire(battle: Battle, platoon: Platoon, enemy: Platoon, gap: float, sees: bool, posture: Posture) -> float:
    weights, reach = battle.weights[platoon.side], weapons_for(battle, enemy, platoon).reach
    must_move = (gap > reach) | (not sees)
    kills = volley_at(battle, weights, enemy, platoon, min(gap, reach), must_move, enemy.is_pinned, posture)[1]
    return kills * enemy.threat_cost * (weights.position_unseen if must_move else 1.0)


@kernel
def trade_at(
    battle: Battle, platoon: Platoon, x: float, y: float, action: Action, most: float
) -> tuple[float, float, int]:
    """At a place: the value of its best volley, the cost of the enemy's next fire, and who would fire the most of it.

    It stops counting once the cost is over `most`. Call `survey_enemies` first.
    """
    weights, posture = battle.weights[platoon.side], _posture_at(battle, platoon, x, y, action)
    has_moved, vision = action != Action.STAY, sight_range(battle)
    shot, loss, worst, worst_loss = 0.0, 0.0, NOBODY, 0.0
    for first in range(0, index_of(battle, 1 - platoon.side).length, LANES):
        if not (battle.ai.plan.threats | battle.ai.plan.targets) >> first & ALL_LANES:
            continue
        gaps, targets, threats, seen = _look_from(battle, platoon, x, y, first)
        targets *= not posture.has_doubled
        waiting = targets | threats
        while waiting and loss <= most:
            lane, waiting = pop_lowest(waiting)
            enemy, gap = enemy_at(battle, platoon, first + lane), gaps[lane]
            if targets >> lane & ((gap <= vision) | team_at(battle, enemy.typical).has_fired):
                kills = volley_at(battle, weights, platoon, enemy, gap, has_moved, False, posture_of(battle, enemy))[1]
                shot = max(shot, kills * enemy.target_value)
            if threats >> lane & 1:
                cost = _cost_of_fire(battle, platoon, enemy, gap, (seen >> lane & 1 != 0) & (gap <= vision), posture)
                loss += cost
                if cost > worst_loss:
                    worst, worst_loss = enemy.number, cost
    return shot, loss, worst
