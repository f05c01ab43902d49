"""The field of a battle in parts, the marks that show what happened on it, and the still picture of both."""
