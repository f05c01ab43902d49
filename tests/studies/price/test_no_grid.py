import sim
from tests.support import custom, unit

SCENARIO = custom({"few": unit(5, {}), "many": unit(10, {})}, turns=20)


def test_it_skips_only_the_duels_which_a_stored_result_can_gain_later(tmp_path):
    without = sim.price(SCENARIO, trials=400, jobs=1, no_grid=True, out=tmp_path)
    assert "matchups" not in without.tables
    assert "hard counters were not looked for" in " ".join(str(sim.read(tmp_path)).split())
    assert "--no-grid" in without._manifest.about.command
    whole = sim.price(SCENARIO, trials=400, jobs=1, out=tmp_path)
    assert whole._status_line.startswith("Played 8 battles")  # one duel, of 4 battles each way
    assert len(whole.to_dict()["matchups"]) == 1
    assert whole.to_dict() | {"matchups": [], "no_grid": True} == without.to_dict()


def test_an_experiment_file_can_skip_them(tmp_path):
    file = tmp_path / "prices.toml"
    file.write_text('format = 1\nstudy = "price"\nscenario = "custom/firefight"\ntrials = 200\nno-grid = true', "utf-8")
    assert sim.study(file, jobs=1, out=tmp_path / "out").to_dict()["no_grid"]
