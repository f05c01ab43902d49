"""Helpers that many tests share."""

import contextlib
import math
import re
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path

import pytest

import sim

ROOT = Path(__file__).parents[1]
FIREFIGHT, BOARDING, MISPRICED = (
    str(ROOT / "examples" / f"{name}.toml") for name in ("firefight", "boarding-action", "mispriced")
)
SIM = [sys.executable, "-m", "sim"]

SIGMAS = 4.5
"""A correct figure strays this far about once in 150,000 comparisons."""

HIT_ON_4 = {"name": "hit", "die": 6, "at_least": 4}
ALWAYS = {"name": "hit", "die": 6, "at_least": 1}


def custom(units, red=None, blue=None, **rules):
    """A custom scenario. By default the first unit fights the last, and every attack hits."""
    sides = {
        "red": {"army": {next(iter(units)): 1}} | (red or {}),
        "blue": {"army": {list(units)[-1]: 1}} | (blue or {}),
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sim.InputWarning)
        return sim.load(FIREFIGHT, set={"rules": {"attack": [ALWAYS]} | rules, "units": units, "sides": sides})


def unit(models=10, weapon=None, **values):
    """With no weapon it cannot attack."""
    return {"points": 100, "models": models, "weapons": {} if weapon is None else {"gun": weapon}} | values


def assert_rate(count, trials, chance):
    """One count is allowed besides, since the normal approximation is poor for rare events."""
    assert abs(count - trials * chance) <= SIGMAS * math.sqrt(trials * chance * (1 - chance)) + (0 < chance < 1)


def refusal(call, *arguments, **keywords):
    """The message of the InputError that a call raises."""
    with pytest.raises(sim.InputError) as caught:
        call(*arguments, **keywords)
    return str(caught.value)


def command(*arguments, status=0, **keywords):
    done = subprocess.run([*SIM, *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=600, **keywords)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


@contextlib.contextmanager
def started(*arguments, **keywords):
    """A process that is killed, if it is still running, when the block ends."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(list(map(str, arguments)), **(pipes | keywords)) as process:
        try:
            yield process
        finally:
            process.kill()


def default_signals():
    """For `preexec_fn`. The tests themselves may be running in the background, or under nohup."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def parts_in(folder):
    return sorted(Path(folder).glob("tallies/[!.]*.npz"))


def without_luck(line):
    """A line of the viewer's log, less an attack's expected and actual result."""
    return re.sub(r" \([^(]*xpected [^(]*\)$", "", line)
