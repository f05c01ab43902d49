"""The rules, a module for each step of a turn, with the exact odds and the tallies."""
