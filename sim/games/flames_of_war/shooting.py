"""Direct fire: dice, the score to hit, sharing out the hits, and which save each team takes."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.flames_of_war.casualties import armour_save, count_losses, remove_losses, soft_save, suffer
from sim.games.flames_of_war.platoons import between, is_on_table, is_working, kind_of
from sim.games.flames_of_war.reports import report, report_deed, tally
from sim.games.flames_of_war.rolls import passes, score_to_hit, successes
from sim.games.flames_of_war.roster import MOST_ARMOUR, MOST_TEAMS_IN_UNIT
from sim.games.flames_of_war.rulings import LONG_RANGE, SCHUERZEN_FIREPOWER, SCHUERZEN_SAVE
from sim.games.flames_of_war.scenario import PRIORITIES
from sim.games.flames_of_war.sight import concealment, is_ahead
from sim.games.flames_of_war.state import (
    WEAPONS,
    Battle,
    Platoon,
    Profile,
    Team,
    Weapon,
    platoon_at,
    profile_of,
    team_at,
)
from sim.games.flames_of_war.terms import Counter, Effect, Happening, Kind
from sim.jit import inline, kernel, lowest_bit
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import direction

HITS_TO_PIN, MASSED_TEAMS = 5, 15
_HITS_TURRET, _PICKS_GUN_TANK = 4, 5
_FIRST, _LAST = -1, int((MOST_ARMOUR + 1) ** len(PRIORITIES))  # ranks beyond any that the priorities give
_MOST_HITS, _NO_CLAIM = 1 << 14, 1 << 61  # beyond any volley's, and beyond any team's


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
    is_digging = platoon.has_dug and not battle.rules.fire_after_digging
    return is_on_table(platoon) & (platoon.working > 0) & (not (platoon.has_doubled | is_digging))


@kernel
def _has_cover(battle: Battle, team: Team, shooter: Team) -> bool:
    is_shielded = profile_of(battle, team).shield & is_ahead(team.dx, team.dy, team, shooter)
    return team.is_dug_in | team.in_cover | is_shielded


@kernel
def _rank_targets(battle: Battle, platoon: Platoon, target: Platoon) -> None:
    """The shooter always names the guns, if there are any. An owner shields a gun tank unless it is picked out."""
    rules, shooter = battle.rules, team_at(battle, platoon.sample)
    picks_out = target.gun_tank != NOBODY and passes(battle, platoon, _PICKS_GUN_TANK)
    for index in range(target.first, target.last):
        team = team_at(battle, index)
        team.hits = 0
        team.rank = rules.named * (kind_of(battle, team) != Kind.GUN) + rules.working * (not is_working(team))
        team.rank += rules.near * (~target.near >> index - target.first & 1)
        team.rank += rules.weak * profile_of(battle, team).front
        team.rank += rules.exposed * (not target.is_armoured and _has_cover(battle, team, shooter))
        if team.profile == target.gun_tank and is_working(team):
            team.rank = _FIRST if picks_out else _LAST


@inline
def _claim(team: Team) -> int:
    """To be spared the next hit: the hits of this type that it has, then those in all, then its rank."""
    return (team.hits_of_type * _MOST_HITS + team.hits) * (_LAST - _FIRST + 1) + team.rank - _FIRST


@kernel
def allocate(battle: Battle, shooter: Team, reach: float, target: Platoon) -> Team:
    """The valid target with the least claim. Among equals the leader is last."""
    least = _NO_CLAIM
    for index in range(target.first, target.last):
        team = team_at(battle, index)
        is_valid = (shooter.targets >> index - target.first) & (between(shooter, team) <= reach + EPSILON)
        least = min(least, _claim(team) * MOST_TEAMS_IN_UNIT + target.last - 1 - index + _NO_CLAIM * (1 - is_valid))
    team = team_at(battle, target.last - 1 - least % MOST_TEAMS_IN_UNIT)
    team.hits, team.hits_of_type = team.hits + 1, team.hits_of_type + 1
    return team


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
    armour = (profile.front if is_front else profile.side) + (between(shooter, tank) > LONG_RANGE + EPSILON)
    effect = armour_save(battle, target, armour, weapon.anti_tank, weapon.firepower)
    has_skirts = profile.schuerzen and not is_front and weapon.firepower >= SCHUERZEN_FIREPOWER
    return Effect.NONE if effect != Effect.NONE and has_skirts and passes(battle, target, SCHUERZEN_SAVE) else effect


@kernel
def _aim(battle: Battle, team: Team, target: Platoon) -> None:
    """A turret turns to its target, and so does a gun with its shield."""
    team.has_fired = True
    if kind_of(battle, team) != Kind.INFANTRY:
        team.turret_x, team.turret_y, _ = direction(target.x - team.x, target.y - team.y)
        if kind_of(battle, team) == Kind.GUN:
            team.dx, team.dy = team.turret_x, team.turret_y


@kernel
def _alike(battle: Battle, platoon: Platoon, teams: int) -> int:
    """Those of a set of teams that are of the same kind as its first."""
    profile, alike = team_at(battle, platoon.first + lowest_bit(teams)).profile, 0
    for place in range(platoon.last - platoon.first):
        alike |= int(team_at(battle, platoon.first + place).profile == profile) << place
    return alike & teams


@kernel
def _begin_type(battle: Battle, target: Platoon) -> None:
    for index in range(target.first, target.last):
        team_at(battle, index).hits_of_type = 0


@kernel
def shoot(
    battle: Battle, tables: Tables, platoon: Platoon, target: Platoon, valid: int, on_the_move: bool, main_guns: bool
) -> None:
    """Fire at the valid targets of a survey. Out of turn it is defensive fire.

    A platoon that means to assault fires `on_the_move`. Tanks with silent `main_guns` have more machine-gun dice.
    """
    is_defensive, typical = platoon.side != battle.core.side, battle.profiles[target.main]
    is_concealed, is_quiet = concealment(battle, target, valid)
    rolled, hits, bailed = 0, 0, target.last - target.first - target.fighting
    if not target.hits:
        target.pins_at = hits_to_pin(battle, target)
    for slot in range(WEAPONS if platoon.is_armoured else 1):
        waiting = platoon.shooters
        while waiting:
            firing = waiting if slot else _alike(battle, platoon, waiting)  # machine-guns of a calibre are one type
            waiting, hits_before = waiting ^ firing, hits
            while firing:
                place, firing = pop_lowest(firing)
                team = team_at(battle, platoon.first + place)
                weapon = profile_of(battle, team).weapons[slot]
                has_moved = (team.has_moved | on_the_move) & (not is_defensive)
                is_able = (team.nearest <= weapon.reach + EPSILON) & can_hurt(weapon, typical)
                dice = dice_of(weapon, has_moved, platoon.is_pinned) if is_able else 0
                if slot == 0:
                    team.fires_main = dice > 0 and main_guns
                    dice *= team.fires_main
                elif is_able and not team.fires_main:
                    dice = weapon.alone
                is_far, is_hasty = team.nearest > LONG_RANGE + EPSILON, weapon.is_slow & (has_moved | platoon.is_pinned)
                needed = score_to_hit(target.hit_on, is_far, is_concealed, is_quiet, is_hasty)
                if not dice or needed > 6:
                    continue
                _aim(battle, team, target)
                is_halted = (slot == 0) & (not has_moved) & ((weapon.halted > weapon.moving) | weapon.is_slow)
                platoon.fired_in_full |= is_halted
                dice *= 1 + int(target.has_doubled)
                rolled += dice
                for _ in range(successes(battle, platoon, dice, needed)):
                    if hits == 0:
                        _rank_targets(battle, platoon, target)
                    if hits == hits_before:
                        _begin_type(battle, target)
                    _hit(battle, tables, team, weapon, target, is_defensive)
                    hits += 1
    if rolled:
        platoon.fired_at, target.hits = target.number, target.hits + hits
        _close_volley(battle, tables, platoon, target, rolled, hits, bailed)


@kernel
def _hit(battle: Battle, tables: Tables, shooter: Team, weapon: Weapon, target: Platoon, is_defensive: bool) -> None:
    team = allocate(battle, shooter, weapon.reach, target)
    if target.is_armoured:
        effect = _effect_on_tank(battle, shooter, weapon, target, team, is_defensive)
    else:
        has_cover = _has_cover(battle, team, shooter)
        effect = soft_save(battle, target, team, has_cover, weapon.firepower, weapon.breakthrough)
    suffer(battle, tables, target, team, effect)


@kernel
def _close_volley(
    battle: Battle, tables: Tables, platoon: Platoon, target: Platoon, dice: int, hits: int, bailed_before: int
) -> None:
    has_losses, bailed = target.has_losses, 0
    kills = count_losses(battle, target.side) if has_losses else 0
    for index in range(target.first, target.last if has_losses else target.first):
        bailed += team_at(battle, index).is_bailed_out & (not team_at(battle, index).is_destroyed)
    kind = Happening.SHOOT if platoon.side == battle.core.side else Happening.DEFENSIVE_FIRE
    report(battle, tables, kind, platoon, target, (dice, hits, kills, max(bailed - bailed_before, 0)))
    tally(battle, tables, Counter.VOLLEYS, platoon.side, 1)
    tally(battle, tables, Counter.HITS, platoon.side, hits)
    platoon.kills += kills
    if has_losses:
        remove_losses(battle, tables, target.side)


@kernel
def hits_to_pin(battle: Battle, platoon: Platoon) -> int:
    infantry = 0
    for index in range(platoon.first, platoon.last if platoon.is_massed else platoon.first):
        infantry += kind_of(battle, team_at(battle, index)) == Kind.INFANTRY
    return 2 * HITS_TO_PIN if infantry >= MASSED_TEAMS else HITS_TO_PIN


@kernel
def pin(battle: Battle, tables: Tables, platoon: Platoon) -> None:
    if is_on_table(platoon) and not (platoon.is_armoured or platoon.is_pinned):
        platoon.is_pinned = True
        tally(battle, tables, Counter.PLATOONS_PINNED, platoon.side, 1)
        report_deed(battle, tables, Happening.PIN, platoon, 0, 0)


@kernel
def pin_targets(battle: Battle, tables: Tables, side: int) -> None:
    """After all the shooting at a side. Saved hits count, and one from artillery is enough."""
    for number in range(battle.sides[side].first, battle.sides[side].last):
        platoon = platoon_at(battle, number)
        if platoon.is_shelled or (platoon.hits and platoon.hits >= platoon.pins_at):
            pin(battle, tables, platoon)
        platoon.is_shelled = False
