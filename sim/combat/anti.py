"""Keywords such as `Anti-Infantry 4+`, which count only against a target that has the keyword `Infantry`.

Expressions read them as `anti.roll`, the lowest number of those that count, or as the total of a bonus:
`anti.rend` is 1 for each `Anti-K (+1 Rend)` that counts.
"""

import functools
import math
import re
from collections.abc import Iterator
from typing import Any

from sim.combat.keywords import key_of
from sim.combat.schema import Spec, Unit, Weapon
from sim.errors import Problem

ANTI = "anti"
_PREFIX, _ROLL = "anti_", "roll"


def value_against(target: Unit, weapon: Weapon, stat: str) -> float:
    """What `anti.STAT` stands for. With no keyword that counts, the roll has no limit and a bonus is 0."""
    effects = (_effect(value) for keyword, value in _antis(weapon) if _key_with(target, keyword))
    numbers = [number for own, number in effects if own == stat]
    return min(numbers, default=math.inf) if stat == _ROLL else sum(numbers)


def names_used(spec: Spec, read: frozenset[str]) -> Iterator[str]:
    """The keys that `anti.X` reads: `weapon.anti_K` and `target.K`, if some weapon and some unit have them."""
    weapons = (weapon for unit in spec.units.values() for weapon in unit.weapons.values()) if _stats(read) else ()
    for keyword in {keyword for weapon in weapons for keyword, _ in _antis(weapon)}:
        for key in filter(None, (_key_with(unit, keyword) for unit in spec.units.values())):
            yield from (f"weapon.{_PREFIX}{keyword}", f"target.{key}")


def anti_problems(spec: Spec, read: frozenset[str]) -> Iterator[Problem]:
    """Keywords that are written for another game, or that lack their number."""
    stats = _stats(read)
    for name, unit in spec.units.items() if stats else ():
        for weapon_name, weapon in unit.weapons.items():
            for keyword, value in _antis(weapon):
                if _effect(value)[0] not in stats:
                    word = f"Anti-{keyword.replace('_', ' ').title()}"
                    forms = (f"{word} 4+" if stat == _ROLL else f"{word} (+1 {stat.title()})" for stat in stats)
                    path = "units", name, "weapons", weapon_name, _PREFIX + keyword
                    yield Problem(path, f"these rules take it in the form {' or '.join(forms)}")


@functools.lru_cache(maxsize=256)
def _stats(read: frozenset[str]) -> list[str]:
    return sorted(name.partition(".")[2] for name in read if name.startswith(f"{ANTI}."))


def _antis(weapon: Weapon) -> Iterator[tuple[str, Any]]:
    own = weapon.__pydantic_extra__.items()
    return ((key.removeprefix(_PREFIX), value) for key, value in own if key.startswith(_PREFIX) and value)


def _key_with(unit: Unit, keyword: str) -> str | None:
    """The key that gives the unit this keyword, if any does. A sheet may give it as the unit's type or faction."""
    own = unit.__pydantic_extra__
    texts = {"type": own.get("type") or "", "faction": unit.faction or ""}
    naming = (key for key, text in texts.items() if keyword in map(key_of, re.split("[,;/]", str(text))))
    return keyword if own.get(keyword) else next(naming, None)


def _effect(value: Any) -> tuple[str, float]:
    """The stat and the number of `4` or `"+1 Rend"`."""
    if type(value) in (int, float):
        return _ROLL, value
    bonus = re.fullmatch(r"\+?([0-9]{1,3}) (.+)", str(value))
    return (key_of(bonus[2]), int(bonus[1])) if bonus else ("", 0)
