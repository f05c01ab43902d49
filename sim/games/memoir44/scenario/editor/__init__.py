"""The `.m44` files that the official scenario editor saves."""
