"""A scenario's units as the rows of a sheet that reads back as the same units."""

from typing import Any

from sim.errors import KeyPath, shown
from sim.loading.key_paths import table, type_at
from sim.loading.rosters import cell_values
from sim.loading.rosters.cell_values import CellError, CellParser
from sim.loading.rosters.columns import heading_for
from sim.loading.rosters.precedence import leaves
from sim.loading.scenario import Scenario

Row = list[str | int | float | bool | None]


def rows_of(scenario: Scenario) -> list[Row]:
    """The header, and a row for each unit as it is written: a variant has only what differs from its base."""
    units = {name: dict(leaves(unit)) for name, unit in table(scenario.data, "units").items()}
    paths: list[KeyPath] = [("base",), ("points",)]
    for unit in units.values():
        own = [path for path in unit if len(path) > 1]
        for place, path in enumerate(own):  # weapons fire in the order of their columns
            if path not in paths:
                siblings = [at + 1 for at, other in enumerate(paths) if other[:-1] == path[:-1]]
                later = [paths.index(other) for other in own[place:] if other in paths]
                paths.insert(siblings[-1] if siblings else min(later, default=len(paths)), path)
        for path in unit:
            if path not in paths:
                paths.insert(sum(len(other) == 1 for other in paths), path)
    rows: list[Row] = [["name", *map(heading_for, paths)]]
    for name, unit in units.items():
        kinds = (type_at(type(scenario.spec), ("units", name, *path)) for path in paths)
        rows.append([name, *(_cell(unit.get(path), kind) for path, kind in zip(paths, kinds, strict=True))])
    return rows


def _cell(value: Any, kind: Any) -> str | int | float | bool | None:
    """As people would type it, unless that would be read as something else."""
    if not isinstance(value, str | list | dict):
        return value if value is None or isinstance(value, int | float) else str(value)
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    try:
        is_safe = not cell_values.is_nothing(text) and CellParser((), True, None, {}).value(text, kind) == value
    except CellError:
        is_safe = False
    return text if is_safe and not (kind is None and cell_values.is_flag(text)) else shown(value)
