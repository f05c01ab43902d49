"""Which team of the target platoon takes each hit of direct fire."""

from sim.engine.state import NOBODY
from sim.games.flames_of_war.enums import Kind
from sim.games.flames_of_war.rules.line_of_sight import is_ahead
from sim.games.flames_of_war.rules.platoons import is_working, kind_of, team_distance
from sim.games.flames_of_war.rules.rolls import passes
from sim.games.flames_of_war.scenario.roster import MAX_ARMOUR, MAX_TEAMS_IN_UNIT
from sim.games.flames_of_war.scenario.schema import PRIORITIES
from sim.games.flames_of_war.state import Battle, profile_of, team_at, team_range
from sim.games.flames_of_war.troop_state import Platoon, Team
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON

_PICKS_GUN_TANK = 5
_FIRST, _LAST = -1, int((MAX_ARMOUR + 1) ** len(PRIORITIES))  # ranks beyond any that the priorities give
_MAX_HITS, _INVALID = 1 << 14, 1 << 61  # more than any volley's hits, and than any `_hit_order`


@kernel
def has_cover_from(battle: Battle, team: Team, shooter: Team) -> bool:
    is_shielded = profile_of(battle, team).shield & is_ahead(team.dx, team.dy, team, shooter)
    return team.is_dug_in | team.in_cover | is_shielded


@kernel
def rank_targets(battle: Battle, platoon: Platoon, target: Platoon) -> None:
    """The shooter always names the guns, if there are any. An owner shields a gun tank unless it is picked out."""
    settings, shooter = battle.settings, team_at(battle, platoon.typical)
    picks_out = target.gun_tank != NOBODY and passes(battle, platoon, _PICKS_GUN_TANK)
    for index in team_range(target):
        team = team_at(battle, index)
        team.hits = 0
        team.rank = settings.named * (kind_of(battle, team) != Kind.GUN) + settings.working * (not is_working(team))
        team.rank += settings.near * (~target.near >> index - target.first & 1)
        team.rank += settings.weak * profile_of(battle, team).front
        team.rank += settings.exposed * (not target.is_armoured and has_cover_from(battle, team, shooter))
        if team.profile == target.gun_tank and is_working(team):
            team.rank = _FIRST if picks_out else _LAST


@inline
def _hit_order(team: Team) -> int:
    """The lowest takes the next hit: by its hits from this type of weapon, then by all its hits, then by its rank."""
    return (team.hits_of_type * _MAX_HITS + team.hits) * (_LAST - _FIRST + 1) + team.rank - _FIRST


@kernel
def allocate_hit(battle: Battle, shooter: Team, reach: float, target: Platoon) -> Team:
    """Give a hit to the valid target that is next in order. Among equals the leader is last."""
    least, all_in_reach = _INVALID, reach >= profile_of(battle, shooter).reach
    for index in team_range(target):
        team = team_at(battle, index)
        is_in_reach = all_in_reach or team_distance(shooter, team) <= reach + EPSILON
        is_valid = (shooter.targets >> index - target.first) & is_in_reach
        least = min(least, _hit_order(team) * MAX_TEAMS_IN_UNIT + target.end - 1 - index + _INVALID * (1 - is_valid))
    team = team_at(battle, target.end - 1 - least % MAX_TEAMS_IN_UNIT)
    team.hits, team.hits_of_type = team.hits + 1, team.hits_of_type + 1
    return team
