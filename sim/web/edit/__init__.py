"""Editing a scenario: its units, armies, settings and set-up."""
