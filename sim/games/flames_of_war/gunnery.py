"""The players' choice of what a battery bombards."""

from sim.engine.bits import pop_lowest
from sim.engine.players import pick_any, plays_at_random
from sim.engine.state import NOBODY
from sim.games.flames_of_war.appraisal import (
    kill_chance,
    most_appealing,
    worth_of_fire,
)
from sim.games.flames_of_war.artillery import (
    UNSEEN,
    guns_ready,
    may_repeat,
    may_shell,
    score_to_range_in,
    teams_near,
    template,
)
from sim.games.flames_of_war.platoons import enemies_near, enemy_at, nearest_team
from sim.games.flames_of_war.player import tosses_coin
from sim.games.flames_of_war.rolls import chance_of, score_to_hit
from sim.games.flames_of_war.sight import is_concealed, is_gone_to_ground
from sim.games.flames_of_war.state import Battle, Platoon, Team, platoon_at, profile_of, team_at
from sim.jit import kernel

_UNDER_A_TEMPLATE = 4


@kernel
def _worth_of_shelling(battle: Battle, platoon: Platoon, target: Platoon) -> float:
    team, battery = team_at(battle, target.sample), platoon.battery
    is_quiet = is_gone_to_ground(team)
    needed = score_to_hit(target.hit_on, False, is_concealed(battle, team), is_quiet, False)
    misses = 1 - chance_of(needed + int(battle.is_dark))
    ranges_in = 1.0 if may_repeat(battle, platoon, team) else 1 - misses * misses * misses
    hits = min(target.last - target.first, _UNDER_A_TEMPLATE) * chance_of(platoon.skill + 1)
    theirs, has_cover = profile_of(battle, team), team.is_dug_in | team.in_cover
    kills = hits * kill_chance(theirs, battery.anti_tank, battery.firepower, theirs.top, has_cover, is_quiet)
    return ranges_in * worth_of_fire(target, kills, min(hits / 2, 0.9))


@kernel
def _aiming_point(battle: Battle, platoon: Platoon, target: Platoon, guns: int) -> int:
    """A team of the target that the battery may aim at, or NOBODY. It tries the middle, and then each end."""
    refused = NOBODY
    for attempt in range(3 if target.last - target.first > 2 else 1):
        x = target.x + battle.sides[platoon.side].forward * target.box.half_width * (0, 1, -1)[attempt]
        index = nearest_team(battle, target, x, target.y, False)[0]
        if plays_at_random(battle.core, platoon.side):
            index = target.first + pick_any(battle.core, target.last - target.first)
        if index != refused and _may_aim(battle, platoon, target, team_at(battle, index), guns, False):
            return index
        refused = index
    return NOBODY


@kernel
def _widens(battle: Battle, platoon: Platoon, target: Platoon, aim: Team, guns: int) -> bool:
    if not (6 <= guns <= 13 and _may_aim(battle, platoon, target, aim, guns, True)):
        return False
    if plays_at_random(battle.core, platoon.side):
        return tosses_coin(battle)
    narrow = teams_near(battle, target.side, template(guns, False, aim.x, aim.y)[0], 0.0)
    return teams_near(battle, target.side, template(guns, True, aim.x, aim.y)[0], 0.0) > 1.5 * narrow


@kernel
def choose_aim(battle: Battle, platoon: Platoon, to_beat: float) -> tuple[int, int, bool]:
    """The platoon and the team that a battery bombards, and whether with its wider template. NOBODY for none."""
    guns, at_random = guns_ready(battle, platoon), plays_at_random(battle.core, platoon.side)
    to_beat = float(pick_any(battle.core, 1000)) if at_random else to_beat
    waiting = enemies = enemies_near(battle, platoon, platoon.battery.reach) if guns else 0
    while waiting:
        place, waiting = pop_lowest(waiting)
        target = enemy_at(battle, platoon, place)
        target.appeal = pick_any(battle.core, 1000) if at_random else _worth_of_shelling(battle, platoon, target)
    choice = most_appealing(battle, platoon, enemies, to_beat)
    while choice != NOBODY:
        target = platoon_at(battle, choice)
        aim = _aiming_point(battle, platoon, target, guns)
        if aim != NOBODY:
            return choice, aim, _widens(battle, platoon, target, team_at(battle, aim), guns)
        enemies ^= 1 << target.place
        choice = most_appealing(battle, platoon, enemies, to_beat)
    return NOBODY, NOBODY, False


@kernel
def _may_aim(battle: Battle, platoon: Platoon, target: Platoon, aim: Team, guns: int, is_wide: bool) -> bool:
    battery, is_repeat = platoon.battery, may_repeat(battle, platoon, aim)
    x, y = (battery.x, battery.y) if is_repeat else (aim.x, aim.y)
    if not may_shell(battle, platoon, template(guns, is_wide, x, y)[0]):
        return False
    needed = score_to_range_in(battle, platoon, target, aim)
    return needed < UNSEEN if is_repeat else needed <= 6
