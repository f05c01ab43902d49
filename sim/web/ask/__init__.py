"""The questions that a user can ask of a scenario."""
