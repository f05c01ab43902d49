"""Where wire, mines and trenches may be laid, with and without Over the Wire."""

from sim.games.flames_of_war.rules.distances import PIECE_SIZE
from sim.games.flames_of_war.scenario.schema import Spec


def obstacle_zone(spec: Spec, side: int, kind: str) -> tuple[float, float]:
    """The least and the most that a piece's centre may lie ahead of the centre line, as its owner sees the table."""
    edge, half = spec.table.depth / 2, PIECE_SIZE[1] / 2
    if kind == "trench":
        return half - edge, spec.side(side).deployment_depth - edge - half
    if spec.rules.over_the_wire:
        return spec.rules.wire_distance + half, edge - half
    return half - edge, -half
