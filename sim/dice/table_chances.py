"""Reading a distribution back from its sampling table."""

import numpy as np

from sim.dice.exact import Chances
from sim.dice.tables import CERTAIN, LENGTH, LIMITS, Words


def chances_at(words: Words, table: int) -> Chances:
    """The very chances with which `sampling.draw` draws from the table that begins at `words[table]`."""
    limits = words[table + LIMITS :][: words[table + LENGTH]]
    return np.asarray(np.diff(limits, prepend=0) / CERTAIN, np.float64)
