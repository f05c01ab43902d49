"""Where the heuristic player lays wire and minefields."""

import itertools
from collections.abc import Iterator

from sim.games.flames_of_war.ai.table_view import Piece, deployment_weights
from sim.games.flames_of_war.rules.distances import PIECE_SIZE
from sim.games.flames_of_war.rules.obstacle_zones import obstacle_zone
from sim.games.flames_of_war.scenario.schema import ATTACKER, Spec
from sim.shapes import Point
from sim.tabletop.blocks import EPSILON, Block, collide


def kinds_to_lay(spec: Spec, side: int) -> list[str]:
    """An attacker has no objective to deny, and obstacles in his own half would be in nobody's way but his."""
    given = spec.side(side)
    is_hindrance = spec.plays(side, ATTACKER) and given.tactics.obstacles == "deny" and given.player != "random"
    if is_hindrance and deployment_weights(spec, side).deploy_declines:
        return []
    return ["minefield"] * given.minefields + ["wire"] * given.wire


def obstacles_of(spec: Spec, side: int) -> list[Piece]:
    """Those of the file, and then the player's, with mines in the best places. Any without room are left out."""
    given, forward = spec.side(side), 1.0 - 2 * side
    pieces = [
        Piece(side, piece.type, spec.table.block(piece.position, 180 * side, PIECE_SIZE), True)
        for piece in given.fortifications.values()
        if piece.type != "trench"
    ]
    kinds = kinds_to_lay(spec, side)
    for kind, aim in zip(kinds, itertools.cycle(_aims(spec, side, len(kinds)))):
        for right, ahead in _places_round(spec, side, aim):
            at = Block(forward * right, forward * ahead, 0.0, forward, PIECE_SIZE[0] / 2, PIECE_SIZE[1] / 2)
            if not any(collide(at, piece.at) for piece in pieces):
                pieces.append(Piece(side, kind, at, False))
                break
    return pieces


def _aims(spec: Spec, side: int, count: int) -> list[Point]:
    """The places that the player would most like to block, as he sees the table."""
    ahead, tactic = deployment_weights(spec, side).deploy_obstacles_ahead, spec.side(side).tactics.obstacles
    taker = side if tactic == "delay" else 1 - side
    objectives = [each for each in spec.objectives.values() if spec.can_take(taker, each)] or spec.objectives.values()
    places = (spec.seen_by(side, objective) for objective in objectives)
    aims = sorted(((x, y + ahead) for x, y in places), key=lambda at: (-at[1], at[0]))
    if tactic == "spread":
        return [(spec.table.width * ((index + 0.5) / count - 0.5), aims[0][1]) for index in range(count)]
    return aims


def _places_round(spec: Spec, side: int, aim: Point) -> Iterator[Point]:
    """Legal places, from the nearest: end to end along a row, and then in the other rows."""
    (least, most), widest = obstacle_zone(spec, side, "wire"), (spec.table.width - PIECE_SIZE[0]) / 2
    right, ahead = min(max(aim[0], -widest), widest), min(max(aim[1], least), most)
    steps = sorted(range(-int(spec.table.width), int(spec.table.width)), key=abs)
    rights = [right + step * PIECE_SIZE[0] for step in steps if abs(right + step * PIECE_SIZE[0]) <= widest + EPSILON]
    rows = [
        ahead + step * PIECE_SIZE[1]
        for step in steps
        if least - EPSILON <= ahead + step * PIECE_SIZE[1] <= most + EPSILON
    ]
    return ((right, row) for row in rows for right in rights)
