"""A scenario and its battles, in words and pictures."""
