"""The table as plain shapes."""

from typing import TYPE_CHECKING

from sim.engine.set_up_view import SetUpView
from sim.engine.tallies import Fate, Schema
from sim.games.napoleon.scenario.deployment import first_set_up
from sim.games.napoleon.scenario.schema import Spec, Spent
from sim.games.napoleon.scenario.troops import armies_of
from sim.scenes.scene import Key, Piece, Scene
from sim.shapes import Picture
from sim.tabletop.blocks import Block, read_block
from sim.tabletop.coordinates import TableCoordinates
from sim.tabletop.render import block_piece, table_scene
from sim.words import spoken

if TYPE_CHECKING:
    from sim.games.napoleon.state import Battle

_LEGEND = "A tag gives a unit's men. A pale unit is below half strength."


def scene(spec: Spec, schema: Schema, battle: "Battle") -> Scene:
    pieces = [
        _piece(spec, entry.side, entry.id, number, read_block(unit.at), int(unit.men), int(unit.full_men))
        for number, entry in enumerate(schema.units)
        if (unit := battle.units[number]).fate == Fate.SURVIVED
    ]
    return table_scene(spec.table, spec.terrain, pieces, Key(spec.side_names, _LEGEND))


def set_up_picture(spec: Spec) -> Picture:
    return set_up_view(spec).picture()


def set_up_view(spec: Spec) -> SetUpView:
    armies, pieces = armies_of(spec), list[Piece]()
    for side, army in enumerate(armies):
        for troop, block in zip(army, first_set_up(spec, armies, side), strict=False):
            pieces.append(_piece(spec, side, troop.fielded.id, len(pieces), block, troop.men, troop.size))
    drawn = table_scene(spec.table, spec.terrain, pieces, Key(spec.side_names, _LEGEND))
    commands = {side.command_unit: "command_position" for side in spec.sides.values() if side.command_unit}
    progress = {
        "rules.start_turn": (),
        "rules.initiative": spec.side_names,
        "rules.to_move": spec.side_names,
        "sides.*.points_lost": (),
        **{f"sides.*.spent.{key}": () for key in Spent.model_fields},
    }
    return SetUpView(drawn, TableCoordinates(spec.table), side_keys=commands, progress_keys=progress)


def _piece(spec: Spec, side: int, unit_id: str, number: int, block: Block, men: int, size: int) -> Piece:
    return block_piece(spec.table, block, f"{spoken(unit_id)}: {men}", side, number, men, faded=2 * men < size)
