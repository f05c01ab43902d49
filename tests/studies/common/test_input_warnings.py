"""A page repeats the warnings about its input, with no absolute path."""

import html

import pytest

import sim
from tests.loading.rosters.support import CLEAN, SCENARIO

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

QUICK = {"trials": 40, "jobs": 1}
STUDIES = {
    "run": lambda scenario, out: sim.run(scenario, out=out, **QUICK),
    "changed": lambda scenario, out: sim.run(sim.load(scenario), set={"rules.turns": 3}, out=out, **QUICK),
    "price": lambda scenario, out: sim.price(scenario, out=out, **QUICK),
    "odds": lambda scenario, out: sim.odds(scenario, "line", "line", out=out),
    "replay": lambda scenario, out: sim.replay(scenario, out=out),
}


def scenario_with(folder, sheet):
    (roster := folder / "units.csv").write_bytes(sheet.encode("cp1252"))
    (file := folder / "mine.toml").write_text(SCENARIO.format(file=roster.as_posix(), unit="line", more=""))
    return file


def page_in(folder):
    return html.unescape((folder / "report.html").read_text("utf-8"))


@pytest.mark.parametrize("study", STUDIES)
def test_the_page_has_them(tmp_path, study):
    sheet = CLEAN.replace("power", "power,Sv").replace("1\n", "1,4\n").replace("\nhorse", "\nChevau-légers")
    result = STUDIES[study](scenario_with(tmp_path, sheet), tmp_path / "out")
    page = page_in(tmp_path / "out")
    assert page.count("Warning: ") == 2
    assert 'no rule reads this, so it has no effect: "sv" (on line' in page
    assert "its encoding is a guess" in page
    assert f" {tmp_path}" not in page
    assert f'"{tmp_path}' not in page
    assert "Warning: " not in repr(result)


def test_many_are_stored_and_listed_below(tmp_path):
    sim.run(scenario_with(tmp_path, CLEAN + "<b>A\nB\nC\nD\n"), out=tmp_path / "out", **QUICK)
    sim.read(tmp_path / "out").save(tmp_path / "again")
    page = page_in(tmp_path / "again")
    assert "The input has 4 warnings" in page
    assert page.partition("<h2>Assumptions")[2].count("is taken for a heading") == 4
    assert "<b>A" not in (tmp_path / "again" / "report.html").read_text("utf-8")
