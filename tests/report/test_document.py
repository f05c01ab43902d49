"""Names from users' files stay text in the terminal, in sheets, in figures and in the page."""

import csv

import pytest

import sim
from tests.support import custom, unit

NAMES = ["=1+1 <b>$\\frac{x$</b>", "_[red]Střelci\x1b[2J"]


@pytest.fixture(scope="module")
def scenario():
    sides = {name: {"army": {name: 1}} for name in NAMES}
    return sim.load(
        custom({name: unit(5, {"attacks": "d2"}) for name in NAMES}), set={"sides": sides, "name": NAMES[0]}
    )


def test_in_the_terminal(scenario):
    text = str(sim.run(scenario, trials=10))
    assert NAMES[0] in text
    assert "_[red]Střelci\\x1b[2J" in text


def test_in_files(scenario, tmp_path):
    result = sim.run(scenario, trials=10, out=tmp_path)
    assert (tmp_path / "units.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "outcomes.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert [row["outcome"] for row in csv.DictReader(stream)] == ["'" + NAMES[0], NAMES[1], "draw"]
    for page in ((tmp_path / "report.html").read_text("utf-8"), result._repr_html_()):
        assert "<b>" not in page
        assert "&lt;b&gt;" in page


@pytest.mark.filterwarnings("ignore:Glyph")
def test_in_figures(scenario, tmp_path):
    legend = sim.run(scenario, trials=10).plot("casualties").subfigs[0].legends[0]
    assert [(text.get_text()[:4], text.get_parse_math()) for text in legend.get_texts()] == [
        ("=1+1", False),
        ("_[re", False),
    ]
    for result in (sim.replay(scenario), sim.compare(scenario, {"name": NAMES}, trials=10), sim.odds(scenario, *NAMES)):
        result.plot().savefig(tmp_path / "figure.png")
