"""The game's enumerations. Results name each ending, counter and event by its member's name, in lower case."""

from enum import IntEnum


class Kind(IntEnum):
    INFANTRY = 0
    GUN = 1
    TANK = 2


class Role(IntEnum):
    """What a group of teams is to the rules. Only a platoon is counted for morale, or can be withdrawn."""

    PLATOON = 0
    HEADQUARTERS = 1  # Warriors
    OBSERVER = 2  # an Independent team


class Duty(IntEnum):
    """What the players use a group for. Groups move and fire in this order."""

    BATTERY = 0
    SUPPORT = 1
    ARMOUR = 2
    INFANTRY = 3
    COMMAND = 4
    OBSERVER = 5


class Status(IntEnum):
    ON_TABLE = 0
    IN_AMBUSH = 1
    IN_RESERVE = 2
    WITHDRAWN = 3
    ROUTED = 4  # while withdrawing
    FLED = 5  # by failing a motivation test
    WIPED_OUT = 6


class Action(IntEnum):
    STAY = 0
    MOVE = 1
    DOUBLE = 2
    DIG_IN = 3
    TURN = 4


class Withdraw(IntEnum):
    """The values of the tactic `withdraw`."""

    LEAST_NEEDED = 0
    WEAKEST = 1
    FARTHEST = 2
    SAFEST = 3
    LEAST_VALUABLE = 4


class GiveUp(IntEnum):
    """The values of the tactic `give_up`."""

    THREATENED = 0
    LEAST_GUARDED = 1
    NEAREST = 2


class Change(IntEnum):
    """What an option of search does differently from the heuristic."""

    NOTHING = 0
    FOCUS = 1
    BOLD = 2
    CAREFUL = 3
    WITHDRAW = 4
    GIVE_UP = 5
    SPRING = 6
    WAIT = 7
    SEND = 8


class Effect(IntEnum):
    """What a hit does to a team."""

    NONE = 0
    BAILED_OUT = 1
    DESTROYED = 2


class Ending(IntEnum):
    OBJECTIVE = 0
    COMPANY_MORALE = 1
    TURN_LIMIT = 2


class Counter(IntEnum):
    WINS_SNATCHED = 0  # battles in which the side removed the objective by which the attacker was about to win
    WINS_SNATCHED_FOR_GOOD = 1  # those of them that the side went on to win
    WITHDRAWAL_TESTS = 2
    VOLLEYS = 3
    BOMBARDMENTS = 4
    HITS = 5  # by the side's fire and assaults, saved or not
    BAIL_OUTS = 6  # of the side's own tanks, as are the bog-downs and the platoons pinned and broken
    BOG_DOWNS = 7
    PLATOONS_PINNED = 8
    PLATOONS_BROKEN = 9
    ASSAULTS = 10
    ASSAULTS_THROWN_BACK = 11
    ASSAULTS_WON = 12
    COMPANY_MORALE_TESTS = 13
    TEAMS_STOPPED_BY_OBSTACLES = 14
    MINE_HITS = 15
    GAPS_MADE = 16


# The series that follow the engine's two.
ON_TABLE, WITHDRAWN, ROUTED, DESTROYED, DELAY_COUNTERS, OBJECTIVES_LEFT, VICTORY_POINTS = range(2, 9)


class EventKind(IntEnum):
    OBSTACLE = 0
    TURN = 1
    DAWN = 2
    LONE_SURVIVOR = 3
    COMPANY_MORALE = 4
    TAKE_OBJECTIVE = 5
    REMOVE_OBJECTIVE = 6
    SNATCH = 7  # a win was prevented by removing an objective
    AMBUSH = 8
    ARRIVE = 9
    WITHDRAW = 10
    DELAY = 11
    RALLY = 12
    REMOUNT = 13
    FREE = 14
    MOVE = 15
    PIVOT = 16
    DIG_IN = 17
    GAP = 18
    MINES = 19
    SHOOT = 20
    BOMBARD = 21
    PIN = 22
    MORALE = 23
    WIPED_OUT = 24
    COMMANDER_LOST = 25
    TANK_TERROR = 26
    CHARGE = 27
    DEFENSIVE_FIRE = 28
    THROWN_BACK = 29
    STRIKE = 30
    COUNTERATTACK = 31
    BREAK_OFF = 32
    WIN_ASSAULT = 33


# The log names an observer by its battery. To say which is meant, its number among the platoons is multiplied by one
# of these, and added to the event's kind. That is never 0, since an observer comes after its battery.
BY_OBSERVER, AT_OBSERVER = 1 << 8, 1 << 16
IN_PLACE = 2  # added to the third value of a move in which the platoon was held up before it got anywhere
TENTHS = 10  # the log holds whole numbers, so positions are in tenths of an inch


def split_kind(kind: int) -> tuple[EventKind, int, int]:
    """What a logged kind holds: the kind itself, the observer that acts, and the one that is the target. 0 is none."""
    return EventKind(kind % BY_OBSERVER), int(kind % AT_OBSERVER // BY_OBSERVER), int(kind // AT_OBSERVER)
