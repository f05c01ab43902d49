"""An option drawn on the field: an arrow for each move and each attack."""

from typing import Any

from sim.engine.adviser import Adviser
from sim.scenes.compose import compose
from sim.scenes.marks import arrow
from sim.shapes import INK, SIDE_COLOURS, Picture, Point, Shape
from sim.studies.advise.options import Option


def picture_of(adviser: Adviser[Any, Any], state: Any, option: Option) -> Picture:
    scene, marks = adviser.game.replay_scene(adviser.spec, adviser.schema, state), list[Shape]()
    reached: dict[int, Point] = {}
    for action in option.actions:
        piece, target = scene.piece(action.unit), scene.piece(action.target)
        if action.place:
            end, colour, short_by = adviser.in_picture(action.place), INK, 0.0
        elif target:
            end, colour, short_by = target.centre, SIDE_COLOURS[state.core.side], target.radius
        else:
            continue
        from_nowhere = end[0] - short_by - 2 * scene.text_height, end[1]  # an ambush, or a strike from the air
        start = reached.get(action.unit) or (piece.centre if piece else from_nowhere)
        marks += arrow(start, end, 1.4 * scene.text_height, colour, short_by)
        reached |= {action.unit: end} if action.place else {}
    return compose(scene, over=marks)
