"""Dice: exact distributions, the sampling tables made from them, and keyed random streams.

Only `streams`, `rolls` and `sampling` are kernels. The rest imports no Numba.
"""
