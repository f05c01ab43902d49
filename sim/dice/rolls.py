"""Several dice from one key: one at a time, or all together as a pool.

A pool is one number, with `FACE_BITS` bits for the count of each face. Faces count from 0.
"""

from collections.abc import Iterable
from typing import cast

import numpy as np

from sim.dice.streams import derive, die, pick
from sim.jit import Array, inline, unsigned

FACE_BITS = 8


@inline
def nth_die(key: int, number: int, sides: int) -> int:
    """The die of that number, among those of a key. It is the same however many others are rolled."""
    return die(derive(key, number), sides)


def marked_die(faces: Iterable[int]) -> Array[int]:
    """A die for `roll_pool`, from the face on each of its sides. A face may be on several."""
    return cast(Array[int], np.array([1 << FACE_BITS * face for face in faces], np.int64))


@inline
def roll_pool(key: int, dice: int, marked: Array[int]) -> int:
    """Each die falls on the side that `nth_die` gives."""
    pool = 0
    for number in range(dice):
        pool += marked[unsigned(pick(derive(key, number), len(marked)))]
    return pool


@inline
def showing(pool: int, face: int) -> int:
    """How many dice of a pool show a face."""
    return (pool >> FACE_BITS * face) & ((1 << FACE_BITS) - 1)
