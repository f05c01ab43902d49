"""Writing the workbook's three tabs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import openpyxl
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from sim.loading.set_syntax import int_if_whole
from sim.report.rosters import saved, set_cell
from sim.studies.price.formula import text
from sim.studies.price.formula.findings import FormulaUnit
from sim.studies.price.formula.keys import part_noun
from sim.studies.price.formula.model import Formula
from sim.studies.price.formula.profiles import WEAPONS
from sim.studies.price.formula.workbook.cell_formulas import Row
from sim.studies.price.formula.workbook.layout import (
    CHECK,
    COST,
    FAIR,
    MELEE,
    NAME,
    NO,
    UNTRIED,
    YES,
    Column,
    Layout,
    as_typed,
    known_words,
)

_EMPTY_ROWS = 100
_WORKED_OUT, _HEADING = PatternFill("solid", fgColor="E3F0F8"), PatternFill("solid", fgColor="F5F4EF")


def as_file(formula: Formula, units: Sequence[FormulaUnit], fair: Mapping[str, float | None]) -> bytes:
    book = openpyxl.Workbook()
    tab, layout = book.worksheets[0], Layout(formula, units)
    tab.title, tab.freeze_panes = "Units", "C2"
    _write_headings(tab, layout, last_row := 1 + len(units) + _EMPTY_ROWS)
    for row, unit in enumerate(units, 2):
        typed = {Column(0, NAME): unit.name, Column(0, FAIR): fair[unit.name], **dict(layout.typed(unit.profile))}
        for column, value in typed.items():
            set_cell(tab, row - 1, layout.places[column], int_if_whole(value))
    for row in range(2, last_row + 1):
        for column, content in Row(layout, row).formulas():
            cell = tab.cell(row, layout.places[column] + 1, f"={content}")
            cell.fill, cell.number_format, cell.font = _WORKED_OUT, "0.0", Font(bold=column.name == COST)
    _write_numbers(book.create_sheet("Formula"), formula)
    _write_help(book.create_sheet("Help"), formula)
    return saved(book)


def _write_headings(tab: Any, layout: Layout, last_row: int) -> None:
    for at, (slot, name, key) in enumerate(layout.columns):
        cell, letter = set_cell(tab, 0, at, f"{name} {slot}" if slot else name), get_column_letter(at + 1)
        cell.font, cell.fill, cell.alignment = Font(bold=True), _HEADING, Alignment(horizontal="center")
        is_wide = not key and name in (NAME, CHECK, layout.noun)
        tab.column_dimensions[letter].width = 24 if is_wide else max(len(cell.value) + 3, 8)
        if key and key.kind == "flag":
            tab.add_data_validation(choices := DataValidation("list", formula1=f'"{YES},{NO}"', allow_blank=True))
            choices.add(f"{letter}2:{letter}{last_row}")
        for (below,) in tab[f"{letter}2:{letter}{last_row}"]:
            below.number_format = '0"+"' if key and key.kind == "roll" else "0.0" if name == FAIR else "General"
            below.alignment = Alignment(horizontal="left" if is_wide else "center")


def _write_numbers(tab: Any, formula: Formula) -> None:
    """The formula's numbers, and to their right the words that it knows."""
    rows: list[Sequence[Any]] = [("Part of", "Key", "Word", "Number", "Used as")]
    rows += [
        ("points", None, None, value, text.weight_text(formula, name, "n")) for name, value in formula.weights.items()
    ]
    for each in formula.factors:
        part = {"part": f"a {part_noun(formula.parts)}", "unit": "factors", "strikes": "offence"}.get(
            each.place, each.place
        )
        rows.append((part, each.key, as_typed(each.word), each.value, text.factor_text(formula, each, "n")))
    _write_rows(tab, rows, 0)
    if words := known_words(formula):
        _write_rows(tab, [("Key", "May be"), *words], 5)


def _write_help(tab: Any, formula: Formula) -> None:
    noun = part_noun(formula.parts)
    with_default = (key for key in formula.keys if key.kind != "flag" and not (key.is_range and formula.has_both_kinds))
    usual = (f"{key.name} {int_if_whole(as_typed(key.usual))}" for key in with_default)
    lines = [
        "To price a new unit, fill in an empty row of the tab Units. The blue cells are worked out.",
        "Save a copy first: the same command, run again, writes this file again.",
        f"For a keyword, type {YES}. A blank cell has the roster's commonest value: {', '.join(usual)}.",
        *[f"Give each {noun} a name, and the number that the whole unit has."] * bool(formula.parts),
        *["Two ranged weapons of which only one is used count half each."] * (formula.parts == WEAPONS),
        *[f'A range that is blank, 0, "-" or "{MELEE}" is for melee, which has no factor for range.']
        * formula.has_both_kinds,
        "Write dice as their mean, such as 3.5 for D6, and a list of numbers as its total. A dash is for none.",
        f'Check says "{UNTRIED}" if a number or a word is unlike any that was played. The cost is then a guess.',
        "",
        *text.lines(formula),
    ]
    _write_rows(tab, [[line] for line in lines], 0)
    for (cell,) in tab.iter_rows():
        cell.alignment = Alignment(wrap_text=True, vertical="top")


def _write_rows(tab: Any, rows: Iterable[Sequence[Any]], first_column: int) -> None:
    for row, values in enumerate(rows):
        for column, value in enumerate(values, first_column):
            cell = set_cell(tab, row, column, value)
            cell.font, size = Font(bold=not row), tab.column_dimensions[cell.column_letter]
            size.width = max(size.width, min(len(str(value)) + 2, 120))
