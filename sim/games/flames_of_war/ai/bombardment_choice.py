"""What a battery bombards, where it aims, and with which template."""

from sim.games.flames_of_war.ai.target_choice import fire_value, kill_chance
from sim.games.flames_of_war.enums import Role
from sim.games.flames_of_war.rules.artillery import may_repeat, teams_near, template
from sim.games.flames_of_war.rules.line_of_sight import is_concealed, is_gone_to_ground
from sim.games.flames_of_war.rules.platoons import nearest_team
from sim.games.flames_of_war.rules.rolls import chance_of, score_to_hit
from sim.games.flames_of_war.state import Battle, profile_of, team_at, team_count
from sim.games.flames_of_war.troop_state import Platoon, Team
from sim.jit import inline, kernel


@kernel
def bombardment_value(battle: Battle, platoon: Platoon, target: Platoon) -> float:
    """Hits are estimated as if the battery ranged in on the second of its three tries."""
    team, battery, weights = team_at(battle, target.typical), platoon.battery, battle.weights[platoon.side]
    gone_to_ground, theirs, in_cover = is_gone_to_ground(team), profile_of(battle, team), team.is_dug_in | team.in_cover
    needed = score_to_hit(target.hit_on, False, is_concealed(battle, team), gone_to_ground, False)
    misses = 1 - chance_of(needed + int(battle.is_dark))
    ranges_in = 1.0 if may_repeat(battle, platoon, team) else 1 - misses * misses * misses
    teams = min(team_count(target), weights.bombard_teams)
    if weights.bombard_crowd and target.role == Role.PLATOON and not target.is_armoured:
        under = teams_near(battle, target.side, template(1, False, target.x, target.y)[0], 0.0)
        teams += weights.bombard_crowd * (under - teams)
    hits = teams * chance_of(platoon.skill + 1)
    each = kill_chance(weights, theirs, battery.anti_tank, battery.firepower, theirs.top, in_cover, gone_to_ground)
    pin_chance = min(hits / weights.bombard_pin_hits, weights.bombard_pin_limit)
    return ranges_in * fire_value(weights, target, hits * each, pin_chance)


@inline
def aiming_point(battle: Battle, target: Platoon, attempt: int) -> int:
    """The team in the middle of the target, and on the next two attempts the team at each end."""
    x = target.x + battle.sides[1 - target.side].forward * target.box.half_width * (0, 1, -1)[attempt]
    return nearest_team(battle, target, x, target.y, False)[0]


@kernel
def prefers_wide_template(battle: Battle, side: int, aim: Team, guns: int) -> bool:
    narrow = teams_near(battle, 1 - side, template(guns, False, aim.x, aim.y)[0], 0.0)
    wide = teams_near(battle, 1 - side, template(guns, True, aim.x, aim.y)[0], 0.0)
    return wide > battle.weights[side].bombard_wide * narrow
