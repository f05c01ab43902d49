"""What a platoon shoots at, with which weapons, and when it holds its fire.

The estimates are quick ones, from one typical team of each platoon. No rule depends on them.
"""

import math
from typing import NamedTuple

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY
from sim.games.flames_of_war.ai.evaluation import stance_of
from sim.games.flames_of_war.ai.weights import Weights
from sim.games.flames_of_war.enums import Action, Change, Duty, Kind, Role
from sim.games.flames_of_war.rules.distances import LONG_RANGE
from sim.games.flames_of_war.rules.line_of_sight import is_concealed, is_gone_to_ground, is_in_sight, may_be_targeted
from sim.games.flames_of_war.rules.pinning import HITS_TO_PIN
from sim.games.flames_of_war.rules.platoon_index import enemies_near, enemy_at
from sim.games.flames_of_war.rules.rolls import chance_of, score_to_hit, score_to_save
from sim.games.flames_of_war.rules.shooting import can_hurt, dice_of
from sim.games.flames_of_war.state import Battle, platoon_at, profile_of, team_at, team_count
from sim.games.flames_of_war.troop_state import Platoon, Profile
from sim.jit import inline, kernel, unsigned
from sim.tabletop.aabb import box_gap
from sim.tabletop.geometry import INF

_MEAN_DIE = 3.5


class Posture(NamedTuple):
    """How a platoon stands as a target."""

    is_hidden: bool
    is_gone_to_ground: bool
    in_cover: bool
    is_charging: bool  # so that it is hit in the side, and a gun's shield does not count
    has_doubled: bool


@kernel
def kill_chance(
    weights: Weights, target: Profile, anti_tank: int, firepower: int, armour: int, in_cover: bool, gone_to_ground: bool
) -> float:
    """The chance that one hit kills, with a bail-out counted as part of a kill."""
    confirms = chance_of(firepower)
    if target.kind == Kind.TANK:
        through = 1 - chance_of(anti_tank - armour)
        glancing = 1 - chance_of(anti_tank - armour + 1) - through
        return through * confirms + weights.fire_bail_out * (through * (1 - confirms) + glancing * confirms)
    fails = 1 - chance_of(score_to_save(target.kind == Kind.GUN, gone_to_ground, False))
    return fails * confirms if in_cover else fails


@inline
def sight_range(battle: Battle) -> float:
    """How far a platoon can expect to see."""
    return _MEAN_DIE * battle.settings.night_sight if battle.is_dark else INF


@inline
def weapons_for(battle: Battle, platoon: Platoon, target: Platoon) -> Profile:
    """The kind of team that does the platoon's firing at this target."""
    return battle.profiles[unsigned(platoon.anti_tank_profile if target.is_armoured else platoon.main_profile)]


@inline
def posture_of(battle: Battle, platoon: Platoon) -> Posture:
    team = team_at(battle, platoon.typical)
    in_cover = team.is_dug_in | team.in_cover
    return Posture(is_concealed(battle, team), is_gone_to_ground(team), in_cover, False, platoon.has_doubled)


@inline
def volley_at(
    battle: Battle,
    weights: Weights,
    platoon: Platoon,
    target: Platoon,
    gap: float,
    has_moved: bool,
    is_pinned: bool,
    posture: Posture,
) -> tuple[float, float]:
    """The hits and kills to be expected of a platoon's fire."""
    ours, theirs = weapons_for(battle, platoon, target), profile_of(battle, team_at(battle, target.typical))
    is_hidden, gone_to_ground, is_far, hits, kills = (
        posture.is_hidden,
        posture.is_gone_to_ground,
        gap > LONG_RANGE,
        0.0,
        0.0,
    )
    suited = platoon.anti_tank_teams if target.is_armoured else platoon.main_teams
    teams = platoon.working if platoon.is_armoured else suited
    in_cover = posture.in_cover | (theirs.shield & (not posture.is_charging))
    armour = theirs.side if posture.is_charging else theirs.front + int(is_far)
    for slot in range(ours.weapon_count):
        gun = ours.weapons[slot]
        is_able, has_rof_penalty = (gap <= gun.reach) & can_hurt(gun, theirs), gun.has_rof_1 & (has_moved | is_pinned)
        dice = is_able * teams * dice_of(gun, has_moved, is_pinned) * (1 + int(posture.has_doubled))
        scored = dice * chance_of(score_to_hit(target.hit_on, is_far, is_hidden, gone_to_ground, has_rof_penalty))
        hits += scored
        kills += scored * kill_chance(weights, theirs, gun.anti_tank, gun.firepower, armour, in_cover, gone_to_ground)
    return hits, min(kills, float(team_count(target)))


@inline
def kill_value(weights: Weights, target: Platoon) -> float:
    """Of destroying one of its teams: the team's points, and a share of what it is worth to break the platoon."""
    kills_to_break = max(target.fighting - target.destroyed, 0) // 2 + 1
    kind = weights.target_tanks * target.is_armoured + weights.target_guns * (target.duty == Duty.SUPPORT)
    breaking = weights.target_break * (target.role == Role.PLATOON) / kills_to_break
    return target.team_value[1 - target.side] * (1 + kind) + breaking


@kernel
def fire_value(weights: Weights, target: Platoon, kills: float, pin_chance: float) -> float:
    can_pin = not (target.is_armoured | target.is_pinned | target.is_shelled | (target.hits >= HITS_TO_PIN))
    pins = weights.fire_pin_points * pin_chance * target.importance * (can_pin & (target.role == Role.PLATOON))
    is_moving = (target.order.action == Action.MOVE) | (target.order.action == Action.DOUBLE)
    pins *= 1 + weights.fire_pin_advancing * (is_moving & (target.duty == Duty.INFANTRY))
    return target.importance * (kills * kill_value(weights, target) + pins)


@kernel
def has_line_to(battle: Battle, platoon: Platoon, target: Platoon) -> bool:
    """Whether there is a line of sight from middle to middle, or at either end."""
    if is_in_sight(battle, platoon.x, platoon.y, target.x, target.y):
        return True
    for end in range(2):
        side = (2 * end - 1) * battle.sides[platoon.side].forward
        x, to_x = platoon.box.x + side * platoon.box.half_width, target.box.x + side * target.box.half_width
        if is_in_sight(battle, x, platoon.y, to_x, target.y):
            return True
    return False


@kernel
def _pin_chance(weights: Weights, hits: float) -> float:
    share = min(hits / weights.fire_pin_hits, 1.0)
    return share * share


@kernel
def best_scored(battle: Battle, platoon: Platoon, enemies: int, to_beat: float) -> int:
    """The enemy of a set with the highest `score` above `to_beat`, or NOBODY.

    Targets are tried from the best down, since checking sight is slow.
    """
    choice = NOBODY
    while enemies:
        place, enemies = pop_lowest(enemies)
        target = enemy_at(battle, platoon, place)
        if target.score > to_beat:
            choice, to_beat = target.number, target.score
    return choice


@kernel
def best_shot(
    battle: Battle, platoon: Platoon, has_moved: bool, vision: float, excluded: int
) -> tuple[int, float, float]:
    """The best target for direct fire, the value of the volley, and its kills with pinning counted in."""
    weights = battle.weights[platoon.side]
    waiting = enemies = enemies_near(battle, platoon, platoon.reach) & ~excluded
    while waiting:
        place, waiting = pop_lowest(waiting)
        target = enemy_at(battle, platoon, place)
        gap, target.score = box_gap(platoon.box, target.box) + weights.fire_range_margin, 0.0
        if gap <= vision or team_at(battle, target.typical).has_fired:
            posture = posture_of(battle, target)
            hits, kills = volley_at(battle, weights, platoon, target, gap, has_moved, platoon.is_pinned, posture)
            pin_chance = _pin_chance(weights, target.hits + hits) - _pin_chance(weights, float(target.hits))
            target.score = fire_value(weights, target, kills, pin_chance)
            target.expected_kills = kills + weights.fire_pin_kills * pin_chance * (not target.is_armoured)
    choice = best_scored(battle, platoon, enemies, 0.0)
    while choice != NOBODY:
        target = platoon_at(battle, choice)
        if may_be_targeted(battle, target) and has_line_to(battle, platoon, target):
            return choice, target.score, target.expected_kills
        enemies ^= 1 << target.place
        choice = best_scored(battle, platoon, enemies, 0.0)
    return NOBODY, 0.0, 0.0


@kernel
def choose_target(battle: Battle, platoon: Platoon, vision: float, excluded: int) -> tuple[int, float]:
    """The best target and its value, or NOBODY if a concealed platoon does better to stay gone to ground."""
    team, change, side = team_at(battle, platoon.typical), stance_of(battle, platoon), platoon.side
    choice, value, kills = best_shot(battle, platoon, team.has_moved, vision, excluded)
    if choice == NOBODY or change == Change.BOLD or team.has_moved or not is_concealed(battle, team):
        return choice, value
    weights = battle.weights[side]
    patience = weights.fire_hold_tanks if platoon.is_armoured else weights.fire_hold_guns
    patience = weights.fire_hold_infantry if platoon.duty == Duty.INFANTRY else patience
    patience += weights.fire_hold_guard * (side == battle.settings.defender and platoon.occupies != 0)
    caution = math.exp(patience) * (weights.careful_hold_fire if change == Change.CAREFUL else 1.0)
    return (NOBODY, 0.0) if kills < caution * battle.sides[side].tactics.hold_fire else (choice, value)


@kernel
def prefers_machine_guns(battle: Battle, platoon: Platoon, target: Platoon) -> bool:
    """Tanks that have moved get more dice from their machine-guns, which is better against teams in the open."""
    team, has_machine_guns = team_at(battle, target.typical), battle.profiles[platoon.main_profile].weapon_count > 1
    is_in_the_open = not (target.is_armoured or team.is_dug_in or team.in_cover or profile_of(battle, team).shield)
    has_moved = platoon.side == battle.core.side and team_at(battle, platoon.typical).has_moved
    is_close = box_gap(platoon.box, target.box) < battle.weights[platoon.side].fire_machine_gun_range
    return is_in_the_open and is_close and has_moved and has_machine_guns
