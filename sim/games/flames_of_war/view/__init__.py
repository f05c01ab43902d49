"""Battles and scenarios in words and pictures."""
