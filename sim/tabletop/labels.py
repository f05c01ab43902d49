"""Label placement: puts each unit's name where it hides least and covers no other label."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.shapes import INK, PAPER, SIDE_COLOURS, Label, Point, Polygon, Shape, rectangle, text_width

Floats = NDArray[np.float64]

# The offsets from a unit's centre that are tried, in label heights.
_OFFSETS = np.array(list(itertools.product(np.arange(-8, 8.1, 1), np.arange(-6, 6.1, 0.5))))
_FINE_GRID, _COARSE_GRID = ((0.1, 0.3, 0.5, 0.7, 0.9), (0.05, 0.35, 0.65, 0.95)), ((0.2, 0.8), (0.2, 0.8))
# The cost of what a label hides. Each label height of distance from its unit costs 1.
_HIDING_ITS_OWN, _HIDING_ANOTHER, _HIDING_TEXT, _COVERING_A_LABEL = 8.0, 24.0, 10.0, 1000.0


class UnitLabel(NamedTuple):
    text: str
    side: int
    bodies: Sequence[Sequence[Point]]  # the four corners of each block that it names, in the picture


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


def place_labels(labels: Sequence[UnitLabel], texts: Sequence[Label], area: Point, height: float) -> Iterator[Shape]:
    """The labels' shapes, inside a picture of size `area`. They avoid the picture's other `texts` if there is room."""
    if not labels:
        return
    samples = [_sample_points(label.bodies) for label in labels] + [
        _sample_points([_text_corners(text)]) for text in texts
    ]
    points, sizes = np.concatenate(samples), np.array(list(map(len, samples)))
    owners = np.repeat(np.arange(len(samples)), sizes)
    penalties = np.where(owners < len(labels), _HIDING_ANOTHER, _HIDING_TEXT)
    halves = np.array([(text_width(label.text, height) + height / 2, 1.05 * height) for label in labels]) / 2
    centres = np.zeros((len(labels), 2))
    for index, (label, half) in enumerate(zip(labels, halves, strict=True)):
        middle = samples[index].mean(axis=0)
        places = np.clip(middle + height * _OFFSETS, half, np.array(area) - half)
        near = _within(middle[None], points, half + height * _OFFSETS.max(axis=0))[0]
        weights = np.where(owners == index, _HIDING_ITS_OWN, penalties) / sizes[owners]
        costs = np.hypot(*(places - middle).T) / height + _within(places, points[near], half) @ weights[near]
        costs += _COVERING_A_LABEL * _within(places, centres[:index], halves[:index] + half + height / 10).sum(1)
        centres[index] = places[costs.argmin()].round(3)
        blocks = np.array(label.bodies).mean(axis=1)
        nearest = blocks[np.hypot(*(blocks - centres[index]).T).argmin()].round(3)
        yield Polygon((tuple(nearest.tolist()), tuple(centres[index].tolist())), outline=INK)
    for label, (x, y), (across, down) in zip(labels, centres.tolist(), halves.tolist(), strict=True):
        yield Polygon(rectangle(x - across, y - down, 2 * across, 2 * down), PAPER, SIDE_COLOURS[label.side])
        yield Label((x, y), label.text, height)
