"""What happened between two scenes, as arrows, crosses and a few words."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from sim.scenes.cue import Cue
from sim.scenes.scene import Box, Piece, Scene
from sim.shapes import INK, NEUTRAL, PAPER, SIDE_COLOURS, Point, Polygon, blended

LOSS, _REMARK = "#b3261e", "#555555"


class Mark(NamedTuple):
    """A trace is the outline of a unit where it stood, and a badge is a few words beside one."""

    kind: Literal["trace", "move", "attack", "cross", "badge"]
    shapes: tuple[Polygon, ...]
    box: Box | None = None  # what `text` is written beside
    text: str = ""
    colour: str = INK


def arrow(start: Point, end: Point, size: float, colour: str, short_by: float = 0.0) -> list[Polygon]:
    """It stops `short_by` before its end. `size` is the length of its head, such as a scene's `text_height`."""
    if (length := (whole := math.dist(start, end)) - short_by) <= 0:
        return []
    ux, uy, head = (end[0] - start[0]) / whole, (end[1] - start[1]) / whole, min(size, 0.7 * length)
    edge = [(0.0, 0.14 * size), (length - head, 0.14 * size), (length - head, 0.5 * size)]
    outline = [*edge, (length, 0), *((along, -across) for along, across in reversed(edge))]
    corners = ((start[0] + along * ux - across * uy, start[1] + along * uy + across * ux) for along, across in outline)
    return [Polygon(tuple(corners), colour, PAPER)]


def anchor_of(piece: Piece) -> Piece:
    """The base nearest its middle, for arrows and tags to point at. The middle of a platoon may be bare ground."""
    if len(piece.bodies) == 1:
        return piece
    middle = _centroid(piece)
    return min((Piece((), (body,)) for body in piece.bodies), key=lambda base: math.dist(base.centre, middle))


def marks_between(before: Scene, after: Scene, cues: Sequence[Cue]) -> Iterator[Mark]:
    movers = {cue.unit for cue in cues if cue.moves}
    remarks = {cue.unit: cue.remark for cue in cues if cue.remark}
    effects = {cue.attacks: cue.effect for cue in cues if cue.attacks is not None}
    numbers = dict.fromkeys(piece.number for piece in (*before.pieces, *after.pieces))
    for number in (number for number in numbers if number is not None):
        old, new = before.piece(number), after.piece(number)
        if old:
            yield from _losses(old, new, after.text_height)
        if old and new:
            yield from _move(old, new, after.text_height, number in movers)
        change = (new.strength if new else 0) - old.strength if old else 0
        if not new and number in remarks:  # it has fled or withdrawn, and its models were not killed
            change = 0
        words = f"{change:+}".replace("-", "\N{MINUS SIGN}") if change else effects.get(number, "")
        if (text := ", ".join(filter(None, (words, remarks.get(number))))) and (piece := new or old):
            yield Mark("badge", (), anchor_of(piece).box, text, LOSS if change < 0 else _REMARK)
    for cue in cues:
        if cue.attacks is not None and (target := after.piece(cue.attacks) or before.piece(cue.attacks)):
            attacker = None if cue.unit is None else after.piece(cue.unit) or before.piece(cue.unit)
            yield _attack(attacker and anchor_of(attacker), anchor_of(target), after)


def _move(old: Piece, new: Piece, size: float, is_mover: bool) -> Iterator[Mark]:
    """The middle of a block also shifts a little as it loses models or re-forms, which is no move."""
    if set(new.bodies) <= set(old.bodies):
        return
    start, end, colour = _centroid(old), _centroid(new), _colour_of(old)
    if (length := math.dist(start, end)) >= size * (0.02 if is_mover else 1.5):
        yield Mark("trace", tuple(Polygon(body, None, blended(colour, PAPER, 0.4)) for body in old.bodies))
        short_by = min(new.radius, length / 4) if len(new.bodies) == 1 else 0
        yield Mark("move", tuple(arrow(start, end, 1.2 * size, blended(colour, INK, 0.25), short_by)))


def _centroid(piece: Piece) -> Point:
    """Unlike the centre of its box, it stays where it is when the bases turn."""
    xs, ys = zip(*(corner for body in piece.bodies for corner in body), strict=True)
    return fmean(xs), fmean(ys)


def _losses(old: Piece, new: Piece | None, size: float) -> Iterator[Mark]:
    """What has just been lost is still shown, pale and crossed out."""
    if new is None or new.strength == 0 < old.strength:
        lost = list(old.bodies)
    elif set(new.bodies) < set(old.bodies):
        lost = [body for body in old.bodies if body not in new.bodies]
    else:
        return
    colour = _colour_of(old)
    shapes = [Polygon(body, blended(colour, PAPER, 0.75), colour) for body in lost]
    for body in (Piece((), (body,)) for body in lost):
        shapes.append(_cross(body.centre, min(max(body.radius, size / 2), 1.2 * size)))
    yield Mark("cross", tuple(shapes), anchor_of(old).box, "" if new else old.tag.partition(": ")[0], colour)


def _cross(centre: Point, arm: float) -> Polygon:
    quarter = (0, 0.3), (0.7, 1), (1, 0.7)
    corners = [
        *quarter,
        *((y, -x) for x, y in quarter),
        *((-x, -y) for x, y in quarter),
        *((-y, x) for x, y in quarter),
    ]
    return Polygon(tuple((centre[0] + arm * x, centre[1] + arm * y) for x, y in corners), LOSS, PAPER)


def _attack(attacker: Piece | None, target: Piece, scene: Scene) -> Mark:
    """An attack from off the field, such as an air strike, comes in at a slant."""
    (x, y), size = target.centre, 1.4 * scene.text_height
    start = x + math.copysign(3 * size, scene.width / 2 - x), y + math.copysign(3 * size, scene.height / 2 - y)
    if attacker and (length := math.dist(attacker.centre, target.centre)):
        share = min(attacker.radius / length, 0.2)
        start = attacker.centre[0] * (1 - share) + x * share, attacker.centre[1] * (1 - share) + y * share
    short_by = min(target.radius, math.dist(start, target.centre) / 4)
    return Mark("attack", tuple(arrow(start, target.centre, size, INK, short_by)))


def _colour_of(piece: Piece) -> str:
    return NEUTRAL if piece.side is None else SIDE_COLOURS[piece.side]
