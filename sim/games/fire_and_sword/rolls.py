"""The ten-sided dice, and the test that they are all rolled for."""

from enum import IntEnum

from sim.dice.streams import derive, die
from sim.games.fire_and_sword.state import Battle, Unit
from sim.jit import inline, kernel

_FRACTION = (1 << 48) - 1  # the bits of a key that `die` reads
_DIGITS = 8  # even the last of so many is even to within a millionth


class Phase(IntEnum):
    SET_UP = 0
    INITIATIVE = 1
    ORDERS = 2
    ACTION = 3


class Purpose(IntEnum):
    MORALE = 0
    FIRE = 1
    FIRST_ROUND = 2
    SECOND_ROUND = 3


@inline
def take_up_dice(battle: Battle, phase: Phase) -> None:
    """Every decision that rolls must begin with this, since search gives its copies other dice."""
    battle.phase_dice = derive(battle.core.dice, 4 * battle.core.turn + phase.value)


@inline
def key_for(battle: Battle, unit: Unit, purpose: int) -> int:
    return derive(battle.phase_dice, 4 * unit.label + purpose)


@inline
def d10(key: int, number: int) -> int:
    """The die of that number, among those of a key."""
    return die(derive(key, number), 10)


@inline
def _passes(key: int, dice: int, needed: int, first_needed: int) -> int:
    """The dice are the decimal digits of a random fraction, a few from each."""
    passed, fraction = 0, 0
    for number in range(dice):
        if number % _DIGITS == 0:
            fraction = derive(key, number)
        passed += die(fraction, 10) <= (needed if number else first_needed)
        fraction = (fraction & _FRACTION) * 10
    return passed


@inline
def limited(needed: int) -> int:
    """A 1 always passes, and a 10 always fails."""
    return min(max(needed, 1), 9)


@kernel
def attack(key: int, dice: int, needed: int, first_needed: int, save: int) -> tuple[int, int]:
    """Hits, and the wounds among them. The first die, which may be boosted, has a number of its own."""
    hits = _passes(key, dice, needed, first_needed)
    return hits, hits - _passes(~key, hits, save, save)
