"""Finding a side's platoons by where they are, eight at a time. A set of them has a bit for each one's place."""

import math

from sim.engine.state import NOBODY
from sim.games.flames_of_war.enums import Role, Status
from sim.games.flames_of_war.state import Battle, PlatoonIndex, platoon_at
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import inline, kernel, lowest_bit, unsigned
from sim.simd import LANES, Vector, load_vector, maximum, reduce_min, select
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import INF, block_of


@inline
def index_of(battle: Battle, side: int) -> PlatoonIndex:
    return battle.platoon_indexes[unsigned(side)]


@inline
def platoon_in(battle: Battle, side: int, place: int) -> Platoon:
    return platoon_at(battle, battle.sides[unsigned(side)].first + place)


@kernel
def set_status(battle: Battle, platoon: Platoon, status: Status) -> None:
    index, bit, platoon.status = index_of(battle, platoon.side), 1 << platoon.place, status
    index.on_table = index.on_table & ~bit | bit * (status == Status.ON_TABLE)
    index.present = index.present & ~bit | bit * (status <= Status.IN_AMBUSH)
    index.lost = index.lost & ~bit | bit * (status >= Status.ROUTED)


@inline
def add_to_index(battle: Battle, platoon: Platoon) -> None:
    """Put a platoon in the sets that it belongs to, as the battle starts."""
    index = index_of(battle, platoon.side)
    index.length = max(index.length, platoon.place + 1)
    index.platoons |= int(platoon.role == Role.PLATOON) << platoon.place
    index.observers |= int(platoon.role == Role.OBSERVER) << platoon.place
    index.armoured |= int(platoon.is_armoured) << platoon.place
    set_status(battle, platoon, platoon.status)


@inline
def index_position(battle: Battle, platoon: Platoon) -> None:
    index, at, box = index_of(battle, platoon.side), unsigned(platoon.place), platoon.box
    index.box_x[at], index.box_y[at], index.x[at], index.y[at] = box.x, box.y, platoon.x, platoon.y
    index.half_width[at], index.half_depth[at] = box.half_width, box.half_depth


@inline
def squared_gaps(index: PlatoonIndex, first: int, box: Block) -> Vector:
    """`aabb.squared_box_gap` from a box to each of eight platoons, from the place `first` on."""
    across = abs(box.x - load_vector(index.box_x, first)) - box.half_width - load_vector(index.half_width, first)
    along = abs(box.y - load_vector(index.box_y, first)) - box.half_depth - load_vector(index.half_depth, first)
    across, along = maximum(across, 0.0), maximum(along, 0.0)
    return across * across + along * along


@kernel
def platoons_near(battle: Battle, side: int, box: Block, distance: float) -> int:
    """The set of a side's groups on the table whose bounding boxes are within `distance` of a box."""
    index, found, limit = index_of(battle, side), 0, (distance + EPSILON) * (distance + EPSILON)
    for first in range(0, index.length, LANES):
        found |= ((squared_gaps(index, first, box) <= limit) & index.on_table >> first) << first
    return found


@inline
def enemies_near(battle: Battle, platoon: Platoon, distance: float) -> int:
    return platoons_near(battle, 1 - platoon.side, block_of(platoon.box), distance)


@inline
def enemy_at(battle: Battle, platoon: Platoon, place: int) -> Platoon:
    return platoon_in(battle, 1 - platoon.side, place)


@kernel
def nearest_enemy(battle: Battle, platoon: Platoon) -> tuple[int, float]:
    """Its number, or NOBODY, and the gap between their boxes. Observers do not count."""
    index, nearest, least = index_of(battle, 1 - platoon.side), NOBODY, INF * INF
    among, start = index.on_table & ~index.observers, battle.sides[1 - platoon.side].first
    for first in range(0, index.length, LANES):
        squares = select(among >> first, squared_gaps(index, first, block_of(platoon.box)), INF * INF)
        square = reduce_min(squares)
        if square < least:
            nearest, least = start + first + lowest_bit(squares <= square), square
    return nearest, math.sqrt(least)


@inline
def size_of(platoons: int) -> int:
    """How many a set holds."""
    size = 0
    while platoons:
        size, platoons = size + 1, platoons & platoons - 1
    return size
