"""From the number of a unit's weapons, as in `2x Rifle`, to the models that carry them."""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping

from sim.combat.schema import MAX_WEAPONS
from sim.engine.game import Data
from sim.errors import brief
from sim.loading.rosters.cell_values import CellError

COUNT, LOST_BEFORE = "count", "lost_before"
WHOLE_UNIT = "a number such as 2x counts the weapons of the whole unit; for two each in a unit of 10, write 20x"


def spread(name: str, number: int, models: int) -> list[int]:
    """The carriers of each copy of a weapon. There are several copies if a model carries more than one."""
    if number > MAX_WEAPONS * models:
        raise CellError(f"found {number}x {brief(name)}, but a model can carry {MAX_WEAPONS} weapons at most")
    each, rest = divmod(number, models)
    return [models] * each + [rest] * (rest > 0 or not each)


def copy_names(name: str, taken: Collection[str] = ()) -> Iterator[str]:
    names = itertools.chain([name], (f"{name} #{number}" for number in itertools.count(2)))
    return (each for each in names if each not in taken)


def original(name: str) -> str:
    return re.sub(r" #[0-9]+$", "", name)


def uncounted(weapon: Data) -> Data:
    return {key: value for key, value in weapon.items() if key not in (COUNT, LOST_BEFORE)}


def as_copy(values: Data, place: int) -> Data:
    """Only one weapon of a group is used, so each further copy chooses in a group of its own."""
    return values | {"group": f"{values['group']} #{place + 1}"} if place and "group" in values else dict(values)


def leave_models_unarmed(weapons: Mapping[str, Data], models: int) -> bool:
    """Whether a number may have been meant for each model. One gun with a crew of four leaves no such doubt."""
    counts = [weapon.get(COUNT, models) for weapon in weapons.values()]
    return max(counts, default=0) > 1 and sum(counts) < models


def order_of_loss(weapons: Mapping[str, Data], models: int) -> dict[str, int]:
    """`lost_before` for weapons that only some models carry: the rarer a weapon, the later its carriers fall.

    Otherwise 9 rifles and 1 machine-gun would be 5 rifles and 1 machine-gun when 5 models are left.
    """
    order, later = dict[str, int](), {True: 0, False: 0}
    partial = [name for name, weapon in weapons.items() if weapon.get(COUNT) in range(1, models)]
    of_groups = dict[tuple[object, int], str]()  # the profiles of one weapon have the same carriers
    partial.sort(key=lambda name: -weapons[name][COUNT])
    for name in reversed(partial):
        count, is_melee = weapons[name][COUNT], weapons[name].get("range") == 0
        first = of_groups.setdefault((weapons[name]["group"], count), name) if "group" in weapons[name] else name
        if first != name:
            order[name] = order.get(first, 0)
        elif name == original(name):
            order[name] = min(later[is_melee], models - count)
            later[is_melee] += count
    return {name: others for name, others in order.items() if others}
