"""Blanks and dashes that would give a unit more than its designer meant."""

import functools
from collections.abc import Iterator

from sim.engine.game import Data
from sim.engine.scenario import Spec
from sim.errors import KeyPath, brief, dotted
from sim.loading.expansion import expand
from sim.loading.glossary import KEYWORDS
from sim.loading.key_paths import is_model, merged, table, type_at, value_at
from sim.loading.rosters.book import MELEE, RANGE
from sim.loading.rosters.precedence import leaves
from sim.loading.rosters.roster import Roster
from sim.loading.rosters.sheets import Position, first_few

_IF_UNSET = {RANGE: "reaches any distance", "count": "is carried by every model"}


def read_dashes_as_melee(roster: Roster, model: type[Spec], defaults: Data) -> None:
    """A dash for a range is 0, if other weapons have a range and no base gives this one any."""
    dashes = {path: at for path, at in roster.empty_cells.items() if path[-1] == RANGE and roster.is_dash(at)}
    if not dashes:
        return
    data = expand(merged(merged(defaults, {"units": roster.units}), roster.scenario))[0]
    if _has_ranges(data) and not _has_usual_range(roster.scenario):
        for path, at in dashes.items():
            if _is_unset(data, path) and _is_optional(model, path):
                owner = roster.units
                for key in path[1:-1]:
                    owner = owner.setdefault(key, {})
                owner[RANGE], roster.cells[path] = 0, at


def default_warnings(roster: Roster, data: Data, spec: Spec) -> Iterator[str]:
    """One for each column where a dash became a default other than 0 or no, or a blank may be an oversight.

    `data` is the scenario once it has been expanded.
    """
    if not roster.empty_cells:
        return
    groups = dict[tuple[object, str], list[Position]]()
    has_ranges, never_blank = _has_ranges(data), value_at(roster.scenario, (KEYWORDS, "never_blank")) or ()
    marks_melee = functools.cache(functools.partial(_marks_melee, roster))
    for path, at in roster.empty_cells.items():
        key, is_dash = path[-1], roster.is_dash(at)
        if (is_dash or key in never_blank or (key == RANGE and has_ranges)) and _is_unset(data, path):
            value = value_at(spec.units[path[1]].model_dump(mode="json", by_alias=True), path[2:])
            if value is None and key in _IF_UNSET and _is_optional(type(spec), path):
                effect = f"the weapon has no {key}, so it {_IF_UNSET[key]}"
            elif is_dash and isinstance(value, int | float) and value:
                effect = f"a dash is no value, so {dotted((key,))} has its default, {brief(value)}"
            elif not is_dash and value is not None and key in never_blank:
                effect = f"a blank is no value, so {dotted((key,))} has its default, {brief(value)}"
            elif not is_dash and key == RANGE and value == 0 and never_blank and marks_melee(at._replace(row=0)):
                effect = "a blank range is read as melee, though other weapons say Melee"
            else:
                continue
            groups.setdefault((at[1:], effect), []).append(at)
    for (_, effect), cells in groups.items():
        names, example = list(dict.fromkeys(cells)), "" if effect.startswith("a blank") else ", such as 0"
        yield f"cell{'s' * (len(names) > 1)} {first_few(names)}: {effect}; write the value that is meant{example}"


def _marks_melee(roster: Roster, column: Position) -> bool:
    sheet = roster.sheet_of(column)
    return any(str(sheet.cell(row, column.column)).strip().casefold() in MELEE for row in range(len(sheet.rows)))


def _has_ranges(data: Data) -> bool:
    return any(path[-1] == RANGE for path, _ in leaves(table(data, "units")))


def _has_usual_range(scenario: Data) -> bool:
    """Whether a rule set gives a range to the weapons that state none, as in Kill Team."""
    return KEYWORDS in scenario and bool(value_at(scenario, ("rules", "defaults", "weapon", RANGE)))


def _is_unset(data: Data, path: KeyPath) -> bool:
    """False also for the value of a weapon that the unit does not have."""
    owner = value_at(data, path[:-1])
    return isinstance(owner, dict) and path[-1] not in owner


def _is_optional(model: type[Spec], path: KeyPath) -> bool:
    owner = type_at(model, path[:-1])
    return is_model(owner) and path[-1] in owner.model_fields and owner.model_fields[path[-1]].default is None
