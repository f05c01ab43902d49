"""Draws the table as plain shapes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from sim.engine.scenario import Fielded
from sim.engine.tallies import Schema
from sim.games.fire_and_sword.ai.set_ups import blocks_at_start
from sim.games.fire_and_sword.enums import MoraleState
from sim.games.fire_and_sword.scenario.schema import Spec
from sim.shapes import INK, Label, Picture, Polygon, Shape
from sim.tabletop.blocks import Block, read_block
from sim.tabletop.render import (
    circle_points,
    compose_picture,
    polygon_corners,
    terrain_shapes,
    text_height,
    to_picture,
    unit_label,
    unit_shapes,
)
from sim.words import counted, spoken

if TYPE_CHECKING:
    from sim.games.fire_and_sword.state import Battle

_LEGEND = "A pale unit is disorganised, and one marked ! is fleeing. A star gives victory points."


def _objectives(spec: Spec) -> Iterator[Shape]:
    table = spec.table
    for objective in spec.objectives.values():
        x, y = table.centred(objective.position)
        yield Polygon(polygon_corners(table, circle_points(x, y, objective.radius)), outline=INK)
        text = f"\N{BLACK STAR} {objective.victory_points}"
        yield Label(to_picture(table, x, y + 1.2 * text_height(table)), text, text_height(table))


def _draw_units(spec: Spec, units: Iterable[tuple[Fielded, Block, int]], sides: Sequence[str]) -> Picture:
    shapes, tags = [*terrain_shapes(spec.table, spec.terrain), *_objectives(spec)], []
    for unit, block, morale_state in units:
        shapes += unit_shapes(spec.table, block, unit.side, faded=morale_state != MoraleState.GOOD_ORDER)
        tags.append(
            unit_label(spec.table, [block], unit.side, spoken(unit.id) + "!" * (morale_state == MoraleState.FLEEING))
        )
    return compose_picture(
        spec.table, shapes, tags, sides, f"{spec.table.width:g} by {spec.table.depth:g} cm. {_LEGEND}"
    )


def set_up_picture(spec: Spec) -> Picture:
    units = ((unit, block, MoraleState[spec.as_placed(unit).state.upper()]) for unit, block in blocks_at_start(spec))
    return _draw_units(spec, units, spec.side_names)


def picture(spec: Spec, schema: Schema, battle: "Battle") -> Picture:
    units = []
    for number, fielded in enumerate(spec.fielded()):
        if (unit := battle.units[number]).is_present:
            block = read_block(unit.at)
            units.append((fielded, block, int(unit.morale_state)))
    points = (counted(int(battle.sides[side].victory_points), "victory point") for side in range(2))
    return _draw_units(spec, units, [f"{name}: {won}" for name, won in zip(spec.side_names, points, strict=True)])
