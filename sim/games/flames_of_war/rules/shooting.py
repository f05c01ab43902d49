"""Direct fire: the dice, the score to hit, and which save each team takes."""

from sim.engine.bits import pop_lowest
from sim.engine.state import Tables
from sim.games.flames_of_war.enums import Counter, Effect, EventKind, Kind
from sim.games.flames_of_war.rules.casualties import (
    apply_effect,
    armour_save,
    count_losses,
    remove_losses,
    unarmoured_save,
)
from sim.games.flames_of_war.rules.distances import LONG_RANGE
from sim.games.flames_of_war.rules.events import log_event, tally
from sim.games.flames_of_war.rules.hit_allocation import allocate_hit, has_cover_from, rank_targets
from sim.games.flames_of_war.rules.line_of_sight import concealment, is_ahead
from sim.games.flames_of_war.rules.pinning import hits_to_pin
from sim.games.flames_of_war.rules.platoons import is_on_table, kind_of, team_distance
from sim.games.flames_of_war.rules.rolls import passes, score_to_hit, successes
from sim.games.flames_of_war.rules.target_numbers import SCHUERZEN_FIREPOWER, SCHUERZEN_SAVE
from sim.games.flames_of_war.state import Battle, profile_of, team_at, team_count, team_range
from sim.games.flames_of_war.troop_state import WEAPONS, Platoon, Profile, Team, Weapon
from sim.jit import kernel, lowest_bit
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import direction

_HITS_TURRET = 4


@kernel
def can_hurt(weapon: Weapon, target: Profile) -> bool:
    """A weapon that could do nothing holds its fire."""
    return weapon.anti_tank > min(target.side, target.front) if target.kind == Kind.TANK else not weapon.no_he


@kernel
def dice_of(weapon: Weapon, has_moved: bool, is_pinned: bool) -> int:
    dice = weapon.moving if has_moved else weapon.halted
    return min(dice, weapon.pinned) if is_pinned else dice


@kernel
def may_shoot(battle: Battle, platoon: Platoon) -> bool:
    is_digging = platoon.has_dug and not battle.settings.fire_after_digging
    return is_on_table(platoon) & (platoon.working > 0) & (not (platoon.has_doubled | is_digging))


@kernel
def _effect_on_tank(
    battle: Battle, shooter: Team, weapon: Weapon, target: Platoon, tank: Team, on_side: bool
) -> Effect:
    profile, is_front = profile_of(battle, tank), False
    if not on_side:
        is_front = is_ahead(tank.dx, tank.dy, tank, shooter)
        by_turret = is_ahead(tank.turret_x, tank.turret_y, tank, shooter)
        if by_turret != is_front and not profile.hull_gun and passes(battle, target, _HITS_TURRET):
            is_front = by_turret
    armour = (profile.front if is_front else profile.side) + (team_distance(shooter, tank) > LONG_RANGE + EPSILON)
    effect = armour_save(battle, target, armour, weapon.anti_tank, weapon.firepower)
    has_schuerzen = profile.schuerzen and not is_front and weapon.firepower >= SCHUERZEN_FIREPOWER
    return Effect.NONE if effect != Effect.NONE and has_schuerzen and passes(battle, target, SCHUERZEN_SAVE) else effect


@kernel
def _aim(battle: Battle, team: Team, target: Platoon) -> None:
    """A turret turns to its target, and so does a gun with its shield."""
    team.has_fired = True
    if kind_of(battle, team) != Kind.INFANTRY:
        team.turret_x, team.turret_y, _ = direction(target.x - team.x, target.y - team.y)
        if kind_of(battle, team) == Kind.GUN:
            team.dx, team.dy = team.turret_x, team.turret_y


@kernel
def _same_profile(battle: Battle, platoon: Platoon, teams: int) -> int:
    """Those of a set of teams that are of the same kind as its first."""
    profile, alike = team_at(battle, platoon.first + lowest_bit(teams)).profile, 0
    for place in range(team_count(platoon)):
        alike |= int(team_at(battle, platoon.first + place).profile == profile) << place
    return alike & teams


@kernel
def _begin_weapon_type(battle: Battle, target: Platoon) -> None:
    for index in team_range(target):
        team_at(battle, index).hits_of_type = 0


@kernel
def shoot(
    battle: Battle, tables: Tables, platoon: Platoon, target: Platoon, valid: int, on_the_move: bool, main_guns: bool
) -> None:
    """Fire at the `valid` teams that `find_valid_targets` gave. Out of turn it is defensive fire.

    A platoon that means to assault fires `on_the_move`. Tanks with silent `main_guns` have more machine-gun dice.
    """
    is_defensive, theirs = platoon.side != battle.core.side, battle.profiles[target.main_profile]
    is_concealed, gone_to_ground = concealment(battle, target, valid)
    rolled, hits, bailed = 0, 0, team_count(target) - target.fighting
    if not target.hits:
        target.pins_at = hits_to_pin(battle, target)
    for slot in range(WEAPONS if platoon.is_armoured else 1):
        waiting = platoon.shooters
        while waiting:
            firing = waiting if slot else _same_profile(battle, platoon, waiting)  # a calibre of MG is one type
            waiting, hits_before = waiting ^ firing, hits
            while firing:
                place, firing = pop_lowest(firing)
                team = team_at(battle, platoon.first + place)
                weapon = profile_of(battle, team).weapons[slot]
                has_moved = (team.has_moved | on_the_move) & (not is_defensive)
                is_able = (team.nearest <= weapon.reach + EPSILON) & can_hurt(weapon, theirs)
                dice = dice_of(weapon, has_moved, platoon.is_pinned) if is_able else 0
                if slot == 0:
                    team.fires_main = dice > 0 and main_guns
                    dice *= team.fires_main
                elif is_able and not team.fires_main:
                    dice = weapon.alone
                is_far = team.nearest > LONG_RANGE + EPSILON
                has_rof_penalty = weapon.has_rof_1 & (has_moved | platoon.is_pinned)
                needed = score_to_hit(target.hit_on, is_far, is_concealed, gone_to_ground, has_rof_penalty)
                if not dice or needed > 6:
                    continue
                _aim(battle, team, target)
                is_halted = (slot == 0) & (not has_moved) & ((weapon.halted > weapon.moving) | weapon.has_rof_1)
                platoon.fired_in_full |= is_halted
                dice *= 1 + int(target.has_doubled)
                rolled += dice
                for _ in range(successes(battle, platoon, dice, needed)):
                    if hits == 0:
                        rank_targets(battle, platoon, target)
                    if hits == hits_before:
                        _begin_weapon_type(battle, target)
                    _hit(battle, tables, team, weapon, target, is_defensive)
                    hits += 1
    if rolled:
        platoon.fired_at, target.hits = target.number, target.hits + hits
        _end_volley(battle, tables, platoon, target, rolled, hits, bailed)


@kernel
def _hit(battle: Battle, tables: Tables, shooter: Team, weapon: Weapon, target: Platoon, is_defensive: bool) -> None:
    team = allocate_hit(battle, shooter, weapon.reach, target)
    if target.is_armoured:
        effect = _effect_on_tank(battle, shooter, weapon, target, team, is_defensive)
    else:
        has_cover = has_cover_from(battle, team, shooter)
        effect = unarmoured_save(battle, target, team, has_cover, weapon.firepower, weapon.breakthrough)
    apply_effect(battle, tables, target, team, effect)


@kernel
def _end_volley(
    battle: Battle, tables: Tables, platoon: Platoon, target: Platoon, dice: int, hits: int, bailed_before: int
) -> None:
    has_losses, bailed = target.has_losses, 0
    kills = count_losses(battle, target.side) if has_losses else 0
    for index in range(target.first, target.end if has_losses else target.first):
        bailed += team_at(battle, index).is_bailed_out & (not team_at(battle, index).is_destroyed)
    kind = EventKind.SHOOT if platoon.side == battle.core.side else EventKind.DEFENSIVE_FIRE
    log_event(battle, tables, kind, platoon, target, (dice, hits, kills, max(bailed - bailed_before, 0)))
    tally(battle, tables, Counter.VOLLEYS, platoon.side, 1)
    tally(battle, tables, Counter.HITS, platoon.side, hits)
    platoon.kills += kills
    if has_losses:
        remove_losses(battle, tables, target.side)
