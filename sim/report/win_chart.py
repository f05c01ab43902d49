"""The viewer's chart of the chance to win. The page draws it as SVG, so that it needs no script."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

NAME = "win_chance"  # of the same chart as a figure, which a page with a viewer leaves out


class TurningPoint(NamedTuple):
    step: int
    text: str


class WinChart(NamedTuple):
    sides: Sequence[str]
    wins: Sequence[Sequence[float]]  # for each step, each side's chance. The rest is that of a draw
    turning_points: Sequence[TurningPoint]
    remarks: Sequence[str]
    method: str

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(**stored)._replace(turning_points=[TurningPoint(*point) for point in stored["turning_points"]])

    def area(self, side: int) -> str:
        """SVG points, with a step for each unit of x, in a height of 100. The first side's area rises from below."""
        edge = 100 * (1 - side)
        heights = (abs(edge - 100 * chances[side]) for chances in self.wins)
        tops = (f"{step},{height:.1f} {step + 1},{height:.1f}" for step, height in enumerate(heights))
        return f"0,{edge} {' '.join(tops)} {len(self.wins)},{edge}"

    def across(self, step: int) -> str:
        """Where the middle of a step is, as a CSS length."""
        return f"{100 * (step + 0.5) / len(self.wins):.2f}%"
