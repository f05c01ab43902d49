"""`results/` holds the current answer to every experiment. `make results` renews it."""

import re
import tomllib

import pytest

import sim
from sim import games
from tests.support import ROOT

RESULTS = ROOT / "results"
EXPERIMENTS = sorted((ROOT / "experiments").glob("*.toml"))
INDEX = (RESULTS / "README.md").read_text("utf-8")


@pytest.mark.parametrize("file", EXPERIMENTS, ids=lambda file: file.stem)
def test_the_index_answers_it_under_the_current_rules(file, monkeypatch):
    experiment = tomllib.loads(file.read_text("utf-8"))
    monkeypatch.chdir(file.parent)
    scenario = experiment["scenario"]
    game = games.find(sim.load(scenario if isinstance(scenario, str) else scenario[0]).game)
    chapter = INDEX.split(f"\n## {game.title}\n")[1].split("\n## ")[0]
    entry = chapter.split(f"\n### {experiment['question']}\n")[1].split("\n### ")[0]
    assert f'<img src="{file.stem}.png"' in entry
    assert re.findall(r"Rules version (\d+)", entry) == [str(game.rules_version)]


@pytest.mark.parametrize("suffix", [".csv", ".png"])
def test_each_has_one_small_table_and_figure(suffix):
    sizes = {file.stem: file.stat().st_size for file in RESULTS.glob(f"*{suffix}")}
    assert set(sizes) == {file.stem for file in EXPERIMENTS}
    assert max(sizes.values()) < 100_000
