"""A state of a battle as a game draws it. Text is not yet placed, since its room depends on the size of the screen."""

import math
from dataclasses import dataclass
from functools import cached_property

from sim.shapes import Label, Picture, Point, Shape

Box = tuple[float, float, float, float]  # left, top, right, bottom
Tick = tuple[float, str]  # where it is along its axis, and its number


@dataclass(frozen=True)
class Piece:
    """A unit, or a marker such as an objective."""

    shapes: tuple[Shape, ...]
    bodies: tuple[tuple[Point, ...], ...]  # the outline of each of its bases. No tag should hide them
    tag: str = ""  # written beside it
    side: int | None = None
    number: int | None = None  # a unit's index in the schema, or another number by which the game's cues name it
    strength: int = 0  # its models

    @cached_property
    def box(self) -> Box:
        xs, ys = zip(*(corner for body in self.bodies for corner in body), strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    @property
    def centre(self) -> Point:
        left, top, right, bottom = self.box
        return (left + right) / 2, (top + bottom) / 2

    @property
    def radius(self) -> float:
        """Half its smaller extent."""
        left, top, right, bottom = self.box
        return min(right - left, bottom - top) / 2


@dataclass(frozen=True)
class Key:
    """What is written under the field."""

    sides: tuple[str, ...] = ()  # each side's name, and how it stands
    note: str = ""
    hands: tuple[tuple[str, ...], ...] = ()  # each side's cards, in a game that has them


@dataclass(frozen=True)
class Scene:
    """The origin is the top left corner, and y runs down."""

    width: float
    height: float
    text_height: float  # of a tag in a still picture. Arrows are drawn in proportion to it
    ground: tuple[Shape, ...]
    pieces: tuple[Piece, ...] = ()
    key: Key = Key()
    captions: tuple[Label, ...] = ()  # names on the ground, which move aside for a piece
    ticks: tuple[tuple[Tick, ...], ...] = ()  # along x and along y, on a measured table

    @classmethod
    def of_picture(cls, picture: Picture) -> "Scene":
        """For a game that only draws whole pictures."""
        heights = (shape.height for shape in picture.shapes if isinstance(shape, Label))
        usual = math.hypot(picture.width, picture.height) / 50
        return cls(picture.width, picture.height, min(heights, default=usual), picture.shapes)

    @property
    def is_a_picture(self) -> bool:
        """Whether it is all one part, as `of_picture` makes it."""
        return not (self.pieces or self.key.sides)

    def piece(self, number: int) -> Piece | None:
        return next((piece for piece in self.pieces if piece.number == number), None)
