"""Keyed dice and tests, and the functions of `scores` as kernels."""

from enum import IntEnum

from sim.dice.rolls import nth_die
from sim.games.flames_of_war.rules import target_numbers
from sim.games.flames_of_war.state import Battle, platoon_at
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import inline, kernel

chance_of = kernel(target_numbers.chance_of)
score_to_hit = kernel(target_numbers.score_to_hit)
score_to_save = kernel(target_numbers.score_to_save)
armour_effect = kernel(target_numbers.armour_effect)

# A roll's key: the platoon's own 32 bits, then 12 for the turn, the side and the step, then its count in that step.
_COUNT_BITS, _PHASE_BITS = 16, 12


class Step(IntEnum):
    STARTING = 0
    MOVEMENT = 1
    SHOOTING = 2
    ASSAULT = 3


class Purpose(IntEnum):
    """The rolls that belong to no platoon."""

    ROLL_OFF = 0
    COMPANY_MORALE = 1
    RESERVES = 2
    DAWN = 3


@kernel
def begin_step(battle: Battle, step: Step) -> None:
    """Each platoon's dice start afresh, so that variants get the same dice whatever happened in earlier steps."""
    phase = 8 * battle.core.turn + 4 * battle.core.side + step.value
    for number in range(battle.sides[1].end):
        platoon = platoon_at(battle, number)
        platoon.next_roll, platoon.hits = (platoon.dice_key << _PHASE_BITS | phase) << _COUNT_BITS, 0


@inline
def roll(battle: Battle, platoon: Platoon) -> int:
    platoon.next_roll += 1
    return nth_die(battle.core.dice, platoon.next_roll, 6)


@kernel
def passes(battle: Battle, platoon: Platoon, needed: int) -> bool:
    return roll(battle, platoon) >= needed


@inline
def successes(battle: Battle, platoon: Platoon, dice: int, needed: int) -> int:
    found = 0
    for _ in range(dice):
        found += roll(battle, platoon) >= needed
    return found


@kernel
def company_roll(battle: Battle, purpose: Purpose, index: int) -> int:
    phase = 8 * battle.core.turn + 4 * battle.core.side + purpose.value
    return nth_die(battle.core.dice, phase << _COUNT_BITS | index, 6)
