"""The section Units: a grid of the scenario's units, and of their weapons."""

from sim.web.edit.units.section import show

__all__ = ["show"]
