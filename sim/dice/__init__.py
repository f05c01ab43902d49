"""Dice: exact distributions, the sampling tables made from them, and keyed random streams.

Only `streams` and `sampling` are kernels. The rest imports no Numba.
"""
