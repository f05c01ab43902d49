"""Draws the table as plain shapes."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from sim.engine.scenario import Fielded
from sim.engine.set_up_view import SetUpView
from sim.engine.tallies import Schema
from sim.games.fire_and_sword.ai.set_ups import blocks_at_start
from sim.games.fire_and_sword.enums import MoraleState
from sim.games.fire_and_sword.scenario.schema import Spec
from sim.scenes.scene import Key, Piece, Scene
from sim.shapes import INK, Picture, Polygon
from sim.tabletop.blocks import Block, read_block
from sim.tabletop.coordinates import TableCoordinates
from sim.tabletop.render import block_piece, circle_points, polygon_corners, table_scene, text_height
from sim.words import counted, spoken

if TYPE_CHECKING:
    from sim.games.fire_and_sword.state import Battle

_LEGEND = "A tag gives bases left. A pale unit is disorganised, and ! is fleeing. A star gives victory points."


def _objectives(spec: Spec) -> Iterator[Piece]:
    table = spec.table
    for objective in spec.objectives.values():
        place = table.centred(objective.position)
        ring = polygon_corners(table, circle_points(*place, objective.radius))
        dot = polygon_corners(table, circle_points(*place, text_height(table) / 6)[::9])
        shapes = Polygon(ring, outline=INK), Polygon(dot, INK)
        yield Piece(shapes, (dot,), f"\N{BLACK STAR} {objective.victory_points}")


def _unit(spec: Spec, unit: Fielded, number: int, block: Block, bases: int, morale_state: int) -> Piece:
    tag = f"{spoken(unit.id)}: {bases}" + "!" * (morale_state == MoraleState.FLEEING)
    return block_piece(spec.table, block, tag, unit.side, number, bases, morale_state != MoraleState.GOOD_ORDER)


def _table(spec: Spec, units: Iterable[Piece], sides: Iterable[str]) -> Scene:
    key = Key(tuple(sides), f"{spec.table.width:g} by {spec.table.depth:g} cm. {_LEGEND}")
    return table_scene(spec.table, spec.terrain, [*_objectives(spec), *units], key)


def set_up_picture(spec: Spec) -> Picture:
    return set_up_view(spec).picture()


def set_up_view(spec: Spec) -> SetUpView:
    units = (
        _unit(spec, unit, number, block, spec.bases_at_start(unit), MoraleState[spec.as_placed(unit).state.upper()])
        for number, (unit, block) in enumerate(blocks_at_start(spec))
    )
    progress = {
        "rules.start_turn": (),
        "rules.initiative": spec.side_names,
        "rules.to_move": spec.side_names,
        "sides.*.bid": (),
        "sides.*.starting_points": (),
    }
    return SetUpView(_table(spec, units, spec.side_names), TableCoordinates(spec.table), progress_keys=progress)


def scene(spec: Spec, schema: Schema, battle: "Battle") -> Scene:
    units = (
        _unit(spec, fielded, number, read_block(unit.at), int(unit.bases_left), int(unit.morale_state))
        for number, fielded in enumerate(spec.fielded())
        if (unit := battle.units[number]).is_present
    )
    points = (counted(int(battle.sides[side].victory_points), "victory point") for side in range(2))
    return _table(spec, units, (f"{name}: {won}" for name, won in zip(spec.side_names, points, strict=True)))
