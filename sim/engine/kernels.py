"""The interface between a game's compiled kernels and the battle loop."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from sim.engine.evaluation import no_features
from sim.engine.state import State, Tables
from sim.jit import Array, copy_record, inline

S = TypeVar("S", bound=State)

MAX_OPTIONS = 64


@inline
def copy_state(states: Array[S], to: int, origin: int) -> None:
    copy_record(states, to, states, origin, states[origin].core.length)


@dataclass(frozen=True)
class Kernels(Generic[S]):
    """A battle is a chain of decisions, each taken by the side in `core.side`.

    The module of a game's entry holds these as `KERNELS`, where the conformance suite finds them.
    """

    set_up: Callable[[S, Tables], None]
    """Do what comes before the first decision, such as dealing cards."""

    shortlist: Callable[[S, Tables], int]
    """Move generation: count the candidates worth a search, up to `MAX_OPTIONS`. It may list them in the state."""

    play: Callable[[S, Tables, int], None]
    """Take an option, and go on to the next decision or to `end_battle`.

    Option 0 is the player's own choice, and needs no shortlist: the heuristic's, or for the
    `random` player any legal action.
    """

    redeal: Callable[[S, Tables, int], None]
    """Determinization: replace all that the given side cannot see with a random guess, drawn from `core.dice`."""

    value: Callable[[S, Tables, int], float]
    """The evaluation function: how an unfinished battle stands for the given side, from 0 (lost) to 1 (won)."""

    finish: Callable[[S, Tables], None]
    """Call `tally_unit` for every unit of a battle that has ended."""

    rollouts: int = 64
    """How many rollouts search shares among the options in each round, before it drops the worse half.

    A side's `effort` multiplies it.
    """

    horizon: int = 6
    """How many further decisions a rollout plays before the position is valued."""

    has_twins: bool = False
    """Whether several options are often duplicates of one move. Search then merges those that tie exactly."""

    features: Callable[[S, Tables, int], tuple[float, ...]] = no_features
    """The facts about a position, from the given side's view, to which the trainer fits `value`."""

    search_budget: Callable[[S, int], tuple[int, int]] | None = None
    """In place of `rollouts` and `horizon`: a kernel that gives the two for a side, from its weights."""

    begin: Callable[[S, Tables, int], None] | None = None
    """Play the start of an option, as far as it reads no dice and nothing hidden, and leave `play` to go on from there.

    Search then plays that part once for many rollouts.
    """

    copy: Callable[[Array[S], int, int], None] = copy_state
    """Before each battle and each rollout. A game's own can leave out more of the room that a scenario does not use."""
