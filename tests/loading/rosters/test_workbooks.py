"""Workbooks in each format, read and written back with new points."""

import datetime
import io
import zipfile

import openpyxl
import pytest
import xlwt

import sim
from sim.loading.files import Source
from sim.loading.rosters.sheets import roster_header
from sim.loading.rosters.workbooks import read_workbook
from sim.report.rosters import place_for_new_points, write_new_points
from tests.loading.rosters.support import ASHFALL, ROWS, UNITS, only_warning
from tests.support import refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

_OFFICE = "urn:oasis:names:tc:opendocument:xmlns"
_ODS_TYPE = "application/vnd.oasis.opendocument.spreadsheet"


def ods_cell(value):
    if value is None or str(value).startswith("<table:"):
        return value or "<table:table-cell/>"
    kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
    return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"


def ods(tabs, row_attributes=None, grouped=()):
    """As LibreOffice saves one, with runs of empty cells and rows out to the edge. A cell may be given as XML."""
    body = ""
    for title, rows in tabs.items():
        body += f'<table:table table:name="{title}"><table:table-column table:number-columns-repeated="1024"/>'
        for number, row in enumerate(rows):
            body += "<table:table-row-group>" * 2 * (number in grouped)
            body += f"<table:table-row {(row_attributes or {}).get(number, '')}>{''.join(map(ods_cell, row))}"
            body += '<table:table-cell table:number-columns-repeated="1000"/></table:table-row>'
            body += "</table:table-row-group>" * 2 * (number in grouped)
        body += '<table:table-row table:number-rows-repeated="1048000">'
        body += '<table:table-cell table:number-columns-repeated="1024"/></table:table-row></table:table>'
    spaces = " ".join(f'xmlns:{name}="{_OFFICE}:{name}:1.0"' for name in ("office", "table", "text", "manifest"))
    spaces += ' xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"'
    parts = {
        "content": f"<office:body><office:spreadsheet>{body}</office:spreadsheet></office:body>",
        "styles": "<office:styles/>",
        "meta": "<office:meta/>",
    }
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", _ODS_TYPE)
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest {spaces}/>")
        for name, part in parts.items():
            archive.writestr(f"{name}.xml", f"<office:document-{name} {spaces}>{part}</office:document-{name}>")
    return stream.getvalue()


def xls(tabs, edit=lambda tab: None):
    book = xlwt.Workbook()
    for title, rows in tabs.items():
        tab = book.add_sheet(title, cell_overwrite_ok=True)
        for row, cells in enumerate(rows):
            for column, value in enumerate(cells):
                tab.write(row, column, value)
    edit(tab)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def ashfall_as(folder, suffix):
    """With a further tab, which is no part of the roster."""
    book = openpyxl.load_workbook(ASHFALL.with_name("ashfall.xlsx"))
    book.create_sheet("Read me").append(["Version", 0.9])
    file = folder / f"ashfall{suffix}"
    if suffix == ".xlsx":
        book.save(file)
    else:
        file.write_bytes({".ods": ods, ".xls": xls}[suffix]({tab.title: list(tab.values) for tab in book}))
    return sim.load(ASHFALL, set={"roster": file})


@pytest.mark.parametrize(
    ("suffix", "written"), [(".xlsx", ".xlsx"), (".ods", ".ods"), (".ods", ".xlsx"), (".xls", ".xlsx")]
)
def test_every_tab_comes_back_with_only_new_points_added(tmp_path, suffix, written):
    loaded = ashfall_as(tmp_path, suffix)
    assert loaded.spec == sim.load(ASHFALL).spec
    points = {"Troopers": 90, "Troopers (Plasma Gun)": 102.5, "Troopers (LMG)": 85, "Veterans (Carapace)": 125}
    write_new_points(file := place_for_new_points(tmp_path / f"new{written}", loaded), loaded, points)
    before, after = loaded.roster.workbook.sheets, read_workbook(Source("new", file), roster_header()).sheets
    for old, new in zip(before, after, strict=True):
        assert (new.tab, [row[: len(old.rows[0])] for row in new.rows]) == (old.tab, old.rows)
    assert [row[-1] for row in after[0].rows[2:6]] == ["new_points", None, 90, None]
    assert [row[-1] for row in after[1].rows] == ["new_points", 12.5, -5, None, 30, None, None, None]
    assert sim.load(ASHFALL, set={"roster": file}).spec == loaded.spec
    assert place_for_new_points(file, loaded) == file


@pytest.mark.parametrize(
    ("suffix", "written", "message"),
    [
        (".xls", ".xls", "the old .xls format cannot be written, but an .xlsx file gets the values of every tab"),
        (".xlsx", ".csv", "must end in .xlsx, since it has several tabs"),
    ],
)
def test_a_format_that_would_lose_something_is_refused_before_any_battle(tmp_path, suffix, written, message):
    assert message in refusal(sim.price, ashfall_as(tmp_path, suffix), write=tmp_path / f"new{written}")


def test_new_points_find_their_rows_in_an_ods_file_with_nested_groups(load, tmp_path):
    loaded = load(ods({"Sheet1": ROWS}, grouped=[1]), file="units.ods")
    write_new_points(file := tmp_path / "new.ods", loaded, {"line": 90, "horse": 80.5, "gun": 55, "=cart": 5})
    (sheet,) = read_workbook(Source("new", file), roster_header()).sheets
    assert [(row[0], row[-1]) for row in sheet.rows[1:]] == [("line", 90), ("horse", 80.5), ("gun", 55), ("=cart", 5)]


def with_cell(row, column, cell, rows=ROWS):
    return [
        [cell if (y, x) == (row, column) else value for x, value in enumerate(cells)] for y, cells in enumerate(rows)
    ]


def test_an_ods_file_s_merged_cells_comments_and_hidden_rows(load):
    assert load(ods({"Sheet1": ROWS}), file="units.ods").data["units"] == UNITS
    merged = ods_cell(100).replace(" office", ' table:number-rows-spanned="2" office', 1)
    merged = merged.replace("<text:p>", "<office:annotation><text:p>check</text:p></office:annotation><text:p>")
    rows = with_cell(2, 1, "<table:covered-table-cell/>", with_cell(1, 1, merged))
    loaded = load(ods({"Sheet1": rows}, {2: 'table:visibility="collapse"'}), file="units.ods")
    assert loaded.spec.units["horse"].points == 100
    assert 'a hidden row is read like any other: "horse"' in only_warning(loaded)


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ('office:value-type="date" office:date-value="2024-03-04"', "cell B2: the spreadsheet has made a date of it"),
        ('office:value-type="string" office:string-value="" calcext:value-type="error"', "cell B2: it holds the error"),
        ('table:formula="of:=1+1"', "cell B2: its formula has no stored result"),
        ('office:value-type="float" office:value="1" table:number-columns-repeated="5000"', "beyond the limit"),
    ],
)
def test_an_ods_cell_without_a_usable_value(load, attributes, message):
    assert message in refusal(
        load, ods({"Sheet1": with_cell(1, 1, f"<table:table-cell {attributes}/>")}), file="units.ods"
    )


def test_an_xls_file_s_merged_cells_dates_and_hidden_rows(load):
    def edit(tab):
        tab.write_merge(1, 2, 1, 1, 100)
        tab.row(2).hidden = True

    assert load(xls({"Sheet1": ROWS}), file="units.xls").data["units"] == UNITS
    loaded = load(xls({"Sheet1": ROWS}, edit), file="units.xls")
    assert loaded.spec.units["horse"].points == 100
    assert "a hidden row" in only_warning(loaded)
    date = xls({"Sheet1": ROWS}, lambda tab: tab.write(1, 1, datetime.date(2024, 3, 4), xlwt.easyxf("", "D-MMM")))
    assert "cell B2: the spreadsheet has made a date of it" in refusal(load, date, file="units.xls")
    error = xls({"Sheet1": ROWS}, lambda tab: tab.row(1).set_cell_error(1, "#REF!"))
    assert "cell B2: it holds the error #REF!" in refusal(load, error, file="units.xls")
