"""What `sim check` says of a scenario, and the assumptions that go with its results."""

from collections.abc import Iterator

from sim.games.napoleon.scenario.deployment import deployment
from sim.games.napoleon.scenario.schema import Side, Spec
from sim.games.napoleon.scenario.troops import Troop, armies_of
from sim.words import counted, spoken

COUNTER_LABELS = {
    "rerolls_spent": "Re-rolls spent",
    "rerolls_won": "Re-rolls won",
    "double_actions_cancelled": "Own double actions cancelled",
    "command_units_lost": "Own command unit lost",
    "volleys": "Volleys fired",
    "charges": "Charges made",
    "units_fled": "Own units that fled",
}


def outline(spec: Spec) -> list[str]:
    armies = armies_of(spec)
    return [
        f"{name} {fact}."
        for index, (name, side) in enumerate(spec.sides.items())
        for fact in (_command(side, armies[index]), *_guard_duties(spec, armies, index))
    ]


def house_rules(spec: Spec) -> list[str]:
    return ["The command rules are published, but the base rules under them are this project's own."]


def _command(side: Side, army: list[Troop]) -> str:
    if side.command_unit is None:
        return "has no command unit"
    ability = "all three abilities" if side.command == "staff" else spoken(side.command)
    paid = sum(troop.profile.models - troop.size for troop in army)
    cost = f"for which it leaves {counted(paid, 'soldier')} behind" if paid else "for nothing"
    return f"has a {spoken(side.command_unit)} with {ability}, {cost}"


def _guard_duties(spec: Spec, armies: list[list[Troop]], side: int) -> Iterator[str]:
    for unit in spec.surplus_guards():
        if unit.side == side:
            yield f"{unit.id} fights as ordinary infantry, since the game has only two guards"
    if found := deployment(spec, armies, side):
        for guard, ward in found.wards.items():
            yield f"{armies[side][guard].fielded.id} protects {armies[side][ward].fielded.id}"
