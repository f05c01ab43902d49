"""The questions that users ask. A study sees a scenario and the tallies that come back, and knows no game."""
