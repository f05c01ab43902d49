"""The players' part of the state: their tactics, their working memory and their set-ups."""

from typing import Annotated

from sim.games.flames_of_war.enums import Change, GiveUp, Withdraw
from sim.games.flames_of_war.scenario.schema import MAX_GROUPS, MAX_OBJECTIVES, SET_UPS
from sim.jit import Array, Float, Int, Record
from sim.tabletop.scenario import MAX_AREAS

MAX_CANDIDATES = 32
CHANCE_STEPS = 1024
MAX_MOVES = MAX_AREAS + 16  # one towards each area, and room for the others that a platoon weighs

GroupColumn = Annotated[Array[Float], MAX_GROUPS]  # by place in a side
ObjectiveColumn = Annotated[Array[Float], MAX_OBJECTIVES]  # one SIMD vector
MoveColumn = Annotated[Array[Float], MAX_MOVES]


class Tactics(Record):
    withdraw: Withdraw
    give_up: GiveUp
    give_up_first: Int
    ambush_at: Float
    assault_at: Float
    hold_fire: Float
    double_beyond: Float
    keeps_tasks: bool


class Candidate(Record):
    change: Change
    platoon: Int  # the one that it concerns, or NOBODY for all
    objective: Int


class Moves(Record):
    """The straight moves that a platoon weighs: those of its order, then staying, and then the others."""

    length: Int
    stay: Int  # its place in the list
    double: Int  # that of the move at the double, or NOBODY
    ux: MoveColumn
    uy: MoveColumn
    run: MoveColumn
    bonus: MoveColumn


class Plan(Record):
    """What a platoon that is choosing a position knows. Values are in points."""

    threats: Int  # the set of the enemies that could hurt it
    targets: Int  # and of those that it could hurt
    threat_ranges: GroupColumn  # how far off each could hurt it
    target_ranges: GroupColumn  # how far off it could hurt each
    marching_cost: Float  # of each inch that is left to its objective
    stand_off: Float  # the distance from the objective within which that costs nothing
    best_shot: Float  # the most that a volley could be worth after a move
    moves: Moves
    is_on_objective: bool
    must_stay_on: bool


class AiScratch(Record):
    """The players' working memory."""

    change: Change  # this and the next two are those of the candidate that is being played
    platoon: Int
    objective: Int
    plan: Plan
    objective_x: ObjectiveColumn
    objective_y: ObjectiveColumn
    evaluated_by: Int  # the side whose weights gave the platoons' cached figures
    candidate_count: Int
    candidates: Annotated[Array[Candidate], MAX_CANDIDATES]


class Start(Record):
    """A group's part in one set-up."""

    shift_x: Float  # from where the first set-up has it
    shift_y: Float
    task: Int


class SetUp(Record):
    """One for each side. The defender, or else side 0, draws first, and the other side's draw is its reply."""

    replies: Annotated[Array[Int], SET_UPS]  # the cumulative chance of each reply to this one, out of `CHANCE_STEPS`
    starts: Annotated[Array[Start], 2 * MAX_GROUPS]
