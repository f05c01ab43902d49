"""The rules of the game. They hold no preference."""
