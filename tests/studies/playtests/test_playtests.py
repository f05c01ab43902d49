import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sim
from sim.cli import execute
from tests.support import MISPRICED, ROOT, refusal

SKIRMISH, EXAMPLE = "custom/skirmish", ROOT / "examples" / "playtests.csv"
MIRROR = {"sides.red.army": {"line": 2}, "sides.blue.army": {"line": 2}, "rules.turns": 60}


def test_the_same_game_many_times_gets_the_binomial_test():
    log = pd.DataFrame({"Winner": ["red"] * 27 + ["blue"] * 13})
    found = sim.playtests(MISPRICED, log, set=MIRROR, trials=200_000).to_dict()
    draws, each = found["expected_drawn"], (1 - found["expected_drawn"]) / 2
    half_points = np.array([1.0])
    for _ in range(40):
        half_points = np.convolve(half_points, [each, draws, each])
    assert found["p_value"] == pytest.approx(2 * half_points[54:].sum(), abs=0.01)
    assert (found["actual"], found["expected"]) == (27 / 40, pytest.approx(0.5, abs=0.005))
    assert found["brier"] == pytest.approx(0.25, abs=0.005)
    assert [effect["kind"] for effect in found["effects"]] == ["side"]


def test_each_prediction_is_the_run_of_its_lists_and_settings():
    log = pd.DataFrame(
        {"Red list": ["3x line, guns", "2 veterans"], "rules.turns": [3, None], "Winner": ["red", "tie"]}
    )
    found = sim.playtests(MISPRICED, log, trials=20_000, side="blue").to_dict()
    settings = [{"sides.red.army": {"line": 3, "guns": 1}, "rules.turns": 3}, {"sides.red.army": {"veterans": 2}}]
    for game, its_settings in zip(found["games"], settings, strict=True):
        alone = sim.run(MISPRICED, set=its_settings, trials=20_000, side="blue").to_dict()
        assert game["predicted"] == pytest.approx(alone["score"], abs=0.02)
    assert [game["winner"] for game in found["games"]] == ["red", "draw"]
    assert found["actual"] == 0.25


def test_a_unit_that_is_stronger_at_the_table_is_named():
    """The real games are battles in which the levy has twice the models."""
    rng, rows = np.random.default_rng(1), []
    real = sim.load(MISPRICED)
    real = sim.load(real, set={"units.levy.models": 2 * real.spec.units["levy"].models})
    for game in range(60):
        armies = [pd.Series(rng.choice(["line", "levy", "militia", "mob"], 4)).value_counts().to_dict() for _ in "rb"]
        played = sim.run(real, set={"sides.red.army": armies[0], "sides.blue.army": armies[1]}, trials=1, seed=game)
        rows.append([*armies, played.to_dict()["score"]])
    with pytest.warns(sim.InputWarning, match="more points"):
        result = sim.playtests(MISPRICED, pd.DataFrame(rows, columns=["red", "blue", "red result"]))
    top = result.summary.iloc[1]
    assert (top["name"], top["verdict"], top["more_games"]) == ("levy", "does better", 0)
    assert "The side with more levy did better at the table" in repr(result)


def test_more_games_is_the_usual_sample_size():
    log = pd.DataFrame({"Winner": ["red"] * 12 + ["blue"] * 8})
    found = sim.playtests(MISPRICED, log, set=MIRROR, trials=200_000).to_dict()
    variance, z = (1 - found["expected_drawn"]) / 4, stats.norm.ppf(0.975) + stats.norm.ppf(0.8)
    assert 20 + found["more_games"] == pytest.approx(variance * (z / 0.1) ** 2, rel=0.06)


def test_a_folder_resumes_opens_and_takes_a_longer_log(tmp_path, capsys):
    log, out = tmp_path / "log.csv", tmp_path / "out"
    log.write_text("Winner,Weather\ncrown,<b>wet</b>\nrebels,dry\n")
    command = ["playtests", SKIRMISH, str(log), "--out", str(out), "--json"]
    assert [execute(command), execute(command)] == [0, 0]
    printed = capsys.readouterr()
    first, second = printed.out.splitlines()
    assert first == second
    assert "Played 0 battles" in printed.err
    page = (out / "report.html").read_text()
    assert "is not read" in page
    assert str(tmp_path) not in page
    log.write_text("Winner\ncrown\nrebels\ndraw\n")
    assert sim.playtests(SKIRMISH, log, out=out).to_dict() == sim.read(out).to_dict()
    assert len(sim.read(out).games) == 3


def test_an_experiment_finds_its_log_beside_it(tmp_path):
    (tmp_path / "games.csv").write_bytes(EXAMPLE.read_bytes())
    (tmp_path / "e.toml").write_text(f'format = 1\nstudy = "playtests"\nscenario = "{SKIRMISH}"\nlog = "games.csv"')
    assert not sim.study(tmp_path / "e.toml", dry_run=True).complete
    assert sim.study(tmp_path / "e.toml", trials=50).to_dict() == sim.playtests(SKIRMISH, EXAMPLE, trials=50).to_dict()


def test_a_log_must_be_a_file_or_a_frame():
    assert "log: found 3" in refusal(sim.playtests, SKIRMISH, 3)
