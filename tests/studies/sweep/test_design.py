import pandas as pd
import pytest

import sim
from tests.support import FIREFIGHT, refusal

MODELS, STRIKES = "units.musketeers.models", "rules.strikes"
CELLS = pd.DataFrame({MODELS: [10.0, 14, 12], STRIKES: ["initiative", "simultaneous", "initiative"]})


def test_each_row_is_the_run_of_its_settings():
    found = sim.sweep(FIREFIGHT, CELLS, trials=500).to_dict()
    assert found["sample"] == "design"
    assert [cell["settings"] for cell in found["cells"]] == CELLS.to_dict("records")
    for cell in found["cells"]:
        assert cell["score"] == sim.run(FIREFIGHT, set=cell["settings"], trials=500).to_dict()["score"]


def test_a_file_as_people_save_it_gives_the_same(tmp_path):
    expected = sim.sweep(FIREFIGHT, CELLS, trials=100, out=tmp_path / "out").to_dict()
    CELLS.to_csv(tmp_path / "pandas.csv")
    CELLS.assign(notes="=1+1").to_excel(tmp_path / "book.xlsx", index=False, startrow=2)
    typed = f"My plan;\r\n {MODELS} ;{STRIKES}\r\n10;Initiative\r\n;\r\n14,0;simultaneous\r\n12 ;initiative\r\n"
    (tmp_path / "excel.csv").write_text(typed, "utf-8-sig")
    for name in ("pandas.csv", "book.xlsx", "excel.csv", "out/design.csv"):
        assert sim.sweep(FIREFIGHT, design=tmp_path / name, trials=100).to_dict() == expected
    assert sim.read(tmp_path / "out").to_dict() == expected
    (tmp_path / "e.toml").write_text('format = 1\nstudy = "sweep"\nscenario = "custom/firefight"\ndesign = "excel.csv"')
    assert len(sim.study(tmp_path / "e.toml", dry_run=True).to_dict()["cells"]) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n", "no row is a header"),
        (f"{MODELS},turns\n1,2\n", "did you mean rules.turns?"),
        (f"{MODELS},rules.turns\n1,2\n3,\n", "cell B3: it is empty"),
        (f"{MODELS},{MODELS}\n1,2\n", "two columns have the heading"),
        ("rules.turn\n1\n", 'did you mean "turns"'),
        ("rules.turns\n4\n0\n", "(with rules.turns = 0)"),
    ],
)
def test_a_bad_design_is_refused(tmp_path, text, message):
    (tmp_path / "cells.csv").write_text(text)
    assert message in refusal(sim.sweep, FIREFIGHT, design=tmp_path / "cells.csv")


def test_options_that_do_not_go_together_are_refused():
    assert "and not both" in refusal(sim.sweep, FIREFIGHT, CELLS, design="cells.csv")
    assert "every row of that is played" in refusal(sim.sweep, FIREFIGHT, CELLS, sample="lhs")
    assert "`sample_seed` needs" in refusal(sim.sweep, FIREFIGHT, {MODELS: "9..10"}, sample_seed=1)


def test_a_sample_seed_keeps_the_cells_under_other_dice():
    def swept(**seeds):
        return sim.sweep(FIREFIGHT, {MODELS: "5..40"}, sample="lhs", cells=6, trials=500, **seeds).summary

    first, same_cells, other = swept(seed=1), swept(seed=2, sample_seed=1), swept(seed=2)
    assert first[MODELS].tolist() == same_cells[MODELS].tolist() != other[MODELS].tolist()
    assert first["turns"].tolist() != same_cells["turns"].tolist()


def test_rows_keep_their_names_and_settings_that_go_together_get_no_chart(tmp_path):
    named = CELLS.assign(Name=["few", "many", "some"])
    sim.sweep(FIREFIGHT, named, trials=100, out=tmp_path)
    result = sim.read(tmp_path)
    assert result.summary["name"].tolist() == result.design["name"].tolist() == ["few", "many", "some"]
    assert [(chart.name, chart.x.values) for chart in result._document.charts] == [("scores", ["few", "many", "some"])]
    crossed = pd.MultiIndex.from_product([[10, 12, 14], ["initiative", "simultaneous"]], names=list(CELLS)).to_frame()
    heat_map = sim.sweep(FIREFIGHT, crossed, trials=100)._document.charts[1]
    assert (heat_map.name, heat_map.x.values) == ("heat_map", [10, 12, 14])
