"""Who can see and shoot at whom, and who is concealed."""

from sim.engine.bits import pop_lowest
from sim.games.flames_of_war.enums import Kind, Role
from sim.games.flames_of_war.rules.distances import LONG_RANGE
from sim.games.flames_of_war.rules.platoons import is_on_table, is_within, is_working, kind_of
from sim.games.flames_of_war.state import Battle, platoon_at, platoon_range, profile_of, team_at, team_count, team_range
from sim.games.flames_of_war.troop_state import Platoon, Team
from sim.jit import inline, kernel, unsigned
from sim.simd import LANES, load_vector, reduce_min, select
from sim.tabletop.aabb import boxes_within
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF
from sim.tabletop.rays import Rays, crossing_and_blocked, rays_to
from sim.tabletop.terrain import areas_at, areas_crossed, contains, line_of_sight
from sim.tabletop.terrain_index import areas_along, areas_between, classify_segment

SIGHT_IN_WOODS = 6.0


@kernel
def is_in_sight(battle: Battle, x: float, y: float, to_x: float, to_y: float) -> bool:
    among = battle.terrain.blocks_sight & areas_along(battle.terrain.index, x, y, to_x, to_y)
    is_hidden, undecided = False, 0
    while among:
        index, among = pop_lowest(among)
        misses, runs_through = classify_segment(battle.terrain.index.circles[unsigned(index)], x, y, to_x - x, to_y - y)
        is_hidden, undecided = is_hidden | runs_through, undecided | int(not misses) << index
    if is_hidden | (undecided == 0):
        return not is_hidden
    return line_of_sight(battle.terrain, undecided, x, y, to_x, to_y, SIGHT_IN_WOODS)


@inline
def is_gone_to_ground(team: Team) -> bool:
    return not (team.has_moved | team.has_fired)


@kernel
def is_concealed(battle: Battle, team: Team) -> bool:
    """From every direction. Terrain in the way may also conceal it from some."""
    is_stationary = (kind_of(battle, team) == Kind.INFANTRY) & (not team.has_moved)
    return team.in_concealment | team.is_dug_in | battle.is_dark | is_stationary


@kernel
def is_screened(battle: Battle, among: int, viewer: Team, team: Team) -> bool:
    """Whether the line to a team crosses concealing terrain, other than that in which the viewer stands."""
    x, y, undecided = viewer.x, viewer.y, 0
    among &= battle.settings.concealing & areas_along(battle.terrain.index, x, y, team.x, team.y)
    while among:
        index, among = pop_lowest(among)
        misses, runs_through = classify_segment(
            battle.terrain.index.circles[unsigned(index)], x, y, team.x - x, team.y - y
        )
        if runs_through:
            return True
        undecided |= int(not misses) << index
    crossed = undecided and areas_crossed(battle.terrain, undecided, x, y, team.x, team.y)
    return crossed != 0 and crossed != areas_at(battle.terrain, crossed, x, y)


@inline
def is_ahead(dx: float, dy: float, team: Team, other: Team) -> bool:
    """Whether another team is in front of the line across a team that faces (dx, dy)."""
    return dx * (other.x - team.x) + dy * (other.y - team.y) >= -EPSILON


@kernel
def may_be_targeted(battle: Battle, target: Platoon) -> bool:
    """Warriors and observers within command distance of a platoon cannot be shot at directly."""
    if target.role != Role.PLATOON and is_on_table(target):
        for number in platoon_range(battle, target.side):
            host = platoon_at(battle, number)
            is_platoon = host.role == Role.PLATOON and is_on_table(host)
            if is_platoon and is_within(battle, target, host, host.command_distance, False):
                return False
    return is_on_table(target)


@inline
def _look_along(battle: Battle, rays: Rays, among: int, screens: int) -> tuple[int, int]:
    """The masks of the rays that some areas block, and of those that the `screens` among them screen.

    See `is_screened`.
    """
    blocked = screened = 0
    while among:
        number, among = pop_lowest(among)
        area = battle.terrain.areas[unsigned(number)]
        crossing, hidden = crossing_and_blocked(area, rays, SIGHT_IN_WOODS)
        blocked |= hidden * (battle.terrain.blocks_sight >> number & 1)
        if screens:
            screened |= crossing * (screens >> number & 1) * (not contains(area, rays.x, rays.y))
    return blocked, screened


@inline
def _find_team_targets(
    battle: Battle, team: Team, target: Platoon, reach: float, vision: float, among: int, screens: int
) -> int:
    """Store a team's valid targets, and the range to the nearest. Gives the set of those that are not screened."""
    enemies, everyone, unscreened, team.nearest = battle.target, (1 << team_count(target)) - 1, 0, INF
    for first in range(0, team_count(target), LANES):
        x, y = load_vector(enemies.x, first), load_vector(enemies.y, first)
        rays = rays_to(team.x, team.y, x, y)
        valid = everyone >> first & (rays.length <= reach) & ((rays.length <= vision) | enemies.have_fired >> first)
        if profile_of(battle, team).hull_gun:
            valid &= team.dx * (x - team.x) + team.dy * (y - team.y) >= -EPSILON
        blocked, screened = _look_along(battle, rays, among, screens)
        valid &= ~blocked
        team.targets |= valid << first
        team.nearest = min(team.nearest, reduce_min(select(valid, rays.length, INF)))
        target.near |= (valid & (rays.length <= LONG_RANGE + EPSILON)) << first
        unscreened |= (valid & ~screened) << first
    return unscreened


@kernel
def find_valid_targets(battle: Battle, platoon: Platoon, target: Platoon, limit: float, vision: float) -> int:
    """Find each team's valid targets, and give the set of them all.

    None is beyond `limit`. One beyond `vision` is valid only if its own fire has given it away.
    """
    if not boxes_within(platoon.box, target.box, min(platoon.reach, limit)):
        return 0
    enemies, valid, in_the_open, have_fired = battle.target, 0, 0, 0
    for place in range(team_count(target)):
        enemy = team_at(battle, target.first + place)
        enemies.x[place], enemies.y[place] = enemy.x, enemy.y
        have_fired |= int(enemy.has_fired) << place
        in_the_open |= int(not is_concealed(battle, enemy)) << place
    terrain, ours, to = battle.terrain, platoon.box, target.box
    size = max(ours.half_width, to.half_width), max(ours.half_depth, to.half_depth)
    among = terrain.blocks_sight | battle.settings.concealing * (in_the_open != 0)
    among = areas_between(terrain.index, among, (ours.x, ours.y), (to.x, to.y), size)
    enemies.have_fired, platoon.shooters, target.near, target.unconcealed = have_fired, 0, 0, 0
    for index in team_range(platoon):
        team = team_at(battle, index)
        reach, team.targets = min(profile_of(battle, team).reach, limit), 0
        if is_working(team) and reach and not team.is_busy:
            screens = among & battle.settings.concealing * (target.unconcealed != in_the_open)  # else none can matter
            areas = among & terrain.blocks_sight | screens
            unscreened = _find_team_targets(battle, team, target, reach + EPSILON, vision + EPSILON, areas, screens)
            target.unconcealed |= unscreened & in_the_open
            platoon.shooters |= int(team.targets != 0) << index - platoon.first
            valid |= team.targets
    return valid


@kernel
def concealment(battle: Battle, target: Platoon, valid: int) -> tuple[bool, bool]:
    """After `find_valid_targets`: whether half of them are concealed, and whether half are also gone to ground."""
    targets = concealed = gone_to_ground = 0
    for place in range(team_count(target)):
        is_hidden = (valid & ~target.unconcealed) >> place & 1
        targets, concealed = targets + (valid >> place & 1), concealed + is_hidden
        gone_to_ground += is_hidden & is_gone_to_ground(team_at(battle, target.first + place))
    return 2 * concealed >= targets, 2 * gone_to_ground >= targets
