"""A battle as the page's viewer steps through it: for each step the field, and the lines of the log that led to it."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import Any, NamedTuple, Self

from sim.report.win_chart import WinChart
from sim.scenes.compose import compose
from sim.scenes.marks import Mark, anchor_of
from sim.scenes.scene import Box, Key, Scene, Tick
from sim.shapes import INK, NEUTRAL, SIDE_COLOURS, Label, Picture, Shape

FILE = "replays.json"


class Line(NamedTuple):
    turn: int
    text: str


class Frame(NamedTuple):
    """What a playback is made from, for each step."""

    number: int
    turn: int
    lines: Sequence[Line]
    scene: Scene
    marks: Sequence[Mark]
    actors: Collection[int]  # the numbers of the pieces that take part


class Layer(NamedTuple):
    """Shapes that come and go together, and perhaps some text that the viewer writes near their `box`."""

    kind: str  # "ground", "caption", "piece", "platoon" (of several bases), a `Mark`'s, or a whole "picture"'s shape
    shapes: tuple[Shape, ...]
    box: Box | None = None
    text: str = ""
    colour: str = INK


class Step(NamedTuple):
    number: int
    turn: int
    lines: Sequence[Line]
    layers: Sequence[int]  # indices into the playback's layers, in drawing order
    actors: Sequence[int] = ()  # those of them that the zoom keeps in view, and that are labelled first
    key: int = 0  # an index into the playback's keys


@dataclass(frozen=True)
class Playback:
    """Most of the field stays as it is from step to step, so each layer and each key is kept once."""

    title: str
    command: str
    size: tuple[float, float]
    text_height: float
    ticks: Sequence[Sequence[Tick]]
    layers: Sequence[Layer]
    keys: Sequence[Key]
    steps: Sequence[Step]
    still: Picture  # the field at the end, for paper and for a reader without scripts
    win_chart: WinChart | None = None

    @classmethod
    def of(cls, title: str, command: str, frames: Sequence[Frame], still: Picture) -> Self:
        layers: dict[Layer, int] = {}
        keys: dict[Key, int] = {}
        steps = []
        for frame in frames:
            parts = [(layers.setdefault(layer, len(layers)), acts) for layer, acts in _layers_of(frame)]
            drawn, actors = [index for index, _ in parts], [index for index, acts in parts if acts]
            key = keys.setdefault(frame.scene.key, len(keys))
            steps.append(Step(frame.number, frame.turn, frame.lines, drawn, actors, key))
        size = max(frame.scene.width for frame in frames), max(frame.scene.height for frame in frames)
        first, stock = frames[0].scene, [_rounded_layer(layer) for layer in layers]
        still = Picture(_short(still.width), _short(still.height), tuple(map(_rounded, still.shapes)))
        return cls(title, command, size, first.text_height, first.ticks, stock, list(keys), steps, still)

    def for_script(self) -> dict[str, Any]:
        """What the viewer draws from. The page itself holds the lines."""
        return {
            "size": self.size,
            "text_height": self.text_height,
            "ticks": self.ticks,
            "layers": [layer._asdict() | {"shapes": list(map(vars, layer.shapes))} for layer in self.layers],
            "keys": list(map(astuple, self.keys)),
            "steps": [step._asdict() | {"lines": ()} for step in self.steps],
        }

    def as_json(self) -> dict[str, Any]:
        rest = {"steps": [step._asdict() for step in self.steps], "still": self.still.as_json()}
        rest |= {"win_chart": self.win_chart._asdict()} if self.win_chart else {}
        return {"title": self.title, "command": self.command} | self.for_script() | rest

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        if "stock" in stored:
            return cls._of_whole_pictures(stored)
        parts: dict[str, Any] = {
            "layers": [Layer(**layer | {"shapes": _shapes(layer["shapes"])}) for layer in stored["layers"]],
            "keys": [Key(*key) for key in stored["keys"]],
            "steps": [Step(**step | {"lines": [Line(*line) for line in step["lines"]]}) for step in stored["steps"]],
            "still": Picture.from_json(stored["still"]),
            "win_chart": WinChart.from_json(stored["win_chart"]) if "win_chart" in stored else None,
        }
        return cls(**stored | parts)

    @classmethod
    def _of_whole_pictures(cls, stored: dict[str, Any]) -> Self:
        """As the first release stored it: a stock of shapes, and those of each step."""
        stock, frames = Picture.from_json(stored["stock"]), []
        for number, step in enumerate(stored["steps"]):
            picture = Picture(stock.width, stock.height, tuple(stock.shapes[index] for index in step["shapes"]))
            lines = [Line(*line) for line in step["lines"]]
            frames.append(Frame(number, step["turn"], lines, Scene.of_picture(picture), (), ()))
        return cls.of(stored["title"], stored["command"], frames, compose(frames[-1].scene))


def _layers_of(frame: Frame) -> Iterator[tuple[Layer, bool]]:
    """In drawing order, each with whether it takes part in the step."""
    scene = frame.scene
    if scene.is_a_picture:
        yield from ((Layer("picture", (shape,)), False) for shape in scene.ground)
        return
    yield Layer("ground", scene.ground), False
    yield from (
        (Layer("caption", (), (*name.centre, *name.centre), name.text, name.colour), False) for name in scene.captions
    )
    yield from ((Layer(*mark), True) for mark in frame.marks if mark.kind == "trace")
    for piece in scene.pieces:
        colour = NEUTRAL if piece.side is None else SIDE_COLOURS[piece.side]
        kind = "platoon" if len(piece.bodies) > 1 else "piece"
        yield Layer(kind, piece.shapes, anchor_of(piece).box, piece.tag, colour), piece.number in frame.actors
    yield from ((Layer(*mark), True) for mark in frame.marks if mark.kind != "trace")


def _short(number: float) -> float:
    return float(f"{number:.5g}")


def _rounded(shape: Shape) -> Shape:
    if isinstance(shape, Label):
        return Label((_short(shape.centre[0]), _short(shape.centre[1])), shape.text, _short(shape.height), shape.colour)
    return type(shape)(tuple((_short(x), _short(y)) for x, y in shape.corners), shape.fill, shape.outline)


def _rounded_layer(layer: Layer) -> Layer:
    box: Any = layer.box and tuple(map(_short, layer.box))
    return layer._replace(shapes=tuple(map(_rounded, layer.shapes)), box=box)


def _shapes(stored: list[Any]) -> tuple[Shape, ...]:
    return Picture.from_json({"width": 0, "height": 0, "shapes": stored}).shapes


def as_file(playbacks: Sequence[Playback]) -> bytes:
    return json.dumps([playback.as_json() for playback in playbacks], separators=(",", ":")).encode()


def from_file(content: bytes) -> list[Playback]:
    return [Playback.from_json(stored) for stored in json.loads(content)]
