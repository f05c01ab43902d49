"""The state of a battle. Positions are measured from the table's centre."""

from typing import Annotated, Any, cast

from sim.engine.forced import Forced
from sim.engine.state import State
from sim.games.flames_of_war.ai.weights import Weights
from sim.games.flames_of_war.player_state import AiScratch, GroupColumn, SetUp, Tactics
from sim.games.flames_of_war.scenario.roster import MAX_TEAMS_IN_UNIT
from sim.games.flames_of_war.scenario.schema import (
    MAX_GROUPS,
    MAX_OBJECTIVES,
    MAX_OBSTACLES,
    MAX_PROFILES,
    MAX_TEAMS,
    SET_UPS,
)
from sim.games.flames_of_war.troop_state import Platoon, Profile, Team
from sim.jit import Array, Float, Int, Record, copy_record, dtype_of, inline, unsigned
from sim.tabletop.geometry import Footprint
from sim.tabletop.terrain import TerrainMap


class Objective(Record):
    at: Footprint
    takers: Int  # a bit for each side that can win by it
    is_present: bool
    is_removable: bool
    was_held: bool  # by the attacker, as it was removed in the turn just gone
    # As the players see it, by side
    nearest: Annotated[Array[Float], 2]  # in turns of movement
    pressure: Annotated[Array[Float], 2]
    is_occupied: Annotated[Array[Int], 2]  # a flag
    # For the side that is giving out tasks
    turns_left: Int
    sure_turns_left: Int  # before it may be removed
    committed: Float  # the strength of the platoons whose task it is


class Obstacle(Record):
    at: Footprint
    side: Int
    gap_x: Float
    is_minefield: bool
    is_fixed: bool
    has_gap: bool
    is_lifted: bool


class Side(Record):
    first: Int  # its platoons are `first` to `end - 1`
    end: Int
    forward: Float  # 1 or -1, along y
    deployment_line: Float  # how far ahead of the centre line its zone ends
    platoon_count: Int  # at the start
    lost_before: Int
    headquarters: Int  # the group of the company commander, while he lives
    focus: Int  # the objective that all its platoons go for, or NOBODY
    victory_points: Int
    tactics: Tactics


class Settings(Record):
    first_turn: Int
    last_turn: Int
    win_from: Int
    defender: Int  # NOBODY in a fair fight
    withdraw_from: Int
    withdraw_at: Int
    rout_distance: Float
    removals: Annotated[Array[Int], MAX_OBJECTIVES]  # their turns, in order
    removal_count: Int
    reserves_from: Int
    obstacles_from: Float  # how far ahead of the centre line an obstacle's centre may be
    obstacles_to: Float
    danger_close: Float
    assault_reach: Float
    wire_bog: Int
    mine_anti_tank: Int
    night_move: Float
    night_sight: Float
    # What each priority adds to a team's rank in the allocation of hits
    named: Int
    working: Int
    near: Int
    exposed: Int
    weak: Int
    # Sets of areas
    rough: Int
    difficult: Int  # or worse
    very_difficult: Int
    concealing: Int
    objective_count: Int
    obstacle_count: Int
    set_up_count: Int
    has_dawn: bool
    ambush_dug_in: bool
    fire_after_digging: bool
    tank_terror: bool
    weights_differ: bool  # between the sides


class MoveScratch(Record):
    """What lies within reach of the platoon that is moving, and what has happened to it in this move."""

    areas: Int  # of rough going
    obstacles: Int
    keep_away: Float
    enemy_x: Annotated[Array[Float], MAX_TEAMS]  # of teams
    enemy_y: Annotated[Array[Float], MAX_TEAMS]
    enemy_count: Int
    stopped: Int
    bogged: Int
    mine_hits: Int
    has_tested_for_mines: bool
    passed_mine_test: bool


class TargetScratch(Record):
    """The teams of the platoon that is being looked at, by their places in it."""

    x: Annotated[Array[Float], MAX_TEAMS_IN_UNIT]
    y: Annotated[Array[Float], MAX_TEAMS_IN_UNIT]
    have_fired: Int  # a set of them


class PlatoonIndex(Record):
    """A side's groups, by place, in columns and sets. `rules.platoon_index` keeps it up to date."""

    length: Int
    on_table: Int
    present: Int  # on the table or in ambush
    lost: Int  # destroyed, or routed while withdrawing
    platoons: Int  # those with that `Role`
    observers: Int
    armoured: Int
    x: GroupColumn
    y: GroupColumn
    box_x: GroupColumn
    box_y: GroupColumn
    half_width: GroupColumn
    half_depth: GroupColumn


class Battle(State):
    settings: Settings
    first_side: Int  # NOBODY until the roll-off
    is_turn_half_played: bool  # at the start: a position in which the second side is to move
    forced: Forced
    delay_counters: Int
    ai: AiScratch
    sides: Annotated[Array[Side], 2]
    objectives: Annotated[Array[Objective], MAX_OBJECTIVES]
    obstacles: Annotated[Array[Obstacle], 2 * MAX_OBSTACLES]
    move: MoveScratch
    target: TargetScratch
    platoon_indexes: Annotated[Array[PlatoonIndex], 2]
    is_dark: bool
    win_was_prevented: bool  # by removing an objective that the attacker held
    platoons: Annotated[Array[Platoon], 2 * MAX_GROUPS]
    teams: Annotated[Array[Team], 2 * MAX_TEAMS]  # unused ones are not copied, and nor is what follows
    terrain: TerrainMap
    profiles: Annotated[Array[Profile], MAX_PROFILES]
    set_ups: Annotated[Array[SetUp], SET_UPS]
    weights: Annotated[Array[Weights], 2]


_PLATOONS_AT, _TEAMS_AT = (cast(Any, dtype_of(Battle)).fields[name][1] for name in ("platoons", "teams"))
_PLATOON_SIZE = dtype_of(Platoon).itemsize


@inline
def copy_battle(states: Array[Battle], to: int, origin: int) -> None:
    """It leaves out the unused platoons, which are most of the state."""
    battle = states[origin]
    copy_record(states, to, states, origin, _PLATOONS_AT + battle.sides[1].end * _PLATOON_SIZE)
    copy_record(states[to].teams, 0, battle.teams, 0, battle.core.length - _TEAMS_AT)


@inline
def platoon_at(battle: Battle, number: int) -> Platoon:
    return battle.platoons[unsigned(number)]


@inline
def team_at(battle: Battle, index: int) -> Team:
    return battle.teams[unsigned(index)]


@inline
def profile_of(battle: Battle, team: Team) -> Profile:
    return battle.profiles[unsigned(team.profile)]


@inline
def platoon_range(battle: Battle, side: int) -> range:
    """The numbers of a side's platoons, headquarters and observers."""
    return range(battle.sides[side].first, battle.sides[side].end)


@inline
def team_range(platoon: Platoon) -> range:
    return range(platoon.first, platoon.end)


@inline
def team_count(platoon: Platoon) -> int:
    return platoon.end - platoon.first
