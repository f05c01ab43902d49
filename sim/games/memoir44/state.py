"""The state of a battle. Hexes go by their cell numbers (see `rules.hexes`), and units by their place in `units`."""

from enum import IntEnum
from typing import Annotated

import numpy as np

from sim.engine.forced import Forced
from sim.engine.scenario import MAX_UNITS
from sim.engine.state import State
from sim.games.memoir44.ai.weights import Weights
from sim.games.memoir44.enums import Level
from sim.games.memoir44.rules.cards import CARD_KINDS
from sim.games.memoir44.rules.hexes import CELLS, DISTANCES, FARTHEST
from sim.games.memoir44.scenario.piece_schema import MAX_DICE
from sim.games.memoir44.scenario.schema import MAX_OBJECTIVES
from sim.jit import Array, Float, Int, Record, inline, unsigned

Int8 = Annotated[int, np.int8]  # for the board's large arrays. It is only read or set, so it cannot wrap
Bool8 = Annotated[bool, np.int8]  # Numba has no arrays of bool inside a record
Int16 = Annotated[int, np.int16]
UNREACHED = 99  # the cost of a hex that is not in `Reachable`
ANY_NUMBER = 99  # of hexes, where there is no limit
HIDDEN = -1  # the strength of mines that no unit has set off yet
CLEAR_WIRE = -2  # chosen in place of a target


class Edges(Record):
    """The steps out of a hex for one arm, by direction."""

    cost: Annotated[Array[Int8], 6]  # in hexes of movement, or 0 if it is barred
    retreat: Annotated[Array[Bool8], 6]
    advance: Annotated[Array[Bool8], 6]  # by taking ground


class Protection(Record):
    """What a hex does for one side's unit."""

    cover: Annotated[Array[Int8], 3 * len(Level)]  # by the attacker's level, and then its arm
    flags_ignored: Annotated[Array[Int8], 3]  # by the unit's own arm


class Hex(Record):
    unit: Int
    sandbags: bool
    wire: bool
    has_mines: bool
    mines: Int8  # their strength, or HIDDEN
    is_captured: bool  # a headquarters
    # The rest never changes
    objectives: Int  # a bit for each that it is part of
    terrain_value: Annotated[Array[Int], 2]  # to each side's heuristic player
    closed: Annotated[Array[Bool8], 3]
    stop: Annotated[Array[Bool8], 3]
    first_step_only: bool
    slow_exit: bool
    longest_move: Int8
    battle_after: Annotated[Array[Int8], 3]  # the longest move into it that allows a battle, or -1 if it allows none
    may_dig_in: bool
    level: Int8
    blocks_sight: bool  # for another reason than being a hill
    hill_blocks_sight: bool
    hill_group: Int8  # its group of hills, or 0 for low ground
    blocks_fire: Annotated[Array[Bool8], 3]
    penalty: Annotated[Array[Int8], 3]
    protection: Annotated[Array[Protection], 2]
    edges: Annotated[Array[Edges], 3]
    is_exit: Annotated[Array[Bool8], 2]
    is_spotter: Annotated[Array[Bool8], 2]
    is_cornered: Annotated[Array[Bool8], 2]  # whether the terrain leaves infantry no retreat
    # From the expansions
    stops_climbers: bool
    advance_after_stop: bool
    bogs: Annotated[Array[Bool8], 3]
    half_blocks_sight: bool
    roads: Int8  # a bit for each direction in which one leads
    hazard_dice: Int8
    mined_by: Int8
    headquarters: Int8  # whose, or NOBODY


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
    """The heuristic player's notes on a unit. `ai.precomputed.MEDAL` is the scale of its values."""

    is_estimated: bool  # whether the next two are set for this turn
    gain: Int  # from a plain order
    attack_gain: Int  # the part of that which its attack brings
    pools: Int  # see `rules.orders.pools_for`
    strike_value: Int  # to the enemy, of the Barrage or Air Power that is being considered
    attack_value: Int
    destination: Int
    target: Int
    dice: Int
    incoming_dice: Int  # that enemies plan to roll at it in this turn
    mapped_hex: Int  # the hex from which it counts in `Side.threat`
    priority: Int  # as a target in this turn, in sixteenths; see `ai.assessment`
    was_ordered: bool  # in its side's last turn
    let_shot_pass: bool  # whether it was not, although it has a target; see `ai.assessment`
    exposure: Float  # the prospect that it would be destroyed if every enemy attacked it, from 0 to 1
    detour: Int  # how much farther it seems as a goal, in sixteenths of a hex
    worth: Int  # as a target, with the dice that its sandbags take off by arm; see `ai.threat_map.weigh_as_targets`
    sandbags: Annotated[Array[Int8], 3]
    readiness: Int  # how much of its fire the enemy expects, in sixteenths
    best_target: Int  # the enemy that it threatens most; see `ai.threat_map.find_best_targets`
    best_threat: Int  # to that one
    second_threat: Int  # to any other


class Unit(Record):
    # What it is
    number: Int
    side: Int
    arm: Int
    start_figures: Int
    most_figures: Int  # that Medics & Mechanics can bring it to
    move: Int
    move_and_battle: Int
    max_range: Int
    dice: Annotated[Array[Int8], FARTHEST + 1]  # by range
    hit_by: Int  # a bit for each face
    needs_sight: bool
    takes_ground: bool
    overruns: bool
    battles_on_entry: bool
    retreat: Int
    medals: Int
    # From the expansions
    moves_or_battles: bool
    charge: Int
    full_strength_dice: Int
    cover_limit: Annotated[Array[Int8], 2]  # at range 1, and beyond it
    stars_hit: Int  # a bit for each arm
    stars_after_move: bool
    may_attack: Annotated[Array[Bool8], 3]
    ignore_flag: bool
    must_ignore_flag: bool
    ranging_dice: Int
    rerolls_hits: bool
    cuts_wire: bool
    lifts_mines: bool
    # What the heuristic player knows of it (see `ai.precomputed` and `build_board.UnitTables`)
    full_figures: Int
    dice_at: Int
    threat_at: Int
    reach_at: Int
    moves_at: Int  # or NOBODY, if `ai.quick_eval` cannot be used
    best_range: Int
    threat_range: Int
    hit_chance: Float
    losses_at: Annotated[Array[Int], 2]
    # What has become of it
    hex: Int
    figures: Int
    fate: Int
    kills: Int
    is_ranged_in: bool  # whether a big gun has hit it where it stands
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
    retreat_direction: Int  # the first of the two directions in which it retreats
    full_hand: Int
    first_hand: Int
    air_power_dice: Int
    medals_needed: Int
    drop_zone: Int
    is_drop_zone_fixed: bool
    army_size: Int  # how many units the player sets up. They come first in `on_board`
    set_ups: Int  # how many it has to choose from
    set_ups_at: Int  # in the tables: for each, the cells of those units
    tactics: Tactics
    routes_at: Int  # in the tables; see `ai.precomputed.route_table`
    air_strikes: bool
    commissar: bool
    extra_orders: Int
    least_cards: Int
    overrun_move: bool
    strike_back: Int
    hand: Annotated[Array[Int], CARD_KINDS]  # copies of each card
    commissar_card: Int  # it counts as part of the hand
    cards: Int
    cards_drawn: Int
    last_card: Int
    last_section: Int
    medals: Int
    objective_medals: Int
    luck: Float  # see `ai.control_variate`; only a rollout has any
    casualties: Int
    survivors: Int
    units_left: Int
    on_board: Annotated[Array[Int], MAX_UNITS]  # the first `units_left` are its units
    threat: Annotated[Array[Int16], CELLS]  # by cell: the eighths of a die that could be rolled at a unit there


class Objective(Record):
    kind: Int
    is_for: Annotated[Array[Bool8], 2]
    hold: Int
    medals: Int
    infantry_medals: Int
    turn_start: bool
    hexes_at: Int  # in the tables
    hex_count: Int
    held: Annotated[Array[Int], 2]  # hexes
    is_won: Annotated[Array[Bool8], 2]


class Command(Record):
    """The card in effect, and the units selected for it: those ordered, or those to be struck from the air."""

    card: Int
    section: Int
    orders_left: Int  # see `rules.orders.fill_pools`
    selected: Int
    units: Annotated[Array[Int], MAX_UNITS]
    rolls: Int  # made in this turn
    was_ambushed: bool
    has_begun: bool  # whether `turn.begin_turn` has been played


class Reachable(Record):
    """Where a unit can move or retreat to. The first of `hexes` is where it stands."""

    found: Int
    hexes: Annotated[Array[Int], CELLS]
    cost: Annotated[Array[Int8], CELLS]  # by cell
    came_from: Annotated[Array[Int], CELLS]  # by cell


class Candidate(Record):
    """A way to play a card."""

    card: Int
    section: Int  # for Infantry Assault
    calls_air_power: bool  # for a Recon
    score: Float


class Style(IntEnum):
    """How cautiously a turn is played. Search tries each."""

    NORMAL = 0
    BOLD = 1
    CAUTIOUS = 2
    # These add noise; see `ai.noise`.
    NOISY = 3
    OTHER_NOISY = 4
    NOISY_BOLD = 5
    NOISY_CAUTIOUS = 6
    THIRD_NOISY = 7


class AiScratch(Record):
    """The working memory of the player who is deciding."""

    style: Int
    searching_side: Int  # in a rollout
    quiet_turns: Int  # cards played since a figure was last lost
    candidate_count: Int
    candidates: Annotated[Array[Candidate], 2 * CARD_KINDS]  # the best first
    card_scores: Annotated[Array[Float], CARD_KINDS]  # see `ai.commissar_choice`
    ranked: Int
    ranking: Annotated[Array[Int], MAX_UNITS]  # its units, by what an order would gain; see `ai.order_choice`
    is_threat_current: bool  # whether the threat maps are up to date
    known_targets: Int  # a bit for each enemy whose `Plan.best_target` and `Plan.readiness` are up to date
    # For the side that is playing; see `ai.assessment`
    caution_shift: Float
    approach_shift: Float
    spare_orders: Annotated[Array[Float], 8]  # by set of sections
    keep_factor: Float  # on the value of keeping any card
    # For the unit that is being considered
    route_at: Int  # the lengths of the routes to its goal, in the tables
    goal_range: Int  # how near to the goal it wants to be
    distance_cost: Int  # for each hex beyond that
    threat_cost: Int  # for each eighth of a die
    drawn_fire: Annotated[Array[Int16], CELLS]  # see `ai.threat_map.map_drawn_fire`
    drawn_fire_cost: Int  # for each eighth of a die
    overkill: Float  # see `ai.threat_map.danger_at`
    section_value: Float  # for each of `spare_orders`
    next_shot_at: Int  # the eighths of a die that it could move and roll at its goal, by cell, in the tables
    next_shot_value: Int  # for each of those
    movers_left: Int  # the ordered units that move after it


class WeightTables(Record):
    """Those of a side's weights that kernels look up by number."""

    keep: Annotated[Array[Float], CARD_KINDS]  # by card
    caution: Annotated[Array[Float], len(Style)]
    caution_shift: Annotated[Array[Float], 3]  # by arm, as are the next two
    approach_shift: Annotated[Array[Float], 3]
    target_arm: Annotated[Array[Float], 3]
    priority: Annotated[Array[Int], 8]  # in sixteenths, by bits: a kill wins, it is cornered, it is on an objective


class Settings(Record):
    first_turn: Int
    last_turn: Int
    first_side: Int
    empty_deck_winner: Int  # or NOBODY, if it is reshuffled
    sandbag_supply: Int
    sandbags: Protection
    wire_stops: bool
    wire_penalty: Annotated[Array[Int8], 3]
    has_fire_blockers: bool
    has_half_blockers: bool
    has_hazards: bool  # whether chance can have a part in a move: by mines, ice or a headquarters
    light_change: Int  # for each star
    light_side: Int
    mine_tokens: Annotated[Array[Int16], MAX_DICE + 1]  # copies of each strength
    objective_count: Int
    unit_count: Int


class Battle(State):
    settings: Settings
    sides: Annotated[Array[Side], 2]
    deck: Annotated[Array[Int], CARD_KINDS]  # copies of each card. It has no order: each draw picks one by chance
    deck_cards: Int
    discards: Annotated[Array[Int], CARD_KINDS]
    sandbags: Int  # on the board
    visibility: Int
    mine_tokens: Annotated[Array[Int16], MAX_DICE + 1]  # those not yet seen. Like the deck, they have no order
    is_turn_half_played: bool  # at the start: a position in which the second side is to move
    forced: Forced
    command: Command
    reachable: Reachable
    ai: AiScratch
    hexes: Annotated[Array[Hex], CELLS]
    objectives: Annotated[Array[Objective], MAX_OBJECTIVES]
    units: Annotated[Array[Unit], 2 * MAX_UNITS]  # unused ones are not copied, and nor is what follows
    weights: Annotated[Array[Weights], 2]
    weight_tables: Annotated[Array[WeightTables], 2]


@inline
def hex_at(battle: Battle, cell: int) -> Hex:
    return battle.hexes[unsigned(cell)]


@inline
def widened(small: int) -> int:
    """An `Int8` or `Int16` as an `Int`, to do sums with or to hand to a kernel."""
    return int(np.int64(small))


@inline
def nth_unit(battle: Battle, side: int, place: int) -> Unit:
    """One of a side's units on the board."""
    return battle.units[unsigned(battle.sides[unsigned(side)].on_board[unsigned(place)])]


@inline
def share_lost(unit: Unit) -> float:
    """Of the figures that its type has."""
    return 1 - unit.figures / unit.full_figures


@inline
def cell_distance(start: int, end: int) -> int:
    return int(np.int64(DISTANCES[unsigned(start), unsigned(end)]))


@inline
def units_within(battle: Battle, side: int, cell: int, gap: int) -> int:
    """A bit for each of a side's units on the board that is within so many hexes of a cell."""
    near = 0
    for place in range(battle.sides[unsigned(side)].units_left):
        near |= int(cell_distance(cell, nth_unit(battle, side, place).hex) <= gap) << place
    return near
