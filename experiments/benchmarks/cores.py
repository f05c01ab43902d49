"""How much of two cores each kind of study uses, against two copies of it at once, each on one core.

    python experiments/benchmarks/cores.py [STUDY[=TRIALS] ...]

Run it while the machine is otherwise idle. Each is a whole command, start-up included. Unless its trials are given,
they are raised until it takes over 20 s on one core. A study takes about 35 s to measure, or more if they are raised.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
LEAST_SHARE, LEAST_SECONDS = 0.9, 20

_STATS = " ".join(f"--vary units.{u}.{key}=1..10" for key in ("skill", "armour") for u in ("musketeers", "dragoons"))
STUDIES = {  # the command, and its trials
    "sweep": (f"sweep examples/firefight.toml {_STATS} --vary units.dragoons.points=91..94 --out OUT", 10_000),
    "compare": ("compare examples/mispriced.toml --vary units.line.skill=3..8 --out OUT", 2_300_000),
    "balance": ("balance custom/skirmish", 800_000),
    "tune": ("tune custom/skirmish --both", 450_000),
    "advise": ("advise memoir44", 8000),
    "playtests": ("playtests custom/skirmish examples/playtests.csv", 80_000),
    "price": ("price napoleon", 90_000),
    "ashfall": ("price examples/ashfall/ashfall.toml", 16_000),
    "formula": ("price examples/mispriced.toml --budget 1000 --formula all", 160_000),
    "best": ("price custom/skirmish --against best", 30_000),
    "meta": ("meta custom/skirmish", 350_000),
}


def timed(command: str, jobs: int, copies: int) -> tuple[float, float]:
    """The seconds on the clock, and those of CPU, for so many copies at once."""
    with tempfile.TemporaryDirectory() as folder:
        started, before = time.perf_counter(), os.times()
        processes = []
        for copy in range(copies):
            words = [str(Path(folder, str(copy))) if word == "OUT" else word for word in shlex.split(command)]
            whole = [sys.executable, "-m", "sim", *words, "-j", str(jobs)]
            processes.append(subprocess.Popen(whole, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        if {process.wait() for process in processes} != {0}:
            raise RuntimeError(f"sim {command} failed")
        seconds, after = time.perf_counter() - started, os.times()
    return seconds, after.children_user + after.children_system - before.children_user - before.children_system


def measure(name: str, trials: str = "") -> None:
    command, usual = STUDIES[name]
    count = int(trials or usual)
    while True:
        together, cpu = timed(f"{command} -n {count}", jobs=2, copies=1)
        if trials or cpu > 1.1 * LEAST_SECONDS:
            break
        count = round(count * (1.25 * LEAST_SECONDS / cpu) ** 1.5)  # part of its time does not grow with the trials
    apart, cpu_apart = timed(f"{command} -n {count}", jobs=1, copies=2)
    share = apart / 2 / together
    verdict = f"the target of {LEAST_SHARE:.0%} is {'met' if share >= LEAST_SHARE else 'MISSED'}"
    print(
        f"{name}={count}: two cores give {share:.0%} of what two processes can "
        f"({together:.1f} s against {apart:.1f} for two studies; "
        f"{1 - cpu / 2 / together:.0%} idle, {2 * cpu / cpu_apart - 1:+.0%} CPU); "
        f"{verdict if apart > LEAST_SECONDS else f'the target is for studies of over {LEAST_SECONDS} s'}",
        flush=True,
    )


if __name__ == "__main__":
    for word in sys.argv[1:] or STUDIES:
        measure(*word.split("="))
