"""A position: an initiative that has been rolled, the bids for it, and the victory points so far."""

from collections.abc import Iterator
from typing import Any

from sim.engine.positions import unknown_sides
from sim.errors import Problem
from sim.games.fire_and_sword.scenario.schema import DEFAULT_ORDER_POINTS, Spec
from sim.games.fire_and_sword.scenario.troops import officers_of
from sim.words import counted

POSITION_KEYS = "to_move", "initiative"


def _most_to_bid(spec: Spec, side: int) -> int:
    """The order points of the senior officer who is not in flight."""
    if officers := officers_of(spec, side):
        present = (officer for officer in officers if spec.as_placed(officer).state != "fleeing")
        return next((spec.units[officer.type].order_points or 0 for officer in present), 0)
    given = spec.sides[spec.side_names[side]].order_points
    return DEFAULT_ORDER_POINTS if given is None else given


def position_problems(spec: Spec) -> Iterator[Problem]:
    yield from unknown_sides(spec, *POSITION_KEYS)
    for index, (name, side) in enumerate(spec.sides.items()):
        if side.bid and spec.rules.initiative is None:
            message = "is a bid that has been made, so it needs rules.initiative; tactics.bid fixes those to come"
            yield Problem(("sides", name, "bid"), message)
        elif side.bid and side.bid > (most := _most_to_bid(spec, index)):
            message = f"found {side.bid}, but its commander has {counted(most, 'order point')}"
            yield Problem(("sides", name, "bid"), message)


def apply_position(spec: Spec, battle: Any) -> None:
    from sim.games.fire_and_sword.state import Stage  # which imports Numba, as validation must not

    battle["sides"]["starting_points"] = [side.starting_points for side in spec.sides.values()]
    if spec.rules.initiative is not None:
        winner, to_move = spec.side_names.index(spec.rules.initiative), spec.rules.to_move
        battle["stage"], battle["initiative"] = Stage.FIRST_ORDERS, winner
        battle["first_to_order"] = 1 - winner if to_move is None else spec.side_names.index(to_move)
        battle["sides"]["bid"] = [side.bid for side in spec.sides.values()]
