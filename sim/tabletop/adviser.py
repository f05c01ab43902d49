"""What the advisers of the games on a measured table share."""

from typing import Any, cast

from sim.engine.adviser import MOVE, Action, Adviser
from sim.engine.game import SpecT
from sim.engine.kernels import S
from sim.shapes import Point
from sim.tabletop.render import to_picture
from sim.tabletop.scenario import Tabletop


class TabletopAdviser(Adviser[SpecT, S]):
    idle = "stays where it is"

    @property
    def table(self) -> Tabletop:
        return cast(Tabletop, cast(Any, self.spec).table)

    def move(self, unit: int, verb: str, x: float, y: float, part: str = MOVE) -> Action:
        """To a point that is measured from the table's centre."""
        return Action(unit, part, verb, place=self.table.position(x, y), says_place=True)

    def in_picture(self, place: Point) -> Point:
        return to_picture(self.table, *self.table.centred(place))
