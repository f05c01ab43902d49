"""The battle dice. A roll is one number that holds the count of each face."""

from enum import IntEnum

import numpy as np

from sim.dice.streams import derive, pick
from sim.games.memoir44.state import Battle
from sim.games.memoir44.terms import DIE, FACE_BITS, Face
from sim.jit import kernel

_FACES = len(Face)
_SIDES = np.array([1 << FACE_BITS * face for face in DIE])
_ONE_OF_EACH_SIDE = int(_SIDES.sum())


class Purpose(IntEnum):
    DICE = 0
    DRAW = 1
    PARADROP = 2
    GUESS = 3


@kernel
def key_for(battle: Battle, purpose: int, side: int, occasion: int) -> int:
    return derive(battle.core.dice, 8 * occasion + 2 * purpose + side)


@kernel
def roll_dice(battle: Battle, dice: int) -> int:
    """Keyed on its place in the turn, so that variants share their luck even when other units do the rolling."""
    key = derive(key_for(battle, Purpose.DICE, battle.core.side, battle.core.turn), battle.command.rolls)
    battle.command.rolls += 1
    roll = 0
    for die in range(dice):
        roll += _SIDES[pick(derive(key, die), 6)]
    return roll


@kernel
def showing(roll: int, face: int) -> int:
    return (roll >> FACE_BITS * face) & ((1 << FACE_BITS) - 1)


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
