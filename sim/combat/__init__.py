"""A dice procedure as data: from a scenario's units, weapons and steps to exact odds and sampling tables.

It knows nothing of turns, movement or victory. Only `combatant` and `tables` hold kernels; the rest imports no Numba.
"""
