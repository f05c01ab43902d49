"""The game's enumerations. Results name each ending, counter and event by its member's name, in lower case."""

from enum import IntEnum


class Arm(IntEnum):
    INFANTRY = 0
    ARMOR = 1
    ARTILLERY = 2


class Level(IntEnum):
    """How high a hex lies."""

    FLAT = 0
    HILL = 1
    MOUNTAIN = 2
    SUNKEN = 3


class Face(IntEnum):
    INFANTRY = 0
    ARMOR = 1
    GRENADE = 2
    STAR = 3
    FLAG = 4


DIE = (Face.INFANTRY, Face.INFANTRY, Face.ARMOR, Face.GRENADE, Face.STAR, Face.FLAG)


class ObjectiveKind(IntEnum):
    """The kinds of objective."""

    TEMPORARY = 0
    PERMANENT = 1
    MAJORITY = 2
    SOLE_CONTROL = 3
    LAST_TO_OCCUPY = 4
    SUDDEN_DEATH = 5
    EXIT = 6
    DENIAL = 7


class Ending(IntEnum):
    MEDALS = 0
    SUDDEN_DEATH = 1
    DECK_RAN_OUT = 2
    NO_UNITS_LEFT = 3
    TURN_LIMIT = 4


class Counter(IntEnum):
    ORDERS = 0
    ATTACKS = 1
    DICE_ROLLED = 2
    HITS = 3  # figures removed by the side's dice, flags apart
    RETREATS_FORCED = 4
    FLAG_KILLS = 5  # enemy figures that could not retreat
    UNITS_DESTROYED = 6
    GROUND_TAKEN = 7
    OVERRUNS = 8
    AMBUSHES = 9
    FIGURES_RESTORED = 10
    OBJECTIVE_MEDALS = 11  # held at the end, and won by leaving the board
    UNITS_LANDED = 12


class EventKind(IntEnum):
    DRAW = 0
    DISCARD = 1
    SHUFFLE = 2
    CARD = 3
    ORDER = 4
    MOVE = 5
    EXIT = 6
    ATTACK = 7
    AMBUSH = 8
    STRIKE = 9
    RETREAT = 10
    DESTROYED = 11
    TAKE_GROUND = 12
    CLEAR_WIRE = 13
    DIG_IN = 14
    HEAL = 15
    FINEST_HOUR = 16
    OBJECTIVE = 17
    PARADROP = 18
    # From the expansions
    HAZARD = 19
    MINES = 20
    LIFT_MINES = 21
    STRIKE_BACK = 22
    OVERRUN_MOVE = 23
    VISIBILITY = 24
    COMMISSAR = 25
    LOSE_CARD = 26
    REGAIN_CARD = 27
    REROLL = 28


MEDAL_SERIES = 2  # the series that follows the two which every game has
UNITS_LOST = 0  # the counter that is kept for each hex
