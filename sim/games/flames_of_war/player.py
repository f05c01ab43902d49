"""Decisions in the Shooting and Assault steps, and on morale. Moves are in `manoeuvre`, and the rest in `staff`."""

from sim.engine.players import pick_any, plays_at_random
from sim.engine.state import NOBODY
from sim.games.flames_of_war.appraisal import best_shot, chance_to_close, deadlines, kill_chance, worth_of_fire
from sim.games.flames_of_war.artillery import (
    UNSEEN,
    guns_ready,
    may_repeat,
    may_shell,
    score_to_range_in,
    teams_near,
    template,
)
from sim.games.flames_of_war.platoons import (
    apart,
    is_on_table,
    is_within,
    nearest_team,
    platoons_destroyed,
    platoons_on_table,
)
from sim.games.flames_of_war.rolls import chance_of, score_to_hit
from sim.games.flames_of_war.rulings import CHARGE, LONG_RANGE
from sim.games.flames_of_war.sight import is_concealed, is_gone_to_ground, may_be_picked
from sim.games.flames_of_war.state import Battle, Change, Platoon
from sim.games.flames_of_war.terms import Role
from sim.games.flames_of_war.victory import can_take, stands_on
from sim.jit import kernel

_NO_CHANCE = 2.0
_CAREFUL_ODDS = 0.7
_UNDER_A_TEMPLATE = 4


@kernel
def tosses_coin(battle: Battle) -> bool:
    return pick_any(battle.core, 2) == 0


@kernel
def line_up_charge(battle: Battle, platoon: Platoon) -> None:
    """After moving: keep a prey that is within reach, and tell the other platoons to pin it."""
    order, enemy = platoon.order, battle.sides[1 - platoon.side]
    if plays_at_random(battle.core, platoon.side):
        order.prey, found = NOBODY, 1
        for number in range(enemy.first, enemy.last):
            if is_on_table(battle.platoons[number]) and is_within(
                battle, platoon, battle.platoons[number], CHARGE, True
            ):
                found += 1
                order.prey = number if pick_any(battle.core, found) == 0 else order.prey
    elif order.prey != NOBODY and is_within(battle, platoon, battle.platoons[order.prey], CHARGE, True):
        battle.platoons[order.prey].importance += 1.0
    else:
        order.prey = NOBODY


@kernel
def choose_target(battle: Battle, platoon: Platoon, vision: float) -> tuple[int, float]:
    """An enemy that has not been passed over, or NOBODY; and what firing at it is worth."""
    enemy, prey, team = battle.sides[1 - platoon.side], platoon.order.prey, battle.teams[platoon.sample]
    if prey != NOBODY and is_on_table(battle.platoons[prey]):
        may_fire = not battle.platoons[prey].is_passed_over and may_be_picked(battle, battle.platoons[prey])
        return prey if may_fire else NOBODY, 0.0
    if plays_at_random(battle.core, platoon.side):
        choice, found = NOBODY, 1
        for number in range(enemy.first, enemy.last):
            target = battle.platoons[number]
            is_open = (
                is_on_table(target) and not target.is_passed_over and apart(platoon.box, target.box) <= platoon.reach
            )
            if is_open and may_be_picked(battle, target):
                found += 1
                choice = number if pick_any(battle.core, found) == 0 else choice
        return choice, 0.0
    choice, worth, effect = best_shot(battle, platoon, team.has_moved, vision)
    mood = 0.0 if battle.idea.change == Change.BOLD else 3.0 if battle.idea.change == Change.CAREFUL else 1.0
    is_hiding = not team.has_moved and is_concealed(battle, team)
    if is_hiding and effect < mood * battle.sides[platoon.side].tactics.hold_fire:
        return NOBODY, 0.0
    return choice, worth


@kernel
def fires_main_guns(battle: Battle, platoon: Platoon, target: Platoon) -> bool:
    """Tanks leave infantry in the open to their machine-guns, if that gives more dice."""
    if not platoon.is_armoured:
        return True
    if plays_at_random(battle.core, platoon.side):
        return tosses_coin(battle)
    team, profile = battle.teams[target.sample], battle.profiles[platoon.main]
    is_in_the_open = not (target.is_armoured or team.is_dug_in or team.in_cover or battle.profiles[team.profile].shield)
    is_hurried = platoon.side == battle.core.side and battle.teams[platoon.sample].has_moved
    is_close = apart(platoon.box, target.box) < LONG_RANGE - 2
    return not (is_in_the_open and is_close and is_hurried and profile.weapon_count > 1)


@kernel
def _worth_of_shelling(battle: Battle, platoon: Platoon, target: Platoon) -> float:
    team, battery = battle.teams[target.sample], platoon.battery
    needed = score_to_hit(target.hit_on, False, is_concealed(battle, team), is_gone_to_ground(team), False)
    misses = 1 - chance_of(needed + int(battle.is_dark))
    ranges_in = 1.0 if may_repeat(battle, platoon, team) else 1 - misses * misses * misses
    hits = min(target.last - target.first, _UNDER_A_TEMPLATE) * chance_of(platoon.skill + 1)
    top, has_cover = battle.profiles[team.profile].top, team.is_dug_in or team.in_cover
    kills = hits * kill_chance(battle, team, battery.anti_tank, battery.firepower, top, has_cover)
    return ranges_in * worth_of_fire(target, kills, min(hits / 2, 0.9))


@kernel
def choose_aim(battle: Battle, platoon: Platoon, to_beat: float) -> tuple[int, int, bool]:
    """The platoon and the team that a battery bombards, and whether with its wider template. NOBODY for none."""
    enemy, guns, at_random = (
        battle.sides[1 - platoon.side],
        guns_ready(battle, platoon),
        plays_at_random(battle.core, platoon.side),
    )
    choice, aim, best = NOBODY, NOBODY, float(pick_any(battle.core, 1000)) if at_random else to_beat
    for number in range(enemy.first, enemy.last if guns else enemy.first):
        target = battle.platoons[number]
        if not is_on_table(target):
            continue
        worth = float(pick_any(battle.core, 1000)) if at_random else _worth_of_shelling(battle, platoon, target)
        for attempt in range(3 if worth > best else 0):  # its middle, and then each end
            x = target.x + battle.sides[platoon.side].forward * target.box.half_width * (0, 1, -1)[attempt]
            index = nearest_team(battle, target, x, target.y, False)[0]
            if at_random:
                index = target.first + pick_any(battle.core, target.last - target.first)
            if _may_aim(battle, platoon, target, index, False):
                choice, aim, best = number, index, worth
                break
    if choice == NOBODY or not 6 <= guns <= 13 or not _may_aim(battle, platoon, battle.platoons[choice], aim, True):
        return choice, aim, False
    x, y = battle.teams[aim].x, battle.teams[aim].y
    narrow = teams_near(battle, 1 - platoon.side, template(guns, False, x, y)[0], 0.0)
    wide = teams_near(battle, 1 - platoon.side, template(guns, True, x, y)[0], 0.0)
    return choice, aim, tosses_coin(battle) if at_random else wide > 1.5 * narrow


@kernel
def _may_aim(battle: Battle, platoon: Platoon, target: Platoon, index: int, is_wide: bool) -> bool:
    aim, battery = battle.teams[index], platoon.battery
    is_repeat = may_repeat(battle, platoon, aim)
    x, y = (battery.x, battery.y) if is_repeat else (aim.x, aim.y)
    needed = score_to_range_in(battle, platoon, target, aim)
    is_spotted = needed < UNSEEN if is_repeat else needed <= 6
    return is_spotted and may_shell(battle, platoon, template(guns_ready(battle, platoon), is_wide, x, y)[0])


@kernel
def charging_odds(battle: Battle, platoon: Platoon, prey: Platoon) -> float:
    """The least chance of passing the defensive fire at which it charges. At the last moment any will do."""
    objective, change = battle.objectives[platoon.task], battle.idea.change
    sure, possible = deadlines(battle, platoon.side, objective)
    if can_take(objective, platoon.side) and (battle.core.turn == sure or battle.core.turn >= possible):
        return 0.0
    if prey.is_armoured and (platoon.is_armoured or not platoon.hunters):
        return _NO_CHANCE
    usual = battle.sides[platoon.side].tactics.assault_at
    return 0.0 if change == Change.BOLD else max(usual, _CAREFUL_ODDS) if change == Change.CAREFUL else usual


@kernel
def charges(battle: Battle, platoon: Platoon, prey: Platoon) -> bool:
    """Now that the shooting is over."""
    if plays_at_random(battle.core, platoon.side):
        return True
    return chance_to_close(battle, platoon, prey, False) >= charging_odds(battle, platoon, prey)


@kernel
def counterattacks(battle: Battle, platoon: Platoon, distance: float) -> bool:
    """Troops who can hardly hurt tanks get away from them, unless there is an objective to lose."""
    if plays_at_random(battle.core, platoon.side):
        return tosses_coin(battle)
    if distance > CHARGE + (battle.rules.assault_reach if battle.profiles[platoon.main].is_on_foot else 0.0):
        return False
    enemy, is_outmatched = battle.sides[1 - platoon.side], False
    for number in range(enemy.first, enemy.last):
        is_outmatched |= battle.platoons[number].is_engaged and battle.platoons[number].is_armoured
    if not is_outmatched or platoon.pace < CHARGE or (platoon.hunters > 0 and not platoon.is_armoured):
        return True
    objective = battle.objectives[platoon.task]
    return objective.is_present and stands_on(battle, platoon, objective)


@kernel
def consolidates(battle: Battle, platoon: Platoon) -> bool:
    """Whether the winner of an assault moves on, as its order then says."""
    order, objective = platoon.order, battle.objectives[platoon.task]
    if plays_at_random(battle.core, platoon.side):
        return tosses_coin(battle)
    order.x, order.y, order.spread, order.clears = objective.at.x, objective.at.y, 0.6, False
    is_placed = battle.teams[platoon.sample].is_dug_in or stands_on(battle, platoon, objective)
    return platoon.role == Role.PLATOON and not is_placed and platoon.battery.reach == 0


@kernel
def lends_reroll(battle: Battle, platoon: Platoon) -> bool:
    """When a company test draws near, the commander risks himself only for a platoon that stands on its objective."""
    if plays_at_random(battle.core, platoon.side):
        return tosses_coin(battle)
    margin = platoons_on_table(battle, platoon.side) - platoons_destroyed(battle, platoon.side)
    objective = battle.objectives[platoon.task]
    return margin > 3 or (objective.is_present and stands_on(battle, platoon, objective))
