"""Worker processes change no result, and none outlives its study."""

import contextlib
import functools
import operator
import os
import pickle
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import sim
from sim import cache, games
from sim.batch import executors, processes, tasks, workers
from sim.batch.workers import Workers
from sim.report import files
from sim.studies.common import cell_checks
from sim.studies.price.formula import fitting, measurement
from tests.support import wait_until

EXAMPLES = Path(__file__).parents[2] / "examples"


def start_and_wait(pool, warm_up=tuple, start=Workers.start):
    if pool.count > 1 and not pool.is_started:
        start(pool, warm_up)
        wait_until(lambda: pool._idle.qsize() == pool.count)


@pytest.fixture(params=["spawned", "forked"])
def way(request, monkeypatch):
    if request.param == "forked" and sys.platform != "linux":
        pytest.skip("only Linux forks")
    monkeypatch.setattr(processes, "can_fork", lambda: request.param == "forked")


@pytest.fixture
def remote_calls(way, monkeypatch):
    """Studies start their workers at once, and wait for them. It lists the functions whose results came from one."""
    calls, call = [], processes.Process.call

    def noted(process, function, *arguments):
        result = call(process, function, *arguments)
        calls.extend([getattr(function, "func", function)] if arguments else [])
        return result

    monkeypatch.setattr(processes.Process, "call", noted)
    monkeypatch.setattr(Workers, "start", start_and_wait)
    for name in "_FORK_SECONDS", "_SPAWN_SECONDS":
        monkeypatch.setattr(workers, name, -1.0)
    monkeypatch.setattr(executors, "default_jobs", lambda: 2)
    monkeypatch.setattr("sim.batch.dispatch._FIRST_SPANS", 1)
    return calls


def test_a_call_that_fails_in_a_worker_is_made_here(way):
    with contextlib.closing(Workers(2, "custom")) as pool:
        assert list(pool.map(operator.call, [os.getpid])) == [os.getpid()]
        start_and_wait(pool)
        assert list(pool.map(abs, range(0, -100, -1))) == list(range(100))
        assert sorted(pool.map_unordered(abs, range(0, -100, -1))) == list(range(100))
        assert list(pool.map(functools.partial(print, flush=True), ["not a result"])) == [None]
        assert os.getpid() not in pool.map(operator.call, [os.getpid] * 10)
        for _ in range(pool.count):
            with pytest.raises(ZeroDivisionError):
                list(pool.map(functools.partial(divmod, 1), [0]))
        assert list(pool.map(operator.call, [os.getpid])) == [os.getpid()]


def test_a_worker_ends_when_it_is_closed(way):
    with contextlib.closing(Workers(2, "custom")) as pool:
        start_and_wait(pool)
        pids = [process.call(os.getpid) for process in pool._processes]
        pool.map(time.sleep, [1000])
    for each in pids:
        with pytest.raises(OSError):  # noqa: PT011 - its kind depends on the system
            os.kill(each, 0)


@pytest.mark.parametrize("start", [processes.spawned, processes.forked] if sys.platform == "linux" else [])
def test_a_worker_ends_when_its_parent_has_gone_and_holds_none_of_its_files(start):
    reading, writing = os.pipe()
    first, second = start(), start()
    os.close(writing)
    assert os.read(reading, 1) == b""
    os.close(reading)
    for process in first, second:
        assert process.call(abs, -3) == 3
        process.calls.close()
        assert process.results.read() == b""
        process.close()


def test_a_program_with_threads_of_its_own_is_not_forked():
    with ThreadPoolExecutor(1) as threads:
        assert not threads.submit(processes.can_fork).result()
        assert not Workers(2, "custom").are_forked


def test_no_worker_runs_code_that_was_edited_since_this_process_began(monkeypatch):
    monkeypatch.setattr(cache, "STARTED", -1.0)
    with contextlib.closing(Workers(2, "custom")) as pool:
        pool.start()
        assert not pool._processes


def test_workers_write_the_same_files(remote_calls, tmp_path):
    for jobs in 1, 2:
        sim.sweep("custom/firefight", "rules.turns=4..8", trials=100, jobs=jobs, out=tmp_path / str(jobs))
    for name in "summary.csv", "lines_1.png", "report.html":
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes()
    assert {tasks.run_task, files._png} <= set(remote_calls)


def test_workers_play_the_same_pairings(remote_calls):
    def priced(jobs):
        return sim.price(EXAMPLES / "mispriced.toml", budget=600, trials=2000, no_grid=True, jobs=jobs).to_dict()

    assert priced(2) == priced(1)
    assert tasks.run_task in remote_calls


def test_workers_draw_and_fit_the_same_formula(remote_calls):
    def priced(jobs):
        asked = {"budget": 600, "formula": "skill", "trials": 4000, "no_grid": True}
        return sim.price(EXAMPLES / "mispriced.toml", **asked, jobs=jobs).to_dict()

    assert priced(2) == priced(1)
    assert {measurement.plain_pairings, fitting.fit} <= set(remote_calls)


@pytest.mark.parametrize("scenario", [*games.BUILT_IN, EXAMPLES / "ashfall" / "ashfall.toml"])
@pytest.mark.filterwarnings("ignore::sim.InputWarning")
def test_a_worker_gets_the_same_scenario(scenario):
    loaded = sim.load(scenario)
    copy = pickle.loads(pickle.dumps(loaded))
    assert (copy.data, copy.spec.model_dump()) == (loaded.data, loaded.spec.model_dump())


@pytest.mark.parametrize("models", ["1..3", "2,0"])
def test_workers_check_cells_in_the_same_words(models, remote_calls, monkeypatch):
    def said(jobs):
        vary = [f"units.{unit}.models={models}", "rules.start_turn=1,2", "sides.red.rerolls=0..1"]
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", sim.InputWarning)
            try:
                found = sim.sweep(scenario, vary, trials=10, jobs=jobs).to_dict()
            except sim.InputError as error:
                found = str(error)
        return found, [str(each.message) for each in caught]

    scenario, unit = sim.load(EXAMPLES / "mispriced.toml"), "line"
    for name, seconds in ("_SAMPLE_SECONDS", -1.0), ("_BATCH_SECONDS", 0.0):
        monkeypatch.setattr(cell_checks, name, seconds)
    found, warned = said(2)
    assert (found, warned) == said(1)
    assert "models = 0" in found if models == "2,0" else "rerolls = 1" in warned[0]
    assert cell_checks._check_batch in remote_calls
