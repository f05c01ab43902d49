"""Positions on a measured table, for an editor."""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.shapes import Point
from sim.tabletop.scenario import Tabletop


@dataclass(frozen=True)
class TableCoordinates:
    table: Tabletop

    def point_of(self, position: Sequence[float]) -> Point:
        return position[0], self.table.depth - position[1]

    def position_at(self, point: Point) -> list[float]:
        """To a tenth, which is finer than a hand can point."""
        return [round(point[0], 1), round(self.table.depth - point[1], 1)]

    def beside(self, position: Sequence[float], right: int, down: int) -> list[float]:
        return [round(position[0] + right, 7), round(position[1] - down, 7)]
