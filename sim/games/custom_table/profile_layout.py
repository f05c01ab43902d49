"""Where the parts of a profile lie in the tables. Places count from the profile's start, and lengths are in ticks."""

IGNORES_TERRAIN, SHIELDED, STRIKES_FIRST, DANGER_CHANCE, SECOND_CHANCE, MORALE_AT, RESULT_AT, CONTROL_AT, ACTIONS = (
    range(9)
)

# An action. Its WEAPON_SET is 0 if it cannot shoot, and its MOVE_AT or CHARGE_AT is 0 if it has none.
ALLOWED, FALLS_BACK, WEAPON_SET, WEAPON_SHARE, MOVE_AT, CHARGE_AT, ACTION_WORDS = range(7)

# A distance that may be rolled: a summary for the players, and then a row for each result, the shortest first.
MEAN_OPEN, MEAN_DIFFICULT, SHORTEST, LONGEST, RESULTS = range(5)
LIMIT, OPEN, DIFFICULT, RESULT_WORDS = range(4)

# A grid: the stride of each of its three axes, which is 0 for one that nothing reads, and then the entries.
GRID_ENTRIES = 3

NO_TEST = -1
"""In the grid of morale. Any other entry is the threshold for failing, with its lowest bit set if the unit flees."""

# What a unit has for each set of its side's auras: its profile, and its row and column among the attacks.
PROFILE, ROW, COLUMN, AURA_WORDS = range(4)

POSITION_SCALE = float(1 << 40)
"""The numbers of a layout are kept in fixed point."""
