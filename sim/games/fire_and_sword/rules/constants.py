"""The fixed numbers of the rules, with lengths in centimetres. Those that a scenario can set are in its `[rules]`."""

from sim.games.fire_and_sword.enums import Modifier

COMMAND_RANGE = 20.0
MAX_BOOST = 3
MAX_NEEDED = 9  # a 10 always fails
MAX_FRONTAGE_CHANGE = 2  # under Defence: a base on each side
SMALL_SHIFT = 2.0  # under Defence, and in a countermarch
CARACOLE_ROOM = 4.0
MORTAR_MINIMUM = 10.0
FOOT_FLIGHT = 15.0  # the flight of foot and wagons that have no extra move
DRILL_DIVISORS = {"military": 5, "drilled": 3, "undrilled": 2}

_DOUBLE = Modifier.WORKS, Modifier.MOUNTED, Modifier.MAXIMUM_RANGE
PENALTIES = {each: 2 if each in _DOUBLE else 1 for each in Modifier if each != Modifier.DISORGANISED}
"""What each published modifier takes off Skill. Disorder is a house rule, and its figure is a setting."""
