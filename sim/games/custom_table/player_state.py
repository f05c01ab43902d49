"""The players' working space in the state of a battle."""

from typing import Annotated

import numpy as np

from sim.games.custom_table.enums import MAX_OBJECTIVES, MAX_UNITS
from sim.jit import Array, Float, Int, Record
from sim.simd import WIDE
from sim.tabletop.scenario import MAX_AREAS

MAX_CANDIDATES = 96

# Columns for SIMD. Each has room for a vector that starts at its last entry.
Single = Annotated[float, np.float32]
Column = Annotated[Array[Single], MAX_CANDIDATES + WIDE]
UnitColumn = Annotated[Array[Single], 2 * MAX_UNITS + WIDE]
AreaColumn = Annotated[Array[Single], MAX_AREAS + WIDE]


class Roster(Record):
    """The players' copy of the units, by number. Those that have changed are copied again for each decision."""

    worth_per_wound: UnitColumn
    pace: UnitColumn
    advance: UnitColumn
    charge_reach: UnitColumn
    firepower: UnitColumn
    attack: UnitColumn
    wounds_taken: UnitColumn
    fail_chance: UnitColumn
    tests_at: UnitColumn
    flees_at: UnitColumn
    routs_at: UnitColumn
    melee_edge: UnitColumn
    model_wounds: UnitColumn
    full_wounds: UnitColumn
    wounds_left: UnitColumn
    strength: UnitColumn
    control: UnitColumn
    goal: UnitColumn
    # Sets of units
    in_cover: Int
    at_objective: Int
    engaged: Int
    shaken: Int
    fatigued: Int
    shields: Int  # those that can shield a friend
    need_shields: Int
    shielded: Int


class Prospects(Record):
    """Each enemy, as the unit whose activation is being planned sees it. Values are worth destroyed or lost."""

    presence: UnitColumn  # the chance that it will be at the objective that is being weighed
    stake_now: UnitColumn  # what it adds to its side's objectives in this round
    stake_later: UnitColumn
    least: UnitColumn
    near: UnitColumn
    far: UnitColumn
    near_value: UnitColumn
    far_value: UnitColumn
    shot_wound: UnitColumn  # what each wound of a shot is worth
    unseen_share: UnitColumn
    moved_share: UnitColumn
    charge_value: UnitColumn  # or for a unit that is locked in melee, the value of fighting on
    charge_risk: UnitColumn  # the chance that the charge leaves it shaken or gone
    threat_near: UnitColumn
    threat_far: UnitColumn
    near_threat: UnitColumn
    far_threat: UnitColumn
    threat_in_cover: UnitColumn
    threat_unseen: UnitColumn
    charge_threat: UnitColumn
    scores: UnitColumn  # for whatever choice among enemies is being made


class Plan(Record):
    """A player's scratch space for one activation: the candidates, with a column for each fact that SIMD weighs."""

    is_current: Int  # whether it was made for the activation that is being played
    at_stake: Float  # what the unit is worth to its side
    near_units: Int  # the set of those that a move could meet
    favourite: Int  # the enemy that it most wants to attack, or NOBODY
    feared: Int
    may_charge: Int  # whether any candidate can charge after its move
    length: Int
    x: Column
    y: Column
    action: Column
    target: Column
    shoots: Column  # the share of its weapons that it may fire
    allowed: Column  # how far it may move towards (x, y), or 0 if that is its place
    slowed: Column  # the same over difficult ground
    shortest_charge: Column
    longest_charge: Column
    bonus: Column
    risk: Column  # the chance that it ends shaken or gone
    value: Column
    goal: Column
    needs_now: Annotated[Array[Float], MAX_OBJECTIVES]  # what the unit adds by being at each as this round ends
    needs_later: Annotated[Array[Float], MAX_OBJECTIVES]
    prospects: Prospects


class Obstacles(Record):
    """The circles that block sight, and the other areas that do."""

    circles: Int  # how many
    x: AreaColumn
    y: AreaColumn
    radius: AreaColumn
    rectangles: Int  # a set of areas
