"""The state of a battle. Hexes go by their cell numbers (see `hexes`), and units by their place in `units`."""

from enum import IntEnum
from typing import Annotated

import numpy as np

from sim.engine.scenario import MOST_UNITS
from sim.engine.state import State
from sim.games.memoir44.cards import KINDS
from sim.games.memoir44.hexes import CELLS, DISTANCES, FARTHEST
from sim.games.memoir44.scenario import MOST_OBJECTIVES
from sim.jit import Array, Float, Int, Record, inline, unsigned

Small = Annotated[int, np.int8]  # for what the board holds many of. Only read or set, so it cannot wrap
Flag = Annotated[bool, np.int8]  # Numba has no arrays of bool inside a record
Menace = Annotated[int, np.int16]
UNREACHED = 99


class Ways(Record):
    """The ways out of a hex for one arm, by direction."""

    cost: Annotated[Array[Small], 6]  # in hexes of movement, or 0 if it is barred
    retreat: Annotated[Array[Flag], 6]
    advance: Annotated[Array[Flag], 6]  # by taking ground


class Shelter(Record):
    """What a hex does for one side's unit. Cover goes by the attacker's arm."""

    cover: Annotated[Array[Small], 3]
    cover_from_hill: Annotated[Array[Small], 3]
    ignore_flag: bool


class Hex(Record):
    unit: Int
    sandbags: bool
    wire: bool
    # The rest never changes
    objectives: Int  # a bit for each that it is part of
    footing: Annotated[Array[Int], 2]  # how well the heuristic player likes it, enemies apart
    closed: Annotated[Array[Flag], 3]
    stop: bool
    first_step_only: bool
    slow_exit: bool
    longest_move: Small
    battle: bool
    battle_on_entry: bool
    blocks_sight: bool  # for another reason than being a hill
    hill_blocks_sight: bool
    plateau: Small  # its group of hills, or 0 for low ground
    blocks_fire: Annotated[Array[Flag], 3]
    penalty: Annotated[Array[Small], 3]
    shelter: Annotated[Array[Shelter], 2]
    ways: Annotated[Array[Ways], 3]
    is_exit: Annotated[Array[Flag], 2]
    is_spotter: Annotated[Array[Flag], 2]
    is_cornered: Annotated[Array[Flag], 2]  # whether the terrain leaves infantry no retreat


class Order(Record):
    """What a card lets a unit do."""

    move: Int
    move_and_battle: Int  # below 0 if it may not battle at all
    close_bonus: Int
    far_bonus: Int
    may_assault: bool
    may_fire: bool
    ignores_terrain: bool  # when it moves


class Plan(Record):
    """The heuristic player's notes on a unit. See `lore.MEDAL` for the scale of its values."""

    is_surveyed: bool
    gain: Int  # from a plain order
    gain_by_fire: Int  # the part of that which its attack brings
    pools: Int  # see `orders.pools_for`
    promise: Int  # the gain from the card in question, by ordering it or by striking it
    fire: Int
    destination: Int
    target: Int
    dice: Int
    claimed: Int  # the dice that enemies mean to roll at it in this turn
    mapped_on: Int  # the hex from which it counts in `Side.menace`


class Unit(Record):
    # What it is
    number: Int
    side: Int
    arm: Int
    start_figures: Int
    move: Int
    move_and_battle: Int
    reach: Int
    dice: Annotated[Array[Small], FARTHEST + 1]  # by range
    hit_by: Int  # a bit for each face
    needs_sight: bool
    takes_ground: bool
    overruns: bool
    battles_on_entry: bool
    retreat: Int
    medals: Int
    # What the heuristic player knows of it (see `lore` and `layout.Charts`)
    full_figures: Int
    shots_at: Int
    menace_at: Int
    walks_at: Int  # or NOBODY, where a glance will not do
    best_range: Int
    hit_chance: Float
    harm_at: Annotated[Array[Int], 2]
    # How it stands
    hex: Int
    figures: Int
    fate: Int
    kills: Int
    # This turn
    is_ordered: bool
    order: Order
    moved: Int
    halted: bool  # by the terrain that it entered
    plan: Plan


class Tactics(Record):
    advance: Float
    caution: Float
    objectives: Float
    thrift: Float


class Side(Record):
    is_on_top: bool
    homeward: Int  # the first of the two directions in which it retreats
    full_hand: Int
    first_hand: Int
    air_power_dice: Int
    medals_needed: Int
    drop_zone: Int
    is_drop_zone_fixed: bool
    tactics: Tactics
    hand: Annotated[Array[Int], KINDS]  # copies of each card
    cards: Int
    cards_drawn: Int
    last_card: Int
    last_section: Int
    medals: Int
    objective_medals: Int
    luck: Float  # see `luck`; only a rollout has any
    casualties: Int
    survivors: Int
    standing: Int
    line: Annotated[Array[Int], MOST_UNITS]  # the first `standing` are its units on the board
    menace: Annotated[Array[Menace], CELLS]  # the dice that could be rolled at its units, by cell (see `threats`)


class Objective(Record):
    kind: Int
    is_for: Annotated[Array[Flag], 2]
    hold: Int
    medals: Int
    turn_start: bool
    hexes_at: Int  # in the tables
    hex_count: Int
    held: Annotated[Array[Int], 2]  # hexes
    is_won: Annotated[Array[Flag], 2]


class Command(Record):
    """The card in effect, and the units that it has named: those ordered, or those to be struck from the air."""

    card: Int
    section: Int
    room: Int  # see `orders.allot`
    named: Int
    units: Annotated[Array[Int], MOST_UNITS]
    rolls: Int  # made in this turn
    was_ambushed: bool


class Reach(Record):
    """Where a unit can move or retreat to. The first of `hexes` is where it stands."""

    found: Int
    hexes: Annotated[Array[Int], CELLS]
    cost: Annotated[Array[Small], CELLS]  # by cell
    came_from: Annotated[Array[Int], CELLS]  # by cell


class Choice(Record):
    """A way to play a card."""

    card: Int
    section: Int  # for Infantry Assault
    calls_air_power: bool  # for a Recon
    worth: Float


class Mood(IntEnum):
    """The spirit in which a turn is played. Search tries each."""

    USUAL = 0
    BOLD = 1
    WARY = 2
    # These imagine a little more danger here and there, which gives other plans that are nearly as good.
    FIRST_FANCY = 3
    SECOND_FANCY = 4
    BOLD_FANCY = 5


class Thoughts(Record):
    """The working memory of the player who is deciding."""

    mood: Int
    quiet_turns: Int  # cards played since a figure was last lost
    choice_count: Int
    choices: Annotated[Array[Choice], 2 * KINDS]  # the best first
    ranked: Int
    ranking: Annotated[Array[Int], MOST_UNITS]  # its units, by what an order would gain
    lists_all: bool  # see `prospects.rank_units`
    is_mapped: bool  # whether the menace to the deciding side is up to date
    # For the unit in question
    stands: Annotated[Array[Int], CELLS]  # the worth of each of `Reach.hexes` as a place to attack from
    route_at: Int  # the walking distances to its goal, in the tables
    close_enough: Int
    pull: Int  # for each hex nearer to the goal
    fear: Int  # for each point of menace


class Rules(Record):
    first_turn: Int
    last_turn: Int
    first_side: Int
    empty_deck_winner: Int  # or NOBODY, if it is reshuffled
    sandbag_supply: Int
    sandbags: Shelter
    wire_stops: bool
    wire_penalty: Annotated[Array[Small], 3]
    has_fire_blockers: bool
    objective_count: Int
    unit_count: Int
    routes_at: Int


class Battle(State):
    rules: Rules
    sides: Annotated[Array[Side], 2]
    deck: Annotated[Array[Int], KINDS]  # copies of each card. It has no order: each draw picks one by chance
    deck_cards: Int
    discards: Annotated[Array[Int], KINDS]
    sandbags: Int  # on the board
    command: Command
    reach: Reach
    thoughts: Thoughts
    hexes: Annotated[Array[Hex], CELLS]
    objectives: Annotated[Array[Objective], MOST_OBJECTIVES]
    units: Annotated[Array[Unit], 2 * MOST_UNITS]  # last, so that unused ones are not copied


@inline
def hex_at(battle: Battle, cell: int) -> Hex:
    return battle.hexes[unsigned(cell)]


@inline
def in_line(battle: Battle, side: int, place: int) -> Unit:
    """One of a side's units on the board."""
    return battle.units[unsigned(battle.sides[unsigned(side)].line[unsigned(place)])]


@inline
def distance(start: int, end: int) -> int:
    return int(np.int64(DISTANCES[unsigned(start), unsigned(end)]))


@inline
def within(battle: Battle, side: int, cell: int, reach: int) -> int:
    """A bit for each place in a side's line whose unit is so near to a hex."""
    near = 0
    for place in range(battle.sides[unsigned(side)].standing):
        near |= int(distance(cell, in_line(battle, side, place).hex) <= reach) << place
    return near
