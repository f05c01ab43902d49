"""What a game must offer, and what it gets in return: the battle loop, tallies, the log and search.

`scenario`, `game` and `tallies` import no Numba, so that a scenario can be checked without it.
"""
