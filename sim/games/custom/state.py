"""The state of a battle. Lengths are in ticks (see `ranges`)."""

from enum import IntEnum
from typing import Annotated

from sim.dice.streams import derive
from sim.engine.scenario import MOST_UNITS
from sim.engine.state import State
from sim.jit import Array, Float, Int, Record, inline


class Stance(IntEnum):
    BEST_RANGE = 0
    HOLD = 1
    ADVANCE = 2
    ANY = 3  # each unit picks one of the others by chance


class Targeting(IntEnum):
    BEST = 0
    WEAKEST = 1
    NEAREST = 2
    RANDOM = 3


class Purpose(IntEnum):
    VOLLEY = 0
    TARGET = 1
    MORALE = 2


class Unit(Record):
    # What it is
    side: Int
    kind: Int
    salt: Int  # made from its id, so that it keeps its dice when other units come or go
    full_models: Int
    start_models: Int
    wounds: Int  # of one model
    morale_at: Int  # its chances of fleeing, in the tables
    move: Float
    points_a_wound: Float
    share_a_model: Float  # of its army's points
    # How it stands
    models_left: Int
    wounds_left: Int
    hurt: Int  # wounds that its first model has lost
    fled: Int
    kills: Int
    advance: Float  # from its side's starting line
    # This turn
    models_at_dawn: Int
    moved: Int
    came_from: Float
    stops_at: Int  # the range at which it stops closing
    speed: Float  # 0 once it has stopped
    target: Int
    volley: Int  # the matchup's band and row for its attack, fixed when it picks the target
    claimed: Float  # the mean damage of the enemies that have picked it


class Side(Record):
    stance: Stance  # this turn's plan
    targeting: Targeting
    usual_stance: Stance  # its tactics
    usual_targeting: Targeting
    rerolls: Int
    casualties: Int
    survivors: Int
    routed: Int  # whether one of its units fled this turn
    standing: Int
    line: Annotated[Array[Int], MOST_UNITS]  # the first `standing` are its units in the battle, in order


class Rules(Record):
    first_turn: Int
    last_turn: Int
    decide_by_losses: Int
    by_initiative: Int
    initiative_threshold: Int  # for the first side to win a roll-off
    has_morale: Int
    distance: Float
    moving: Int  # whether any unit can ever move
    all_in_range: Int  # whether every unit always has every enemy in range
    kinds: Int
    unit_count: Int
    is_duel: Int


class Battle(State):
    rules: Rules
    sides: Annotated[Array[Side], 2]
    units: Annotated[Array[Unit], 2 * MOST_UNITS]  # last, so that unused ones are not copied


@inline
def label(unit: Unit, turn: int, purpose: int) -> int:
    return unit.salt + (turn << 8) + purpose


@inline
def roll(battle: Battle, unit: Unit, purpose: int) -> int:
    """The key of a unit's roll for a purpose in this turn."""
    return derive(battle.core.dice, label(unit, battle.core.turn, purpose))


@inline
def gap(battle: Battle, unit: Unit, enemy: Unit) -> int:
    """The range between two enemies, to the nearest tick."""
    return int(battle.rules.distance - unit.advance - enemy.advance + 0.5)


@inline
def close_ranks(battle: Battle, side: Side) -> None:
    """Take the units that are destroyed or have fled out of a side's line."""
    standing = 0
    for place in range(side.standing):
        index = side.line[place]
        side.line[standing] = index
        standing += (battle.units[index].models_left > 0) & (battle.units[index].fled == 0)
    side.standing = standing
