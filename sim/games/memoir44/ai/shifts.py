"""A shift is a sum of weighted facts about the position, which scales one of the heuristic player's values."""

import math

from sim.jit import inline

# The facts of a usual position, at which their weights shift nothing
USUAL_GAP = 4  # hexes to the nearest enemy
USUAL_LOSSES = 0.2  # the share of a unit's figures
USUAL_EXPOSURE = 0.4  # see `Plan.exposure`
USUAL_REACH = 1.0  # the square root of the enemies' total exposure
USUAL_PRESSURE = 0.9  # the square root of the enemies' best shots, in medals
USUAL_LATENESS = 0.35  # 1 divided by the medals that the enemy needs


@inline
def factor(shift: float) -> float:
    """Like exp near 0, but quicker, and it grows only linearly."""
    return shift + math.sqrt(1 + shift * shift)
