"""Units and weapons as stat cards, with keywords as they were written and rolls as "4+"."""

from collections.abc import Iterator, Mapping
from typing import Any

from sim.combat.keywords import TAGS, keys_of, parse
from sim.combat.name_checks import names_read
from sim.combat.roll_stats import roll_stats
from sim.combat.schema import Spec, Unit, Weapon
from sim.combat.unread_values import BUILT_IN, Kind, is_unread, own_values
from sim.engine.game import Data
from sim.engine.stat_cards import StatCard, Traits, WeaponLine, as_keyword, as_text
from sim.errors import KeyPath
from sim.words import spoken


def stat_cards(spec: Spec, written: Mapping[str, Data]) -> dict[str, StatCard]:
    """A value of the designer's own is left off if it comes only from `rules.defaults`."""
    rolls, read = roll_stats(spec.rules, spec.units.values()), names_read(spec)
    unread = {(*own.owner, own.key) for own in own_values(spec, read) if is_unread(own, read)}

    def traits(path: KeyPath, item: Unit | Weapon, given: Data, first: dict[str, str]) -> Traits:
        kind: Kind = "unit" if isinstance(item, Unit) else "weapon"
        values, defaults = item.__pydantic_extra__, getattr(spec.rules.defaults, kind)
        stats, keywords, idle, as_written = {}, [], [], keys_of(values)
        for key, value in values.items():
            if key == TAGS or key not in given or (value is False and not defaults.get(key)):
                continue
            if value is True or key in as_written:
                keywords.append(label := _keyword(key, value, as_written.get(key)))
            else:
                is_roll = (kind, key) in rolls and type(value) is int and value > 1
                stats[label := key] = as_text(value) + "+" * is_roll
            idle += [label] * ((*path, key) in unread)
        return Traits(first | stats if kind == "weapon" else stats | first, keywords, idle)

    cards = {}
    for name, unit in spec.units.items():
        weapons, given = [], written[name]
        for title, weapon in unit.weapons.items():
            if count := min(weapon.carriers(unit.models), unit.models):
                path = "units", name, "weapons", title
                own = traits(path, weapon, given["weapons"][title], _weapon_stats(weapon, unit))
                weapons.append(WeaponLine(title, count, own))
        built_in = {"wounds": str(unit.wounds)} | ({"move": as_text(float(unit.move))} if unit.move else {})
        cards[name] = StatCard(traits(("units", name), unit, given, built_in), weapons)
    return cards


def defaults_in_words(spec: Spec) -> Iterator[str]:
    """The defaults that the cards leave off, apart from those that are 0 or false."""
    rolls, kinds = roll_stats(spec.rules), {"unit": spec.rules.defaults.unit, "weapon": spec.rules.defaults.weapon}
    for kind, defaults in kinds.items():
        own = {key: value for key, value in defaults.items() if value and key not in BUILT_IN[kind]}
        values = (f"{spoken(key)} {as_text(value)}{'+' * ((kind, key) in rolls)}" for key, value in own.items())
        if own:
            yield f"Unless its card says otherwise, a {kind} has {', '.join(values)}."


def _keyword(key: str, value: Any, text: str | None) -> str:
    """As it was written, unless several keywords added up to the value."""
    if text and parse(text)[0].value == value:
        return text
    return as_keyword(key) + ("" if value is True else f"({as_text(value)})")


def _weapon_stats(weapon: Weapon, unit: Unit) -> dict[str, str]:
    reach = "any" if weapon.range is None else as_text(float(weapon.range)) if weapon.range else "melee"
    stats = {"range": f"{weapon.min_range:.15g} to {reach}" if weapon.min_range else reach}
    stats["attacks"] = weapon.attacks.text
    if weapon.damage.text != "1":
        stats["damage"] = weapon.damage.text
    if weapon.group is not None and len(unit.weapons) > 1:
        stats["group"] = str(weapon.group)
    return stats
