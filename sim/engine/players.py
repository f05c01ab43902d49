"""What a game needs in order to let its players decide."""

from sim.dice.streams import derive, pick
from sim.engine.state import RANDOM, Core
from sim.jit import inline

_POLICY = -2  # games label their rolls from 0 up


@inline
def first_policy_key(dice: int) -> int:
    return derive(dice, _POLICY)


@inline
def plays_at_random(core: Core, side: int) -> bool:
    return core.players[side] == RANDOM


@inline
def next_policy_key(core: Core) -> int:
    """A fresh key for a player's own use. It tells nothing about the dice."""
    core.policy_key = derive(core.policy_key, 0)
    return derive(core.policy_key, 1)


@inline
def pick_any(core: Core, count: int) -> int:
    """A player's chance choice of one of 0 to `count - 1`."""
    return pick(next_policy_key(core), count)


@inline
def keep_in_reservoir(core: Core, seen: int) -> bool:
    """Reservoir sampling: whether the latest of `seen` candidates replaces the one held. Each is then as likely."""
    return pick_any(core, seen) == 0


@inline
def uncover(core: Core) -> None:
    """Marks where a decision has been taken, and the rules go on to read what was hidden from the decider.

    It does nothing. The conformance suite holds that no secret has any effect before it.
    """
    return
