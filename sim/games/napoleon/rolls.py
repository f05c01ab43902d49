"""Every die of the game is rolled here, on a key that says what it is for."""

from enum import IntEnum

from sim.dice.streams import derive, die
from sim.games.napoleon.state import Battle
from sim.games.napoleon.terms import FACES
from sim.jit import inline, kernel

FACE_BITS = 8  # a pool is one number, with so many bits for the count of each face
NO_SALT = 0


class Purpose(IntEnum):
    INITIATIVE = 0
    CONTEST = 1
    VOLLEY = 2
    CLOSE_COMBAT = 3
    MORALE = 4


@inline
def key_for(battle: Battle, salt: int, purpose: int, occasion: int) -> int:
    """`occasion` tells apart the rolls that one unit makes for one purpose in a round."""
    return derive(derive(battle.core.dice, salt + (battle.core.turn << 8) + purpose), occasion)


@inline
def d6(key: int) -> int:
    return die(key, FACES)


@kernel
def roll_off(key: int, allows_ties: bool) -> tuple[int, int]:
    """A die each."""
    while True:
        one, other = d6(derive(key, 0)), d6(derive(key, 1))
        if allows_ties or one != other:
            return one, other
        key = derive(key, 2)


@kernel
def roll_pool(key: int, dice: int) -> int:
    pool = 0
    for number in range(dice):
        pool += 1 << FACE_BITS * (d6(derive(key, number)) - 1)
    return pool


@inline
def at_least(pool: int, face: int) -> int:
    """How many dice of a pool show this or more. Their counts, a byte each, add up in the remainder by 255."""
    return (pool >> FACE_BITS * min(max(face - 1, 0), FACES)) % ((1 << FACE_BITS) - 1)


@kernel
def pairs_won(ours: int, theirs: int, edge: int) -> int:
    """Sort two pools, pair them off, and count the pairs in which our die and the edge together are higher."""
    pairs, won = min(at_least(ours, 1), at_least(theirs, 1)), 0
    for face in range(1, FACES + 1):
        won += max(min(at_least(ours, face), pairs) - max(at_least(ours, face + 1), at_least(theirs, face + edge)), 0)
    return won
