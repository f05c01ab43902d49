"""Which of 16 places are in cover, or hidden from a point. It is the player's guess, in single precision."""

from sim.engine.bits import pop_lowest
from sim.games.custom_table.rules.terrain import area_at
from sim.games.custom_table.state import Battle
from sim.jit import inline, kernel
from sim.simd import LANES, Vector, load_vector, maximum, minimum, select, splat_wide, sqrt
from sim.tabletop.geometry import block_of, to_local
from sim.tabletop.terrain import lines_blocked

_FAR_AWAY = 1e6


@kernel
def note_obstacles(battle: Battle) -> None:
    areas, obstacles = battle.terrain.blocks_sight, battle.obstacles
    obstacles.circles = obstacles.rectangles = 0
    while areas:
        number, areas = pop_lowest(areas)
        area, place = area_at(battle, number), obstacles.circles
        obstacles.x[place], obstacles.y[place], obstacles.radius[place] = area.at.x, area.at.y, area.radius
        obstacles.circles += area.radius > 0
        obstacles.rectangles |= int(area.radius == 0) << number


@inline
def hidden_from(battle: Battle, from_x: float, from_y: float, x: Vector, y: Vector) -> int:
    """A circle hides what is between the two tangents to it, past their points of contact, and outside it.

    Each of the three is a bound on the product of the vectors to the place and to the circle's centre.
    """
    obstacles, across, along = battle.obstacles, x - from_x, y - from_y
    square = across * across + along * along
    distance, half_square, depth = sqrt(square), 0.5 * square, splat_wide(0.0)
    for first in range(0, obstacles.circles, LANES):
        to_x, to_y = load_vector(obstacles.x, first) - from_x, load_vector(obstacles.y, first) - from_y
        radius = load_vector(obstacles.radius, first)
        squares = to_x * to_x + to_y * to_y - radius * radius
        squares = select((squares > 0.0) & (radius > 0.0), squares, _FAR_AWAY)  # one sees out of a circle
        tangents, half_squares = sqrt(squares), 0.5 * squares
        for lane in range(LANES):
            product = across * to_x[lane] + along * to_y[lane]
            behind = product - maximum(distance, tangents[lane]) * tangents[lane]
            depth = maximum(depth, minimum(behind, half_square + half_squares[lane] - product))
    return (depth > 0.0) | lines_blocked(battle.terrain, obstacles.rectangles, from_x, from_y, x, y)


@inline
def in_cover(battle: Battle, x: Vector, y: Vector) -> int:
    areas, lanes = battle.terrain.cover, 0
    while areas:
        number, areas = pop_lowest(areas)
        area = area_at(battle, number)
        if area.radius:
            across, along = x - area.at.x, y - area.at.y
            lanes |= across * across + along * along < area.radius * area.radius
        else:
            right, ahead = to_local(block_of(area.at), x, y)
            lanes |= (abs(right) < area.at.half_width) & (abs(ahead) < area.at.half_depth)
    return lanes
