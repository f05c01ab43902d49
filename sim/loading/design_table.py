"""A sweep's own table of cells: a column for each path, and a row for each cell."""

import os
from typing import TYPE_CHECKING, Any

from sim.errors import InputError, dotted
from sim.loading.rosters.cell_values import CellError, cell_text
from sim.loading.rosters.name_matching import plain_name
from sim.loading.row_tables import RowTable, SettingColumns, path_in, read_rows
from sim.loading.scenario import Scenario, ScenarioLike, load_for_study, load_with_axes, warn
from sim.loading.set_syntax import Overrides
from sim.loading.settings import completions
from sim.loading.vary_syntax import MAX_CELLS, Axis
from sim.words import listed

if TYPE_CHECKING:
    import pandas as pd

_NEEDS = "a column for each setting, with its path as the heading, such as rules.turns"
_NAMES = ("name", "label", "id", "cell", "run")
_REMARKS = (*_NAMES, "note", "notes", "comment", "comments", "remarks", "#")


def load_with_design(
    scenario: ScenarioLike, set: Overrides | None, design: "str | os.PathLike[str] | pd.DataFrame"
) -> tuple[Scenario, list[Axis], list[str]]:
    """Each axis holds one value for each row. The names of the rows come last, if they have any."""
    table = read_rows(design, "--vary", path_in, _NEEDS)
    if len(table.rows) > MAX_CELLS:
        raise InputError(f"{table.label}: it has {len(table.rows):,} rows, but the limit is {MAX_CELLS:,}")
    loaded = load_for_study(scenario, set, [path for heading in table.headings if (path := path_in(heading))])
    settings, errors = SettingColumns(table, loaded.game_definition), _unknown_columns(table, loaded)
    columns: dict[str, list[Any]] = {dotted(path): [] for path in settings.paths.values()}
    for row in table.rows:
        for column, values in zip(settings.paths, columns.values(), strict=True):
            try:
                if (value := settings.value(row, column)) is None:
                    raise CellError("it is empty, but every row needs a value for each setting")
                values.append(value)
            except CellError as error:
                errors.append(f"{table.place(row, column)}: {error}")
    table.refuse(errors)
    warn(table.warnings)
    return *load_with_axes(loaded, None, columns), _row_names(table)


def _row_names(table: RowTable) -> list[str]:
    found = [column for column, heading in enumerate(table.headings) if plain_name(heading) in _NAMES]
    cells = [row.cells[found[0]] for row in table.rows] if found else []
    return [cell_text(cell) if isinstance(cell, str | int | float) else "" for cell in cells]


def _unknown_columns(table: RowTable, scenario: Scenario) -> list[str]:
    """A first column with no heading is taken for the row numbers that pandas and R write."""
    errors = []
    for column, heading in enumerate(table.headings):
        is_remark = plain_name(heading) in _REMARKS or (column == 0 and not heading)
        if not (path_in(heading) or is_remark) and table.is_filled(column):
            meant = [dotted(path) for path in completions(scenario.spec, (plain_name(heading),))][:4]
            advice = f"did you mean {listed(meant, 'or')}?" if meant else 'to keep a column of remarks, call it "notes"'
            errors.append(f"{table.column_name(column)} is not the path of a setting, such as rules.turns; {advice}")
    return errors
