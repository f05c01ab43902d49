"""The game's constants and enumerations. Results name each ending, counter and event by its member, in lower case."""

from enum import IntEnum

RANK = 10  # men in a rank of infantry
MAX_RANKS = 4
GUARD_RANKS = 2
MAX_GUARDS = 2
MAX_MEN = RANK * MAX_RANKS
MAX_DICE = 40  # in one pool
MAX_BONUS = 2  # on a close-combat die
COLUMN = 4  # men abreast in march formation
FACES = 6

SHARE_TOLERANCE = 1e-9
"""Shares of points closer than this are equal: they differ only by the order in which they were added."""


class Arm(IntEnum):
    INFANTRY = 0
    CAVALRY = 1
    ARTILLERY = 2
    COMMAND = 3


class Phase(IntEnum):
    MOVEMENT = 0
    SHOOTING = 1
    CLOSE_COMBAT = 2


class ActionKind(IntEnum):
    """What a unit does with an action."""

    NOTHING = 0
    MOVE = 1
    CHANGE_FORMATION = 2
    CHARGE = 3
    SHOOT = 4
    FIGHT = 5


class Stance(IntEnum):
    ADVANCE = 0
    HOLD = 1
    WITHDRAW = 2


class Reroll(IntEnum):
    ALWAYS = 0
    NEVER = 1
    IN_REACH = 2


class Decision(IntEnum):
    """What the side in `core.side` is to decide. Only for search does the game stop for the last two."""

    PLAN = 0
    REROLL = 1
    LATE_PLAN = 2  # once the initiative is known


class Ending(IntEnum):
    ARMY_BROKEN = 0
    TURN_LIMIT = 1


class Counter(IntEnum):
    INITIATIVE_WON = 0
    REROLLS_SPENT = 1
    REROLLS_WON = 2  # those that changed the result, as the side that asked for them wanted
    DOUBLE_ACTIONS_MADE = 3
    DOUBLE_ACTIONS_CANCELLED = 4  # the side's own
    MERGES = 5
    MEN_TRANSFERRED = 6
    COMMAND_UNITS_LOST = 7
    VOLLEYS = 8
    CHARGES = 9
    UNITS_FLED = 10


class EventKind(IntEnum):
    INITIATIVE = 0
    REROLL = 1
    DOUBLE_ACTION = 2
    CONTEST = 3
    FORFEIT = 4
    MOVE = 5
    FORMATION = 6
    CHARGE = 7
    MERGE = 8
    VOLLEY = 9
    CLOSE_COMBAT = 10
    STAND = 11
    FLEE = 12
    COMMAND_LOST = 13
    NEW_WARD = 14


POINTS_LOST = 2  # the series that follows the two which every game has
LOG_SCALE = 1000  # the log holds lengths in thousandths of a centimetre
