"""Where an ambush may be placed, and springing it."""

from sim.engine.bits import pop_lowest
from sim.engine.state import Tables
from sim.games.flames_of_war.enums import EventKind, Status
from sim.games.flames_of_war.rules.events import log_platoon, tenths
from sim.games.flames_of_war.rules.line_of_sight import is_concealed, is_in_sight, is_screened
from sim.games.flames_of_war.rules.platoon_index import enemies_near, enemy_at, set_status
from sim.games.flames_of_war.rules.platoons import place_platoon, team_distance
from sim.games.flames_of_war.state import Battle, team_at, team_range
from sim.games.flames_of_war.troop_state import Platoon, Team
from sim.jit import kernel
from sim.tabletop.aabb import boxes_within
from sim.tabletop.blocks import EPSILON

AMBUSH_CLEAR, AMBUSH_HIDDEN = 4.0, 16.0


@kernel
def _is_exposed(battle: Battle, team: Team, enemy: Platoon) -> bool:
    for index in team_range(enemy):
        viewer = team_at(battle, index)
        distance = team_distance(team, viewer)
        if distance <= AMBUSH_CLEAR + EPSILON:
            return True
        if distance <= AMBUSH_HIDDEN + EPSILON and not is_concealed(battle, team):
            is_seen = is_in_sight(battle, viewer.x, viewer.y, team.x, team.y)
            if is_seen and not is_screened(battle, battle.settings.concealing, viewer, team):
                return True
    return False


@kernel
def may_ambush_at(battle: Battle, platoon: Platoon, x: float, y: float) -> bool:
    """In its own zone, over 4 inches from every enemy, and concealed or unseen within 16. It stays at this place."""
    side = battle.sides[platoon.side]
    place_platoon(battle, platoon, x, y)
    if side.forward * platoon.box.y + platoon.box.half_depth > side.deployment_line + EPSILON:
        return False
    enemies = enemies_near(battle, platoon, AMBUSH_HIDDEN)
    while enemies:
        place, enemies = pop_lowest(enemies)
        other = enemy_at(battle, platoon, place)
        is_beside = boxes_within(platoon.box, other.box, AMBUSH_CLEAR)
        for index in team_range(platoon):
            team = team_at(battle, index)
            if (is_beside or not is_concealed(battle, team)) and _is_exposed(battle, team, other):
                return False
    return True


@kernel
def spring_ambush(battle: Battle, tables: Tables, platoon: Platoon, x: float, y: float) -> None:
    place_platoon(battle, platoon, x, y)
    set_status(battle, platoon, Status.ON_TABLE)
    for index in team_range(platoon):
        team_at(battle, index).is_dug_in = battle.settings.ambush_dug_in and not platoon.is_armoured
    log_platoon(battle, tables, EventKind.AMBUSH, platoon, tenths(platoon.x), tenths(platoon.y))
