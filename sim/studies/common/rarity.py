"""Where one result stands in its distribution."""

import math
from typing import NamedTuple

from sim.dice.exact import Chances


class Rarity(NamedTuple):
    """Each is 1 only if that is certain, however the sums round."""

    chance: float
    at_least: float
    at_most: float


def rarity_of(chances: Chances, result: int) -> Rarity:
    def share(part: Chances) -> float:
        is_all = (part > 0).sum() == (chances > 0).sum()
        return 1.0 if is_all else min(float(part.sum()), math.nextafter(1.0, 0.0))

    return Rarity(share(chances[result : result + 1]), share(chances[result:]), share(chances[: result + 1]))
