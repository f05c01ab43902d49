"""The troops' part of the state: kinds of team, teams and platoons."""

from typing import Annotated

from sim.games.flames_of_war.enums import Action, Duty, Kind, Role, Status
from sim.games.flames_of_war.scenario.schema import MAX_OBJECTIVES
from sim.jit import Array, Float, Int, Record
from sim.tabletop.geometry import Footprint

WEAPONS = 3  # the main one, the machine-guns and the .50 cals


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
    threat_cost: Float  # to the enemy platoon that is choosing a position, of each team that it would lose to this one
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
