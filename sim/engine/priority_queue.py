"""A small priority queue. An entry packs its priority and its number into one integer, so it needs no branch."""

from sim.jit import Array, inline, unsigned

_NUMBER_BITS = 8
_RESOLUTION = 1024  # rankings tell apart figures that differ by 1 over this


@inline
def ranked(figure: float, number: int) -> int:
    """A number from 0 to 255, with a figure to sort it by. Among equal figures the lowest number is first."""
    return (int(figure * _RESOLUTION) << _NUMBER_BITS) + number


@inline
def figure_of(ranking: int) -> float:
    """To within a thousandth."""
    return (ranking >> _NUMBER_BITS) / _RESOLUTION


@inline
def number_of(ranking: int) -> int:
    return ranking & (1 << _NUMBER_BITS) - 1


@inline
def take_lowest(rankings: Array[int], count: int) -> int:
    """Take it out of a list, which is then one shorter."""
    place = count - 1
    lowest = rankings[unsigned(place)]
    while place:
        place -= 1
        other = rankings[unsigned(place)]
        lowest, rankings[unsigned(place)] = min(lowest, other), max(lowest, other)
    return lowest
