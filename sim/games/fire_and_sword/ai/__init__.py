"""The players: every choice that the rules leave open."""
