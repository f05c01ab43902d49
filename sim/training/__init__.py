"""Fitting a game's weights by self-play. `python -m sim.training --help` says how to run it."""
