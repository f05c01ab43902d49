"""Sets of small numbers, each held as an integer with a bit for every member."""

from sim.jit import inline, lowest_bit


@inline
def pop_lowest(members: int) -> tuple[int, int]:
    """The lowest member of a set that is not empty, and the set without it. So a set is walked from the bottom up:

    while members:
        member, members = pop_lowest(members)
    """
    return lowest_bit(members), members & (members - 1)
