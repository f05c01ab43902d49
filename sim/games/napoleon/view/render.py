"""The table as plain shapes."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from sim.engine.tallies import Fate, Schema
from sim.games.napoleon.scenario.deployment import first_set_up
from sim.games.napoleon.scenario.schema import Spec
from sim.games.napoleon.scenario.troops import armies_of
from sim.shapes import Picture
from sim.tabletop.blocks import Block, read_block
from sim.tabletop.render import compose_picture, terrain_shapes, unit_label, unit_shapes
from sim.words import spoken

if TYPE_CHECKING:
    from sim.games.napoleon.state import Battle

_LEGEND = "A tag gives a unit's men. A pale unit is below half strength."


def picture(spec: Spec, schema: Schema, battle: "Battle") -> Picture:
    pieces = [
        (entry.side, entry.id, read_block(unit.at), int(unit.men), int(unit.full_men))
        for index, entry in enumerate(schema.units)
        if (unit := battle.units[index]).fate == Fate.SURVIVED
    ]
    return _draw_units(spec, pieces)


def set_up_picture(spec: Spec) -> Picture:
    armies, pieces = armies_of(spec), []
    for side, army in enumerate(armies):
        blocks = first_set_up(spec, armies, side)
        pieces += [(side, t.fielded.id, block, t.men, t.size) for t, block in zip(army, blocks, strict=False)]
    return _draw_units(spec, pieces)


def _draw_units(spec: Spec, pieces: Iterable[tuple[int, str, Block, int, int]]) -> Picture:
    shapes, tags = list(terrain_shapes(spec.table, spec.terrain)), []
    for side, unit_id, block, men, size in pieces:
        shapes += unit_shapes(spec.table, block, side, faded=2 * men < size)
        tags.append(unit_label(spec.table, [block], side, f"{spoken(unit_id)}: {men}"))
    return compose_picture(spec.table, shapes, tags, spec.side_names, _LEGEND)
