"""The players, and the weights by which they judge."""
