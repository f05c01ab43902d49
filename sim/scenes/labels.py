"""Label placement: puts each unit's name where it hides least and covers no other label."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sim.scenes.scene import Piece
from sim.shapes import INK, NEUTRAL, PAPER, SIDE_COLOURS, Label, Point, Polygon, Shape, rectangle, text_width

Floats = NDArray[np.float64]

# The offsets from a unit's centre that are tried, across and down, in label heights.
_OFFSETS = np.arange(-10, 10.1, 1), np.arange(-7, 7.1, 0.5)
_FINE_GRID, _COARSE_GRID = ((0.1, 0.3, 0.5, 0.7, 0.9), (0.05, 0.35, 0.65, 0.95)), ((0.1, 0.9), (0.1, 0.5, 0.9))
# The cost of hiding a whole block or text. Each label height of distance from its unit costs 1.
_HIDING_ITS_OWN, _HIDING_ANOTHER, _HIDING_TEXT, _COVERING_A_LABEL = 30.0, 60.0, 60.0, 1000.0
# The cost of a label's line passing under another label, which makes it unclear which unit each names.
_CROSSING = 6.0
_UNDER_A_CAPTION = 4.0  # the cost of each point of a piece
_ALONG_A_LINE = np.linspace(0.1, 0.9, 7)
_SHORTLIST = 60  # of the cheapest places, whose lines are checked


def _blocks(piece: Piece) -> list[Sequence[Point]]:
    """Its bodies as rectangles. A round one counts as its box."""
    left, top, right, bottom = piece.box
    return [body if len(body) == 4 else rectangle(left, top, right - left, bottom - top) for body in piece.bodies]


def _sample_points(bodies: Sequence[Sequence[Point]]) -> Floats:
    """Points spread evenly over some rectangles. The fraction of them under a label estimates how much it hides."""
    first, second, _, last = np.array(bodies, float).transpose(1, 0, 2)
    shares = itertools.product(*(_FINE_GRID if len(bodies) == 1 else _COARSE_GRID))
    return np.concatenate([first + across * (second - first) + back * (last - first) for across, back in shares])


def _text_corners(text: Label) -> Sequence[Point]:
    width, height = text_width(text.text, text.height), text.height
    return rectangle(text.centre[0] - width / 2, text.centre[1] - height / 2, width, height)


def _within(places: Floats, points: Floats, reach: Floats) -> NDArray[np.bool_]:
    """For each place and each point, whether they are nearer than `reach` on both axes."""
    across, down = (np.abs(places[:, None, axis] - points[:, axis]) < reach[..., axis] for axis in range(2))
    return np.asarray(across & down)


def _hidden(xs: Floats, ys: Floats, half: Floats, points: Floats, weights: Floats) -> Floats:
    """For a label at each x and each y, the total weight of the points under it."""
    across, down = (np.abs(line[:, None] - points[:, axis]) < half[axis] for axis, line in enumerate((xs, ys)))
    return np.asarray((across * weights) @ down.T)


def _size(piece: Piece) -> float:
    return sum(math.dist(first, second) * math.dist(first, last) for first, second, _, last in _blocks(piece))


def moved_aside(caption: Label, pieces: Sequence[Piece], area: Point) -> Label:
    """At the nearest place where it is clear of the pieces, or as clear as it can be."""
    if not pieces:
        return caption
    half = np.array([text_width(caption.text, caption.height), caption.height]) / 2
    xs, ys = (np.clip(caption.centre[i] + caption.height * _OFFSETS[i], half[i], area[i] - half[i]) for i in range(2))
    points = np.concatenate([_sample_points([block]) for piece in pieces for block in _blocks(piece)])
    distances = np.hypot(*np.meshgrid(xs - caption.centre[0], ys - caption.centre[1], indexing="ij")) / caption.height
    costs = distances + _hidden(xs, ys, half + caption.height / 4, points, np.full(len(points), _UNDER_A_CAPTION))
    across, down = np.unravel_index(costs.argmin(), costs.shape)
    return replace(caption, centre=(round(float(xs[across]), 3), round(float(ys[down]), 3)))


def place_labels(labels: Sequence[Piece], texts: Sequence[Label], area: Point, height: float) -> Iterator[Shape]:
    """The pieces' tags, inside a picture of size `area`. They avoid its other `texts` if there is room.

    Small units choose first, since a label with nowhere else to go would hide the whole of one.
    """
    labels = sorted(labels, key=lambda label: round(_size(label), 1))
    if not labels:
        return
    samples = [_sample_points(_blocks(label)) for label in labels] + [
        _sample_points([_text_corners(text)]) for text in texts
    ]
    points, sizes = np.concatenate(samples), np.array(list(map(len, samples)))
    per_block = sizes / [*(len(label.bodies) for label in labels), *[1] * len(texts)]
    owners = np.repeat(np.arange(len(samples)), sizes)
    penalties = np.where(owners < len(labels), _HIDING_ANOTHER, _HIDING_TEXT)
    halves = np.array([(text_width(label.tag, height) + height / 2, 1.05 * height) for label in labels]) / 2
    centres, on_lines = np.zeros((len(labels), 2)), np.zeros((0, 2))
    for index, (label, half) in enumerate(zip(labels, halves, strict=True)):
        middle = samples[index].mean(axis=0)
        xs, ys = (np.clip(middle[i] + height * _OFFSETS[i], half[i], area[i] - half[i]) for i in range(2))
        places = np.column_stack([xs.repeat(len(ys)), np.tile(ys, len(xs))])
        weights = np.where(owners == index, _HIDING_ITS_OWN, penalties) / per_block[owners]
        costs = np.hypot(*(places - middle).T) / height + _hidden(xs, ys, half, points, weights).ravel()
        costs += _COVERING_A_LABEL * _within(places, centres[:index], halves[:index] + half + height / 10).sum(1)
        best = np.argsort(costs, kind="stable")[:_SHORTLIST]
        lines = middle + _ALONG_A_LINE[:, None, None] * (places[best] - middle)
        crosses = _within(lines.reshape(-1, 2), centres[:index], halves[:index]).reshape(*lines.shape[:2], index)
        crossings = crosses.any(axis=0).sum(axis=1) + _within(places[best], on_lines, half).any(axis=1)
        chosen = (costs[best] + _CROSSING * crossings).argmin()
        centres[index], on_lines = places[best[chosen]].round(3), np.concatenate([on_lines, lines[:, chosen]])
        blocks = np.array(_blocks(label)).mean(axis=1)
        nearest = blocks[np.hypot(*(blocks - centres[index]).T).argmin()].round(3)
        yield Polygon((tuple(nearest.tolist()), tuple(centres[index].tolist())), outline=INK)
    for label, (x, y), (across, down) in zip(labels, centres.tolist(), halves.tolist(), strict=True):
        outline = NEUTRAL if label.side is None else SIDE_COLOURS[label.side]
        yield Polygon(rectangle(x - across, y - down, 2 * across, 2 * down), PAPER, outline)
        yield Label((x, y), label.tag, height)
