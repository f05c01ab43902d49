"""Who can see and shoot at whom, and who is concealed."""

import math

from sim.games.flames_of_war.platoons import apart, is_on_table, is_within, is_working, kind_of
from sim.games.flames_of_war.rulings import LONG_RANGE
from sim.games.flames_of_war.state import Battle, Platoon, Team
from sim.games.flames_of_war.terms import Kind, Role
from sim.jit import inline, kernel
from sim.tabletop.blocks import HAIR, Block
from sim.tabletop.geometry import NEVER, block_of, direction, extent
from sim.tabletop.terrain import areas_at, areas_crossed, areas_under, sees

SIGHT_IN_WOODS = 6.0
_MARGIN = 0.01  # so that a platoon in a single rank has some depth


@kernel
def is_in_sight(battle: Battle, x: float, y: float, to_x: float, to_y: float) -> bool:
    return sees(battle.surface, battle.rules.blocking, x, y, to_x, to_y, SIGHT_IN_WOODS)


@inline
def is_gone_to_ground(team: Team) -> bool:
    return not (team.has_moved or team.has_fired)


@kernel
def is_concealed(battle: Battle, team: Team) -> bool:
    """From every direction. Terrain in the way may also conceal it from some."""
    lies_still = kind_of(battle, team) == Kind.INFANTRY and not team.has_moved
    return team.in_concealment or team.is_dug_in or battle.is_dark or lies_still


@kernel
def is_screened(battle: Battle, among: int, viewer: Team, team: Team) -> bool:
    """Whether the line to a team crosses concealing terrain, other than that in which the viewer stands."""
    crossed = areas_crossed(battle.surface, among & battle.rules.concealing, viewer.x, viewer.y, team.x, team.y)
    return crossed != 0 and crossed != areas_at(battle.surface, crossed, viewer.x, viewer.y)


@inline
def is_ahead(dx: float, dy: float, team: Team, other: Team) -> bool:
    """Whether another team is in front of the line across a team that faces so."""
    return dx * (other.x - team.x) + dy * (other.y - team.y) >= -HAIR


@kernel
def may_be_picked(battle: Battle, target: Platoon) -> bool:
    """Warriors within command distance of a platoon have joined it, and its teams take the hits."""
    if target.role == Role.HEADQUARTERS and is_on_table(target):
        side = battle.sides[target.side]
        for number in range(side.first, side.last):
            host = battle.platoons[number]
            is_platoon = host.role == Role.PLATOON and is_on_table(host)
            if is_platoon and is_within(battle, target, host, host.command_distance, False):
                return False
    return is_on_table(target)


@kernel
def _areas_between(battle: Battle, platoon: Platoon, target: Platoon) -> int:
    """The areas that a line from one platoon to the other could touch: mostly none, which spares every test."""
    ours, theirs = block_of(platoon.box), block_of(target.box)
    ux, uy, distance = direction(theirs.x - ours.x, theirs.y - ours.y)
    if distance < HAIR:
        ux, uy = 0.0, 1.0
    half_width = max(extent(ours, uy, -ux), extent(theirs, uy, -ux)) + _MARGIN
    half_depth = distance / 2 + max(extent(ours, ux, uy), extent(theirs, ux, uy)) + _MARGIN
    lane = Block((ours.x + theirs.x) / 2, (ours.y + theirs.y) / 2, ux, uy, half_width, half_depth)
    return areas_under(battle.surface, battle.rules.blocking | battle.rules.concealing, lane)


@kernel
def survey(battle: Battle, platoon: Platoon, target: Platoon, limit: float, vision: float) -> int:
    """Find each team's valid targets, and give the set of them all.

    None is beyond `limit`. One beyond `vision` is valid only if its own fire has given it away.
    """
    if apart(platoon.box, target.box) > min(platoon.reach, limit) + HAIR:
        return 0
    among, valid = _areas_between(battle, platoon, target), 0
    blocking, screens = among & battle.rules.blocking, among & battle.rules.concealing
    for index in range(target.first, target.last):
        battle.teams[index].is_in_plain_view, battle.teams[index].is_near = False, False
    for index in range(platoon.first, platoon.last):
        team = battle.teams[index]
        profile = battle.profiles[team.profile]
        team.targets, team.nearest = 0, NEVER
        if not (is_working(team) and profile.reach) or team.is_busy:
            continue
        reach = min(profile.reach, limit) + HAIR
        for place in range(target.last - target.first):
            enemy = battle.teams[target.first + place]
            square = (enemy.x - team.x) * (enemy.x - team.x) + (enemy.y - team.y) * (enemy.y - team.y)
            if square > reach * reach or (square > (vision + HAIR) * (vision + HAIR) and not enemy.has_fired):
                continue
            if profile.hull_gun and not is_ahead(team.dx, team.dy, team, enemy):
                continue
            if blocking and not sees(battle.surface, blocking, team.x, team.y, enemy.x, enemy.y, SIGHT_IN_WOODS):
                continue
            team.targets |= 1 << place
            team.nearest = min(team.nearest, square)
            enemy.is_near |= square <= (LONG_RANGE + HAIR) * (LONG_RANGE + HAIR)
            if not (enemy.is_in_plain_view or is_concealed(battle, enemy)):
                enemy.is_in_plain_view = not (screens and is_screened(battle, screens, team, enemy))
        team.nearest = math.sqrt(team.nearest) if team.targets else NEVER
        valid |= team.targets
    return valid


@kernel
def concealment(battle: Battle, target: Platoon, valid: int) -> tuple[bool, bool]:
    """After a survey: whether half of the valid targets are concealed, and whether half are gone to ground as well."""
    targets = concealed = quiet = 0
    for place in range(target.last - target.first):
        team = battle.teams[target.first + place]
        if valid >> place & 1:
            targets += 1
            concealed += not team.is_in_plain_view
            quiet += not team.is_in_plain_view and is_gone_to_ground(team)
    return 2 * concealed >= targets, 2 * quiet >= targets
