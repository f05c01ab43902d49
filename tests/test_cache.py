"""The kernel cache cannot go stale. Each test runs small games, in a copy of the package, in fresh processes."""

import contextlib
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, started

DICE = """
import numpy as np
from sim.dice.streams import die
from sim.jit import entry

@entry
def roll(numbers, index):
    return die(0, 6) + 0 * numbers[index]

def main(index=0):
    print(roll(np.zeros(4, np.int64)[:1], index))
"""
GAME = """
import numpy as np
from sim.engine.kernels import Kernels
from sim.engine.loop import battle_loop
from sim.engine.match import Match
from sim.engine.recording import end_battle
from sim.engine.scenario import Spec
from sim.engine.state import State
from sim.engine.tallies import Schema
from sim.jit import entry, kernel, new

@kernel
def idle(battle, tables): return 0
@kernel
def nothing(battle, tables, side): return 0.0
@kernel
def play(battle, tables, option): end_battle(battle.core, WINNER, 0)

loop = battle_loop(Kernels(idle, idle, play, nothing, nothing, idle, rollouts=1, horizon=1))

@entry
def play_trials(states, tables, trials): loop(states, tables, trials)

def main():
    spec = Spec(format=1, game="toy", sides={"a": {}, "b": {}})
    match = Match(play_trials, spec, Schema(("a", "b"), 1, 1, ("end",), (), (), ()), new(State), np.zeros(0, np.int64))
    print(match.play(0, 0, 1).outcomes.argmax())
"""
ROLL = "import toy; toy.main()"
WITH_STATUS = f"{ROLL}; from sim.jit import cache_status; print(cache_status(toy.roll))"


class Workshop:
    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        shutil.copytree(ROOT / "sim", folder / "sim")
        (folder / "toy.py").write_text(DICE)

    def options(self, **variables):
        usual = {"SIM_CACHE_DIR": str(self.cache), "NUMBA_BOUNDSCHECK": "0", "PYTHONDONTWRITEBYTECODE": "1"}
        return {"cwd": self.folder, "env": os.environ | usual | variables}

    def run(self, code=ROLL, **variables):
        """What it printed, and whether it compiled."""
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **self.options(**variables))
        return done.stdout.strip() or done.stderr.splitlines()[-1], "Compiling" in done.stderr


@pytest.fixture
def workshop(tmp_path):
    return Workshop(tmp_path)


def test_an_edit_to_a_shared_helper_is_noticed(workshop):
    assert [workshop.run(), workshop.run()] == [("1", True), ("1", False)]
    streams = workshop.folder / "sim" / "dice" / "streams.py"
    streams.write_text(streams.read_text().replace("return 1 + pick", "return 2 + pick"))
    assert workshop.run() == ("2", True)


def test_an_edit_in_a_new_package_is_noticed_through_any_depth_of_imports(workshop):
    package = workshop.folder / "sim" / "novel"
    package.mkdir()
    (package / "__init__.py").write_text("from sim.novel.outer import (\n    BONUS,\n)\n")
    (package / "outer.py").write_text("from sim.novel import inner\nBONUS = inner.BONUS\n")
    (workshop.folder / "toy.py").write_text("from sim.novel import BONUS" + DICE.replace("return ", "return BONUS + "))
    for bonus in (10, 20):
        (package / "inner.py").write_text(f"BONUS = {bonus}\n")
        assert workshop.run() == (str(bonus + 1), True)


def test_an_edit_to_code_that_no_kernel_imports_compiles_nothing(workshop):
    workshop.run()
    (workshop.folder / "sim" / "words.py").write_text("# edited")
    assert workshop.run() == ("1", False)


def test_old_code_is_not_cached_under_the_name_of_an_edit_made_since_it_was_imported(workshop):
    edit = "p = pathlib.Path(s.__file__); p.write_text(p.read_text().replace('return 1 + pick', 'return 2 + pick'))"
    assert workshop.run(f"import pathlib, sim.dice.streams as s; {edit}; {ROLL}") == ("1", True)
    assert workshop.run() == ("2", True)


def test_bounds_checks_are_really_on_after_a_run_without(workshop):
    stray = "import toy; toy.main(2)"
    assert workshop.run(stray) == ("1", True)
    assert "IndexError" in workshop.run(stray, NUMBA_BOUNDSCHECK="1")[0]


def test_games_cached_by_separate_processes_keep_their_own_rules(workshop):
    for winner in range(2):
        (workshop.folder / f"game{winner}.py").write_text(GAME.replace("WINNER", str(winner)))
    assert [workshop.run(f"import game{winner} as g; g.main()") for winner in range(2)] == [("0", True), ("1", True)]
    assert workshop.run("import game0, game1; game0.main(); game1.main()") == ("0\n1", False)


def test_with_nowhere_to_write_it_runs_uncached(workshop):
    workshop.cache.write_text("a file is in the way")
    assert [workshop.run(), workshop.run(WITH_STATUS)] == [("1", True), ("1\nnot stored", True)]


def test_a_truncated_file_is_replaced(workshop):
    workshop.run()
    (file,) = workshop.cache.glob("*/*")
    file.write_bytes(file.read_bytes()[:1000])
    assert [workshop.run(), workshop.run()] == [("1", True), ("1", False)]


def test_four_first_runs_at_once(workshop):
    with contextlib.ExitStack() as stack:
        runs = [stack.enter_context(started(sys.executable, "-c", ROLL, **workshop.options())) for _ in range(4)]
        assert [run.communicate()[0] for run in runs] == ["1\n"] * 4
    assert workshop.run() == ("1", False)
