"""The keywords and columns of units and weapons that no rule reads."""

import functools
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from sim.combat.keywords import TAGS, key_of, keys_of
from sim.combat.list_keywords import keywords_from
from sim.combat.schema import Spec, Unit, Weapon
from sim.engine.stat_cards import as_keyword
from sim.errors import KeyPath, Problem, near_miss, shown
from sim.words import first_named

Kind = Literal["unit", "weapon"]

BUILT_IN = {"unit": frozenset(Unit.model_fields), "weapon": frozenset(Weapon.model_fields)}
_DESCRIPTIVE = ("category", "class", "comment", "comments", "description", "role", "source", "type", "unit_type")
_CLOSE = 0.8  # the likeness that counts as a typo: "wound" for "wounds", but not "morale" for "move"
_MAX_NAMES, _MAX_UNITS = 40, 3


class OwnValue(NamedTuple):
    """A value under a name of the designer's own, on a unit, a weapon or `rules.defaults`."""

    owner: KeyPath
    kind: Kind
    key: str
    value: Any
    keyword: str | None  # as it was written, if the value came from `tags`


def own_values(spec: Spec) -> Iterator[OwnValue]:
    """Those that `[lists]` does not read. A value that only repeats its default is given once, as the default."""
    values = _all_own_values(spec)
    if not spec.army_lists:
        return values
    every, entries = list(values), set(map(key_of, spec.army_lists))
    of_units = (own for own in every if own.kind == "unit")
    read = {own.key for own in of_units if entries & keywords_from(own.key, own.value, bool(own.keyword))}
    return (own for own in every if own.kind != "unit" or own.key not in read)


def _all_own_values(spec: Spec) -> Iterator[OwnValue]:
    defaults: dict[Kind, dict[str, Any]] = {"unit": spec.rules.defaults.unit, "weapon": spec.rules.defaults.weapon}

    def of(owner: KeyPath, kind: Kind, values: dict[str, Any]) -> Iterator[OwnValue]:
        keywords, usual = keys_of(values) if TAGS in values else {}, defaults[kind]
        for key, value in values.items():
            if key != TAGS and (key not in usual or value != usual[key]):
                yield OwnValue(owner, kind, key, value, keywords.get(key))

    for kind, values in defaults.items():
        for key, value in values.items():
            if key not in BUILT_IN[kind]:
                yield OwnValue(("rules", "defaults", kind), kind, key, value, None)
    for name, unit in spec.units.items():
        yield from of(("units", name), "unit", unit.__pydantic_extra__)
        for weapon_name, weapon in unit.weapons.items():
            yield from of(("units", name, "weapons", weapon_name), "weapon", weapon.__pydantic_extra__)


@functools.lru_cache(maxsize=256)
def keys_read(kind: Kind, read: frozenset[str]) -> frozenset[str]:
    """`read` holds the names in the rules' expressions."""
    dotted = (name.partition(".") for name in read)
    own = (key for owner, _, key in dotted if key and (owner == "weapon") == (kind == "weapon"))
    return BUILT_IN[kind].union(own, ["name"], ["damage_taken"] * (kind == "unit"))


@functools.lru_cache(maxsize=4096)
def likely_meant(key: str, kind: Kind, read: frozenset[str]) -> str | None:
    return near_miss(key, sorted(keys_read(kind, read) - {"name", "damage_taken"}), _CLOSE)


def is_unread(own: OwnValue, read: frozenset[str]) -> bool:
    """A column that only describes, such as `Type`, does not count, unless it holds a keyword that the rules read."""
    known = keys_read(own.kind, read)
    is_description = own.key in _DESCRIPTIVE and isinstance(own.value, str) and key_of(own.value) not in known
    return own.key not in known and not is_description


def unread_warning(unread: list[OwnValue], read: frozenset[str]) -> Iterator[Problem]:
    """One warning for them all. A flag that is off says nothing, and nor does a default of 0."""
    holders: dict[tuple[Kind, str], list[OwnValue]] = {}
    for own in unread:
        if own.value is not False and (own.value or own.owner[0] == "units"):
            holders.setdefault((own.kind, own.key), []).append(own)
    parts = sorted((_described(values, read) for values in holders.values()), key=lambda part: not part[0])
    rest = len(parts) - _MAX_NAMES
    texts = [text for _, text in parts[:_MAX_NAMES]] + [f"and {rest:,} more"] * (rest > 0)
    if texts:
        lead = "this, so it has" if len(parts) == 1 else "these, so they have"
        yield Problem(("units",), f"no rule reads {lead} no effect: {'; '.join(texts)}", warning=True)


def _described(values: list[OwnValue], read: frozenset[str]) -> tuple[bool, str]:
    """Whether it looks like a mistake; and its name, who has it, and what may have been meant."""
    _, kind, key, value, keyword = values[0]
    other: Kind = "unit" if kind == "weapon" else "weapon"
    names = (own.owner[1] if own.owner[0] == "units" else "rules.defaults" for own in values)
    holders, advice = f"{'a weapon of ' * (kind == 'weapon')}{first_named(names, _MAX_UNITS)}", ""
    if key in keys_read(other, read):
        advice = f", but the rules read it on a {other}"
    elif key in _DESCRIPTIVE and isinstance(value, str):
        advice = f", but {shown(value)} counts only as a keyword"
    elif meant := likely_meant(key, kind, read):
        advice = f", perhaps for {shown(as_keyword(meant) if keyword else meant)}"
    name = keyword.partition("(")[0].strip() if keyword else key
    return bool(advice), f"{shown(name)} (on {holders}{advice})"
