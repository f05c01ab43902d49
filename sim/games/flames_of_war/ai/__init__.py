"""The players: heuristic, random, and what search needs."""
