"""How the players size things up: what a volley or a charge would do, and how each objective stands.

These are quick estimates from one typical team of each platoon. No rule rests on them.
"""

import math

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY
from sim.games.flames_of_war.platoons import enemies_near, enemy_at, is_on_table
from sim.games.flames_of_war.rolls import chance_of, score_to_hit, score_to_save
from sim.games.flames_of_war.rulings import HOLDING_DISTANCE, LONG_RANGE
from sim.games.flames_of_war.shooting import HITS_TO_PIN, can_hurt, dice_of
from sim.games.flames_of_war.sight import is_concealed, is_gone_to_ground, is_in_sight, may_be_picked
from sim.games.flames_of_war.state import Battle, Objective, Platoon, Profile, platoon_at, profile_of, team_at
from sim.games.flames_of_war.terms import Duty, Kind, Role, Status
from sim.games.flames_of_war.victory import stands_on
from sim.jit import inline, kernel
from sim.tabletop.aabb import box_gap, squared_box_gap
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF

_PINNING = 14.0  # in points, as the worth of a team is
_BAILING = 0.25  # of a kill
_CLOSE = 3.0  # the range of defensive fire
_BESIDE = 6.0  # platoons so near the one charged are expected to join in


@kernel
def kill_chance(target: Profile, anti_tank: int, firepower: int, armour: int, has_cover: bool, is_quiet: bool) -> float:
    """Of one hit, with a bail-out counted as part of a kill."""
    kind, passes_firepower = target.kind, chance_of(firepower)
    if kind == Kind.TANK:
        through = 1 - chance_of(anti_tank - armour)
        glancing = 1 - chance_of(anti_tank - armour + 1) - through
        return through * passes_firepower + _BAILING * (through * (1 - passes_firepower) + glancing * passes_firepower)
    fails = 1 - chance_of(score_to_save(kind == Kind.GUN, is_quiet, False))
    return fails * passes_firepower if has_cover else fails


@inline
def volley(
    battle: Battle, platoon: Platoon, target: Platoon, gap: float, has_moved: bool, is_pinned: bool, is_charged: bool
) -> tuple[float, float]:
    """The hits and kills to be expected. A platoon that `is_charged` fires at teams that are out in the open."""
    team, hits, kills = team_at(battle, target.sample), 0.0, 0.0
    is_quiet = not is_charged and is_gone_to_ground(team)
    theirs, is_far = profile_of(battle, team), gap > LONG_RANGE
    ours = battle.profiles[platoon.hunter if target.is_armoured else platoon.main]
    teams = platoon.working if platoon.is_armoured else platoon.hunters if target.is_armoured else platoon.mains
    is_hidden = battle.is_dark if is_charged else is_concealed(battle, team)
    has_cover = not is_charged and (team.is_dug_in | team.in_cover | theirs.shield)
    armour = theirs.side if is_charged else theirs.front + int(is_far)
    for slot in range(ours.weapon_count):
        weapon = ours.weapons[slot]
        is_able, is_hasty = (gap <= weapon.reach) & can_hurt(weapon, theirs), weapon.is_slow & (has_moved | is_pinned)
        dice = is_able * teams * dice_of(weapon, has_moved, is_pinned) * (1 + int(target.has_doubled))
        scored = dice * chance_of(score_to_hit(target.hit_on, is_far, is_hidden, is_quiet, is_hasty))
        hits += scored
        kills += scored * kill_chance(theirs, weapon.anti_tank, weapon.firepower, armour, has_cover, is_quiet)
    return hits, min(kills, float(target.last - target.first))


@kernel
def worth_of_fire(target: Platoon, kills: float, pinning: float) -> float:
    """`pinning` is the chance that it pins the target."""
    is_news = not (target.is_armoured | target.is_pinned | target.is_shelled | (target.hits >= HITS_TO_PIN))
    pins = _PINNING * pinning * target.importance * (is_news & (target.role == Role.PLATOON))
    return target.importance * (kills * target.worth + pins)


@kernel
def has_line_to(battle: Battle, platoon: Platoon, target: Platoon) -> bool:
    """From middle to middle, or from either end."""
    if is_in_sight(battle, platoon.x, platoon.y, target.x, target.y):
        return True
    for end in range(2):
        side = (2 * end - 1) * battle.sides[platoon.side].forward
        x, to_x = platoon.box.x + side * platoon.box.half_width, target.box.x + side * target.box.half_width
        if is_in_sight(battle, x, platoon.y, to_x, target.y):
            return True
    return False


@kernel
def _chance_to_pin(hits: float) -> float:
    share = min(hits / (HITS_TO_PIN + 1), 1.0)
    return share * share


@kernel
def most_appealing(battle: Battle, platoon: Platoon, enemies: int, to_beat: float) -> int:
    """The best of a set of targets, or NOBODY. They are tried from the best down, since checking sight is dear."""
    choice = NOBODY
    while enemies:
        place, enemies = pop_lowest(enemies)
        target = enemy_at(battle, platoon, place)
        if target.appeal > to_beat:
            choice, to_beat = target.number, target.appeal
    return choice


@kernel
def best_shot(
    battle: Battle, platoon: Platoon, has_moved: bool, vision: float, passed_over: int
) -> tuple[int, float, float]:
    """The best target for direct fire, what the volley is worth, and its kills with pinning counted in."""
    waiting = enemies = enemies_near(battle, platoon, platoon.reach) & ~passed_over
    while waiting:
        place, waiting = pop_lowest(waiting)
        target = enemy_at(battle, platoon, place)
        gap, target.appeal = box_gap(platoon.box, target.box) + 0.5, 0.0
        if gap <= vision or team_at(battle, target.sample).has_fired:
            hits, kills = volley(battle, platoon, target, gap, has_moved, platoon.is_pinned, False)
            pinning = _chance_to_pin(target.hits + hits) - _chance_to_pin(float(target.hits))
            target.appeal = worth_of_fire(target, kills, pinning)
            target.effect = kills + 0.5 * pinning * (not target.is_armoured)
    choice = most_appealing(battle, platoon, enemies, 0.0)
    while choice != NOBODY:
        target = platoon_at(battle, choice)
        if may_be_picked(battle, target) and has_line_to(battle, platoon, target):
            return choice, target.appeal, target.effect
        enemies ^= 1 << target.place
        choice = most_appealing(battle, platoon, enemies, 0.0)
    return NOBODY, 0.0, 0.0


@kernel
def chance_to_close(battle: Battle, platoon: Platoon, prey: Platoon, expects_pin: bool) -> float:
    """That a charge gets through the defensive fire."""
    enemy, hits, kills = battle.sides[prey.side], 0.0, 0.0
    for number in range(enemy.first, enemy.last):
        other = platoon_at(battle, number)
        if is_on_table(other) and box_gap(other.box, prey.box) <= _BESIDE:
            is_prey = number == prey.number
            is_pinned = other.is_pinned or (is_prey and expects_pin and not other.is_armoured)
            more_hits, more_kills = volley(battle, other, platoon, _CLOSE, False, is_pinned, True)
            share = 0.9 if is_prey else 0.6
            hits, kills = hits + share * more_hits, kills + share * more_kills
    if platoon.is_armoured:
        margin = (min(platoon.working, 2) - 0.5 - 1.25 * kills) / math.sqrt(0.1 + 0.8 * kills)
    else:
        margin = (HITS_TO_PIN - 0.5 - hits) / math.sqrt(0.25 + 0.4 * hits)
    return 1 / (1 + math.exp(-1.7 * margin))


@kernel
def nearest_enemy(battle: Battle, platoon: Platoon) -> tuple[int, float]:
    enemy, nearest, least = battle.sides[1 - platoon.side], NOBODY, INF * INF
    for number in range(enemy.first, enemy.last):
        other = platoon_at(battle, number)
        square = squared_box_gap(platoon.box, other.box)
        if is_on_table(other) & (other.role != Role.OBSERVER) & (square < least):
            nearest, least = number, square
    return nearest, math.sqrt(least)


@kernel
def strength_of(platoon: Platoon) -> float:
    """In a fight for an objective, in points."""
    if platoon.duty == Duty.LOOKOUT:
        return 0.0
    return platoon.worth * (platoon.working + platoon.last - platoon.first) / (6 if platoon.duty == Duty.BATTERY else 2)


@kernel
def turns_to_reach(platoon: Platoon, objective: Objective) -> float:
    return max(box_gap(platoon.box, objective.at) - HOLDING_DISTANCE, 0.0) / max(platoon.pace, 0.5)


@inline
def _weigh(battle: Battle, platoon: Platoon) -> None:
    is_ready = is_on_table(platoon) & (platoon.role != Role.OBSERVER) & (platoon.working > 0)
    strength = platoon.strength = strength_of(platoon)
    platoon.manned, platoon.is_weighed = 0, True
    for index in range(battle.rules.objective_count):
        if is_ready:
            turns = platoon.turns_to[index] = turns_to_reach(platoon, battle.objectives[index])
            platoon.pressure_on[index] = strength / (1 + turns * turns / 2)
            platoon.manned |= int(stands_on(battle, platoon, battle.objectives[index]) and turns <= EPSILON) << index
        else:
            platoon.turns_to[index] = INF
            platoon.pressure_on[index] = strength / 2 * (platoon.status == Status.IN_AMBUSH)


@kernel
def weigh_objectives(battle: Battle) -> None:
    """Note each side's pressure on each objective: its strength, of which less counts the farther off it is."""
    for number in range(battle.sides[1].last):
        if not platoon_at(battle, number).is_weighed:
            _weigh(battle, platoon_at(battle, number))
    for side in range(2):
        for index in range(battle.rules.objective_count):
            objective, pressure, nearest, manned = battle.objectives[index], 0.0, INF, 0
            for number in range(battle.sides[side].first, battle.sides[side].last):
                platoon = platoon_at(battle, number)
                pressure, nearest = pressure + platoon.pressure_on[index], min(nearest, platoon.turns_to[index])
                manned |= platoon.manned
            objective.pressure[side], objective.nearest[side] = pressure, nearest
            objective.is_manned[side] = manned >> index & 1


@kernel
def deadlines(battle: Battle, side: int, objective: Objective) -> tuple[int, int]:
    """The last turn in which a side that takes the objective is sure to win by it, and the last in which it may."""
    rules, removable = battle.rules, 0
    sure = possible = rules.last_turn - 1
    if objective.is_removable:
        for index in range(rules.objective_count):
            removable += battle.objectives[index].is_present and battle.objectives[index].is_removable
        is_yet_to_remove = battle.core.side == side  # the attacker moves first, so this turn's removal lies ahead
        for index in range(rules.removal_count):
            if rules.removals[index] > battle.core.turn - int(is_yet_to_remove):
                sure, removable = min(sure, rules.removals[index] - 1), removable - 1
                if removable == 0:
                    possible = min(possible, rules.removals[index] - 1)
    return sure, possible
