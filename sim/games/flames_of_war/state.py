"""The state of a battle. Positions are measured from the table's centre."""

from enum import IntEnum
from typing import Annotated

from sim.engine.state import State
from sim.games.flames_of_war.ai.weights import Weights
from sim.games.flames_of_war.enums import Action, Duty, Kind, Role, Status
from sim.games.flames_of_war.scenario.schema import (
    MAX_GROUPS,
    MAX_OBJECTIVES,
    MAX_OBSTACLES,
    MAX_PROFILES,
    MAX_TEAMS,
    SET_UPS,
)
from sim.jit import Array, Float, Int, Record, inline, unsigned
from sim.tabletop.geometry import Footprint
from sim.tabletop.terrain import TerrainMap

WEAPONS = 3  # the main one, the machine-guns and the .50 cals
MAX_CANDIDATES = 32


class Weapon(Record):
    """As `roster.Weapon`."""

    reach: Float
    halted: Int
    moving: Int
    pinned: Int
    alone: Int
    anti_tank: Int
    firepower: Int
    has_rof_1: bool
    no_he: bool
    breakthrough: bool


class Profile(Record):
    """A kind of team."""

    kind: Kind
    move: Float
    rough_move: Float
    double_move: Float
    reach: Float  # of its longest weapon
    weapons: Annotated[Array[Weapon], WEAPONS]
    weapon_count: Int
    tank_assault: Int
    front: Int
    side: Int
    top: Int
    bombards: bool
    is_on_foot: bool
    shield: bool
    hull_gun: bool
    protected_ammo: bool
    schuerzen: bool
    wide_tracks: bool
    pioneer: bool
    staff: bool


class Team(Record):
    x: Float
    y: Float
    dx: Float  # the direction that it faces
    dy: Float
    turret_x: Float  # the direction in which it last fired
    turret_y: Float
    slot_x: Float  # its place in the platoon's formation
    slot_y: Float
    from_x: Float  # where its charge began
    from_y: Float
    profile: Int
    # For the current volley. A set of teams has a bit for each, by its place in its platoon.
    targets: Int  # the enemy teams that it can see and reach
    nearest: Float  # the range to the nearest of them
    rank: Int  # the lowest takes a hit first
    hits: Int
    hits_of_type: Int
    fires_main: bool
    # Since its side's turn began
    has_moved: bool
    has_fired: bool
    is_busy: bool  # clearing an obstacle
    is_commander: bool
    is_destroyed: bool  # and not yet taken off the table
    is_bailed_out: bool
    is_bogged: bool
    is_dug_in: bool
    in_concealment: bool
    in_cover: bool


class Order(Record):
    """A platoon's order for this turn."""

    action: Action
    x: Float
    y: Float
    spread: Float  # how much of its usual frontage it keeps
    face_x: Float  # the point to face afterwards
    face_y: Float
    charge_target: Int  # the platoon that it means to assault
    clears: bool  # whether teams that stand at an obstacle try to gap it


class Battery(Record):
    reach: Float  # 0 if the platoon cannot bombard
    anti_tank: Int
    firepower: Int
    x: Float  # where it was last ranged in
    y: Float
    turn: Int  # when it last bombarded
    is_mortar: bool


class Platoon(Record):
    """A platoon, or a group that acts as one: see `Role`. Its teams are `first` to `end - 1`, the leader first."""

    number: Int
    place: Int  # in its side. A set of a side's platoons has a bit for each place
    side: Int
    unit: Int  # its place in the schema, which an observer shares with its battery
    dice_key: Int  # identifies its rolls
    role: Role
    status: Status
    first: Int
    end: Int
    start_teams: Int
    destroyed: Int
    kills: Int
    skill: Int
    hit_on: Int
    motivation: Int
    command_distance: Float
    battery: Battery
    gun_tank: Int  # the profile of a distinct tank that the enemy may pick out
    next_roll: Int
    hits: Int  # taken in this step or assault
    pins_at: Int  # how many of them pin it, by its size before the first
    fired_at: Int
    # Sets of its teams, after `find_valid_targets`
    shooters: Int  # those that have a valid target
    near: Int  # those that are valid targets at short range
    unconcealed: Int  # those that are not concealed from every shooter
    # Kept up to date by `update_platoon`
    box: Footprint
    x: Float  # the middle of its working teams
    y: Float
    working: Int  # neither bailed out nor bogged down
    fighting: Int  # not bailed out
    main_teams: Int  # working teams of `main_profile`
    anti_tank_teams: Int  # and of `anti_tank_profile`
    typical: Int  # the team that stands for it in estimates
    # For the players
    duty: Duty
    main_profile: Int  # that of its commonest team
    anti_tank_profile: Int  # that of its best team against tanks
    team_value: Annotated[Array[Float], 2]  # in points, as each side judges it
    reach: Float
    min_move: Float  # of its slowest team
    max_move: Float  # of its fastest
    max_spread: Float  # the widest frontage at which it is in command, as a multiple of the usual one
    withdraw_rank: Int  # its place in `withdraw_first`
    task: Int  # the objective that it is to take or guard
    sent_to: Int  # the task that search has fixed for it, or NOBODY
    strength: Float  # this and the next three are cached by `evaluate_objectives`
    turns_to: Annotated[Array[Float], MAX_OBJECTIVES]  # each objective, in turns of movement
    pressure_on: Annotated[Array[Float], MAX_OBJECTIVES]
    occupies: Int  # the set of objectives that it stands on
    strength_at: Annotated[Array[Float], MAX_OBJECTIVES]  # how much of its strength would get there in time
    importance: Float  # to the enemy, as a target
    score: Float  # as a target, to the enemy platoon that is choosing one
    expected_kills: Float  # by that platoon's volley
    threat_range: Float  # how far off it could hurt the enemy platoon that is choosing a position
    threat_cost: Float  # to that platoon, of each team that it would lose to this one
    target_range: Float  # how far off that platoon could hurt this one
    target_value: Float  # to that platoon, of each team of this one
    order: Order
    is_armoured: bool
    is_massed: bool
    is_pinned: bool
    has_doubled: bool
    has_dug: bool
    fired_in_full: bool
    has_losses: bool  # teams that are yet to be taken off
    must_test: bool  # its morale, when the step ends
    is_shelled: bool
    is_engaged: bool  # in the current assault
    is_evaluated: bool  # whether its cached figures are up to date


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


class Withdraw(IntEnum):
    LEAST_NEEDED = 0
    WEAKEST = 1
    FARTHEST = 2
    SAFEST = 3
    LEAST_VALUABLE = 4


class GiveUp(IntEnum):
    THREATENED = 0
    LEAST_GUARDED = 1
    NEAREST = 2


class Tactics(Record):
    withdraw: Withdraw
    give_up: GiveUp
    give_up_first: Int
    ambush_at: Float
    assault_at: Float
    hold_fire: Float
    double_beyond: Float
    keeps_tasks: bool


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
    enemies: Annotated[Array[Int], MAX_TEAMS]  # teams
    enemy_count: Int
    stopped: Int
    bogged: Int
    mine_hits: Int
    has_tested_for_mines: bool
    passed_mine_test: bool


class Change(IntEnum):
    """What an option of search does differently from the heuristic."""

    NOTHING = 0
    FOCUS = 1
    BOLD = 2
    CAREFUL = 3
    WITHDRAW = 4
    GIVE_UP = 5
    SPRING = 6
    WAIT = 7
    SEND = 8


class Candidate(Record):
    change: Change
    platoon: Int  # the one that it concerns, or NOBODY for all
    objective: Int


class Plan(Record):
    """What a platoon that is choosing a position knows, and the best that it has found. Values are in points."""

    enemies: Int  # the set of those with which it could trade fire
    rough: Int  # the set of areas of rough going in its reach
    marching_cost: Float  # of each inch that is left to its objective
    stand_off: Float  # the distance from the objective within which that costs nothing
    seize_value: Float  # of ending on the objective
    best_shot: Float  # the most that a volley could be worth after a move
    value: Float
    threat: Int  # the enemy that would hurt it most there
    is_on_objective: bool
    must_stay_on: bool


class AiScratch(Record):
    """The players' working memory."""

    change: Change  # this and the next two are those of the candidate that is being played
    platoon: Int
    objective: Int
    plan: Plan
    evaluated_by: Int  # the side whose weights gave the platoons' cached figures
    candidate_count: Int
    candidates: Annotated[Array[Candidate], MAX_CANDIDATES]


class Start(Record):
    """A group's part in one set-up."""

    shift_x: Float  # from where the first set-up has it
    shift_y: Float
    task: Int


class SetUp(Record):
    starts: Annotated[Array[Start], 2 * MAX_GROUPS]


class Battle(State):
    settings: Settings
    first_side: Int  # NOBODY until the roll-off
    delay_counters: Int
    ai: AiScratch
    sides: Annotated[Array[Side], 2]
    objectives: Annotated[Array[Objective], MAX_OBJECTIVES]
    obstacles: Annotated[Array[Obstacle], 2 * MAX_OBSTACLES]
    move: MoveScratch
    platoons: Annotated[Array[Platoon], 2 * MAX_GROUPS]
    is_dark: bool
    win_was_prevented: bool  # by removing an objective that the attacker held
    teams: Annotated[Array[Team], 2 * MAX_TEAMS]  # unused ones are not copied, and nor is what follows
    terrain: TerrainMap
    profiles: Annotated[Array[Profile], MAX_PROFILES]
    set_ups: Annotated[Array[SetUp], SET_UPS]
    weights: Annotated[Array[Weights], 2]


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
