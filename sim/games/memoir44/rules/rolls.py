"""The battle dice. A roll is one number that holds the count of each face."""

from enum import IntEnum

from sim.dice.rolls import FACE_BITS, marked_die, roll_pool, showing
from sim.dice.streams import derive
from sim.games.memoir44.enums import DIE, Face
from sim.games.memoir44.state import Battle
from sim.jit import kernel

_FACES = len(Face)
_SIDES = marked_die(DIE)
_ONE_OF_EACH_SIDE = sum(1 << FACE_BITS * face for face in DIE)


class Purpose(IntEnum):
    DICE = 0
    DRAW = 1
    SET_UP = 2  # each paratrooper's drift, and after those the choice of an army's set-up
    REDEAL = 3


@kernel
def roll_key(battle: Battle, purpose: int, side: int, index: int) -> int:
    return derive(battle.core.dice, 8 * index + 2 * purpose + side)


@kernel
def roll_dice(battle: Battle, dice: int) -> int:
    """Keyed on its place in the turn, so that variants get the same dice even when other units roll them."""
    key = derive(roll_key(battle, Purpose.DICE, battle.core.side, battle.core.turn), battle.command.rolls)
    battle.command.rolls += 1
    return roll_pool(key, dice, _SIDES)


@kernel
def showing_any(roll: int, faces: int) -> int:
    """`faces` has a bit for each face that counts."""
    dice = 0
    for face in range(_FACES):
        dice += showing(roll, face) * (faces >> face & 1)
    return dice


@kernel
def chance_of(faces: int) -> float:
    return showing_any(_ONE_OF_EACH_SIDE, faces) / 6
