"""Rosters: a scenario's units in a spreadsheet, one row a unit."""
