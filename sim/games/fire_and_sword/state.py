"""The state of a battle. Units go by their place in `units`, where each side's stand together."""

from enum import IntEnum
from typing import Annotated

from sim.engine.scenario import MOST_UNITS
from sim.engine.state import State
from sim.engine.tallies import Fate
from sim.games.fire_and_sword.enums import Arm, Missile, Obstacles, Order, Rank, Spirit
from sim.games.fire_and_sword.scenario.schema import MOST_OBJECTIVES, MOST_OFFICERS
from sim.jit import Array, Float, Int, Record, inline, unsigned
from sim.tabletop.geometry import Footprint
from sim.tabletop.scenario import MAX_AREAS
from sim.tabletop.terrain import TerrainMap
from sim.tabletop.unit_index import UnitColumn, UnitIndex

EVERYONE = 2 * MOST_UNITS


class Stage(IntEnum):
    """The four decisions of a turn. Movement, combat and reorganisation follow the last."""

    FIRST_BID = 0
    SECOND_BID = 1
    FIRST_ORDERS = 2
    SECOND_ORDERS = 3


class Gait(Record):
    arm: Arm
    move: Float
    extra: Float
    march: Float
    flight: Float
    manoeuvre_cost: Float


class Weapon(Record):
    number: Int  # units with the same can share ammunition
    kind: Missile
    short: Float
    long: Float
    maximum: Float
    effectiveness: Int


class Doings(Record):
    """What a unit has done in this turn. It is wiped as the movement phase begins."""

    start: Footprint
    move_left: Float
    travelled: Float  # manoeuvres and wheels included
    backed: Float  # the part of that which went backward
    manoeuvres: Int  # special ones
    tests: Int
    target: Int  # of its charge
    charged_by: Int
    is_marching: bool
    is_held: bool  # friends have passed through it, so it must stay
    is_charging: bool  # it has reached an enemy, and has yet to fight
    has_evaded: bool
    has_fired: bool  # or has lost its shot
    waits: bool  # under Defence, it may fire in a later step
    found_no_target: bool
    lost_a_base: bool  # to fire, and has yet to test for it


class Fray(Record):
    """The sums of a round of melee, by side. The lower-numbered unit of its first pair keeps them."""

    wounds: Annotated[Array[Int], 2]
    bases: Annotated[Array[Int], 2]
    impetus: Annotated[Array[Int], 2]
    flank: Annotated[Array[Int], 2]


class Habits(Record):
    """What its side's tactics come to for a unit, with its weapon and abilities."""

    farthest: Float  # the range at which it opens fire
    close_to: Float
    salvo: bool
    countermarch: bool
    caracole: bool


class Plan(Record):
    """The heuristic player's notes on a unit."""

    enemy: Int  # the nearest
    distance: Float  # to that, roughly
    objective: Int
    claim: Int  # how many had been sent there, with this one
    journey: Float  # to that; 0 once it is there
    is_blind: bool  # it has nothing to shoot at, though the enemy is in range; a gun, for any reason
    stays: bool  # it is where it wants to be
    change: Int  # which of search's changes to try on it, if any
    target: Int  # of the charge that it means to make
    margin: Float  # by which it must expect to win, to charge
    wish: Int
    urgency: Float


class Unit(Record):
    at: Footprint
    radius: Float  # of the circle round it
    is_present: bool
    is_officer: bool
    fights: bool
    number: Int
    side: Int
    # How it stands
    bases: Int  # those that act in this step
    standing: Int  # those that will be left after it
    wounds: Int
    frontage: Int
    ranks: Int
    second_front: Int  # the `Quarter` that the bases along that edge have turned to face; the front for none
    mounted: Int  # 1 on horses, on wagons or limbered
    gait: Gait
    spirit: Spirit
    order: Int
    last_order: Int  # as the enemy last saw it
    ammunition: Int
    fallen_rounds: Int  # what can be gathered
    obstacles: Obstacles
    has_lance: bool
    must_flee: bool  # it has just broken
    was_fleeing: bool  # as the movement phase began
    flanks: bool  # whether it is on its foe's flank or rear
    foe: Int  # whom it fights in a melee
    last_foe: Int
    keeper: Int  # the unit that holds the `fray` of its melee
    lead: Int  # by how much its side won the last round
    fate: Fate
    kills: Int
    doings: Doings
    plan: Plan
    # What it is
    label: Int  # for its dice
    colonel: Int  # his place among the side's officers
    rank: Rank  # of an officer
    start_bases: Int
    full_bases: Int
    wounds_each: Int
    usual_frontage: Int
    skill: Int
    morale: Int
    resistance: Int
    melee: Int
    shots: Int
    impetus: Int
    full_ammunition: Int
    melee_effectiveness: Int
    lance_effectiveness: Int
    mounting_cost: Int  # 0 if it has nothing to mount
    obstacles_cost: Int
    obstacles_cover: Int  # a `Modifier`, or 0
    share: Float  # of its side's points, for each base
    is_lancer: bool
    has_pikes: bool
    turns_about: bool
    caracole: bool
    countermarch: bool
    evade: bool
    overhead: bool
    saddle_shot: bool
    salvo: bool
    skirmishers: bool
    supplies: bool
    weapon: Weapon
    habits: Habits
    other_gait: Gait  # once it has mounted or dismounted
    fray: Fray


class Officer(Record):
    unit: Int  # nobody for one who is unseen
    rank: Rank
    rating: Int
    points: Int
    points_shown: Int  # as the enemy last saw them


class Tactics(Record):
    bid: Int
    may_stand: bool
    seeks_salvo: bool
    seeks_caracole: bool
    pursue: bool
    boosts_morale: bool
    spends_on_fire: bool
    charge_margin: Float
    reserve: Int


class Side(Record):
    first: Int
    end: Int
    forward: Float  # the sign of y towards the enemy's edge
    is_surprised: bool
    has_wagons: bool
    has_officers: bool  # on the table
    has_moved: bool  # since the orders were given
    is_bid_guessed: bool
    bid: Int
    fighters: Int
    casualties: Int
    survivors: Int
    victory_points: Int
    tactics: Tactics
    officer_count: Int
    officers: Annotated[Array[Officer], MOST_OFFICERS]  # by seniority


class Objective(Record):
    x: Float
    y: Float
    radius: Float
    victory_points: Int
    claims: Int  # how many units the player now giving orders has sent
    worth: Float  # of sending one more


class Rules(Record):
    first_turn: Int
    last_turn: Int
    unit_count: Int
    objective_count: Int
    poor_visibility: bool
    bids_leftovers: bool
    orders_last: bool
    boost_shots: bool
    ones_always_hit: bool
    free_held_fire: bool
    salvo_ranks: Int
    salvo_rounds: Int
    base_size: Float
    rout_margin: Int
    disorder_penalty: Int
    half_strength_penalty: Int
    charge_bonus: Int
    numbers_bonus: Int
    flank_bonus: Int
    defeat_penalty: Int
    loss_points: Int
    # Sets of areas
    works: Int
    smoke: Int
    heights: Annotated[Array[Float], MAX_AREAS]


class Battle(State):
    stage: Stage
    initiative: Int
    resolves_first: Int  # the unit with which each step of combat begins
    phase_dice: Int
    has_losses: bool  # some unit has bases to take off
    has_routs: bool  # some unit has yet to run
    has_melee: bool  # some unit may be charging or fighting
    rules: Rules
    sides: Annotated[Array[Side], 2]
    objectives: Annotated[Array[Objective], MOST_OBJECTIVES]
    unit_index: UnitIndex
    in_action: UnitColumn  # 1 for each unit that fights and is not in flight
    units: Annotated[Array[Unit], EVERYONE]
    terrain: TerrainMap  # last, since it never changes and is not copied


@inline
def unit_at(battle: Battle, number: int) -> Unit:
    return battle.units[unsigned(number)]


@inline
def side_at(battle: Battle, number: int) -> Side:
    return battle.sides[unsigned(number)]


@inline
def officer_at(side: Side, place: int) -> Officer:
    return side.officers[unsigned(place)]


@inline
def side_of(battle: Battle, unit: Unit) -> Side:
    return battle.sides[unsigned(unit.side)]


@inline
def enemy_of(battle: Battle, unit: Unit) -> Side:
    return battle.sides[unsigned(1 - unit.side)]


@inline
def in_turn(battle: Battle, place: int) -> Unit:
    """The unit that has this place in the order of resolving combat."""
    number = battle.resolves_first + place
    return unit_at(battle, number if number < battle.rules.unit_count else number - battle.rules.unit_count)


@inline
def is_steady(unit: Unit) -> bool:
    """On the table, and not in flight."""
    return unit.is_present & (unit.spirit != Spirit.FLEEING)


@inline
def stands_still(unit: Unit) -> bool:
    is_quiet = unit.order == Order.DEFENCE or unit.order == Order.NONE
    return is_quiet and unit.doings.travelled == 0 and unit.doings.manoeuvres == 0
