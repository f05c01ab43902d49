"""The keys that the scenario files of tabletop games share. A game subclasses these models."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import Field, PlainSerializer, PlainValidator

from sim.engine import scenario as outline
from sim.engine.scenario import Model
from sim.errors import brief
from sim.shapes import Point
from sim.tabletop.blocks import Block, heading

MOST_AREAS = 48
LONGEST = 1000
SHORTEST = 0.1


def _pair(value: Any, least: float, form: str) -> Point:
    is_pair = isinstance(value, list | tuple) and len(value) == 2
    if not (is_pair and all(type(part) in (int, float) and least <= part <= LONGEST for part in value)):
        raise ValueError(f"found {brief(value)}, but {form}, each from {least} to {LONGEST}")
    return float(value[0]), float(value[1])


def _position(value: Any) -> Point:
    return _pair(value, 0, "a position is [x, y], such as [40, 12]")


def _size(value: Any) -> Point:
    return _pair(value, SHORTEST, "a size is [width, depth], such as [20, 10]")


Position = Annotated[Point, PlainValidator(_position), PlainSerializer(list)]
Size = Annotated[Point, PlainValidator(_size), PlainSerializer(list)]
Length = Annotated[float, Field(ge=SHORTEST, le=LONGEST)]
Facing = Annotated[float, Field(ge=-360, le=360)]


class Terrain(Model):
    """A kind of terrain. A game adds what it does."""

    colour: str = Field(default="#b9a7c9", pattern="^#[0-9a-fA-F]{6}$", description="Its colour in pictures")


K = TypeVar("K", bound=Terrain)


class Area(Model):
    """A rectangle or a circle of terrain. A wall or a hedge is a thin rectangle."""

    type: str = Field(description="Which kind of terrain it is")
    position: Position = Field(description="Its centre, as [x, y] from the table's bottom left corner")
    size: Size | None = Field(default=None, description="A rectangle's [width, depth]")
    radius: Length | None = Field(default=None, description="A circle's radius")
    facing: Facing = Field(default=0, description="How far a rectangle is turned clockwise, in degrees")


class PlacedUnit(outline.PlacedUnit):
    position: Position = Field(description="Its centre, as [x, y] from the table's bottom left corner")
    facing: Facing | None = Field(
        default=None, description="Degrees clockwise from straight up the table; by default away from its own edge"
    )

    def bearing(self, side: int) -> float:
        return 180.0 * side if self.facing is None else self.facing


class Table(Model):
    """The first side's edge is the bottom one, where y is 0, and the second side's is the top one."""

    width: Length = Field(default=100, description="The length of each side's own edge")
    depth: Length = Field(default=100, description="The distance between the two sides' edges")
    areas: dict[str, Area] = Field(default={}, max_length=MOST_AREAS)

    def centred(self, position: Point) -> Point:
        """A position of the file as kernels measure it. Rounding makes 33.3 and 66.7 exact opposites."""
        return round(position[0] - self.width / 2, 9), round(position[1] - self.depth / 2, 9)

    def position(self, x: float, y: float) -> Point:
        """A point of the kernels as files and logs give it."""
        return float(x + self.width / 2), float(y + self.depth / 2)

    def block(self, position: Point, facing: float, size: Point) -> Block:
        return Block(*self.centred(position), *heading(facing), size[0] / 2, size[1] / 2)

    def footprint(self, area: Area) -> Block:
        """An area's rectangle, or the square round its circle."""
        diameter = 2 * (area.radius or 0.0)
        return self.block(area.position, area.facing, area.size or (diameter, diameter))

    def place(self, unit: PlacedUnit, side: int, size: Point) -> Block:
        """The ground of a unit placed by hand."""
        return self.block(unit.position, unit.bearing(side), size)

    def areas_of(self, kinds: Mapping[str, K], holds: Callable[[K], object]) -> dict[str, Block]:
        """The footprints, by name, of the areas whose kind of terrain has some property."""
        return {name: self.footprint(area) for name, area in self.areas.items() if holds(kinds[area.type])}

    def zone(self, side: int, depth: float) -> Block:
        """The strip along a side's own edge, facing the enemy."""
        forward = 1.0 - 2 * side
        return Block(0.0, forward * (depth - self.depth) / 2, 0.0, forward, self.width / 2, depth / 2)
