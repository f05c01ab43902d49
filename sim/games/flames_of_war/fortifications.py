"""Where obstacles may go, with and without Over the Wire, and where the heuristic player lays them."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from sim.games.flames_of_war.rulings import PIECE
from sim.games.flames_of_war.scenario import Spec
from sim.shapes import Point
from sim.tabletop.blocks import EPSILON, Block, collide

_AHEAD_OF_OBJECTIVE = 7.0  # clear of the platoon that guards it


class Piece(NamedTuple):
    side: int
    type: str
    at: Block
    is_fixed: bool  # by the scenario, whoever plays


def band(spec: Spec, side: int, kind: str) -> tuple[float, float]:
    """The least and the most that a piece's centre may lie ahead of the centre line, as its owner sees the table."""
    edge, half = spec.table.depth / 2, PIECE[1] / 2
    if kind == "trench":
        return half - edge, spec.side(side).deployment_depth - edge - half
    if spec.rules.over_the_wire:
        return spec.rules.wire_distance + half, edge - half
    return half - edge, -half


def obstacles_of(spec: Spec, side: int) -> list[Piece]:
    """Those of the file, and then the player's own: mines first, in the best places. Too few, if there is no room."""
    given, forward = spec.side(side), 1.0 - 2 * side
    pieces = [
        Piece(side, piece.type, spec.table.block(piece.position, 180 * side, PIECE), True)
        for piece in given.fortifications.values()
        if piece.type != "trench"
    ]
    kinds = ["minefield"] * given.minefields + ["wire"] * given.wire
    for kind, aim in zip(kinds, itertools.cycle(_aims(spec, side, len(kinds)))):
        for right, ahead in _places_round(spec, side, aim):
            at = Block(forward * right, forward * ahead, 0.0, forward, PIECE[0] / 2, PIECE[1] / 2)
            if not any(collide(at, piece.at) for piece in pieces):
                pieces.append(Piece(side, kind, at, False))
                break
    return pieces


def _aims(spec: Spec, side: int, count: int) -> list[Point]:
    """The places that the player would most like to block, as he sees the table."""
    forward, tactic = 1.0 - 2 * side, spec.side(side).tactics.obstacles
    taker = side if tactic == "delay" else 1 - side
    objectives = [each for each in spec.objectives.values() if spec.can_take(taker, each)] or spec.objectives.values()
    places = (spec.table.centred(objective.position) for objective in objectives)
    aims = sorted(((forward * x, forward * y + _AHEAD_OF_OBJECTIVE) for x, y in places), key=lambda at: (-at[1], at[0]))
    if tactic == "spread":
        return [(spec.table.width * ((index + 0.5) / count - 0.5), aims[0][1]) for index in range(count)]
    return aims


def _places_round(spec: Spec, side: int, aim: Point) -> Iterator[Point]:
    """Legal places, from the nearest: end to end along a row, and then in the other rows."""
    (least, most), widest = band(spec, side, "wire"), (spec.table.width - PIECE[0]) / 2
    right, ahead = min(max(aim[0], -widest), widest), min(max(aim[1], least), most)
    steps = sorted(range(-int(spec.table.width), int(spec.table.width)), key=abs)
    rights = [right + step * PIECE[0] for step in steps if abs(right + step * PIECE[0]) <= widest + EPSILON]
    rows = [ahead + step * PIECE[1] for step in steps if least - EPSILON <= ahead + step * PIECE[1] <= most + EPSILON]
    return ((right, row) for row in rows for right in rights)
