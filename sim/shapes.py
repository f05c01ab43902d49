"""What a picture of a battle is made of. Games make pictures, and `sim.report` draws them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

Point = tuple[float, float]

# Colours are "#rrggbb". These two can be told apart with every common kind of colour blindness.
SIDE_COLOURS = ("#d55e00", "#0072b2")
NEUTRAL = "#8c8c8c"
INK = "#222222"
PAPER = "#ffffff"

_LETTER_WIDTHS = dict.fromkeys("fijlrtI .,:;!'/()-", 0.31) | dict.fromkeys("mwMW%", 0.78)  # in heights of a line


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


def text_width(text: str, height: float) -> float:
    """About how wide a label is drawn, in a wide typeface."""
    return height * sum(
        _LETTER_WIDTHS.get(letter, 0.5 if letter.isascii() and not letter.isupper() else 0.6) for letter in text
    )


def fitted(centre: Point, text: str, height: float, room: float, colour: str = INK) -> Label:
    """A label that is made smaller if it would be wider than `room`."""
    return Label(centre, text, min(height, room / (text_width(text, 1) or 1)), colour)


def with_key(picture: Picture, sides: Sequence[str], height: float, note: str = "") -> Picture:
    """The picture over a line that gives each side's colour and words, and perhaps a second line with a note."""
    width, y, key = picture.width, picture.height + height, list[Shape]()
    for words, colour, x in zip(sides, SIDE_COLOURS, (width / 4, 3 * width / 4), strict=True):
        label = fitted((x + height / 2, y), words, height, width / 2 - 2 * height)
        left = x - text_width(words, label.height) / 2 - 0.7 * height
        key += [Polygon(rectangle(left, y - 0.4 * height, 0.8 * height, 0.8 * height), colour), label]
    if note:
        y += 1.3 * height
        key.append(fitted((width / 2, y), note, 0.85 * height, width))
    return Picture(width, y + height, (*picture.shapes, *key))


def blended(under: str, over: str, share: float) -> str:
    """A colour that is so much of `over`, and the rest `under`."""
    pairs = zip(bytes.fromhex(under[1:]), bytes.fromhex(over[1:]), strict=True)
    return "#" + bytes(round(low + share * (high - low)) for low, high in pairs).hex()
