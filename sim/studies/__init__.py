"""One package for each study. A study sees a scenario and its tallies, and imports no game."""
