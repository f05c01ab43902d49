"""Playing many battles: trials are cut into tasks, joblib spreads them, and their tallies are added and stored.

A job is a list of cells. What comes back from any range of a cell's trials is a vector of integers, and
vectors add up, so the result does not depend on who played which trials, or when.
"""
