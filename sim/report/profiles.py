"""Each unit's values as they were read, for `sim check`."""

from collections.abc import Iterator, Mapping
from typing import Any

from sim.engine.game import Data
from sim.engine.scenario import Spec
from sim.errors import shown
from sim.loading.key_paths import table
from sim.loading.scenario import Scenario
from sim.report.document import Column, Table
from sim.words import counted

MAX_SHOWN = 50


def profiles_of(spec: Spec) -> dict[str, Data]:
    """By unit, with what it takes from its base and from the defaults."""
    return {name: unit.model_dump(mode="json", by_alias=True) for name, unit in spec.units.items()}


def profile_table(scenario: Scenario, profiles: Mapping[str, Data]) -> tuple[Table, list[str]]:
    """The table, and a note if it does not show every unit.

    It shows all the fielded units, and then those that the scenario or its roster adds to the game's, or changes.
    """
    fielded = dict.fromkeys(unit.type for unit in scenario.spec.fielded())
    built_in, written = table(scenario.game_definition.defaults(), "units"), table(scenario.data, "units")
    in_sheet = scenario.roster.rows if scenario.roster else {}
    own = dict.fromkeys(name for name in profiles if name in in_sheet or written.get(name) != built_in.get(name))
    chosen = list(fielded | own)[: max(MAX_SHOWN, len(fielded))]
    names = list(dict.fromkeys([*chosen, *profiles]))
    texts = [_describe(profiles[name], scenario.spec.units[name].model_fields_set) for name in names]
    columns = [Column("name", names, "Unit"), Column("profile", texts, "As it was read")]
    rest = len(names) - len(chosen)
    notes = [f"--json also gives the profiles of {counted(rest, 'more unit')}, not fielded."] if rest else []
    return Table("profiles", "Profiles", columns, rows=range(len(chosen))), notes


def _describe(profile: Data, given: set[str]) -> str:
    """The unit's own values, and then a line for each of its weapons or other tables."""
    tables = {key: value for key, value in profile.items() if isinstance(value, dict)}
    lines = [_values({key: value for key, value in profile.items() if key in given or value})]
    return "\n".join([*lines, *(line for key, value in tables.items() for line in _table_lines(key, value))])


def _table_lines(name: str, values: Data) -> Iterator[str]:
    if not any(isinstance(value, dict) for value in values.values()):
        yield f"{name}: {_values(values) or 'none'}"
    for key, item in values.items():
        if isinstance(item, dict):
            range_text = {None: "any range", 0: "melee"}.get(item.get("range", ""))
            rest = {k: v for k, v in item.items() if not (k == "range" and range_text) and (k, v) != ("min_range", 0)}
            yield f"{key}: {', '.join(filter(None, [range_text, _values(rest)]))}"


def _values(values: Data) -> str:
    wanted = {key: value for key, value in values.items() if key != "notes" and not isinstance(value, dict | None)}
    return ", ".join(f"{key} {_value(value)}" for key, value in wanted.items())


def _value(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return f"{value:.15g}" if isinstance(value, float) else value if isinstance(value, str) else shown(value)
