"""The rules, a module for each chapter, with the exact odds and the tallies."""
