"""The scenario file: its keys, its checks, and the state that is built from it."""
