"""From a user's files and options to a checked scenario, or to errors that point at the input. See `pipeline.py`."""
