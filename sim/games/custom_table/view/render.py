"""The table as a scene: its terrain, objectives and units."""

import collections
from collections.abc import Iterator, Sequence

from sim.engine.set_up_view import SetUpView
from sim.engine.state import NOBODY
from sim.engine.tallies import Schema
from sim.games.custom_table.placed_odds import deployed
from sim.games.custom_table.scenario.deployment import deployment_zone
from sim.games.custom_table.scenario.forces import Forces
from sim.games.custom_table.scenario.layouts import layouts_of
from sim.games.custom_table.scenario.schema import Spec
from sim.games.custom_table.state import Battle, Unit, is_standing
from sim.scenes.scene import Key, Piece, Scene
from sim.shapes import INK, PAPER, SIDE_COLOURS, Picture, Polygon, blended
from sim.tabletop.coordinates import TableCoordinates
from sim.tabletop.render import circle_points, outline_of, polygon_corners, table_scene, text_height
from sim.words import counted, spoken

_LEGEND = "A tag gives models left, or wounds (W). A ring is an objective, with a marker in its holder's colour."


def set_up_picture(spec: Spec) -> Picture:
    return set_up_view(spec).picture()


def set_up_view(spec: Spec) -> SetUpView:
    """On the first layout, with the deployment zones."""
    zones = [
        Polygon(outline_of(spec.table, deployment_zone(spec, side)), outline=colour)
        for side, colour in enumerate(SIDE_COLOURS)
    ]
    drawn = scene(spec, Forces(spec).tally_schema(), deployed(spec), zones)
    layouts_at = ("table", "layouts") if len(layouts_of(spec)) > 1 else None
    progress = {"rules.start_turn": (), "rules.to_move": spec.side_names, "sides.*.starting_points": ()}
    return SetUpView(drawn, TableCoordinates(spec.table), layouts_at=layouts_at, progress_keys=progress)


def scene(spec: Spec, schema: Schema, battle: Battle, zones: Sequence[Polygon] = ()) -> Scene:
    table, lines, pieces = layouts_of(spec)[battle.layout], list(zones), list[Piece]()
    for number, name in enumerate(_short_names(schema)):
        if is_standing(battle, unit := battle.units[number]):
            disc = polygon_corners(table, circle_points(unit.x, unit.y, unit.radius))
            shape = Polygon(disc, blended(SIDE_COLOURS[unit.side], PAPER, 0.55 * unit.shaken), PAPER)
            pieces.append(Piece((shape,), (disc,), _tag(name, unit), int(unit.side), number, int(unit.models_left)))
    for number, (name, objective) in enumerate(table.objectives.items()):
        place, holder = table.centred(objective.position), int(battle.objectives[number].holder)
        colour = PAPER if holder == NOBODY else SIDE_COLOURS[holder]
        ring = polygon_corners(table, circle_points(*place, spec.rules.objectives.radius))
        marker = polygon_corners(table, circle_points(*place, 0.65 * text_height(table))[::9])
        lines.append(Polygon(ring, outline=INK if holder == NOBODY else colour))
        pieces.append(Piece((Polygon(marker, colour, INK),), (marker,), spoken(name)))
    key = Key(tuple(_standing_of(spec, battle, side) for side in range(2)), _LEGEND)
    return table_scene(table, spec.terrain, pieces, key, lines)


def _short_names(schema: Schema) -> Iterator[str]:
    """The only unit of its type needs no number."""
    counts = collections.Counter((unit.side, unit.type) for unit in schema.units)
    for unit in schema.units:
        yield spoken(unit.type if counts[unit.side, unit.type] == 1 and unit.id == f"{unit.type}_1" else unit.id)


def _tag(name: str, unit: Unit) -> str:
    strength = f"{unit.models_left}/{unit.full_models}" if unit.full_models > 1 else f"{unit.wounds_left} W"
    return f"{name}: {strength}{', shaken' * bool(unit.shaken)}"


def _standing_of(spec: Spec, battle: Battle, side: int) -> str:
    points, reserves = int(battle.sides[side].points), int(battle.sides[side].reserves).bit_count()
    facts = [counted(points, "victory point")] * (points > 0) + [f"{reserves} in reserve"] * (reserves > 0)
    return ", ".join([spec.side_names[side], *facts])
