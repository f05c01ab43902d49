"""Every die of the game is rolled here, on a key that says what it is for."""

from enum import IntEnum

from sim.dice.rolls import FACE_BITS, marked_die, roll_pool, showing
from sim.dice.streams import derive, die
from sim.games.napoleon.enums import FACES
from sim.games.napoleon.state import Battle
from sim.jit import inline, kernel

NO_UNIT = 0  # the `dice_key` of a roll that no unit makes
_D6 = marked_die(range(FACES))


class Purpose(IntEnum):
    INITIATIVE = 0
    CONTEST = 1
    VOLLEY = 2
    CLOSE_COMBAT = 3
    MORALE = 4


@inline
def roll_key(battle: Battle, dice_key: int, purpose: int, occasion: int) -> int:
    """`occasion` tells apart the rolls that one unit makes for one purpose in a round."""
    return derive(derive(battle.core.dice, dice_key + (battle.core.turn << 8) + purpose), occasion)


@inline
def d6(key: int) -> int:
    return die(key, FACES)


@kernel
def roll_off(key: int, allows_ties: bool) -> tuple[int, int]:
    """A die for each of two sides."""
    while True:
        one, other = d6(derive(key, 0)), d6(derive(key, 1))
        if allows_ties or one != other:
            return one, other
        key = derive(key, 2)


@kernel
def roll_d6s(key: int, dice: int) -> int:
    return roll_pool(key, dice, _D6)


@inline
def _at_least(pool: int, face: int) -> int:
    """How many dice of a pool show this or more. Three shifts add to each face's count those of all above it."""
    pool += pool >> FACE_BITS
    pool += pool >> 2 * FACE_BITS
    pool += pool >> 4 * FACE_BITS
    return showing(pool, min(max(face - 1, 0), FACES))


@kernel
def pairs_won(ours: int, theirs: int, modifier: int) -> int:
    """Sort two pools, pair them off, and count the pairs in which our die plus the modifier is higher."""
    pairs, won = min(_at_least(ours, 1), _at_least(theirs, 1)), 0
    for face in range(1, FACES + 1):
        passed = max(_at_least(ours, face + 1), _at_least(theirs, face + modifier))
        won += max(min(_at_least(ours, face), pairs) - passed, 0)
    return won
