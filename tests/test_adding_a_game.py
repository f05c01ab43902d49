"""docs/adding-a-game.md, followed as written: the game is installed outside the package, and gets every study.

`first-release-game/` is that page's game as it was first released. It is never edited, and must always run.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, assert_rate, command

PAGE = (ROOT / "docs" / "adding-a-game.md").read_text("utf-8")
COMMANDS = [shlex.split(line) for line in re.findall(r"^sim (.*)", PAGE, re.MULTILINE)]


@pytest.fixture(scope="module", params=["the page", "the first release"])
def installed(tmp_path_factory, request):
    """The keywords that run a command where the game is installed."""
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    files = re.findall(r"^`([\w/]+\.(?:toml|py))`.*?^```\w+\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)
    assert len(files) == 4
    for name, text in files:
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(text, "utf-8")
    if request.param == "the first release":
        shutil.rmtree(source)
        shutil.copytree(ROOT / "tests" / "first-release-game", source)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, source], check=True)
    path = os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))
    return {"cwd": tmp_path_factory.mktemp("empty"), "env": os.environ | {"PYTHONPATH": path}}


def test_the_page_shows_every_study():
    assert {words[0] for words in COMMANDS} >= {"odds", "run", "replay", "compare", "sweep", "balance", "price", "tune"}


@pytest.mark.parametrize("words", COMMANDS, ids=lambda words: words[0])
def test_each_command(installed, words):
    assert json.loads(command(*words, "--json", **installed).stdout)


def test_its_page_has_a_viewer_with_a_step_for_each_volley(installed):
    battle = json.loads(command("replay", "volley", "--out", "battle", "--json", **installed).stdout)
    (playback,) = json.loads((installed["cwd"] / "battle" / "replays.json").read_bytes())
    lines = [[text for _, text in step["lines"]] for step in playback["steps"]]
    assert lines == [[], *([event["text"]] for event in battle["events"]), [battle["verdict"]]]
    assert playback["steps"][0]["layers"] != playback["steps"][-1]["layers"]
    assert 'class="viewer"' in (installed["cwd"] / "battle" / "report.html").read_text("utf-8")


def test_its_battles_agree_with_the_rules(installed):
    """One rifleman, who hits on 3, duels one militiaman, who hits on 6. Either may fire first."""
    settings = ["units.rifles.models=1", "units.militia.models=1", "rules.turns=200"]
    settings += ["sides.red.army={rifles=1}", "sides.blue.army={militia=1}"]
    words = [word for setting in settings for word in ("--set", setting)]
    run = json.loads(command("run", "volley", *words, "--json", **installed).stdout)
    firing_first = (4 / 6) / (1 - (2 / 6) * (5 / 6))
    assert_rate(run["outcomes"]["red"]["count"], run["trials"], (firing_first + 5 / 6 * firing_first) / 2)


@pytest.mark.parametrize("installed", ["the page"], indirect=True)
def test_it_begins_with_the_first_turn(installed):
    battle = json.loads(command("replay", "volley", "--set", "rules.start_turn=2", "--json", **installed).stdout)
    assert battle["events"][0]["turn"] == 2


def test_the_public_names_that_the_page_only_lists_exist():
    from sim.dice.sampling import draw
    from sim.dice.tables import sampling_table
    from sim.engine.game import Game
    from sim.engine.scenario import Rules
    from sim.engine.tallies import Schema, Series

    assert all(map(callable, (draw, sampling_table, Series, Rules)))
    assert {"series", "score_series"} <= set(Schema.__dataclass_fields__)
    assert {"defaults", "readers", "house_rules", "muster", "tactics_to_try"} <= set(dir(Game))


def test_search_plays_it_better_than_chance(installed):
    words = "compare", "volley", "--vary", "sides.red.player=random,search", "-n", 2000, "--json"
    assert json.loads(command(*words, **installed).stdout)["variants"][1]["difference_low"] > 0
