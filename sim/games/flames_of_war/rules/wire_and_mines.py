"""Barbed wire and minefields: crossing them, and making gaps."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.flames_of_war.enums import Counter, EventKind, Kind
from sim.games.flames_of_war.rules.casualties import apply_effect, armour_save, unarmoured_save
from sim.games.flames_of_war.rules.events import log_platoon, tally
from sim.games.flames_of_war.rules.platoons import is_motivated
from sim.games.flames_of_war.rules.rolls import passes
from sim.games.flames_of_war.state import Battle, Obstacle, profile_of
from sim.games.flames_of_war.troop_state import Platoon, Team
from sim.jit import kernel
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF, slab_interval

ADJACENT = 1.0
_WIDE_TRACKS = 4
_MINE_FIREPOWER = 1


@kernel
def first_obstacle(
    battle: Battle, among: int, x: float, y: float, ux: float, uy: float, run: float
) -> tuple[int, float]:
    """The first obstacle that a move enters, and how far off it is. Leaving one takes no test."""
    first, least = NOBODY, INF
    while among:
        index, among = pop_lowest(among)
        at = battle.obstacles[index].at
        if not battle.obstacles[index].is_lifted:
            wide, deep = slab_interval(x - at.x, ux, at.half_width), slab_interval(y - at.y, uy, at.half_depth)
            enter, leave = max(wide[0], deep[0]), min(wide[1], deep[1])
            if 0 <= enter < min(least, run, leave - EPSILON):
                first, least = index, enter
    return first, least


@kernel
def bogs_down(battle: Battle, tables: Tables, platoon: Platoon, team: Team, needed: int) -> bool:
    has_wide_tracks = profile_of(battle, team).wide_tracks
    if passes(battle, platoon, needed) or (has_wide_tracks and passes(battle, platoon, _WIDE_TRACKS)):
        return False
    team.is_bogged, battle.move.bogged = True, battle.move.bogged + 1
    tally(battle, tables, Counter.BOG_DOWNS, platoon.side, 1)
    return True


@kernel
def _passes_skill_test(battle: Battle, platoon: Platoon, is_pioneer: bool) -> bool:
    return passes(battle, platoon, platoon.skill) or (is_pioneer and passes(battle, platoon, platoon.skill))


@kernel
def _make_gap(battle: Battle, tables: Tables, platoon: Platoon, obstacle: Obstacle, x: float) -> None:
    reach = obstacle.at.half_width - ADJACENT / 2
    obstacle.has_gap, obstacle.gap_x = True, min(max(x, obstacle.at.x - reach), obstacle.at.x + reach)
    tally(battle, tables, Counter.GAPS_MADE, platoon.side, 1)


@kernel
def crosses(battle: Battle, tables: Tables, platoon: Platoon, team: Team, obstacle: Obstacle, x: float) -> bool:
    """Whether a team that comes to an obstacle at `x` gets in and may go on."""
    profile, move = profile_of(battle, team), battle.move
    if not obstacle.is_minefield:
        if profile.kind != Kind.TANK:
            return profile.is_on_foot and passes(battle, platoon, platoon.skill)
        if bogs_down(battle, tables, platoon, team, battle.settings.wire_bog):
            return False
        if not obstacle.has_gap:
            _make_gap(battle, tables, platoon, obstacle, x)
        return True
    if not move.has_tested_for_mines:
        move.has_tested_for_mines, move.passed_mine_test = True, is_motivated(battle, platoon)
    if not move.passed_mine_test or _passes_skill_test(battle, platoon, profile.pioneer):
        return move.passed_mine_test
    move.mine_hits, team.has_moved = move.mine_hits + 1, True
    if profile.kind == Kind.TANK:
        effect = armour_save(battle, platoon, profile.top, battle.settings.mine_anti_tank, _MINE_FIREPOWER)
    else:
        effect = unarmoured_save(battle, platoon, team, False, _MINE_FIREPOWER, False)
    apply_effect(battle, tables, platoon, team, effect)
    return False


@kernel
def may_clear(battle: Battle, platoon: Platoon, team: Team, obstacle: Obstacle) -> bool:
    """Any infantry can gap wire. It takes pioneers to gap a minefield, or to lift a piece that has a gap."""
    profile = profile_of(battle, team)
    is_simple = not (obstacle.is_minefield or obstacle.has_gap)
    return profile.kind == Kind.INFANTRY and not platoon.is_pinned and (profile.pioneer or is_simple)


@kernel
def clear(battle: Battle, tables: Tables, platoon: Platoon, team: Team, obstacle: Obstacle) -> None:
    """The team gives up its move and its fire."""
    team.has_moved, team.is_busy = True, True
    if _passes_skill_test(battle, platoon, profile_of(battle, team).pioneer):
        log_platoon(battle, tables, EventKind.GAP, platoon, int(obstacle.is_minefield), int(obstacle.has_gap))
        if obstacle.has_gap:
            obstacle.is_lifted = True
        else:
            _make_gap(battle, tables, platoon, obstacle, team.x)
