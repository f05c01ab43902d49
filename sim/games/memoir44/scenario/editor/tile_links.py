"""What follows from the way that tiles lie: where roads are joined, where a wadi is open, and long bridges."""

from collections.abc import Iterator

from sim.games.memoir44.rules.hexes import Position, connected_groups, is_on_board, neighbours

_AROUND = (
    (0, 2),
    (-1, 1),
    (-1, -1),
    (0, -2),
    (1, -1),
    (1, 1),
)  # anticlockwise from the right, as the editor turns tiles
_ENDS = {"curve": (1, 5), "FL": (0, 1, 3), "FR": (0, 3, 5), "X": (0, 1, 3, 4), "Y": (0, 2, 4), "": (0, 3)}

Tiles = dict[Position, set[Position]]  # for each, the hexes that its ends lead to


def ends_of(name: str, orientation: int, position: Position) -> set[Position]:
    """A tile's shape is the end of its name."""
    ends = next(ends for shape, ends in _ENDS.items() if name.endswith(shape))
    steps = (_AROUND[(end + orientation - 1) % len(_AROUND)] for end in ends)
    return {(position[0] + rows, position[1] + columns) for rows, columns in steps}


def _unjoined(tiles: Tiles) -> set[tuple[Position, Position]]:
    """The pairs of neighbours of which one is a tile with no end towards the other."""
    pairs = ((at, beside) for at, ends in tiles.items() for _, beside in neighbours(at) if beside not in ends)
    return {(min(pair), max(pair)) for pair in pairs}


def road_gaps(roads: Tiles) -> list[list[list[int]]]:
    return [[list(one), list(other)] for one, other in sorted(_unjoined(roads)) if one in roads and other in roads]


def walls(wadis: Tiles) -> list[list[list[int]]]:
    return [[list(one), list(other)] for one, other in sorted(_unjoined(wadis))]


def long_bridges(sections: list[Position]) -> Iterator[list[list[int]]]:
    """Each straight row of sections, with the bank at either end. Sections that lie otherwise get no span."""
    groups = connected_groups(lambda one, other: one in sections and other in sections) if sections else {}
    for first, *rest in sorted({tuple(sorted(groups[at])) for at in sections}):
        if rest:
            rows, columns = rest[0][0] - first[0], rest[0][1] - first[1]
            line = [(first[0] + rows * nth, first[1] + columns * nth) for nth in range(-1, len(rest) + 2)]
            if line[2:-1] == rest and all(map(is_on_board, line)):
                yield [list(at) for at in line]
