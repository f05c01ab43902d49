"""Studies that are under way, and the history of results."""
