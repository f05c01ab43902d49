"""Workbooks: formulas whose stored results may be placeholders, and formatting far from the values."""

import io
import zipfile

import pytest
import xlsxwriter

from sim.report.rosters import write_new_points
from tests.loading.rosters.support import ROWS, UNITS, only_warning, workbook
from tests.support import refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")


def written_by_xlsxwriter(results, calculation="auto"):
    """The points and the first power are formulas. None leaves XlsxWriter to store its own 0."""
    book = xlsxwriter.Workbook(stream := io.BytesIO(), {"in_memory": True})
    book.set_calc_mode(calculation)
    tab = book.add_worksheet()
    for number, row in enumerate(ROWS):
        tab.write_row(number, 0, row)
    for cell, result in results.items():
        tab.write_formula(cell, "=C2*10", *(() if result is None else (None, result)))
    book.close()
    return stream.getvalue()


@pytest.mark.parametrize("calculation", ["auto", "manual"])
def test_a_placeholder_is_no_result(load, calculation):
    said = refusal(load, written_by_xlsxwriter({"B2": None}, calculation), file="units.xlsx")
    assert "cell B2: its formula has no stored result" in said


def test_true_results_are_read(load, tmp_path):
    loaded = load(written_by_xlsxwriter({"B2": 100}), file="units.xlsx")
    assert (loaded.data["units"], loaded.warnings) == (UNITS, ())
    loaded = load(written_by_xlsxwriter({"B2": 100, "H2": 0}), file="units.xlsx")
    assert "the formula in H2 may not be its result" in only_warning(loaded)
    write_new_points(tmp_path / "new.xlsx", loaded, {"line": 90, "horse": 0})
    again = load((tmp_path / "new.xlsx").read_bytes(), file="units.xlsx")
    assert (again.spec, again.warnings) == (loaded.spec, ())


def test_a_zero_that_a_spreadsheet_program_calculated_is_read(load):
    with zipfile.ZipFile(io.BytesIO(written_by_xlsxwriter({"H2": 0}))) as old:
        parts = {name: old.read(name).replace(b' fullCalcOnLoad="1"', b"") for name in old.namelist()}
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as new:
        for name, content in parts.items():
            new.writestr(name, content)
    loaded = load(stream.getvalue(), file="units.xlsx")
    assert (loaded.spec.units["line"].weapons["musket"].power, loaded.warnings) == (0, ())


def test_formatting_far_from_the_values_is_ignored(load):
    def format_far(tab):
        tab.cell(500_000, 16_000).number_format = "0.0"

    assert load(workbook(("units", ROWS), edit=format_far), file="units.xlsx").data["units"] == UNITS
