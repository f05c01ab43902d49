"""The game's enumerations. Results name an ending, a counter or an event by its member's name, in lower case."""

from enum import IntEnum


class Ending(IntEnum):
    WIPED_OUT = 0
    ROUTED = 1  # a side has no unit left, and one of them fled in the last turn
    TURN_LIMIT = 2


class Counter(IntEnum):
    ATTACKS = 0
    WOUNDS_DEALT = 1
    INITIATIVE_WON = 2
    REROLLS_SPENT = 3
    MORALE_TESTS = 4
    UNITS_FLED = 5


class EventKind(IntEnum):
    INITIATIVE = 0
    REROLL = 1
    MOVE = 2
    ATTACK = 3
    OVERKILL = 4
    STAND = 5
    FLEE = 6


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
    """What a unit's roll is for. Each purpose has its own dice."""

    VOLLEY = 0
    TARGET = 1
    MORALE = 2
