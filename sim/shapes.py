"""What a picture of a battle is made of. Games make pictures, and `sim.report` draws them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

Point = tuple[float, float]

# Colours are "#rrggbb". These two can be told apart with every common kind of colour blindness.
SIDE_COLOURS = ("#d55e00", "#0072b2")
NEUTRAL = "#8c8c8c"
INK = "#222222"
PAPER = "#ffffff"


@dataclass(frozen=True)
class Polygon:
    corners: tuple[Point, ...]
    fill: str | None = None
    outline: str | None = None


@dataclass(frozen=True)
class Label:
    """Text centred on a point. `height` is that of a line, in the picture's own units."""

    centre: Point
    text: str
    height: float
    colour: str = INK


Shape = Polygon | Label


@dataclass(frozen=True)
class Picture:
    """Shapes in drawing order. The origin is the top left corner, and y runs down."""

    width: float
    height: float
    shapes: tuple[Shape, ...]

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"shapes": [vars(shape) for shape in self.shapes]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Picture":
        shapes = (
            Label(**shape | {"centre": tuple(shape["centre"])})
            if "text" in shape
            else Polygon(**shape | {"corners": points(shape["corners"])})
            for shape in stored["shapes"]
        )
        return cls(stored["width"], stored["height"], tuple(shapes))


def points(pairs: Iterable[Iterable[float]]) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in pairs)


def rectangle(left: float, top: float, width: float, height: float) -> tuple[Point, ...]:
    return (left, top), (left + width, top), (left + width, top + height), (left, top + height)


def blended(under: str, over: str, share: float) -> str:
    """A colour that is so much of `over`, and the rest `under`."""
    pairs = zip(bytes.fromhex(under[1:]), bytes.fromhex(over[1:]), strict=True)
    return "#" + bytes(round(low + share * (high - low)) for low, high in pairs).hex()
