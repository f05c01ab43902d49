"""The distances and sizes that several rules use, in inches."""

COMMAND_DISTANCE = {"conscript": 2.0, "trained": 4.0, "veteran": 6.0}
TANK_COMMAND_BONUS = 2.0
LONG_RANGE = 16.0
OBJECTIVE_SIZE = 2.5, 2.0  # the width and depth of an objective
PIECE_SIZE = 8.0, 2.0  # of wire, a minefield or a trench
HOLDING_DISTANCE = 4.0
CHARGE = 4.0
DEFENCE_DISTANCE = 8.0  # how near the chargers a team must be to take part in the defence
