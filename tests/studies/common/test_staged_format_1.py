"""Balance and price folders of format 1 open without the later figures, and resume from half their stages."""

import json
import shlex
import shutil

import pytest

import sim
from sim.cli import execute
from tests.support import ROOT

STORED = ROOT / "tests" / "batch" / "format-1"


def estimates(found):
    if "advantage" in found:
        return [found["score"], found["advantage"]["points"]]
    return [unit["fair"] for unit in found["units"]]


def test_later_figures_are_missing_and_not_zero():
    balance, price = (sim.read(STORED / name) for name in ("balance", "price"))
    assert balance.to_dict()["advantage"]["confirmed"] is None
    assert "No purchase was confirmed" in repr(balance)
    assert balance.advantage["nearest_points"].isna().all()
    found = price.to_dict()
    assert (found["stopped"], found["upgrades"][0]["new"], found["units"][0]["judged_against"]) == (None, None, None)
    assert [found["drawn"], found["after"]["drawn"], balance.to_dict()["written_drawn"]] == [None] * 3
    assert price.upgrades["new"].isna().all()


@pytest.mark.parametrize("name", ["balance", "price"])
def test_a_half_finished_folder_resumes(name, tmp_path, capsys):
    folder = shutil.copytree(STORED / name, tmp_path / name)
    old = json.loads((folder / "findings.json").read_bytes())
    (folder / "findings.json").unlink()
    for stage in sorted((folder / "tallies").iterdir())[::2]:
        shutil.rmtree(stage)
    assert not sim.read(folder).complete
    assert execute([*shlex.split(old["asked"]["command"])[1:], "-j", "1", "--out", str(folder), "--json"]) == 0
    printed = capsys.readouterr()
    assert "already stored" in printed.err
    assert estimates(json.loads(printed.out)) == pytest.approx(estimates(old["findings"]))
