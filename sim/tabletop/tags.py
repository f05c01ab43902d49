"""Name tags for the units in a picture, each put where it hides least and covers no other tag."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.shapes import INK, PAPER, SIDE_COLOURS, Label, Point, Polygon, Shape, rectangle, text_width

Floats = NDArray[np.float64]

# The moves from a unit's middle that are tried, in heights of a tag.
_MOVES = np.array(list(itertools.product(np.arange(-8, 8.1, 1), np.arange(-6, 6.1, 0.5))))
_FINE_GRID, _COARSE_GRID = ((0.1, 0.3, 0.5, 0.7, 0.9), (0.05, 0.35, 0.65, 0.95)), ((0.2, 0.8), (0.2, 0.8))
# Costs, against 1 for each height moved.
_HIDING_ITS_OWN, _HIDING_ANOTHER, _HIDING_A_WORD, _COVERING_A_TAG = 8.0, 24.0, 10.0, 1000.0


class Tag(NamedTuple):
    text: str
    side: int
    bodies: Sequence[Sequence[Point]]  # the four corners of each block that it names, in the picture


def _spread_over(bodies: Sequence[Sequence[Point]]) -> Floats:
    """Points spread evenly over some rectangles. The share of them under a tag is the share that it hides."""
    first, second, _, last = np.array(bodies, float).transpose(1, 0, 2)
    shares = itertools.product(*(_FINE_GRID if len(bodies) == 1 else _COARSE_GRID))
    return np.concatenate([first + across * (second - first) + back * (last - first) for across, back in shares])


def _body_of(word: Label) -> Sequence[Point]:
    width, height = text_width(word.text, word.height), word.height
    return rectangle(word.centre[0] - width / 2, word.centre[1] - height / 2, width, height)


def _within(places: Floats, points: Floats, reach: Floats) -> NDArray[np.bool_]:
    """By place and point: whether they are nearer than `reach`, both across and down."""
    across, down = (np.abs(places[:, None, axis] - points[:, axis]) < reach[..., axis] for axis in range(2))
    return np.asarray(across & down)


def placed(tags: Sequence[Tag], words: Sequence[Label], area: Point, height: float) -> Iterator[Shape]:
    """The tags, within an area from the origin, and clear of the picture's other `words` where there is room."""
    if not tags:
        return
    spreads = [_spread_over(tag.bodies) for tag in tags] + [_spread_over([_body_of(word)]) for word in words]
    points, sizes = np.concatenate(spreads), np.array(list(map(len, spreads)))
    owners = np.repeat(np.arange(len(spreads)), sizes)
    harm = np.where(owners < len(tags), _HIDING_ANOTHER, _HIDING_A_WORD)
    halves = np.array([(text_width(tag.text, height) + height / 2, 1.05 * height) for tag in tags]) / 2
    centres = np.zeros((len(tags), 2))
    for index, (tag, half) in enumerate(zip(tags, halves, strict=True)):
        middle = spreads[index].mean(axis=0)
        places = np.clip(middle + height * _MOVES, half, np.array(area) - half)
        near = _within(middle[None], points, half + height * _MOVES.max(axis=0))[0]
        weights = np.where(owners == index, _HIDING_ITS_OWN, harm) / sizes[owners]
        costs = np.hypot(*(places - middle).T) / height + _within(places, points[near], half) @ weights[near]
        costs += _COVERING_A_TAG * _within(places, centres[:index], halves[:index] + half + height / 10).sum(axis=1)
        centres[index] = places[costs.argmin()].round(3)
        blocks = np.array(tag.bodies).mean(axis=1)
        nearest = blocks[np.hypot(*(blocks - centres[index]).T).argmin()].round(3)
        yield Polygon((tuple(nearest.tolist()), tuple(centres[index].tolist())), outline=INK)
    for tag, (x, y), (across, down) in zip(tags, centres.tolist(), halves.tolist(), strict=True):
        yield Polygon(rectangle(x - across, y - down, 2 * across, 2 * down), PAPER, SIDE_COLOURS[tag.side])
        yield Label((x, y), tag.text, height)
