"""The exact result of one roll, for `sim odds` and for the luck of a replay. `hits_and_flags` has the same rule."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from sim.dice.exact import Chances
from sim.games.memoir44.enums import DIE, Face


def figures_lost(dice: int, hit_faces: float, lost_to_flags: Sequence[int]) -> Chances:
    """As if the target had any number of figures. Entry k of `lost_to_flags` is what k flags cost it."""
    flag_faces, counts = DIE.count(Face.FLAG), np.zeros(dice + max(lost_to_flags) + 1)
    for hits, flags in itertools.product(range(dice + 1), repeat=2):
        if (misses := dice - hits - flags) >= 0:
            orders = math.comb(dice, hits) * math.comb(dice - hits, flags)
            ways = hit_faces**hits * flag_faces**flags * (len(DIE) - hit_faces - flag_faces) ** misses
            counts[hits + lost_to_flags[flags]] += orders * ways
    return counts / float(len(DIE) ** dice)
