"""A unit as a player would write it on a card, for `sim check`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from sim.errors import shown
from sim.words import spoken

HEADING = ("base", "faction", "models", "points", "limit", "notes")
"""The keys that every game's card has in its heading, or leaves out."""


@dataclass(frozen=True)
class Traits:
    """The values of a unit or a weapon, as text."""

    stats: Mapping[str, str] = field(default_factory=dict)  # by key
    keywords: Collection[str] = ()
    unread: Collection[str] = ()  # those of the stats' keys and the keywords that no rule reads


@dataclass(frozen=True)
class WeaponLine:
    name: str
    count: int | None  # the models that carry it, if the game says
    traits: Traits


@dataclass(frozen=True)
class StatCard:
    traits: Traits
    weapons: Collection[WeaponLine] = ()


def plain_card(unit: BaseModel) -> StatCard:
    """For a game that says no more: each flag is a keyword, and each of its `weapons` has a line."""
    weapons = getattr(unit, "weapons", None)
    heading = [key for key in HEADING if key != "models" or type(getattr(unit, key, None)) is int]
    if not (isinstance(weapons, Mapping) and all(isinstance(weapon, BaseModel) for weapon in weapons.values())):
        return StatCard(plain_traits(unit, heading))
    lines = [WeaponLine(name, None, plain_traits(weapon)) for name, weapon in weapons.items()]
    return StatCard(plain_traits(unit, (*heading, "weapons")), lines)


def plain_traits(item: BaseModel, left_out: Collection[str] = (), rolls: Collection[str] = ()) -> Traits:
    """A default of 0 or nothing is left out. `rolls` are the keys that are written as "4+"."""
    stats, keywords, fields = {}, [], type(item).model_fields
    for key, value in item.model_dump(mode="json", by_alias=True).items():
        if key in left_out or value is None:
            continue
        if value is True:
            keywords.append(as_keyword(key))
        elif value or key not in fields or value != fields[key].get_default(call_default_factory=True):
            stats[key] = as_text(value) + "+" * (key in rolls)
    return Traits(stats, keywords)


def as_keyword(key: str) -> str:
    return spoken(key).capitalize()


def as_text(value: Any) -> str:
    if isinstance(value, list):
        return "/".join(map(as_text, value)) or "none"
    if isinstance(value, dict):
        return f"({', '.join(f'{spoken(key)} {as_text(item)}' for key, item in value.items() if item is not None)})"
    return f"{value:.15g}" if isinstance(value, float) else value if isinstance(value, str) else shown(value)
