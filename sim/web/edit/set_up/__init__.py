"""The section Set-up: moving units on the picture of the board or table."""

from sim.web.edit.set_up.section import show

__all__ = ["show"]
