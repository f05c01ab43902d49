"""The keywords and columns of units and weapons that no rule reads."""

import functools
import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from sim.combat.keywords import AURA, TAGS, KeywordError, key_of, keys_of, parse
from sim.combat.list_keywords import keywords_from
from sim.combat.schema import Spec, Unit, Weapon
from sim.engine.stat_cards import as_keyword
from sim.errors import KeyPath, Problem, near_miss, shown
from sim.words import first_named

Kind = Literal["unit", "weapon"]

BUILT_IN = {"unit": frozenset(Unit.model_fields), "weapon": frozenset(Weapon.model_fields)}
_DESCRIPTIVE = ("category", "class", "comment", "comments", "description", "role", "source", "type", "unit_type")
_CLOSE = 0.8  # the likeness that counts as a typo: "wound" for "wounds", but not "morale" for "move"
_CLOSE_ANTI = 0.88  # higher, since all begin alike
_MAX_NAMES, _MAX_UNITS = 40, 3


class OwnValue(NamedTuple):
    """A value under a name of the designer's own, on a unit, a weapon or `rules.defaults`."""

    owner: KeyPath
    kind: Kind
    key: str
    value: Any
    keyword: str | None  # as it was written, if the value came from `tags`


def own_values(spec: Spec, read: frozenset[str], reserved: frozenset[str] = frozenset()) -> list[OwnValue]:
    """Those that neither the rules nor `[lists]` read, and those with a `reserved` name.

    A value that only repeats its default is given once, as the default.
    """
    defaults: dict[Kind, dict[str, Any]] = {"unit": spec.rules.defaults.unit, "weapon": spec.rules.defaults.weapon}
    known = {kind: _keys_to_skip(kind, read, reserved) for kind in defaults}
    found: list[OwnValue] = []

    def add(owner: KeyPath, kind: Kind, values: dict[str, Any], usual: dict[str, Any]) -> None:
        if not known[kind].issuperset(values):
            keywords = keys_of(values) if TAGS in values else {}
            for key, value in values.items():
                gives_a_flag = key == "type" and values.get(key_of(str(value))) is True
                if key not in known[kind] and not gives_a_flag and (key not in usual or value != usual[key]):
                    found.append(OwnValue(owner, kind, key, value, keywords.get(key)))

    for kind, values in defaults.items():
        add(("rules", "defaults", kind), kind, values, {})
    for name, unit in spec.units.items():
        add(("units", name), "unit", unit.__pydantic_extra__, defaults["unit"])
        for title, weapon in unit.weapons.items():
            add(("units", name, "weapons", title), "weapon", weapon.__pydantic_extra__, defaults["weapon"])
    return _not_read_by_lists(spec, found, read) if found and spec.army_lists else found


@functools.lru_cache(maxsize=256)
def _keys_to_skip(kind: Kind, read: frozenset[str], reserved: frozenset[str]) -> frozenset[str]:
    return keys_read(kind, read) - reserved | {TAGS}


def _not_read_by_lists(spec: Spec, values: list[OwnValue], read: frozenset[str]) -> list[OwnValue]:
    """`type = "Hero"` is still unread if the rules look for the keyword `hero`, which it does not give them."""
    entries, known = set(map(key_of, spec.army_lists)), keys_read("unit", read)
    of_units = (own for own in values if own.kind == "unit")
    listed = {own.key for own in of_units if entries & keywords_from(own.key, own.value, bool(own.keyword))}
    return [own for own in values if own.kind != "unit" or own.key not in listed or key_of(str(own.value)) in known]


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
    if own.key == AURA and AURA in known:
        return not _is_read_aura(own.value, read)
    if own.key in _DESCRIPTIVE and isinstance(own.value, str) and own.key not in known:
        return not known.isdisjoint([word := key_of(own.value), re.sub(r"_d?[0-9]+$", "", word)])  # Rapid Fire 1
    return own.key not in known


def _is_read_aura(value: Any, read: frozenset[str]) -> bool:
    try:
        return all(each.key in keys_read("unit", read) | keys_read("weapon", read) for each in parse(value))
    except KeywordError:  # which the game reports
        return True


def unread_warning(unread: list[OwnValue], read: frozenset[str]) -> Iterator[Problem]:
    """One warning for them all. A flag that is off says nothing, and nor does a default of 0."""
    holders: dict[tuple[Kind, str], list[OwnValue]] = {}
    for own in unread:
        if own.value is not False and (own.value or own.owner[0] == "units"):
            is_aura = own.key == AURA and AURA in keys_read(own.kind, read)  # each is then a rule of its own
            holders.setdefault((own.kind, own.value if is_aura else own.key), []).append(own)
    of_units = keys_read("unit", read) | {own.key for own in unread if own.kind == "unit"}
    antis = sorted({f"anti_{key}" for key in of_units} - {key for _, key in holders})
    parts = sorted((_described(values, read, antis) for values in holders.values()), key=lambda part: not part[0])
    rest = len(parts) - _MAX_NAMES
    texts = [text for _, text in parts[:_MAX_NAMES]] + [f"and {rest:,} more"] * (rest > 0)
    if texts:
        lead = "this, so it has" if len(parts) == 1 else "these, so they have"
        yield Problem(("units",), f"no rule reads {lead} no effect: {'; '.join(texts)}", warning=True)


def _described(values: list[OwnValue], read: frozenset[str], antis: list[str]) -> tuple[bool, str]:
    """Whether it looks like a mistake; and its name, who has it, and what may have been meant."""
    _, kind, key, value, keyword = values[0]
    other: Kind = "unit" if kind == "weapon" else "weapon"
    names = (own.owner[1] if own.owner[0] == "units" else "rules.defaults" for own in values)
    holders, advice = f"{'a weapon of ' * (kind == 'weapon')}{first_named(names, _MAX_UNITS)}", ""
    if key == AURA and key in keys_read(kind, read):
        return False, f"{shown(f'Aura({value})')} (on {holders})"
    if key in keys_read(other, read):
        advice = f", but the rules read it on a {other}"
    elif key in _DESCRIPTIVE and isinstance(value, str):
        advice = f", but {shown(value)} counts only as a keyword"
    elif meant := near_miss(key, antis, _CLOSE_ANTI) if key.startswith("anti_") else likely_meant(key, kind, read):
        advice = f", perhaps for {shown(as_keyword(meant) if keyword else meant)}"
    name = keyword.partition("(")[0].strip() if keyword else key
    return bool(advice), f"{shown(name)} (on {holders}{advice})"
