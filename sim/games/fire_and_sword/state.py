"""The state of a battle. A unit's number is its index in `units`, where each side's units lie together."""

from enum import IntEnum
from typing import Annotated

from sim.engine.scenario import MAX_UNITS
from sim.engine.state import State
from sim.engine.tallies import Fate
from sim.games.fire_and_sword.ai.weights import Weights
from sim.games.fire_and_sword.enums import Arm, MoraleState, Obstacles, Order, Rank, WeaponKind
from sim.games.fire_and_sword.scenario.schema import MAX_OBJECTIVES, MAX_OFFICERS
from sim.jit import Array, Float, Int, Record, inline, unsigned
from sim.tabletop.geometry import Footprint
from sim.tabletop.scenario import MAX_AREAS
from sim.tabletop.terrain import TerrainMap
from sim.tabletop.unit_index import UnitColumn, UnitIndex

ALL_UNITS = 2 * MAX_UNITS


class Stage(IntEnum):
    """The four decisions of a turn. Movement, combat and reorganisation follow the last."""

    FIRST_BID = 0
    SECOND_BID = 1
    FIRST_ORDERS = 2
    SECOND_ORDERS = 3


class Speed(Record):
    arm: Arm
    move: Float
    extra: Float
    march: Float
    flight: Float
    manoeuvre_cost: Float


class Weapon(Record):
    number: Int  # units with the same number can share ammunition
    kind: WeaponKind
    short: Float
    long: Float
    maximum: Float
    effectiveness: Int


class TurnFlags(Record):
    """What a unit has done in this turn. It is reset as the movement phase begins."""

    start: Footprint
    move_left: Float
    travelled: Float  # manoeuvres and wheels included
    backed: Float  # the part of `travelled` that went backward
    manoeuvres: Int  # special ones
    tests: Int  # of Morale
    target: Int  # of its charge
    charged_by: Int
    is_marching: bool
    is_held: bool  # friends have passed through it, so it must stay
    is_charging: bool  # it has reached an enemy, and has yet to fight
    has_evaded: bool
    has_fired: bool  # or has lost its shot
    waits: bool  # under Defence, it may fire in a later step
    found_no_target: bool
    lost_a_base: bool  # to enemy fire, and has yet to test Morale for it


class MeleeTotals(Record):
    """The sums of a round of melee, by side. Of the two units that fight each other, the lower-numbered holds them."""

    wounds: Annotated[Array[Int], 2]
    bases: Annotated[Array[Int], 2]
    impetus: Annotated[Array[Int], 2]
    flank: Annotated[Array[Int], 2]


class UnitTactics(Record):
    """Its side's tactics, applied to one unit's weapon and abilities."""

    open_fire: Float  # the longest range at which it fires
    close_to: Float
    salvo: bool
    countermarch: bool
    caracole: bool


class AiScratch(Record):
    """The heuristic player's plan for a unit in this turn. No rule reads it."""

    enemy: Int  # the nearest
    distance: Float  # to that enemy, roughly
    objective: Int
    units_sent: Int  # to that objective so far, including this one
    to_go: Float  # the distance to that objective; 0 on it
    had_target: bool  # in the last turn, so it need not look to know that it has one
    lacks_target: bool  # it has nothing to shoot at, though the enemy is in range; a gun, for any reason
    stays: bool  # it is where it wants to be
    change: Int  # which of search's changes to try on it, if any
    target: Int  # of the charge that it means to make
    margin: Float  # by which it must expect to win, to charge
    wanted_order: Int
    cost: Int  # of that order, from its colonel or else the senior officer
    priority: Float


class Unit(Record):
    at: Footprint
    radius: Float  # of the circle that encloses it
    is_present: bool
    is_officer: bool
    fights: bool
    number: Int
    side: Int
    # What changes in a battle
    bases: Int  # those that act in this step
    bases_left: Int  # those that will be left after it
    wounds: Int
    frontage: Int
    ranks: Int
    second_front: Int  # the `Quadrant` that the bases along that edge have turned to face; the front for none
    mounted: Int  # 1 on horses, on wagons or limbered
    speed: Speed
    morale_state: MoraleState
    order: Int
    last_order: Int  # as the enemy last saw it
    ammunition: Int
    fallen_rounds: Int  # ammunition left by lost bases, which can be gathered
    obstacles: Obstacles
    has_lance: bool
    must_flee: bool  # it has just broken
    was_fleeing: bool  # as the movement phase began
    flanks: bool  # whether it is on its foe's flank or rear
    foe: Int  # whom it fights in a melee
    last_foe: Int
    totals_holder: Int  # the unit that holds the `totals` of its melee
    lead: Int  # by how much its side won the last round
    fate: Fate
    kills: Int
    turn_flags: TurnFlags
    ai: AiScratch
    # Its profile
    dice_key: Int  # its part of the key of each roll that it makes
    colonel: Int  # its colonel's index among the side's officers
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
    share: Float  # the share of its side's points that one base is
    power: Float  # of one base, as the players rate it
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
    tactics: UnitTactics
    speeds: Annotated[Array[Speed], 2]  # by `mounted`
    totals: MeleeTotals


class Officer(Record):
    unit: Int  # `NOBODY` for a commander who is not on the table
    rank: Rank
    rating: Int
    points: Int
    points_shown: Int  # as the enemy last saw them


class Tactics(Record):
    bid: Int
    is_bid_fixed: bool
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
    set_ups: Int  # where they are in the tables, or 0 if it has only the one that it starts in
    colonels: Int  # where each unit's `colonel` is there, for each of those set-ups
    targets: Int  # a bit mask of the enemies that its player means to charge, while it gives orders
    has_moved: bool  # since the orders were given
    is_bid_guessed: bool
    bid: Int
    fighters: Int
    casualties: Int
    survivors: Int
    victory_points: Int
    starting_points: Int  # those that a position gives it
    tactics: Tactics
    officer_count: Int
    officers: Annotated[Array[Officer], MAX_OFFICERS]  # by seniority


class Objective(Record):
    x: Float
    y: Float
    radius: Float
    victory_points: Int
    units_sent: Int  # how many units the player now giving orders has sent
    strength_sent: Float
    claimant: Int  # that player's unit that is best placed to hold it
    value: Float  # of sending one more unit


class Settings(Record):
    """The scenario's `[rules]`, and other values that never change in a battle."""

    first_turn: Int
    last_turn: Int
    unit_count: Int
    objective_count: Int
    poor_visibility: bool
    bids_leftovers: bool
    winner_chooses: bool  # who moves first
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
    # Bit masks of areas
    works: Int
    smoke: Int
    heights: Annotated[Array[Float], MAX_AREAS]


class Battle(State):
    stage: Stage
    initiative: Int
    first_mover: Int
    first_to_order: Int  # in a position that starts at the orders
    first_in_combat: Int  # the unit with which each step of combat begins
    phase_label: Int
    has_losses: bool  # some unit has bases to take off
    has_routs: bool  # some unit has yet to run
    has_melee: bool  # some unit may be charging or fighting
    settings: Settings
    sides: Annotated[Array[Side], 2]
    objectives: Annotated[Array[Objective], MAX_OBJECTIVES]
    unit_index: UnitIndex
    active_fighters: UnitColumn  # 1 for each unit that fights and is not in flight
    units: Annotated[Array[Unit], ALL_UNITS]
    # These come last, since they never change and are not copied.
    terrain: TerrainMap
    weights: Annotated[Array[Weights], 2]  # by side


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
def unit_in_order(battle: Battle, place: int) -> Unit:
    """The unit at this position in the order of resolving combat."""
    number = battle.first_in_combat + place
    return unit_at(battle, number if number < battle.settings.unit_count else number - battle.settings.unit_count)


@inline
def is_active(unit: Unit) -> bool:
    """On the table, and not in flight."""
    return unit.is_present & (unit.morale_state != MoraleState.FLEEING)


@inline
def stands_still(unit: Unit) -> bool:
    is_quiet = unit.order == Order.DEFENCE or unit.order == Order.NONE
    return is_quiet and unit.turn_flags.travelled == 0 and unit.turn_flags.manoeuvres == 0


@inline
def turns_left(battle: Battle) -> int:
    """The turns that follow this one."""
    return battle.settings.last_turn - battle.core.turn


@inline
def weights_of(battle: Battle, unit: Unit) -> Weights:
    return battle.weights[unsigned(unit.side)]
