"""The state of a battle. Lengths are in centimetres."""

from typing import Annotated

import numpy as np

from sim.engine.forced import Forced
from sim.engine.scenario import MAX_UNITS
from sim.engine.state import State
from sim.games.napoleon.ai.weights import Weights
from sim.games.napoleon.enums import FACES, Arm
from sim.jit import Array, Float, Int, Record, inline, unsigned
from sim.simd import LANES
from sim.tabletop.geometry import Footprint, block_of, direction, extent, length
from sim.tabletop.terrain import TerrainMap
from sim.tabletop.unit_index import UnitIndex

ALL_UNITS = 2 * (MAX_UNITS + 1)  # with the command units

SpotColumn = Annotated[Array[Annotated[float, np.float32]], LANES]


class AiScratch(Record):
    """The player's notes on a unit. No rule reads them."""

    man_values: Annotated[Array[Float], 2]  # what one of its men is worth to each side
    target: Int
    distance: Float
    target_men: Int  # when the target was picked
    had_target: Int  # in the last shooting phase; a gun that was deployed starts by assuming so


class Unit(Record):
    # Its condition
    at: Footprint
    radius: Float  # from its centre to a corner
    men: Int
    combats: Int  # how many close combats it is in
    has_cover: Int
    is_marching: Int
    fate: Int
    ward: Int  # the unit that a guard protects
    kills: Int
    # This round, and this phase
    has_moved: Int
    has_charged: Int
    took_losses: Int
    volleys: Int
    has_acted: Int
    was_ordered: Int
    ai: AiScratch
    # Its profile, which never changes
    number: Int
    side: Int
    arm: Int
    dice_key: Int  # made from its id, so that it keeps its dice when other units come or go
    full_men: Int  # its starting size
    start_men: Int  # fewer, if it was placed in mid-game
    merge_floor: Int  # the men that it must keep when it gives some
    share_per_man: Float  # of its army's points
    model_size: Float
    move: Float
    march: Float
    range: Float
    dice: Int
    canister_range: Float
    canister_dice: Int
    is_guard: Int
    always_in_cover: Int
    combat_dice: Int
    combat_bonus: Int
    wins_ties: Int
    flees_on: Int
    volleys_at: Int  # where its volleys and their means are in the tables: see `rules.pool_tables`
    mean_dead_at: Int


class Tactics(Record):
    stance: Int
    caution: Float
    reroll: Int
    double_phases: Int  # a bit for each phase in which it gives orders
    thrift: Float
    merge_at: Float
    variation: Int  # if not 0, the key from which each unit draws how bold it is


class Side(Record):
    first: Int  # its units are those in `Battle.standing_units` from here
    end: Int  # up to, but not including, here
    first_number: Int  # the same for its units' numbers, with those that have left the table
    end_number: Int
    set_ups_at: Int  # where its set-ups are in the tables; NOBODY if it has only one
    command_unit: Int
    rerolls: Int  # left
    has_rerolled: Int  # in this round
    accepts_roll: Int  # the latest one
    has_double_actions: Int
    double_actions: Annotated[Array[Int], len(Arm)]  # left, by arm
    has_merging: Int
    declared: Int  # double actions in this round
    casualties: Int
    share_lost: Float  # at the end of the last round
    tactics: Tactics  # for this round
    default_tactics: Tactics
    # The players' notes for this round. No rule reads them.
    aggression: Float  # to close with the enemy in this round; below 0 to get away
    boldness: Float  # from 0 to 1: how far its cavalry trusts its numbers against guns
    thin_arms: Int  # a bit for each arm in which the player has a unit that wants men
    queue_length: Int
    queue: Annotated[Array[Int], ALL_UNITS]  # the units that the player may use in this phase; the last moves first


class Combat(Record):
    """Two enemies in close combat."""

    attacker: Int
    defender: Int
    is_due: Int  # whether it has yet to be fought in this round
    fights: Int  # in this round


class Action(Record):
    """The action that a player has chosen. The `try_` kernels of the rules fill in its move, if it is legal."""

    unit: Int
    kind: Int
    target: Int  # an enemy; or for FIGHT, a combat
    to: Footprint
    distance: Float
    partner: Int  # a friend to merge with after the move
    transfer: Int  # men that it takes from the partner; below 0 it gives


class Pause(Record):
    """Where search stops the moves of a round, to go on from there in many rollouts. See `turn.begin_moves`."""

    is_wanted: bool
    is_set: bool
    side: Int  # whose go it is
    first: Int  # the unit that has acted in that go, or NOBODY


class Settings(Record):
    first_turn: Int
    last_turn: Int
    unit_count: Int
    has_placed_units: Int
    tether: Float
    short_range: Float
    ranks_firing: Annotated[Array[Int], FACES]
    break_at: Float
    skip_costs_action: Int
    second_action_is_extra: Int
    contest_ties_stand: Int  # if not, they are rolled again
    declarer_wins_ties: Int
    contest_costs_use: Int
    cancelled_use_is_kept: Int
    mean_pairs_at: Int  # the means of close combat, in the tables
    mean_pairs_stride: Int


class Battle(State):
    settings: Settings
    decision: Int
    phase: Int
    initiative: Int
    is_initiative_given: bool  # by a position. In that round the game stops for each decision that follows the roll
    forced: Forced
    pause: Pause
    sides: Annotated[Array[Side], 2]
    action: Action
    stakes: Float  # the players' note of what hangs on the initiative
    stakes_turn: Int  # for which it was made
    spots_x: SpotColumn  # where the player thinks of moving a unit
    spots_y: SpotColumn
    standing_units: Annotated[Array[Int], ALL_UNITS]  # the first side's, and then the second's
    combat_count: Int
    combats: Annotated[Array[Combat], ALL_UNITS]  # enough, since each began with a unit that was in none
    damaged_count: Int
    damaged: Annotated[Array[Int], ALL_UNITS + 1]  # the units that took losses in this round
    unit_index: UnitIndex
    units: Annotated[Array[Unit], ALL_UNITS]  # the unused ones at the end are not copied
    # These never change, and are not copied.
    terrain: TerrainMap
    weights: Annotated[Array[Weights], 2]  # by side


@inline
def unit_at(battle: Battle, number: int) -> Unit:
    return battle.units[unsigned(number)]


@inline
def side_at(battle: Battle, side: int) -> Side:
    return battle.sides[unsigned(side)]


@inline
def weights_of(battle: Battle, unit: Unit) -> Weights:
    return battle.weights[unsigned(unit.side)]


@inline
def nth_unit(battle: Battle, place: int) -> Unit:
    return unit_at(battle, battle.standing_units[unsigned(place)])


@inline
def nth_queued(battle: Battle, side: Side, place: int) -> Unit:
    return unit_at(battle, side.queue[unsigned(place)])


@inline
def standing_count(battle: Battle) -> int:
    return battle.sides[1].end


@inline
def centres_apart(one: Unit, other: Unit) -> float:
    return length(other.at.x - one.at.x, other.at.y - one.at.y)


@inline
def heading_and_gap(unit: Unit, other: Unit) -> tuple[float, float, float]:
    """The direction of another unit, and the gap to it along that direction, which never exceeds the true gap."""
    ux, uy, distance = direction(other.at.x - unit.at.x, other.at.y - unit.at.y)
    return ux, uy, distance - extent(block_of(unit.at), ux, uy) - extent(block_of(other.at), ux, uy)


@inline
def may_be_within(one: Unit, other: Unit, distance: float) -> bool:
    """A quick test. If it fails, their edges are certainly further apart."""
    x, y, reach = other.at.x - one.at.x, other.at.y - one.at.y, distance + one.radius + other.radius
    return x * x + y * y <= reach * reach
