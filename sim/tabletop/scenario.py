"""The scenario keys that the miniatures games share. A game subclasses these models."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import Field, PlainSerializer, PlainValidator

from sim.engine import scenario as base
from sim.engine.scenario import Model
from sim.errors import brief
from sim.shapes import Point
from sim.tabletop.blocks import Block, heading

MAX_AREAS = 48
MAX_LENGTH = 1000
MIN_LENGTH = 0.1


def _pair(value: Any, least: float, form: str) -> Point:
    is_pair = isinstance(value, list | tuple) and len(value) == 2
    if not (is_pair and all(type(part) in (int, float) and least <= part <= MAX_LENGTH for part in value)):
        raise ValueError(f"found {brief(value)}, but {form}, each from {least} to {MAX_LENGTH}")
    return float(value[0]), float(value[1])


def _position(value: Any) -> Point:
    return _pair(value, 0, "a position is [x, y], such as [40, 12]")


def _size(value: Any) -> Point:
    return _pair(value, MIN_LENGTH, "a size is [width, depth], such as [20, 10]")


Position = Annotated[Point, PlainValidator(_position), PlainSerializer(list)]
Size = Annotated[Point, PlainValidator(_size), PlainSerializer(list)]
Length = Annotated[float, Field(ge=MIN_LENGTH, le=MAX_LENGTH)]
Facing = Annotated[float, Field(ge=-360, le=360)]


class TerrainFlags(NamedTuple):
    """The effects of terrain that the games have in common, whatever their scenario files call them."""

    cover: bool = False
    blocks_sight: bool = False
    impassable: bool = False


class Terrain(Model):
    """A kind of terrain. A game adds the keys for its effects."""

    colour: str = Field(default="#b9a7c9", pattern="^#[0-9a-fA-F]{6}$", description="Its colour in pictures")

    def flags(self) -> TerrainFlags:
        """Which of the common effects it has. A game overrides this to read its own keys."""
        return TerrainFlags()


class Area(Model):
    """A rectangle or a circle of terrain. A wall or a hedge is a thin rectangle."""

    type: str = Field(description="Which kind of terrain it is")
    position: Position = Field(description="Its centre, as [x, y] from the table's bottom left corner")
    size: Size | None = Field(default=None, description="A rectangle's [width, depth]")
    radius: Length | None = Field(default=None, description="A circle's radius")
    facing: Facing = Field(default=0, description="How far a rectangle is turned clockwise, in degrees")


class PlacedUnit(base.PlacedUnit):
    position: Position = Field(description="Its centre, as [x, y] from the table's bottom left corner")
    facing: Facing | None = Field(
        default=None, description="Degrees clockwise from straight up the table; by default away from its own edge"
    )

    def bearing(self, side: int) -> float:
        return 180.0 * side if self.facing is None else self.facing


class Tabletop(Model):
    """The `[table]` section. The first side's edge is the bottom one (y = 0), and the second side's is the top one."""

    width: Length = Field(default=100, description="The length of each side's own edge")
    depth: Length = Field(default=100, description="The distance between the two sides' edges")
    areas: dict[str, Area] = Field(default={}, max_length=MAX_AREAS)

    def centred(self, position: Point) -> Point:
        """Convert a position in the file to table-centred coordinates. Rounding makes 33.3 and 66.7 exact opposites."""
        return round(position[0] - self.width / 2, 9), round(position[1] - self.depth / 2, 9)

    def position(self, x: float, y: float) -> Point:
        """Convert a table-centred point to the coordinates of files and logs."""
        return float(x + self.width / 2), float(y + self.depth / 2)

    def block(self, position: Point, facing: float, size: Point) -> Block:
        return Block(*self.centred(position), *heading(facing), size[0] / 2, size[1] / 2)

    def footprint(self, area: Area) -> Block:
        """An area's rectangle, or the bounding square of its circle."""
        diameter = 2 * (area.radius or 0.0)
        return self.block(area.position, area.facing, area.size or (diameter, diameter))

    def place(self, unit: PlacedUnit, side: int, size: Point) -> Block:
        """The footprint of a unit placed by hand."""
        return self.block(unit.position, unit.bearing(side), size)

    def impassable_areas(self, kinds: Mapping[str, Terrain]) -> dict[str, Block]:
        """The footprints, by name, of the areas that no unit may enter. `kinds` are the kinds of terrain."""
        return {name: self.footprint(area) for name, area in self.areas.items() if kinds[area.type].flags().impassable}

    def zone(self, side: int, depth: float) -> Block:
        """The deployment zone along a side's own edge, facing the enemy."""
        forward = 1.0 - 2 * side
        return Block(0.0, forward * (depth - self.depth) / 2, 0.0, forward, self.width / 2, depth / 2)
