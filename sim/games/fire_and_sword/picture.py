"""The table as plain shapes."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from sim.engine.scenario import Fielded
from sim.engine.tallies import Schema
from sim.games.fire_and_sword.deployment import blocks_at_start
from sim.games.fire_and_sword.scenario import Spec
from sim.games.fire_and_sword.terms import Spirit
from sim.shapes import INK, Label, Picture, Polygon, Shape
from sim.tabletop.blocks import Block
from sim.tabletop.picture import circle, counter, drawn, framed, land, outline, text_height

if TYPE_CHECKING:
    from sim.games.fire_and_sword.state import Battle


def _objectives(spec: Spec) -> Iterator[Shape]:
    table = spec.table
    for objective in spec.objectives.values():
        x, y = table.centred(objective.position)
        yield Polygon(outline(table, circle(x, y, objective.radius)), outline=INK)
        text = f"\N{BLACK STAR} {objective.victory_points}"
        yield Label(drawn(table, x, y + 1.2 * text_height(table)), text, text_height(table))


def _short(name: str) -> str:
    """`cossack_horse_2` is CH2, and `reiters_1` is Rei1."""
    *words, number = name.split("_") if name.rpartition("_")[2].isdigit() else (*name.split("_"), "")
    return (words[0][:3].capitalize() if len(words) == 1 else "".join(word[:1] for word in words).upper()) + number


def _unit(spec: Spec, unit: Fielded, block: Block, spirit: int) -> Iterator[Shape]:
    """Shaken units are pale, and fleeing ones are marked as well."""
    text = _short(unit.id) + "!" * (spirit == Spirit.FLEEING)
    return counter(spec.table, block, unit.side, text, faded=spirit != Spirit.GOOD_ORDER)


def _table(spec: Spec, units: Iterable[Shape], caption: str) -> Picture:
    return framed(spec.table, (*land(spec.table, spec.terrain), *_objectives(spec), *units), caption)


def set_up_picture(spec: Spec) -> Picture:
    shapes: list[Shape] = []
    for unit, block in blocks_at_start(spec):
        shapes += _unit(spec, unit, block, Spirit[spec.as_placed(unit).state.upper()])
    bottom, top = spec.side_names
    return _table(spec, shapes, f"{spec.table.width:g} by {spec.table.depth:g} cm: {bottom} below, {top} above")


def picture(spec: Spec, schema: Schema, battle: "Battle") -> Picture:
    shapes: list[Shape] = []
    for number, fielded in enumerate(spec.fielded()):
        if (unit := battle.units[number]).is_present:
            block = Block(*(float(getattr(unit.at, name)) for name in Block._fields))
            shapes += _unit(spec, fielded, block, int(unit.spirit))
    scores = (f"{name} {battle.sides[side].victory_points}" for side, name in enumerate(spec.side_names))
    return _table(spec, shapes, f"Victory points: {', '.join(scores)}")
