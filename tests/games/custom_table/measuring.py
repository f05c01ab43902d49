"""The referee's tape measure and calculator. They share no code with the game's geometry or its expressions."""

import cmath
import functools
import itertools
import math
import re
from collections import Counter

SLACK = 1e-4
"""The game's own tolerance. Logged positions are some fifty times finer."""

_DICE = re.compile(r"\b(\d*)d(\d+)\b")
_WORDS = {"true": True, "false": False, "flee": "flee", "shaken": "shaken"}


def _nearest(point, start, end):
    """The point of a segment that is nearest to another. All are complex numbers."""
    return start + (end - start) * (min(max(((point - start) / (end - start)).real, 0), 1) if end != start else 0)


def to_segment(point, start, end):
    return abs(complex(*point) - _nearest(complex(*point), complex(*start), complex(*end)))


def outside(area, point):
    """How far a point is outside an area; below 0 if it is inside."""
    return nearest_approach(area, point, point)


def nearest_approach(area, start, end):
    """How far a segment keeps outside an area; below 0 if it enters.

    For a rectangle, it is enough to try the segment's ends, and where it passes the corners and the axes.
    """
    if area.radius:
        return to_segment(area.position, start, end) - area.radius
    turn, (wide, deep) = cmath.rect(1, math.radians(area.facing)), (length / 2 for length in area.size)
    start, end = ((complex(*each) - complex(*area.position)) * turn for each in (start, end))
    points = [start, end, *(_nearest(complex(x, y), start, end) for x in (-wide, wide) for y in (-deep, deep))]
    for first, last in ((start.real, end.real), (start.imag, end.imag)):
        points += [start + (end - start) * first / (first - last)] if first * last < 0 else []
    beyond = ((abs(point.real) - wide, abs(point.imag) - deep) for point in points)
    return min(math.hypot(max(x, 0), max(y, 0)) + min(max(x, y), 0) for x, y in beyond)


def lies_between(area, start, end):
    return nearest_approach(area, start, end) < 0 < min(outside(area, start), outside(area, end))


@functools.cache
def _ways(source):
    """The expression once for each result of its roll, of which it may have one."""
    text = " ".join(str(source).split())
    if not (dice := _DICE.search(text)):
        return [compile(text, "rule", "eval")]
    faces = [range(1, int(dice[2]) + 1)] * int(dice[1] or 1)
    totals = Counter(map(sum, itertools.product(*faces)))
    return [compile(_DICE.sub(str(total), text), "rule", "eval") for total in totals]


def results(formula, **names):
    """All that a rule can give, as Python works it out."""
    return [eval(code, _WORDS | names) for code in _ways(formula.source)]


def chance_to_fail(test, **names):
    (number,) = results(test.at_least or test.at_most, **names)
    failing = (weight for face, weight in test.die.faces if (face < number if test.at_least else face > number))
    return sum(failing) / sum(weight for _, weight in test.die.faces)
