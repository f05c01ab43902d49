"""The state of a battle. Positions are measured from the table's centre."""

from enum import IntEnum
from typing import Annotated

from sim.engine.state import State
from sim.games.flames_of_war.scenario import MOST_GROUPS, MOST_OBJECTIVES, MOST_OBSTACLES, MOST_PROFILES, MOST_TEAMS
from sim.games.flames_of_war.terms import Action, Duty, Kind, Role, Status
from sim.jit import Array, Float, Int, Record, inline, unsigned
from sim.tabletop.geometry import Footprint
from sim.tabletop.terrain import TerrainMap

WEAPONS = 3  # the main one, the machine-guns and the .50 cals
MOST_IDEAS = 32


class Weapon(Record):
    """As `roster.Weapon`."""

    reach: Float
    halted: Int
    moving: Int
    pinned: Int
    alone: Int
    anti_tank: Int
    firepower: Int
    is_slow: bool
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
    dx: Float  # the way that it faces
    dy: Float
    turret_x: Float  # the way that it last fired
    turret_y: Float
    slot_x: Float  # its place in the platoon's formation
    slot_y: Float
    from_x: Float  # where its charge began
    from_y: Float
    profile: Int
    # For the volley in hand. A set of teams has a bit for each, by its place in its platoon.
    targets: Int  # the enemy teams that it can see and reach
    nearest: Float  # the range to the nearest of them
    rank: Int  # the lowest takes a hit first
    hits: Int
    hits_of_type: Int
    fires_main: bool
    # Since its side's turn began
    has_moved: bool
    has_fired: bool
    is_busy: bool  # with an obstacle
    is_commander: bool
    is_destroyed: bool  # and not yet taken off the table
    is_bailed_out: bool
    is_bogged: bool
    is_dug_in: bool
    in_concealment: bool
    in_cover: bool


class Order(Record):
    """What a player wants of a platoon in this turn."""

    action: Action
    x: Float
    y: Float
    spread: Float  # how much of its usual frontage it keeps
    face_x: Float  # the point to face afterwards
    face_y: Float
    prey: Int  # the platoon that it means to assault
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
    """A platoon, or a group that acts as one: see `Role`. Its teams are `first` to `last - 1`, the leader first."""

    number: Int
    place: Int  # in its side. A set of a side's platoons has a bit for each place
    side: Int
    unit: Int  # its place in the schema, which an observer shares with its battery
    label: Int  # keys its dice
    role: Role
    status: Status
    first: Int
    last: Int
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
    # Sets of its teams, after a survey
    shooters: Int  # those that have a valid target
    near: Int  # those that are valid targets at short range
    in_plain_view: Int  # those that are not concealed from every shooter
    # Kept up by `platoons.take_stock`
    box: Footprint
    x: Float  # the middle of its working teams
    y: Float
    working: Int  # neither bailed out nor bogged down
    fighting: Int  # not bailed out
    mains: Int
    hunters: Int
    sample: Int  # a team that is typical of it
    # For the players
    duty: Duty
    main: Int  # the profile of its commonest team
    hunter: Int  # that of its best against tanks
    worth: Float  # of one team
    reach: Float
    pace: Float  # of its slowest team
    stride: Float  # of its fastest
    open_order: Float  # its frontage on the march, as a multiple of the usual one
    leaves_in: Int  # its place in `withdraw_first`
    task: Int
    strength: Float  # this and the next three are as the objectives were last weighed
    turns_to: Annotated[Array[Float], MOST_OBJECTIVES]  # of movement
    pressure_on: Annotated[Array[Float], MOST_OBJECTIVES]
    manned: Int  # the set of those that it stands on
    weight_at: Annotated[Array[Float], MOST_OBJECTIVES]  # how much of its strength would get there in time
    importance: Float  # to the enemy, as a target
    appeal: Float  # to the enemy platoon that is choosing its target
    effect: Float  # what that one expects to do to it, in kills
    order: Order
    is_armoured: bool
    is_massed: bool
    is_pinned: bool
    has_doubled: bool
    has_dug: bool
    fired_in_full: bool
    has_losses: bool  # teams that are yet to be taken off
    is_shaken: bool  # it must check its morale when the step ends
    is_shelled: bool
    is_engaged: bool  # in the assault in hand
    is_weighed: bool  # and has not changed since


class Objective(Record):
    at: Footprint
    takers: Int  # a bit for each side that can win by it
    is_present: bool
    is_removable: bool
    was_held: bool  # by the attacker, as it was removed in the turn just gone
    # As the players see it, by side
    nearest: Annotated[Array[Float], 2]  # in turns of movement
    pressure: Annotated[Array[Float], 2]
    is_manned: Annotated[Array[Int], 2]  # a flag
    # For the side that is giving out tasks
    turns_left: Int
    committed: Float  # the weight of the platoons whose task it is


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
    first: Int  # its platoons are `first` to `last - 1`
    last: Int
    forward: Float  # 1 or -1, along y
    deployment_line: Float  # how far ahead of the centre line its zone ends
    platoon_count: Int  # at the start
    lost_before: Int
    headquarters: Int  # the group of the company commander, while he lives
    focus: Int  # the objective for which all its platoons make
    victory_points: Int
    tactics: Tactics


class Rules(Record):
    first_turn: Int
    last_turn: Int
    win_from: Int
    defender: Int  # NOBODY in a fair fight
    withdraw_from: Int
    withdraw_at: Int
    rout_distance: Float
    removals: Annotated[Array[Int], MOST_OBJECTIVES]  # their turns, in order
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
    # The weights of the priorities in sharing out hits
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
    has_dawn: bool
    ambush_dug_in: bool
    fire_after_digging: bool
    tank_terror: bool


class Way(Record):
    """What lies within reach of the platoon that is moving, and what has befallen it."""

    areas: Int  # of rough going
    obstacles: Int
    keep_away: Float
    enemies: Annotated[Array[Int], MOST_TEAMS]  # teams
    enemy_count: Int
    stopped: Int
    bogged: Int
    mine_hits: Int
    has_faced_mines: bool
    dares_mines: bool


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


class Idea(Record):
    change: Change
    choice: Int


class Battle(State):
    rules: Rules
    first_side: Int  # NOBODY until the roll-off
    delay_counters: Int
    idea: Idea
    ideas: Annotated[Array[Idea], MOST_IDEAS]
    idea_count: Int
    sides: Annotated[Array[Side], 2]
    terrain: TerrainMap
    objectives: Annotated[Array[Objective], MOST_OBJECTIVES]
    obstacles: Annotated[Array[Obstacle], 2 * MOST_OBSTACLES]
    way: Way
    profiles: Annotated[Array[Profile], MOST_PROFILES]
    platoons: Annotated[Array[Platoon], 2 * MOST_GROUPS]
    is_dark: bool
    was_snatched: bool
    teams: Annotated[Array[Team], 2 * MOST_TEAMS]


@inline
def platoon_at(battle: Battle, number: int) -> Platoon:
    return battle.platoons[unsigned(number)]


@inline
def team_at(battle: Battle, index: int) -> Team:
    return battle.teams[unsigned(index)]


@inline
def profile_of(battle: Battle, team: Team) -> Profile:
    return battle.profiles[unsigned(team.profile)]
