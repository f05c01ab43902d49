"""A battle as the page's viewer steps through it: for each step a picture, and the lines of the log that led to it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from sim.shapes import Label, Picture, Shape

FILE = "replays.json"


class Line(NamedTuple):
    turn: int
    text: str


class Step(NamedTuple):
    turn: int
    lines: tuple[Line, ...]
    shapes: tuple[int, ...]  # indices into the playback's `stock` of shapes, in drawing order


@dataclass(frozen=True)
class Playback:
    """Most shapes stay as they are from step to step, so each is kept once, in `stock`."""

    title: str
    command: str
    stock: Picture
    steps: tuple[Step, ...]

    @classmethod
    def of(cls, title: str, command: str, frames: Iterable[tuple[int, Sequence[Line], Picture]]) -> Self:
        indices: dict[Shape, int] = {}
        steps, width, height = [], 0.0, 0.0
        for turn, lines, picture in frames:
            shapes = tuple(indices.setdefault(shape, len(indices)) for shape in picture.shapes)
            steps.append(Step(turn, tuple(lines), shapes))
            width, height = max(width, picture.width), max(height, picture.height)
        return cls(title, command, Picture(float(width), float(height), tuple(map(_rounded, indices))), tuple(steps))

    def as_json(self) -> dict[str, Any]:
        steps = [step._asdict() for step in self.steps]
        return {"title": self.title, "command": self.command, "stock": self.stock.as_json(), "steps": steps}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        steps = (
            Step(step["turn"], tuple(Line(*line) for line in step["lines"]), tuple(step["shapes"]))
            for step in stored["steps"]
        )
        return cls(stored["title"], stored["command"], Picture.from_json(stored["stock"]), tuple(steps))


def _rounded(shape: Shape) -> Shape:
    def short(number: float) -> float:
        return float(f"{number:.5g}")

    if isinstance(shape, Label):
        return Label((short(shape.centre[0]), short(shape.centre[1])), shape.text, short(shape.height), shape.colour)
    return type(shape)(tuple((short(x), short(y)) for x, y in shape.corners), shape.fill, shape.outline)


def as_file(playbacks: Sequence[Playback]) -> bytes:
    return json.dumps([playback.as_json() for playback in playbacks], separators=(",", ":")).encode()


def from_file(content: bytes) -> list[Playback]:
    return [Playback.from_json(stored) for stored in json.loads(content)]
