"""The state of a battle. Lengths are in centimetres, and worth is a share of the owner's points."""

from enum import IntEnum
from typing import Annotated

import numpy as np

from sim.engine.scenario import MOST_UNITS
from sim.engine.state import State
from sim.games.napoleon.enums import FACES, Arm
from sim.jit import Array, Float, Int, Record, inline, unsigned
from sim.tabletop.geometry import Footprint, length
from sim.tabletop.terrain import TerrainMap
from sim.tabletop.unit_index import UnitIndex

ALL_UNITS = 2 * (MOST_UNITS + 1)  # with the command units
SCREENS_KEPT = 16


class Deed(IntEnum):
    """What a unit does with an action."""

    NOTHING = 0
    MOVE = 1
    CHANGE_FORMATION = 2
    CHARGE = 3
    SHOOT = 4
    FIGHT = 5


class Ties(IntEnum):
    """Who wins a tied contest."""

    REROLL = 0
    DECLARER = 1
    CONTESTER = 2


class Stance(IntEnum):
    ADVANCE = 0
    HOLD = 1
    WITHDRAW = 2


class Reroll(IntEnum):
    ALWAYS = 0
    NEVER = 1
    IN_REACH = 2


class Aim(Record):
    """The player's notes on a unit. No rule reads them."""

    prize: Float  # what one of its men is worth to the players
    target: Int
    distance: Float
    target_men: Int  # when the target was picked
    had_target: Int  # in the last shooting phase; a gun that was deployed starts by assuming so
    screens: Annotated[Array[Annotated[int, np.uint8]], SCREENS_KEPT]  # who last hid each target; only ever a hint


class Unit(Record):
    # How it stands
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
    aim: Aim
    # What it is
    number: Int
    side: Int
    arm: Int
    salt: Int  # made from its id, so that it keeps its dice when other units come or go
    full_men: Int  # its starting size
    start_men: Int  # fewer, if it was placed in mid-game
    floor: Int  # the men that it must keep when it gives some
    worth_a_man: Float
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
    fire_at: Int  # where its volleys are in the tables, and their means: see `volleys`
    harm_at: Int


class Tactics(Record):
    stance: Int
    caution: Float
    reroll: Int
    double_phases: Int  # a bit for each phase in which it gives orders
    thrift: Float
    merge_at: Float


class Side(Record):
    first: Int  # its units are those in `Battle.line` from here
    last: Int  # up to, but not including, here
    command_unit: Int
    rerolls: Int  # left
    has_double_actions: Int
    double_actions: Annotated[Array[Int], len(Arm)]  # left, by arm
    has_merging: Int
    declared: Int  # double actions in this round
    casualties: Int
    share_lost: Float  # at the end of the last round
    tactics: Tactics  # for this round
    usual: Tactics
    waiting: Int  # the player's notes: the units that it may use in this phase, the first to move being last
    queue: Annotated[Array[Int], ALL_UNITS]


class Combat(Record):
    """Two enemies in close combat."""

    attacker: Int
    defender: Int
    is_due: Int  # whether it has yet to be fought in this round
    bouts: Int  # in this round


class Action(Record):
    """The action that a player has chosen. The rules' `plot` kernels fill in its move, and only with a legal one."""

    unit: Int
    deed: Int
    target: Int  # an enemy; or for FIGHT, a combat
    to: Footprint
    run: Float
    partner: Int  # a friend to merge with after the move
    transfer: Int  # men that it takes from the partner; below 0 it gives


class Rules(Record):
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
    contest_ties: Int
    contest_costs_use: Int
    cancelled_use_is_kept: Int
    combat_at: Int  # the means of close combat, in the tables
    combat_stride: Int


class Battle(State):
    rules: Rules
    phase: Int
    initiative: Int
    sides: Annotated[Array[Side], 2]
    action: Action
    line: Annotated[Array[Int], ALL_UNITS]  # the units on the table, the first side's and then the second's
    combat_count: Int
    combats: Annotated[Array[Combat], ALL_UNITS]  # each began with a unit that was in none, so there are no more
    shaken_count: Int
    shaken: Annotated[Array[Int], ALL_UNITS + 1]  # the units that took losses in this round
    unit_index: UnitIndex
    units: Annotated[Array[Unit], ALL_UNITS]  # the unused ones at the end are not copied
    terrain: TerrainMap  # last, since it never changes and is not copied


@inline
def unit_at(battle: Battle, number: int) -> Unit:
    return battle.units[unsigned(number)]


@inline
def side_at(battle: Battle, side: int) -> Side:
    return battle.sides[unsigned(side)]


@inline
def in_line(battle: Battle, place: int) -> Unit:
    return unit_at(battle, battle.line[unsigned(place)])


@inline
def queued(battle: Battle, side: Side, place: int) -> Unit:
    return unit_at(battle, side.queue[unsigned(place)])


@inline
def on_the_table(battle: Battle) -> int:
    return battle.sides[1].last


@inline
def centres_apart(one: Unit, other: Unit) -> float:
    return length(other.at.x - one.at.x, other.at.y - one.at.y)


@inline
def may_be_within(one: Unit, other: Unit, distance: float) -> bool:
    """A quick test. If it fails, their edges are certainly further apart."""
    x, y, reach = other.at.x - one.at.x, other.at.y - one.at.y, distance + one.radius + other.radius
    return x * x + y * y <= reach * reach
