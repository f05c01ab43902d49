"""Worker processes change no result, and none outlives its study."""

import contextlib
import functools
import os
import pickle
import subprocess
import sys
import time
import warnings
from pathlib import Path

import pytest

import sim
from sim import cache
from sim.batch import executors, tasks, workers
from sim.batch.workers import Workers
from sim.studies.common import cell_checks

EXAMPLES = Path(__file__).parents[2] / "examples"


def start_and_wait(pool, warm_up, start=Workers.start):
    if not pool.is_started:
        start(pool, warm_up)
        while pool._idle.qsize() < pool.count:
            assert [process.poll() for process in pool._processes] == [None] * pool.count
            time.sleep(0.02)


@pytest.fixture
def remote_calls(monkeypatch):
    """Studies start their workers at once, and wait for them. It lists the functions whose results came from one."""
    calls, call = [], workers._call

    def noted(process, function, *arguments):
        result = call(process, function, *arguments)
        calls.extend([getattr(function, "func", function)] if arguments else [])
        return result

    monkeypatch.setattr(workers, "_call", noted)
    monkeypatch.setattr(Workers, "start", start_and_wait)
    monkeypatch.setattr(executors, "default_jobs", lambda: 2)
    monkeypatch.setattr("sim.batch.dispatch._FIRST_SPANS", 1)
    return calls


def test_a_call_that_fails_in_a_worker_is_made_here():
    with contextlib.closing(Workers(1, "custom")) as pool:
        assert pool.call(os.getpid) == os.getpid()
        start_and_wait(pool, functools.partial(print, "not a result", flush=True))
        assert pool.call(os.getpid) == pool._processes[0].pid
        with pytest.raises(ZeroDivisionError):
            pool.call(divmod, 1, 0)
        assert pool.call(os.getpid) == os.getpid()


def test_a_worker_ends_when_it_is_closed_or_its_parent_has_gone():
    with contextlib.closing(Workers(1, "custom")) as pool:
        pool.start(functools.partial(time.sleep, 1000))
    assert pool._processes[0].poll() is not None
    orphan = [sys.executable, "-c", workers._COMMAND]
    ended = subprocess.run(orphan, input=pickle.dumps((abs, (-3,))), capture_output=True, timeout=100, check=False)
    assert pickle.loads(ended.stdout) == 3


def test_no_worker_runs_code_that_was_edited_since_this_process_began(monkeypatch):
    monkeypatch.setattr(cache, "STARTED", -1.0)
    with contextlib.closing(Workers(1, "custom")) as pool:
        pool.start(os.getpid)
        assert not pool._processes


def test_workers_play_the_same_pairings(remote_calls, monkeypatch):
    def priced(jobs):
        return sim.price(EXAMPLES / "mispriced.toml", budget=600, trials=2000, no_grid=True, jobs=jobs).to_dict()

    monkeypatch.setattr(executors, "START_SECONDS", -1.0)
    assert priced(2) == priced(1)
    assert tasks.run_task in remote_calls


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
    for name, seconds in ("START_SECONDS", -1.0), ("_SAMPLE_SECONDS", -1.0), ("_BATCH_SECONDS", 0.0):
        monkeypatch.setattr(cell_checks, name, seconds)
    found, warned = said(2)
    assert (found, warned) == said(1)
    assert "models = 0" in found if models == "2,0" else "rerolls = 1" in warned[0]
    assert cell_checks._check_batch in remote_calls
