"""Playing many battles: trials are split into tasks, executors spread them, and their tallies are added and stored.

A job is a list of cells. Any range of a cell's trials gives a vector of integers. Vectors are added together,
so the result does not depend on which worker played which trials, or when.
"""
