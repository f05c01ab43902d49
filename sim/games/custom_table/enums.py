"""The game's limits and enumerations. Results name an ending, a counter or an event by its name, in lower case."""

from enum import IntEnum

MAX_UNITS = 30  # a side, so that one integer can hold a set of units
MAX_ACTIONS = 8
MAX_OBJECTIVES = 12
MAX_AURAS = 4  # different keywords that one side's auras give
MAX_LAYOUTS = 1000
MAX_SCORE = 500

NO_ACTION = -1
"""What a unit takes if it recovers, fights on in a melee, or has no action that it may take."""

OBJECTIVES_HELD, VICTORY_POINTS = 2, 3  # the series after the standard two


class Ending(IntEnum):
    WIPED_OUT = 0
    ROUTED = 1  # a side has no unit left, and one of them fled in the last round
    TURN_LIMIT = 2


class Counter(IntEnum):
    INITIATIVE_WON = 0
    REROLLS_SPENT = 1
    ACTIVATIONS = 2
    MOVES = 3
    SHOTS = 4
    SHOTS_AT_COVER = 5
    SHOOTING_WOUNDS = 6
    CHARGES = 7
    FAILED_CHARGES = 8
    MELEE_WOUNDS = 9
    MELEES_WON = 10
    FALL_BACKS = 11
    TERRAIN_WOUNDS = 12
    MORALE_TESTS = 13
    SECOND_CHANCES = 14
    UNITS_SHAKEN = 15
    UNITS_FLED = 16
    ARRIVALS = 17
    OBJECTIVES_SEIZED = 18
    OBJECTIVES_CONTESTED = 19


class EventKind(IntEnum):
    """With each, its `values`. Lengths are in ticks, and x and y count from the table's centre."""

    LAYOUT = 0  # its number, from 0
    DEPLOY = 1  # 0, x, y
    SCOUT = 2  # distance, x, y
    ARRIVE = 3  # 0, x, y
    INITIATIVE = 4  # the attempt, from 0; the side is the winner
    REROLL = 5  # re-rolls left
    ACTIVATE = 6  # the action's place in `rules.actions`, or NO_ACTION
    RECOVER = 7
    MOVE = 8  # distance, x, y, the move allowed in the open
    DANGER = 9  # wounds, models killed, models left
    SHOOT = 10  # wounds, models killed, models left, the set of `Flag`s
    CHARGE = 11  # distance, x, y, the charge allowed
    FAILED_CHARGE = 12  # the distance needed, 0, 0, the charge allowed
    STRIKE = 13  # as SHOOT
    MELEE_RESULT = 14  # the unit's result and the target's, in ticks
    SEPARATE = 15  # distance, x, y
    STAND = 16  # models left, whether it had lost a melee, whether its second chance saved it
    SHAKEN = 17  # as STAND
    FLEE = 18  # as STAND
    OBJECTIVE = 19  # its number, its new holder or NOBODY, whether both sides are in reach
    SCORE = 20  # points gained, and the side's total


class Flag(IntEnum):
    """What an attack may depend on, besides the two units and the range. A set of them has a bit for each."""

    COVER = 0
    UNSEEN = 1
    CHARGED = 2
    ATTACKER_SHAKEN = 3
    TARGET_SHAKEN = 4
    ATTACKER_FATIGUED = 5


FLAG_NAMES = ("cover", "unseen", "charged", "attacker.shaken", "target.shaken", "attacker.fatigued")
FLAGS = len(Flag)

MELEE = 0
"""The number of the set of weapons that melee uses. Each different `shoot` among the actions has a later one."""


class Activation(IntEnum):
    ALTERNATE = 0
    SIDES = 1
    BAG = 2


class NextRound(IntEnum):
    FINISHED_FIRST = 0
    ROLL = 1
    SAME = 2


class AtLimit(IntEnum):
    OBJECTIVES = 0
    LOSSES = 1
    DRAW = 2


class Tested(IntEnum):
    """When losses bring a morale test."""

    END_OF_ROUND = 0
    AFTER_ATTACK = 1
    EACH_ROUND = 2
    NEVER = 3


class Purpose(IntEnum):
    """What a roll is for. Each purpose has its own dice."""

    SHOOT = 0
    STRIKE = 1
    MOVE = 2
    CHARGE = 3
    DANGER = 4
    MORALE = 5
    SECOND_CHANCE = 6
    INITIATIVE = 7
    BAG = 8
    FIRST_TO_PLACE = 9
