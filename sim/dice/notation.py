"""Dice as players write them: 6, "2d6", or a list of faces."""

import functools
import re
from collections import Counter

import numpy as np

from sim.dice import exact
from sim.errors import brief

Faces = tuple[tuple[int, float], ...]
"""Each value that a roll can show, lowest first, with its chance."""

DICE = re.compile(r"(\d*)[dD](\d+)")
MAX_PIPS = 10_000


@functools.lru_cache(maxsize=256)
def sum_of_dice(count: int, sides: int) -> Faces:
    if count < 1 or sides < 1:
        raise ValueError(f"found {count}d{sides}, but it takes at least one die with at least one side")
    if count * sides > MAX_PIPS:
        raise ValueError(f"found {count}d{sides}, but a roll can total {MAX_PIPS:,} at most")
    chances = exact.repeat(np.full(sides, 1 / sides), count)
    return tuple((count + extra, float(chance)) for extra, chance in enumerate(chances))


def faces_of(die: object) -> Faces:
    """The faces of a die, or a ValueError that says how to write one."""
    if type(die) is int and die >= 1:
        return sum_of_dice(1, die)
    if isinstance(die, str) and (match := DICE.fullmatch(die.strip())):
        return sum_of_dice(int(match[1] or 1), int(match[2]))
    if isinstance(die, list) and 0 < len(die) <= MAX_PIPS and all(type(face) is int for face in die):
        return tuple((face, times / len(die)) for face, times in sorted(Counter(die).items()))
    raise ValueError(
        f'found {brief(die)}, but a die is a number of sides (6), a sum ("2d6") '
        "or a list of whole numbers ([0, 0, 1, 2])"
    )
