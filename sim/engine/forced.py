"""One order that an option of `sim advise` fixes for the next decision. The heuristic player does the rest."""

from sim.engine.state import NOBODY
from sim.jit import Int, Record, inline


class Forced(Record):
    """A game obeys it as far as its rules allow, and clears it once the decision has been carried out."""

    is_set: bool
    side: Int
    unit: Int  # or NOBODY, for every unit of the side
    order: Int  # in the game's own terms, as is `place`
    place: Int
    target: Int  # or NOBODY


@inline
def is_forced(forced: Forced, side: int, unit: int) -> bool:
    return forced.is_set and forced.side == side and (forced.unit == unit or forced.unit == NOBODY)
