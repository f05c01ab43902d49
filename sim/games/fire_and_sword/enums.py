"""The game's enumerations. Results name each ending, counter and event by its member's name."""

from enum import IntEnum

VICTORY_POINTS = 2  # the index of this series, after the two that every game has


class Arm(IntEnum):
    FOOT = 0
    HORSE = 1
    GUN = 2
    WAGON = 3


class Rank(IntEnum):
    GENERAL = 0
    COMMANDER = 1
    COLONEL = 2


class WeaponKind(IntEnum):
    FIREARM = 0
    BOW = 1
    MATCHLOCK = 2
    CANNON = 3
    MORTAR = 4


class Order(IntEnum):
    NONE = 0
    CHARGE = 1
    MOVE = 2
    DEFENCE = 3


class MoraleState(IntEnum):
    GOOD_ORDER = 0
    DISORGANISED = 1
    FLEEING = 2


class Obstacles(IntEnum):
    NONE = 0
    CARRIED = 1
    SET = 2


class Step(IntEnum):
    """The steps of the combat phase."""

    STANDING_FIRE = 0
    MELEE = 1
    MOVING_FIRE = 2


class FireMode(IntEnum):
    """The ways to fire."""

    ONE_RANK = 0
    SALVO = 1
    COUNTERMARCH = 2
    CARACOLE = 3


HOLD_FIRE = -1  # in place of a `FireMode`


class Modifier(IntEnum):
    """The modifiers to a shot, as bit flags."""

    COVER = 1
    WORKS = 2
    SKIRMISHERS = 4
    POOR_VISIBILITY = 8
    MOVED = 16
    IN_MELEE = 32
    MOUNTED = 64
    LONG_RANGE = 128
    MAXIMUM_RANGE = 256
    CRAMPED = 512
    DISORGANISED = 1024


class Manoeuvre(IntEnum):
    """The special manoeuvres."""

    NONE = 0
    TURN = 1
    TURN_PART = 2
    CHANGE_FRONTAGE = 3
    REFORM = 4
    MOUNT = 5
    DISMOUNT = 6
    LIMBER = 7
    UNLIMBER = 8
    SET_OBSTACLES = 9
    CLEAR_OBSTACLES = 10
    RESUPPLY = 11
    GATHER = 12
    SHARE = 13


class Ending(IntEnum):
    NO_UNITS_LEFT = 0
    TURN_LIMIT = 1


class Counter(IntEnum):
    INITIATIVE_WON = 0
    POINTS_BID = 1
    POINTS_HANDED_OVER = 2
    CHARGE_ORDERS = 3  # these three are in the order of `Order`
    MOVE_ORDERS = 4
    DEFENCE_ORDERS = 5
    RALLIES_TRIED = 6
    RALLIES = 7
    TESTS_BOOSTED = 8
    TARGETS_CHANGED = 9
    SHOTS_PUT_OFF = 10
    WHEELS = 11
    MOVING_TURNS = 12
    MOVING_FRONTAGE_CHANGES = 13
    MARCHES = 14
    WITHDRAWALS = 15
    PASSAGES = 16
    SHIFTS = 17
    STANDING_TURNS = 18  # these thirteen are in the order of `Manoeuvre`
    PART_TURNS = 19
    STANDING_FRONTAGE_CHANGES = 20
    REFORMS = 21
    MOUNTINGS = 22
    DISMOUNTINGS = 23
    LIMBERINGS = 24
    UNLIMBERINGS = 25
    OBSTACLES_SET = 26
    OBSTACLES_CLEARED = 27
    RESUPPLIES = 28
    AMMUNITION_GATHERED = 29
    AMMUNITION_SHARED = 30
    STANDING_VOLLEYS = 31
    MOVING_VOLLEYS = 32
    DEFENSIVE_VOLLEYS = 33
    CHARGING_VOLLEYS = 34
    SALVOS = 35  # these three are in the order of `FireMode`
    COUNTERMARCHES = 36
    CARACOLES = 37
    HITS = 38
    WOUNDS = 39
    CHARGES = 40  # that reached an enemy
    CHARGES_STOPPED = 41
    EVASIONS = 42
    MELEES_LOST = 43  # by each unit, in each round
    PURSUITS = 44
    ROUTS = 45  # of the side's own units


class EventKind(IntEnum):
    INITIATIVE = 0
    HAND_OVER = 1
    ORDER = 2
    RALLY = 3
    MORALE = 4
    PANIC = 5
    MOVE = 6
    CHARGE = 7
    EVADE = 8
    FALL_BACK = 9
    PURSUE = 10
    FLEE = 11
    PASS_THROUGH = 12
    MANOEUVRE = 13
    CONTACT = 14
    CHARGE_STOPPED = 15
    PUT_OFF = 16
    FIRE = 17
    STRIKE = 18
    MELEE_LOST = 19
    LEAVE = 20
    SCORE = 21


IN_PLACE = 64  # added to the kind of a move that took its unit nowhere
LOG_SCALE = 1000  # the log holds whole numbers, so lengths and directions go in as thousandths
FIELD_BITS = 12  # the width of each small number that is packed into one value of the log
