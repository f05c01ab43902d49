"""The tactic cards that change an attack, as conditions of `sim odds`."""

from collections.abc import Collection
from typing import NamedTuple

from sim.engine.game import Attack
from sim.errors import InputError
from sim.games.memoir44.rules.cards import AIR_POWER_DICE, BARRAGE_DICE
from sim.games.memoir44.scenario.schema import Spec
from sim.words import listed

BARRAGE, AIR_POWER, AXIS_AIR_POWER = "barrage", "air_power", "axis_air_power"
_ANY_ARM = "infantry", "armor", "artillery"


class Order(NamedTuple):
    """What a card does for a unit that it orders. A bonus of None forbids that kind of attack."""

    title: str = ""
    meaning: str = ""
    arms: Collection[str] = _ANY_ARM
    close_bonus: int | None = 0
    far_bonus: int | None = 0
    shots: int = 1


ORDERS = {
    "armor_assault": Order("Armor Assault", "Armor has 1 die more at range 1", ["armor"], 1, 0),
    "artillery_bombard": Order("Artillery Bombard", "Artillery fires twice", ["artillery"], shots=2),
    "behind_enemy_lines": Order("Behind Enemy Lines", "Infantry has 1 die more", ["infantry"], 1, 1),
    "close_assault": Order("Close Assault", "Infantry or armor has 1 die more, at range 1 only", _ANY_ARM[:2], 1, None),
    "firefight": Order("Firefight", "1 die more, at range 2 or more only", _ANY_ARM, None, 1),
    "their_finest_hour": Order("Their Finest Hour", "1 die more", _ANY_ARM, 1, 1),
}
STRIKES = {
    BARRAGE: f"The card Barrage, in place of the attacker: {BARRAGE_DICE} dice, no cover and no flag ignored",
    AIR_POWER: "The card Air Power, likewise, and stars hit: 2 dice, or 1 if the units' ids show that the Axis play it",
    AXIS_AIR_POWER: "Air Power played by the Axis: 1 die",
}
CONDITIONS = STRIKES | {name: f"The card {order.title}: {order.meaning}" for name, order in ORDERS.items()}


def card_played(spec: Spec, attack: Attack) -> str | None:
    """A terrain keeps its name, if the scenario has one that is called like a card."""
    cards = [name for name in CONDITIONS if name in attack.conditions and name not in spec.terrain]
    if len(cards) > 1:
        raise InputError(f"--with: found {listed(cards)}, but a side plays one card at a time")
    order = ORDERS.get(cards[0], Order()) if cards else Order()
    for unit in attack.attackers:
        if (arm := spec.units[unit.type].arm) not in order.arms:
            raise InputError(f"--with: {order.title} is for {listed(list(order.arms))}, but {unit.id} is {arm}")
    return cards[0] if cards else None


def strike_dice(spec: Spec, attack: Attack, card: str) -> tuple[int, str]:
    """The dice of Barrage or Air Power, and its name."""
    if card == BARRAGE:
        return BARRAGE_DICE, "Barrage"
    sides = [1 - attack.target.side] if attack.target.is_in_battle else []
    sides += [unit.side for unit in attack.attackers if unit.is_in_battle]
    side = "axis" if card == AXIS_AIR_POWER else spec.side_names[sides[0]] if sides else "allies"
    return AIR_POWER_DICE[side], f"Air Power, played by the {side.capitalize()}"
