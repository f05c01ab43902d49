"""What the models in a battle are worth in army points, so that losses can be given in points."""

from collections.abc import Sequence

from sim.engine.scenario import Spec
from sim.engine.tallies import Schema


def points_per_model(spec: Spec, schema: Schema) -> list[float | None]:
    """For each unit of the schema: its points over its full strength, or None if either is unknown."""
    prices: list[float | None] = []
    for unit in schema.units:
        points = spec.units[unit.type].points if unit.type in spec.units else None
        placed = spec.sides[schema.sides[unit.side]].units.get(unit.id)
        strength = spec.full_strength(placed.type) if placed and placed.models_left else unit.models
        prices.append(points / strength if points is not None and strength else None)
    return prices


def army_points(schema: Schema, prices: Sequence[float | None]) -> list[float | None]:
    """What each side starts with. It is None for a side that has a unit with no points."""
    totals: list[float | None] = [0.0, 0.0]
    for unit, price in zip(schema.units, prices, strict=True):
        total = totals[unit.side]
        totals[unit.side] = None if total is None or price is None else total + price * unit.models
    return totals
