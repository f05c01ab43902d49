"""`sim tune --both`. Planted tables of scores stand in for battles wherever the answer must be known."""

import html
import json
import math
import re
import shlex

import numpy as np
import pytest

import sim
from sim import games
from sim.batch.digests import digest, sums_length
from sim.batch.stages import Stages
from sim.cli import execute
from sim.engine.tallies import Tallies
from sim.studies.tune import best_response
from tests.support import FIREFIGHT, MISPRICED, SIGMAS, custom, refusal, unit

TARGETS = ["random", "best", "weakest", "nearest"]


@pytest.fixture(autouse=True)
def _no_figures(monkeypatch):
    monkeypatch.setattr("sim.report.figures.draw", lambda charts: None)
    monkeypatch.setattr("sim.report.figures.png", lambda figure: b"")


@pytest.fixture
def planted(monkeypatch):
    """Tunes a game in which Red scores exactly `table[r][b]`, where r and b are the two sides' initiative."""
    scenario = sim.load(FIREFIGHT, set={"rules.strikes": "initiative"})
    schema = scenario.game_definition.prepare(scenario.spec).schema

    def tune(table, trials=10_000, **options):
        def wins(variants, trials):
            places = [{path[1]: value for path, value in variant} for variant in variants]
            return np.array([round(trials * table[at.get("red", 0)][at.get("blue", 0)]) for at in places])

        def outcomes(self, dice, data, variants, trials, shared):
            return np.array([[won, trials - won, 0] for won in wins(variants, trials)])

        def measure(self, dice, data, variants, measure, goal):
            """A battle that a weaker variant wins is also won by a stronger one."""
            won, digests = wins(variants, goal.trials), []
            for count in won:
                tallies = Tallies(schema, np.zeros(schema.length, np.int64))
                tallies.results[:2, 0, 1] = count, goal.trials - count
                digests.append(digest(tallies))
            sums, squares = np.hsplit(np.stack(digests), [sums_length(schema)])
            return np.concatenate([sums, 4 * np.minimum.outer(won, won), squares], axis=None)

        monkeypatch.setattr(Stages, "outcomes", outcomes)
        monkeypatch.setattr(Stages, "measure", measure)
        vary = {"sides.red.initiative": f"0..{len(table) - 1}", "sides.blue.initiative": f"0..{len(table[0]) - 1}"}
        return sim.tune(scenario, vary, both=True, trials=trials, **options)

    return tune


@pytest.mark.parametrize(
    ("table", "verdict", "stopped", "tuned", "span", "words"),
    [
        ([[0.6, 0.7], [0.5, 0.6]], "stands", "settled", 0.6, [0.6, 0.6], "stands: the searches found no clear gain"),
        ([[0.6, 0.6], [0.7, 0.62]], "stands", "settled", 0.62, [0.6, 0.7], "by less than 5 percentage points"),
        ([[0.6, 0.6], [0.9, 0.8]], "stands", "settled", 0.8, [0.6, 0.9], "Red stays ahead, and by more"),
        ([[0.1, 0.1], [0.4, 0.3]], "stands", "settled", 0.3, [0.1, 0.4], "Blue stays ahead, but by less"),
        ([[0.6, 0.2], [0.7, 0.3]], "changes", "settled", 0.3, [0.3, 0.7], "gives the lead to Blue."),
        ([[0.52, 0.4], [0.6, 0.48]], "changes", "settled", 0.48, [0.48, 0.6], "the battle is close either way"),
        ([[0.52, 0.5], [0.9, 0.8]], "changes", "settled", 0.8, [0.52, 0.9], "gains Red 28.0 percentage"),
        ([[0.8, 0.4], [0.9, 0.53]], "changes", "settled", 0.53, [0.53, 0.9], "gains Blue 27.0 percentage"),
        ([[0.5, 0.5], [0.6, 0.55]], "unclear", "settled", 0.55, [0.5, 0.6], "not clear whether"),
        ([[0.3, 0.7], [0.7, 0.3]], "depends", "cycle", 0.3, [0.3, 0.7], "depends on which side replies last"),
        ([[0.7, 0.9], [0.9, 0.7]], "stands", "cycle", 0.7, [0.7, 0.9], "the tactics did not settle"),
        (
            [[0.3, 0.5, 0.5], [0.95, 0.7, 0.9], [0.92, 0.9, 0.7]],
            *("changes", "cycle", 0.7, [0.3, 0.95], "has moved in favour of Red"),
        ),
    ],
)
def test_the_verdict(planted, table, verdict, stopped, tuned, span, words):
    result, other = planted(table), planted(table, side="blue")
    found = result.to_dict()
    assert (found["verdict"], found["stopped"], found["range"]) == (verdict, stopped, span)
    assert (found["written"]["score"], found["tuned"]["score"]) == (table[0][0], tuned)
    assert found["difference"] == pytest.approx(tuned - table[0][0])
    assert words in (answer := result._document.headline.splitlines()[0])
    assert other._document.headline.splitlines()[0] == answer
    assert other.to_dict()["tuned"]["score"] == pytest.approx(1 - tuned)


def test_a_side_can_return_to_its_written_value(planted):
    found = planted([[0.6, 0.55], [0.8, 0.3]]).to_dict()
    steps = [(reply["changes"], reply["adopted"], reply["score"]) for reply in found["replies"]]
    red, blue = "sides.red.initiative", "sides.blue.initiative"
    assert steps == [({red: 1}, True, 0.8), ({blue: 1}, True, 0.3), ({red: 0}, True, 0.55), *[({}, False, 0.55)] * 2]
    assert [reply["gain"] for reply in found["replies"]] == [0.2, 0.5, 0.25, None, None]
    assert found["changes"] == {blue: 1}


def test_a_gain_within_the_noise_is_not_adopted(planted):
    found = planted([[0.6, 0.6], [0.6002, 0.6]]).to_dict()
    assert found["replies"][0]["gain"] > 0
    assert (found["replies"][0]["adopted"], found["changes"]) == (False, {})


def test_it_stops_at_the_limit_and_says_so(planted, monkeypatch):
    monkeypatch.setattr(best_response, "MAX_REPLIES", 1)
    result = planted([[0.6, 0.2], [0.7, 0.3]])
    assert (result.to_dict()["stopped"], result.to_dict()["verdict"]) == ("limit", "depends")
    assert re.search(
        r"70.0% \(.*\) after the last reply of Red and 30.0% \(.*\) after the last reply of Blue", str(result)
    )


def test_few_battles_give_no_verdict(planted):
    result = planted([[0.9, 0.9], [0.9, 0.9]], trials=200)
    assert result.to_dict()["verdict"] == "unclear"
    assert "Too few battles" in str(result)


def test_it_ends_on_the_saddle_point_that_compare_finds():
    vary = {f"sides.{side}.tactics.target": TARGETS for side in ("red", "blue")}
    table = sim.compare(MISPRICED, vary, trials=20_000).summary["score"].to_numpy().reshape(4, 4)
    red, blue = table.min(axis=1).argmax(), table.max(axis=0).argmin()
    assert table[red].min() == table[:, blue].max()
    found = sim.tune(MISPRICED, both=True, trials=5000).to_dict()
    assert [found["tactics"][side]["target"] for side in ("red", "blue")] == [TARGETS[red], TARGETS[blue]]
    for key, expected in (("written", table[0, 0]), ("tuned", table[red, blue])):
        assert abs(found[key]["score"] - expected) < SIGMAS * math.sqrt(0.25 / 5000 + 0.25 / 20_000)


def test_every_stage_has_dice_of_its_own(monkeypatch):
    names, play = [], Stages._play
    monkeypatch.setattr(Stages, "_play", lambda self, dice, *a, **k: names.append(dice) or play(self, dice, *a, **k))
    sim.tune(MISPRICED, both=True, trials=500)
    assert len(names) == len(set(names)) > 10


def test_it_resumes_and_is_read_back_and_its_command_and_file_agree(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    whole, play = sim.tune("custom", both=True, trials=300, jobs=1), Stages._play

    def interrupted(stages, *arguments, **keywords):
        if len(stages.accumulators) == 7:
            raise KeyboardInterrupt
        return play(stages, *arguments, **keywords)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Stages, "_play", interrupted)
        sim.tune("custom", both=True, trials=300, out="out")
    part = sim.read("out").to_dict()
    assert (part.keys(), part["complete"], part["tuned"]) == (whole.to_dict().keys(), False, None)
    assert execute([*shlex.split(whole._document.command)[1:], "--out", "out", "--json"]) == 0
    printed = capsys.readouterr()
    assert "already stored" in printed.err
    assert json.loads(printed.out) == whole.to_dict() == sim.read("out").to_dict()
    assert str(sim.read("out")) == str(whole)
    (tmp_path / "mine.toml").write_text("format = 1\nstudy = 'tune'\nscenario = 'custom'\nboth = true\ntrials = 300")
    assert sim.study("mine.toml", out="out").to_dict() == whole.to_dict()
    assert "its `both` is true" in refusal(sim.tune, "custom", out="out")


def test_a_precision_holds_for_the_scores_and_the_gains():
    result = sim.tune(MISPRICED, both=True, precision=0.02)
    assert result.to_dict()["trials"] > 1000
    for table, key in ((result.summary, ""), (result.summary, "difference_"), (result.replies, "gain_")):
        assert 0 < (table[f"{key}high"] - table[f"{key}low"]).max() <= 0.04


def test_a_dry_run_gives_the_most_that_it_may_play():
    assert "up to about" in str(sim.tune(MISPRICED, both=True, dry_run=True))


def test_a_random_player_is_left_alone():
    result = sim.tune(MISPRICED, both=True, set={"sides.red.player": "random"}, trials=1000)
    assert set(result.replies["side"]) == {"blue"}
    assert "Red had no tactics to tune, or a player that ignores them." in str(result)


def test_it_says_when_an_even_score_is_only_draws():
    assert "Most battles are drawn: 100% as written" in str(sim.tune(custom({"a": unit()}), both=True, trials=1000))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vary": "rules.turns=2,3"}, "only what lies under sides.red or sides.blue"),
        ({"vary": "sides.blue.tactics.target=best,wekest"}, 'did you mean "weakest"'),
        ({"set": ["sides.red.player=random", "sides.blue.player=random"]}, "neither side has tactics"),
        ({"both": "yes"}, "true or false"),
    ],
)
def test_bad_input(options, message):
    assert message in refusal(sim.tune, FIREFIGHT, **{"both": True} | options)


def pointer(folder):
    found = re.search(r'<p class="command">(.*)</p>', (folder / "report.html").read_text("utf-8"))
    return found and html.unescape(re.sub(r"<.*?>", "", found[1]))


def test_a_runs_page_has_a_command_that_can_be_pasted(tmp_path, capsys):
    options = {"set": {"name": "Tom's <ford>", "rules.turns": 5}, "side": "rebels", "trials": 50}
    sim.run("custom", out=tmp_path, **options)
    (tmp_path / "report.html").unlink()
    sim.read(tmp_path, rebuild=True)
    assert execute([*shlex.split(pointer(tmp_path))[1:], "-n", "50", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == sim.tune("custom", both=True, **options).to_dict()


def test_a_runs_page_has_no_such_command_where_tactics_cannot_matter(tmp_path, monkeypatch):
    sim.run(FIREFIGHT, set={"sides.blue.player": "random"}, trials=10, out=tmp_path / "random")
    monkeypatch.setattr(type(games.find("custom")), "tactics_to_try", lambda *_: {"stance": [], "target": ["best"]})
    sim.run(FIREFIGHT, trials=10, out=tmp_path / "none")
    assert pointer(tmp_path / "random") is pointer(tmp_path / "none") is None
