"""Decisions in the Shooting and Assault steps, and on morale. See also `manoeuvres`, `gunnery` and `staff`."""

from sim.engine.players import keep_in_reservoir, pick_any, plays_at_random
from sim.engine.state import NOBODY
from sim.games.flames_of_war.appraisal import best_shot, chance_to_close, deadlines
from sim.games.flames_of_war.platoons import is_on_table, is_within, platoons_destroyed, platoons_on_table
from sim.games.flames_of_war.rulings import CHARGE, LONG_RANGE
from sim.games.flames_of_war.sight import is_concealed, may_be_picked
from sim.games.flames_of_war.state import Battle, Change, Platoon, platoon_at, profile_of, team_at
from sim.games.flames_of_war.terms import Role
from sim.games.flames_of_war.victory import can_take, stands_on
from sim.jit import kernel
from sim.tabletop.aabb import box_gap

_NO_CHANCE = 2.0
_CAREFUL_ODDS = 0.7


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
            other = platoon_at(battle, number)
            if is_on_table(other) and is_within(battle, platoon, other, CHARGE, True):
                found += 1
                order.prey = number if keep_in_reservoir(battle.core, found) else order.prey
    elif order.prey != NOBODY and is_within(battle, platoon, platoon_at(battle, order.prey), CHARGE, True):
        platoon_at(battle, order.prey).importance += 1.0
    else:
        order.prey = NOBODY


@kernel
def choose_target(battle: Battle, platoon: Platoon, vision: float, passed_over: int) -> tuple[int, float]:
    """An enemy that is not in the set of those passed over, or NOBODY; and what firing at it is worth."""
    enemy, prey, team = battle.sides[1 - platoon.side], platoon.order.prey, team_at(battle, platoon.sample)
    if prey != NOBODY and is_on_table(platoon_at(battle, prey)):
        target = platoon_at(battle, prey)
        may_fire = not passed_over >> target.place & 1 and may_be_picked(battle, target)
        return prey if may_fire else NOBODY, 0.0
    if plays_at_random(battle.core, platoon.side):
        choice, found = NOBODY, 1
        for number in range(enemy.first, enemy.last):
            target = platoon_at(battle, number)
            is_open = is_on_table(target) and not passed_over >> target.place & 1
            if is_open and box_gap(platoon.box, target.box) <= platoon.reach and may_be_picked(battle, target):
                found += 1
                choice = number if keep_in_reservoir(battle.core, found) else choice
        return choice, 0.0
    choice, worth, effect = best_shot(battle, platoon, team.has_moved, vision, passed_over)
    mood = 0.0 if battle.idea.change == Change.BOLD else 6.0 if battle.idea.change == Change.CAREFUL else 1.0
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
    team, profile = team_at(battle, target.sample), battle.profiles[platoon.main]
    is_in_the_open = not (target.is_armoured or team.is_dug_in or team.in_cover or profile_of(battle, team).shield)
    is_hurried = platoon.side == battle.core.side and team_at(battle, platoon.sample).has_moved
    is_close = box_gap(platoon.box, target.box) < LONG_RANGE - 2
    return not (is_in_the_open and is_close and is_hurried and profile.weapon_count > 1)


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
        is_outmatched |= platoon_at(battle, number).is_engaged and platoon_at(battle, number).is_armoured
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
    is_placed = team_at(battle, platoon.sample).is_dug_in or stands_on(battle, platoon, objective)
    return platoon.role == Role.PLATOON and not is_placed and platoon.battery.reach == 0


@kernel
def lends_reroll(battle: Battle, platoon: Platoon) -> bool:
    """When a company test draws near, the commander risks himself only for a platoon that stands on its objective."""
    if plays_at_random(battle.core, platoon.side):
        return tosses_coin(battle)
    margin = platoons_on_table(battle, platoon.side) - platoons_destroyed(battle, platoon.side)
    objective = battle.objectives[platoon.task]
    return margin > 1 or (objective.is_present and stands_on(battle, platoon, objective))
