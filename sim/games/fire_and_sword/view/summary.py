"""What `sim check` says of a scenario, and the assumptions that go with its results."""

from collections.abc import Iterator

from sim.games.fire_and_sword.scenario.schema import DEFAULT_ORDER_POINTS, Spec
from sim.games.fire_and_sword.scenario.troops import officers_of
from sim.words import counted, listed

COUNTER_LABELS = {
    "points_bid": "Order points bid",
    "points_handed_over": "Order points handed over",
    "rallies": "Rallies passed",
    "passages": "Passages through friends",
    "hits": "Hits inflicted",
    "wounds": "Wounds inflicted",
    "charges": "Own charges that made contact",
    "charges_stopped": "Own charges stopped",
    "evasions": "Evasions made",
    "melees_lost": "Melee rounds lost by own units",
    "pursuits": "Pursuits made",
    "routs": "Routs suffered",
}


def _command(spec: Spec, side: int) -> str:
    name = spec.side_names[side]
    if officers := [f"{officer.id} ({spec.units[officer.type].order_points})" for officer in officers_of(spec, side)]:
        return f"Order points of {name}: {listed(officers)}."
    given = spec.sides[name].order_points
    points = counted(DEFAULT_ORDER_POINTS if given is None else given, "order point")
    return f"{name} has no officer on the table, and {points} that reach every unit."


def outline(spec: Spec) -> list[str]:
    table = f"The table is {spec.table.width:g} by {spec.table.depth:g} cm, with {spec.side_names[0]} at the bottom."
    return [table, _command(spec, 0), _command(spec, 1)]


def _readings(spec: Spec) -> Iterator[str]:
    """The quick reference leaves these open, and they can move a result."""
    rules = spec.rules
    winner = "moves first" if rules.first_move == "winner" else "chooses who moves first"
    yield f"By one reading of the rules, the winner of the initiative {winner}: see rules.first_move."
    if any("saddle_shot" in spec.units[unit.type].abilities for unit in spec.fielded()):
        who = "units with saddle_shot escape" if rules.saddle_shot else "no unit escapes"
        yield f"By one reading of the rules, {who} the penalty for firing from horseback: see rules.saddle_shot."


def house_rules(spec: Spec) -> list[str]:
    return [
        "The built-in unit stats and points are this project's own, not the publisher's.",
        "Command, movement and fire follow the published quick reference; melee, morale and victory are house rules.",
        *_readings(spec),
    ]
