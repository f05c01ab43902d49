"""The scenario file: its models, its checks, and the starting state that is built from it."""
