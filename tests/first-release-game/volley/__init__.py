from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import Field

from sim.dice import exact
from sim.engine import scenario
from sim.engine.game import Game, Narration, Odds
from sim.errors import Problem
from sim.shapes import SIDE_COLOURS, Label, Picture, Polygon, rectangle

MOST_UNITS = 12


class Unit(scenario.Unit):
    models: int = Field(ge=1, le=20, description="Its models, each of which rolls a die")
    hit: int = Field(ge=2, le=6, description="The lowest roll of a d6 that hits")


class Tactics(scenario.Tactics):
    target: Literal["first", "largest", "deadliest"] = Field("deadliest", description="Which unit to fire at")


class Side(scenario.Side):
    tactics: Tactics = Tactics()


class Spec(scenario.Spec):
    units: Mapping[str, Unit] = {}
    sides: Mapping[str, Side]


def models_of(spec, unit):
    return (unit.placed and unit.placed.models_left) or spec.units[unit.type].models


def hits(dice, needed):
    chance = (7 - needed) / 6
    return exact.repeat(exact.from_pairs([(0, 1 - chance), (1, chance)]), dice)


class Volley(Game):
    name, title, rules_version = "volley", "Volley", 1
    spec, scenarios, default_scenario = Spec, Path(__file__).parent / "scenarios", "lines"

    def review(self, spec):
        for index, name in enumerate(spec.sides):
            if sum(unit.side == index for unit in spec.fielded()) > MOST_UNITS:
                yield Problem(("sides", name), f"a side can have {MOST_UNITS} units at most")
        for unit in spec.fielded():
            if models_of(spec, unit) > spec.units[unit.type].models:
                yield Problem(spec.path_of(unit), "it has more models left than it began with")

    def muster(self, spec, side, army):
        return super().muster(spec, side, army) if sum(army.values()) <= MOST_UNITS else None

    def conditions(self, spec):
        return {}

    def odds(self, spec, attack):
        damage, models = exact.certainly(0), models_of(spec, attack.target)
        for unit in attack.attackers:
            damage = exact.add(damage, hits(models_of(spec, unit), spec.units[unit.type].hit))
        return Odds(damage, exact.capped(damage, models), models, 0, frozenset(), ())

    def prepare(self, spec):
        from volley.rules import prepare

        return prepare(spec)

    def narrate(self, spec, schema, event):
        lost = int(event.values[0])
        text = f"{schema.sides[event.side]} fires at {schema.name_of(event.target)}, which loses {lost}."
        return Narration("volley", text, {"losses": lost})

    def picture(self, spec, schema, state):
        shapes, rows = [], [0, 0]
        for entry, unit in zip(schema.units, state.units, strict=False):
            left, top = 1 + 22 * entry.side, 1 + 3 * rows[entry.side]
            rows[entry.side] += 1
            shapes.append(Polygon(rectangle(left, top + 1.2, int(unit.models), 1), SIDE_COLOURS[entry.side]))
            shapes.append(Label((left + 5, top + 0.5), f"{entry.id}: {unit.models}", 1.2))
        return Picture(44, 1 + 3 * max(rows), tuple(shapes))


GAME = Volley()
