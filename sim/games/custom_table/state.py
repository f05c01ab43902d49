"""The state of a battle. Positions count from the table's centre, and a set of units has a bit for each."""

from typing import Annotated

from sim.combat.combatant import Combatant
from sim.engine.forced import Forced
from sim.engine.state import State
from sim.games.custom_table.ai.weights import Weights
from sim.games.custom_table.enums import FLAGS, MAX_OBJECTIVES, MAX_UNITS, Activation, AtLimit, NextRound, Tested
from sim.games.custom_table.player_state import Obstacles, Plan, Roster, UnitColumn
from sim.jit import Array, Float, Int, Record, inline, unsigned
from sim.tabletop.geometry import length
from sim.tabletop.terrain import TerrainMap

MAX_OPTIONS = 24
EVERYBODY = -1  # as a set of units


class Role(Record):
    """What the players know of a unit as a whole. Worth is in units of the battle's mean points."""

    worth_per_wound: Float
    pace: Float  # its longest move, on average
    advance: Float  # its longest move that lets it shoot
    charge_reach: Float  # how far off it can charge an enemy, with any move before that
    firepower: Float  # the worth that its shooting destroys, on average over the enemy's units
    attack: Float  # the same for the better of shooting and charging
    assault: Float  # melee's share of all that it can destroy
    longest_range: Float
    wounds_taken: Float  # from one attack, on average over the enemy's units
    aura_gain: Float  # the share by which its side's auras make it better
    fail_chance: Float  # of a morale test
    tests_at: Float  # losses bring a test if they leave it this many wounds or fewer
    flees_at: Float  # the same for fleeing if it fails that test
    routs_at: Float  # and if it fails one for losing a melee
    melee_edge: Float  # its result in a melee in which it deals nothing


class Unit(Combatant):
    # What it is
    side: Int
    number: Int
    dice_key: Int  # made from its id, so that it keeps its dice when other units come or go
    start_models: Int
    radius: Float
    share_per_model: Float  # of its army's points
    scout: Float
    gives: Int  # the set of its side's auras that it gives
    profiles_at: Int  # in the tables: what it has for each set of auras
    role: Role
    # What its present auras make it
    auras: Int
    profile: Int
    row: Int
    column: Int
    ignores_terrain: Int
    may_be_shielded: Int
    # How it stands
    x: Float
    y: Float
    in_cover: Int
    objectives: Int  # the set of those that it is in reach of
    fate: Int
    kills: Int
    shaken: Int
    recovering: Int  # it was shaken as its activation began, and has failed no test since
    engaged: Int  # the set of the enemies with which it is locked in melee
    struck_back: Int  # since its last activation
    level_at_last_test: Int  # its models, or a lone model's wounds
    # This round
    moved: Int
    arrived: Int
    strikes: Int  # if it has made any, it is fatigued
    morale_tests: Int
    # Its player's notes
    goal: Int  # the objective that it is making for, or NOBODY


class Screen(Record):
    """A place between a side's best gun and the enemy most likely to charge it."""

    gun: Int
    x: Float
    y: Float
    worth: Float


class Side(Record):
    first: Int  # its units are numbered from this, and up to but not including `end`
    end: Int
    standing: Int  # the set of its units on the table
    reserves: Int
    waiting: Int  # those that are still to act in this round
    bearers: Int  # those that give an aura
    deploys_at: Int  # in the tables: how many units its player deploys, and then their numbers
    rerolls: Int
    casualties: Int
    survivors: Int
    routed: Int  # whether one of its units fled in this round
    points: Int
    screen: Screen


class Objective(Record):
    x: Float
    y: Float
    holder: Int


class Settings(Record):
    first_turn: Int
    last_turn: Int
    at_limit: AtLimit
    activation: Activation
    first_side: Int  # NOBODY if they roll for it
    next_round: NextRound
    initiative_threshold: Int  # for the first side to win a roll-off
    actions: Int
    spacing: Float
    zone_depth: Float
    strike_together: Int
    strikes_back_once: Int
    locks: Int
    loser_tests: Int
    tested: Tested
    shaken_acts: Int
    objective_count: Int
    objective_radius: Float
    has_control: Int
    sticky: Int
    first_scoring_round: Int
    reserve_round: Int
    reserve_distance: Float
    reserve_moves: Int
    shield_range: Float
    aura_range: Float
    unit_count: Int
    # The tables
    layouts_at: Int  # how many there are, and then where each is
    attacks_at: Int  # by row and column, where the index of those attacks is
    columns: Int
    flag_strides: Annotated[Array[Int], FLAGS]
    weapon_set_stride: Int
    estimates_at: Int
    estimate_width: Int  # the enemies for which each unit has room there


class Order(Record):
    """What a player decides for one activation. Targets that it leaves open are picked after the move."""

    unit: Int
    action: Int
    x: Float  # the point that the unit moves towards
    y: Float
    target: Int  # of its charge, or NOBODY
    goal: Int
    value: Float


class Discs(Record):
    """A circle round each unit, or round each area, by number, for quick tests of which are near."""

    x: UnitColumn
    y: UnitColumn
    radius: UnitColumn


class Deployed(Record):
    x: Float
    y: Float
    goal: Int


class Deployment(Record):
    """What the players chose on this layout. No dice come into it, so the next battle there can take it over."""

    is_known: Int
    units: Annotated[Array[Deployed], 2 * MAX_UNITS]


class Position(Record):
    """What a scenario that starts in mid-game says of its first round."""

    is_round_begun: bool  # until setting up is over. Only then do the next three count
    to_move: Int
    activated: Int  # a set of units, as is the next
    fatigued: Int
    held: Annotated[Array[Int], 2]  # by side: a set of objectives


class Battle(State):
    settings: Settings
    position: Position
    forced: Forced
    layout: Int  # its number
    opener: Int  # the side that started this round
    finished_first: Int  # the side that ran out of units to activate, or NOBODY
    due: Int  # the set of the reserves that are still to try to arrive in this round
    draws: Int  # from the bag, in this round
    changed: Int  # the set of the units that the players' roster may be out of date on
    difficult: Int  # the set of such areas
    dangerous: Int
    sides: Annotated[Array[Side], 2]
    objectives: Annotated[Array[Objective], MAX_OBJECTIVES]
    terrain: TerrainMap  # without its index, which so few areas do not repay
    order: Order  # the one that the player has chosen
    options: Annotated[Array[Order], MAX_OPTIONS]  # search's
    deployment: Deployment
    discs: Discs  # the units'
    area_discs: Discs
    roster: Roster
    plan: Plan
    obstacles: Obstacles
    units: Annotated[Array[Unit], 2 * MAX_UNITS]  # at the end, so that unused ones are not copied
    weights: Annotated[Array[Weights], 2]  # by side; never copied


@inline
def unit_at(battle: Battle, number: int) -> Unit:
    return battle.units[unsigned(number)]


@inline
def side_at(battle: Battle, side: int) -> Side:
    return battle.sides[unsigned(side)]


@inline
def enemies_of(battle: Battle, unit: Unit) -> int:
    return side_at(battle, 1 - unit.side).standing


@inline
def friends_of(battle: Battle, unit: Unit) -> int:
    return side_at(battle, unit.side).standing & ~(1 << unit.number)


@inline
def is_standing(battle: Battle, unit: Unit) -> bool:
    return side_at(battle, unit.side).standing >> unit.number & 1 != 0


@inline
def mark_changed(battle: Battle, unit: Unit) -> None:
    """A rule calls this for any unit that it changes in an activation, or brings on."""
    battle.changed |= 1 << unit.number


@inline
def gap(unit: Unit, other: Unit) -> float:
    """The distance from edge to edge."""
    return length(unit.x - other.x, unit.y - other.y) - unit.radius - other.radius


@inline
def is_within(unit: Unit, x: float, y: float, distance: float) -> bool:
    """Whether a unit's edge is within a distance of a point."""
    across, along, reach = unit.x - x, unit.y - y, unit.radius + distance
    return across * across + along * along <= reach * reach


@inline
def size_of(members: int) -> int:
    count = 0
    while members:
        count, members = count + 1, members & (members - 1)
    return count
