"""The stopping rule: how many trials a cell needs before its interval is next checked.

The answer depends on the tallies alone, never on the workers. Stored results are read back through
this rule, so it is part of the result format.
"""

import numpy as np

from sim.batch.job import Counts, Goal
from sim.loading.option_values import MAX_TRIALS

_STEPS = (10, 12, 15, 20, 25, 30, 40, 50, 60, 80)
CHECKPOINTS = np.array([*(step * 10**power for power in range(2, 11) for step in _STEPS), MAX_TRIALS])
_MAX_GROWTH = 30


def first_target(goal: Goal) -> int:
    return goal.trials or int(CHECKPOINTS[0])


def next_targets(goal: Goal, vectors: Counts, played: Counts) -> Counts:
    """For cells that have reached their targets: the next, or `played` again for those that are done."""
    if goal.precision is None:
        return played
    excess = goal.half_width(vectors) / goal.precision
    # Aim a little short: the estimate is rough, and another check costs less than a needless checkpoint.
    needed = np.maximum(played * np.minimum(0.9 * excess**2, _MAX_GROWTH), played + 1)
    targets = CHECKPOINTS[CHECKPOINTS.searchsorted(np.minimum(needed, MAX_TRIALS))]
    return np.where(excess <= 1, played, targets)
