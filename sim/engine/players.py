"""What a game needs in order to let its players decide."""

from sim.dice.streams import derive, pick
from sim.engine.state import RANDOM, Core
from sim.jit import inline


@inline
def plays_at_random(core: Core, side: int) -> bool:
    return core.players[side] == RANDOM


@inline
def next_whim(core: Core) -> int:
    """A fresh key for a player's own use. It tells nothing about the dice."""
    core.whim = derive(core.whim, 0)
    return derive(core.whim, 1)


@inline
def pick_any(core: Core, count: int) -> int:
    """A player's chance choice of one of 0 to `count - 1`."""
    return pick(next_whim(core), count)


@inline
def uncover(core: Core) -> None:
    """Marks where a decision has been taken, and the rules go on to read what was hidden from the decider.

    It does nothing. The conformance suite holds that no secret has any effect before it.
    """
