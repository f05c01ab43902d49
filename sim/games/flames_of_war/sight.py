"""Who can see and shoot at whom, and who is concealed."""

import math

from sim.engine.bits import pop_lowest
from sim.games.flames_of_war.platoons import is_on_table, is_within, is_working, kind_of
from sim.games.flames_of_war.rulings import LONG_RANGE
from sim.games.flames_of_war.state import Battle, Platoon, Team, platoon_at, profile_of, team_at
from sim.games.flames_of_war.terms import Kind, Role
from sim.jit import inline, kernel, unsigned
from sim.tabletop.aabb import boxes_within
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF
from sim.tabletop.terrain import areas_at, areas_crossed, line_of_sight
from sim.tabletop.terrain_index import areas_along, areas_between, classify_segment

SIGHT_IN_WOODS = 6.0


@kernel
def is_in_sight(battle: Battle, x: float, y: float, to_x: float, to_y: float) -> bool:
    among = battle.terrain.blocks_sight & areas_along(battle.terrain.index, x, y, to_x, to_y)
    is_hidden, doubtful = False, 0
    while among:
        index, among = pop_lowest(among)
        misses, runs_through = classify_segment(battle.terrain.index.circles[unsigned(index)], x, y, to_x - x, to_y - y)
        is_hidden, doubtful = is_hidden | runs_through, doubtful | int(not misses) << index
    if is_hidden | (doubtful == 0):
        return not is_hidden
    return line_of_sight(battle.terrain, doubtful, x, y, to_x, to_y, SIGHT_IN_WOODS)


@inline
def is_gone_to_ground(team: Team) -> bool:
    return not (team.has_moved | team.has_fired)


@kernel
def is_concealed(battle: Battle, team: Team) -> bool:
    """From every direction. Terrain in the way may also conceal it from some."""
    lies_still = (kind_of(battle, team) == Kind.INFANTRY) & (not team.has_moved)
    return team.in_concealment | team.is_dug_in | battle.is_dark | lies_still


@kernel
def is_screened(battle: Battle, among: int, viewer: Team, team: Team) -> bool:
    """Whether the line to a team crosses concealing terrain, other than that in which the viewer stands."""
    x, y, doubtful = viewer.x, viewer.y, 0
    among &= battle.rules.concealing & areas_along(battle.terrain.index, x, y, team.x, team.y)
    while among:
        index, among = pop_lowest(among)
        misses, runs_through = classify_segment(
            battle.terrain.index.circles[unsigned(index)], x, y, team.x - x, team.y - y
        )
        if runs_through:
            return True
        doubtful |= int(not misses) << index
    crossed = doubtful and areas_crossed(battle.terrain, doubtful, x, y, team.x, team.y)
    return crossed != 0 and crossed != areas_at(battle.terrain, crossed, x, y)


@inline
def is_ahead(dx: float, dy: float, team: Team, other: Team) -> bool:
    """Whether another team is in front of the line across a team that faces so."""
    return dx * (other.x - team.x) + dy * (other.y - team.y) >= -EPSILON


@kernel
def may_be_picked(battle: Battle, target: Platoon) -> bool:
    """Warriors and observers within command distance of a platoon shelter in it, and its teams take the hits."""
    if target.role != Role.PLATOON and is_on_table(target):
        side = battle.sides[target.side]
        for number in range(side.first, side.last):
            host = platoon_at(battle, number)
            is_platoon = host.role == Role.PLATOON and is_on_table(host)
            if is_platoon and is_within(battle, target, host, host.command_distance, False):
                return False
    return is_on_table(target)


@inline
def _square(team: Team, other: Team) -> float:
    return (other.x - team.x) * (other.x - team.x) + (other.y - team.y) * (other.y - team.y)


@inline
def _in_reach(battle: Battle, team: Team, target: Platoon, reach: float, vision: float) -> int:
    """The set of the teams that would be valid targets on a bare table."""
    has_hull_gun, found = profile_of(battle, team).hull_gun, 0
    for place in range(target.last - target.first):
        enemy = team_at(battle, target.first + place)
        square = _square(team, enemy)
        is_valid = (square <= reach * reach) & ((square <= vision * vision) | enemy.has_fired)
        if has_hull_gun:
            is_valid &= is_ahead(team.dx, team.dy, team, enemy)
        found |= int(is_valid) << place
    return found


@inline
def _seen_past(battle: Battle, area: int, team: Team, target: Platoon, teams: int) -> int:
    """Those of a set of teams that an area does not hide."""
    circles, doubtful = battle.terrain.index.circles[unsigned(area)], 0
    for place in range(target.last - target.first):
        enemy = team_at(battle, target.first + place)
        misses, runs_through = classify_segment(circles, team.x, team.y, enemy.x - team.x, enemy.y - team.y)
        teams, doubtful = teams & ~(int(runs_through) << place), doubtful | int(not misses) << place
    doubtful &= teams
    while doubtful:
        place, doubtful = pop_lowest(doubtful)
        enemy = team_at(battle, target.first + place)
        teams ^= (
            int(not line_of_sight(battle.terrain, 1 << area, team.x, team.y, enemy.x, enemy.y, SIGHT_IN_WOODS)) << place
        )
    return teams


@inline
def _look(battle: Battle, team: Team, target: Platoon, reach: float, vision: float, blocking: int) -> int:
    """Note a team's valid targets, and the range to the nearest. Gives the set of those at short range."""
    valid, near, least = _in_reach(battle, team, target, reach, vision), 0, INF * INF
    while blocking and valid:
        area, blocking = pop_lowest(blocking)
        valid = _seen_past(battle, area, team, target, valid)
    for place in range(target.last - target.first):
        square = _square(team, team_at(battle, target.first + place))
        near |= int(square <= (LONG_RANGE + EPSILON) * (LONG_RANGE + EPSILON)) << place
        least = min(least, square + INF * INF * (~valid >> place & 1))
    team.targets, team.nearest = valid, math.sqrt(least)
    return near & valid


@kernel
def survey(battle: Battle, platoon: Platoon, target: Platoon, limit: float, vision: float) -> int:
    """Find each team's valid targets, and give the set of them all.

    None is beyond `limit`. One beyond `vision` is valid only if its own fire has given it away.
    """
    if not boxes_within(platoon.box, target.box, min(platoon.reach, limit)):
        return 0
    terrain, ours, to, concealing = battle.terrain, platoon.box, target.box, battle.rules.concealing
    size = max(ours.half_width, to.half_width), max(ours.half_depth, to.half_depth)
    among = areas_between(terrain.index, terrain.blocks_sight | concealing, (ours.x, ours.y), (to.x, to.y), size)
    blocking, screens, valid, in_the_open = among & terrain.blocks_sight, among & concealing, 0, 0
    for place in range(target.last - target.first):
        in_the_open |= int(not is_concealed(battle, team_at(battle, target.first + place))) << place
    platoon.shooters, target.near, target.in_plain_view = 0, 0, 0
    for index in range(platoon.first, platoon.last):
        team = team_at(battle, index)
        reach, team.targets = min(profile_of(battle, team).reach, limit), 0
        if not (is_working(team) and reach) or team.is_busy:
            continue
        target.near |= _look(battle, team, target, reach + EPSILON, vision + EPSILON, blocking)
        platoon.shooters |= int(team.targets != 0) << index - platoon.first
        valid |= team.targets
        doubtful = team.targets & in_the_open & ~target.in_plain_view
        target.in_plain_view |= 0 if screens else doubtful
        while screens and doubtful:
            place, doubtful = pop_lowest(doubtful)
            is_hidden = is_screened(battle, screens, team, team_at(battle, target.first + place))
            target.in_plain_view |= int(not is_hidden) << place
    return valid


@kernel
def concealment(battle: Battle, target: Platoon, valid: int) -> tuple[bool, bool]:
    """After a survey: whether half of the valid targets are concealed, and whether half are gone to ground as well."""
    targets = concealed = quiet = 0
    for place in range(target.last - target.first):
        is_hidden = (valid & ~target.in_plain_view) >> place & 1
        targets, concealed = targets + (valid >> place & 1), concealed + is_hidden
        quiet += is_hidden & is_gone_to_ground(team_at(battle, target.first + place))
    return 2 * concealed >= targets, 2 * quiet >= targets
