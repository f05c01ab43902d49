"""A scenario's units as the rows of a sheet that reads back as the same units."""

import re
from collections.abc import Iterator
from typing import Any, cast

from sim.combat import keywords
from sim.combat import schema as combat
from sim.combat.keywords import TAGS
from sim.combat.roll_stats import roll_stats
from sim.engine.game import Data
from sim.errors import KeyPath, shown
from sim.loading.additions import with_sums
from sim.loading.key_paths import merged, table, type_at
from sim.loading.rosters import carriers, cell_values
from sim.loading.rosters.carriers import COUNT, LOST_BEFORE
from sim.loading.rosters.cell_values import CellError, CellParser
from sim.loading.rosters.headings import Headings, heading_for
from sim.loading.rosters.precedence import leaves
from sim.loading.rosters.profiles import Profiles
from sim.loading.scenario import Scenario

Value = str | int | float | bool | None
Row = list[Value]

_FIRST: list[KeyPath] = [("base",), ("points",)]
_WORDS = re.compile(r"[^\W\d](?:[\w' #.-]*\w)?")
_KEY = re.compile(r"[a-z]+(?:_[a-z]+)*")


def rows_of(scenario: Scenario) -> list[Row]:
    """The header, and a row for each unit as it is written: a variant has only what differs from its base."""
    headings = Headings(_columns(scenario), scenario.game_definition, scenario.data)
    if headings.has_weapons:
        return _ShortSheet(scenario, headings).rows()
    units = {name: dict(leaves(unit)) for name, unit in table(scenario.data, "units").items()}
    paths = list(dict.fromkeys([*_FIRST, *(path for unit in units.values() for path in unit)]))
    tables = list(dict.fromkeys(path[:-1] for path in paths))
    paths.sort(key=lambda path: tables.index(path[:-1]))
    rows: list[Row] = [[name, *_cells(scenario, unit, paths)] for name, unit in units.items()]
    return [["name", *map(heading_for, paths)], *rows]


def _columns(scenario: Scenario) -> Data:
    """`roster.columns`, which a rule set gives even if there is no roster yet."""
    tables = (table(table(layer.data, "roster"), "columns") for layer in scenario.layers)
    return {word: key for columns in tables for word, key in columns.items()}


class _ShortSheet:
    """One column for all of a unit's weapons, and one for its keywords.

    No sheet with the heading `Unit Name` can be read literally, so any scenario that names this one reads all of it.
    """

    def __init__(self, scenario: Scenario, headings: Headings) -> None:
        self._scenario, self._headings, units = scenario, headings, table(scenario.data, "units")
        self._profiles = Profiles(units, headings.glossary)
        self._units = {name: with_sums(unit, self._profiles.of(unit.get("base"))) for name, unit in units.items()}
        spec = cast(combat.Spec, scenario.spec)
        self._rolls = roll_stats(spec.rules, spec.units.values())

    def rows(self) -> list[Row]:
        values = {name: self._in_columns(unit) for name, unit in self._units.items()}
        paths = list(dict.fromkeys([*_FIRST, *(path for own in values.values() for path in own)]))
        rows: list[Row] = [["Unit Name", *map(self._heading, paths), "Weapons", "Special Rules"]]
        numeric = {path for own in values.values() for path, value in own.items() if type(value) in (int, float)}
        for name, unit in self._units.items():
            cells = dict(zip(paths, _cells(self._scenario, values[name], paths), strict=True))
            cells |= {path: shown(text) for path, text in values[name].items() if path in numeric and type(text) is str}
            cells |= {
                path: text for path, value in values[name].items() if (text := self._printed("unit", path[0], value))
            }
            if unit.get("points", 0) is None:
                cells["points",] = "?"
            flags = (key for key in unit if key not in ("weapons", TAGS) and (key,) not in values[name])
            rules = ", ".join([*_tags(unit), *map(_titled, flags)])
            rows.append([name, *cells.values(), self._weapons(name, unit), rules or None])
        return rows

    def _in_columns(self, unit: Data) -> dict[KeyPath, Any]:
        """All but its weapons and its keywords."""
        own = ((key, value) for key, value in unit.items() if key not in ("weapons", TAGS))
        return {(key,): value for key, value in own if not self._is_keyword(key, value) or self._is_misplaced(key)}

    def _is_misplaced(self, key: str) -> bool:
        """A unit's value that the rules read only of weapons has no effect, but its column would."""
        return self._headings.owners(key) == (False, True)

    def _is_keyword(self, key: str, value: Any) -> bool:
        return value is True and bool(_KEY.fullmatch(key)) and key not in ("melee", "unlimited", "none")

    def _printed(self, kind: str, key: str, value: Any) -> str | None:
        """A roll as 4+. Text such as 4+ or 3/4 needs no quotes, where a rule set reads it as a sheet does."""
        if type(value) is int and value > 0 and (kind, key) in self._rolls:
            return f"{value}+"
        is_text = self._headings.glossary.table.as_printed and isinstance(value, str)
        return value if is_text and re.fullmatch(r'[0-9]+[+"]|(?:-|[0-9]+)/[0-9]+', value) else None

    def _heading(self, path: KeyPath) -> str:
        """In quotes if the plain word would stand for something else."""
        (key,) = path
        if self._is_misplaced(key):
            return f"# {key}"
        is_plain = heading_for(path) == key or self._headings.unit_keys.get(key.casefold()) == key
        title = key if key != key.lower() else _titled(key)
        return title if is_plain and self._headings.meaning(title) == (key.casefold(),) else f'"{key}"'

    def _weapons(self, name: str, unit: Data) -> str | None:
        """A variant lists all its weapons, or none if they are its base's. A TOML table holds what nothing else can."""
        if not (own := table(unit, "weapons")):
            return None
        inherited = table(self._profiles.of(unit.get("base")), "weapons")
        weapons, models = merged(inherited, own), self._profiles.models(self._profiles.of(name)) or 1
        order = {each: weapon[LOST_BEFORE] for each, weapon in weapons.items() if LOST_BEFORE in weapon}
        has_numbers = carriers.order_of_loss(weapons, models) == order
        has_numbers &= not carriers.leave_models_unarmed(weapons, models)
        texts = []
        for each, weapon in weapons.items():
            values = dict(weapon)
            is_numbered = has_numbers and values.get(COUNT) in range(models)
            number = f"{values.pop(COUNT)}x " if is_numbered else ""
            if is_numbered:
                values.pop(LOST_BEFORE, None)
            if each in inherited and own.get(each) == {COUNT: 0}:
                continue
            if each in inherited and values == carriers.uncounted(inherited[each]):
                texts.append(f"{number}{each}")
            else:
                details = list(self._details(values))
                texts.append(f"{number}{each} ({', '.join(filter(None, details))})" if all(details) else "")
            if not (texts[-1] and _WORDS.fullmatch(each)) or re.search(r" x ?[0-9]+$", each):
                return shown(own)
        return ", ".join(texts) or "-"

    def _details(self, values: Data) -> Iterator[str | None]:
        """None for a value that cannot be written between brackets."""
        reach, attacks = values.pop("range", None), values.pop("attacks", None)
        if isinstance(reach, str):
            yield reach if reach[-1:] == '"' else self._setting("range", reach)
        elif reach is not None or "range" not in keywords.keys_of(values | {"range": None}):
            yield "Any range" if reach is None else f"Range {_number(reach)}" if reach else "Melee"
        if attacks is not None:
            yield f"A{attacks}" if type(attacks) is int else self._setting("attacks", attacks)
        yield from (self._setting(key, value) for key, value in values.items() if key != TAGS)
        yield from _tags(values)

    def _setting(self, key: str, value: Any) -> str | None:
        if self._headings.weapon_key(keywords.key_of(key)) != key or not _WORDS.fullmatch(key):
            return None
        title = key if key != key.lower() else _titled(key) if len(key) > 2 else key.upper()
        if self._is_keyword(key, value):
            return title
        is_read = self._headings.owners(key)[1]
        if is_read and (printed := self._printed("weapon", key, value)):
            return f"{title}: {printed}"
        if not isinstance(value, str):
            return f"{title}: {_number(value)}" if is_read or not isinstance(value, bool) else None
        text = str(_cell(value, None)) if is_read and re.fullmatch(r"[\w+]+", value) else shown(value)
        return f"{title}: {text}" if keywords.split(re.sub(r"[()\[\]]", ",", text)) == [text] else None


def _tags(item: Data) -> list[str]:
    return [keyword.text for keyword in keywords.parse(item.get(TAGS, ""))]


def _titled(key: str) -> str:
    return key.replace("_", " ").title()


def _number(value: Any) -> str:
    """1.125 could be taken for 1125."""
    return re.sub(r"^[1-9]\d{0,2}\.\d{3}$", r"\g<0>0", shown(value))


def _cells(scenario: Scenario, unit: dict[KeyPath, Any], paths: list[KeyPath]) -> Row:
    return [_cell(unit.get(path), type_at(type(scenario.spec), ("units", "", *path))) for path in paths]


def _cell(value: Any, kind: Any) -> Value:
    """As people would type it, unless that would be read as something else."""
    if not isinstance(value, str | list | dict):
        return value if value is None or isinstance(value, int | float) else str(value)
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    try:
        is_safe = not cell_values.is_nothing(text) and CellParser((), True, None, {}).value(text, kind) == value
    except CellError:
        is_safe = False
    return text if is_safe and not (kind is None and cell_values.is_flag(text)) else shown(value)
