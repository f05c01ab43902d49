"""Speed and memory, as ratios to baselines that are measured in the same run.

    python experiments/benchmarks/speed.py [SECTION[=SIZE] ...]

Run it while the machine is otherwise idle. Each measurement alternates with its baseline, and the best
of several counts. Memory needs Linux or macOS. The variable ALSO names more scenario files for `battles`.
"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from targets import at_most
from yardstick import yardstick

import sim
from sim import games

EXAMPLES = Path(__file__).parents[2] / "examples"
FIREFIGHT = str(EXAMPLES / "firefight.toml")
TEN_A_SIDE = str(Path(__file__).with_name("ten-a-side.toml"))
SKILLS = ["units.musketeers.skill=1..10", "units.dragoons.skill=1..10"]
ARMOURS = ["units.musketeers.armour=1..10", "units.dragoons.armour=1..10"]


def timed(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> Callable[[], float]:
    def measure() -> float:
        start = clock()
        work()
        return clock() - start

    return measure


def best(*measures: Callable[[], float], repeats: int) -> list[float]:
    rounds = [[measure() for measure in measures] for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


def python(*arguments: str) -> int:
    """Run Python, and give its peak memory in the system's own unit."""
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed")
    return usage.ru_maxrss


def battles() -> None:
    """Whole runs on one core, with all tallies on."""
    examples = [
        str(EXAMPLES / f"{name}.toml") for name in ("firefight", "boarding-action", "mispriced", "ashfall/ashfall")
    ]
    for name in (*examples, *games.names(), "fire-and-sword/firefight", *os.environ.get("ALSO", "").split()):
        scenario, trials = sim.load(name), 100
        sim.run(scenario, trials=1)
        while timed(lambda s=scenario, n=trials: sim.run(s, trials=n, jobs=1))() < 0.4:
            trials *= 2
        run = timed(lambda s=scenario, n=trials: sim.run(s, trials=n, jobs=1), time.process_time)
        seconds, stick = best(run, lambda: yardstick(repeats=1), repeats=11)
        cost = seconds / trials / stick
        print(
            f"{scenario.name} ({scenario.game}): {cost:.4g} yardsticks a battle, or {1 / cost:.3g} times its speed "
            f"({trials / seconds:,.0f} battles a second; the yardstick takes {stick * 1e9:.0f} ns)"
        )


def advice() -> None:
    """`sim advise` on one core, with its default number of rollouts: at the start of a battle, and in mid-game."""
    for name in ("memoir44", "memoir44/landing", str(EXAMPLES / "positions" / "memoir44.toml")):
        trials = sim.advise(name, jobs=1).to_dict()["trials"]
        advise = timed(lambda s=name: sim.advise(s, jobs=1), time.process_time)
        seconds, stick = best(advise, lambda: yardstick(repeats=1), repeats=3)
        print(f"{sim.load(name).name}: {seconds / stick:.2g} yardsticks ({seconds:.1f} s; {trials:,} rollouts each)")


def cores() -> None:
    """Virtual cores may be two threads of one real core. Two separate processes show what the machine can give."""
    for name, trials in ((FIREFIGHT, 80_000_000), (str(EXAMPLES / "mispriced.toml"), 2_000_000)):
        sim.run(name, trials=1)
        runs = (timed(lambda j=jobs, s=name, n=trials: sim.run(s, trials=n, jobs=j)) for jobs in (1, 2))
        with ProcessPoolExecutor(2) as pool:
            apart = timed(lambda s=name, n=trials // 2: list(pool.map(_run_alone, [s, s], [n, n])))
            one, two, separate = best(*runs, apart, repeats=15)
        print(f"{Path(name).stem}: two cores give {one / two:.2f} times one, and two processes {one / separate:.2f}")


def _run_alone(name: str, trials: int) -> None:
    sim.run(name, trials=trials, jobs=1)


def start() -> None:
    """A whole command with a warm cache, against importing Numba and nothing else."""
    commands = [("-c", "import numba"), ("-m", "sim", "run", FIREFIGHT, "-n", "1e6"), ("-m", "sim", "check", FIREFIGHT)]
    numba, run, check = best(*(timed(lambda c=command: python(*c)) for command in commands), repeats=7)
    print(f"a million firefights: {run / numba:.2f} times `import numba` ({run:.2f} s against {numba:.2f})")
    print(f"sim check: {check / numba:.2f} times `import numba`")


def memory() -> None:
    python("-m", "sim", "run", FIREFIGHT, "-n", "1")
    few, many = (python("-m", "sim", "run", FIREFIGHT, "-n", trials) for trials in ("1e6", "1e9"))
    print(f"peak memory of 10^9 battles: {many / few:.3f} times that of 10^6")


def _stored(*command: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        python("-m", "sim", *command, "--out", folder)


def _sweep(*axes: str) -> Callable[[], float]:
    varied = [word for axis in axes for word in ("--vary", axis)]
    return timed(partial(_stored, "sweep", FIREFIGHT, *varied, "-n", "1e4", "-j", "1"))


def sweep() -> None:
    """Whole commands. The sweep stores its folder and draws its figures; the run does neither."""
    run = timed(lambda: python("-m", "sim", "run", FIREFIGHT, "-n", "1e8", "-j", "1"))
    one_run, cells = best(run, _sweep(*SKILLS, *ARMOURS), repeats=2)
    ratio, times = cells / one_run, f"{cells:.1f} s against {one_run:.1f}"
    print(f"10,000 cells of 10,000: {ratio:.2f} times one run of 10^8 ({times}); {at_most(ratio, 2)}")


def scaling() -> None:
    fewer, more = best(_sweep(*SKILLS, *ARMOURS), _sweep(*SKILLS, *ARMOURS, "units.dragoons.points=91..100"), repeats=1)
    print(f"100,000 cells: {more / fewer:.1f} times 10,000")


def compiling() -> None:
    for game in games.names():
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "sim", "run", game, "-n", "1"]
            run = partial(subprocess.run, command, env=os.environ | {"SIM_CACHE_DIR": folder}, capture_output=True)
            print(f"{game}: the first run takes {timed(partial(run, check=True))():.0f} s")


def dice() -> None:
    """Exact dice under `warhammer-40k`, start-up aside. Each is timed in a new process, in which nothing is cached."""
    for work, title in ((_sixty_dice, "the odds of 60 dice"), (_ten_a_side, "the tables of ten units a side")):
        seconds, stick = best(partial(_in_a_new_process, work), lambda: yardstick(repeats=1), repeats=3)
        print(f"{title}: {seconds / stick:,.0f} yardsticks ({seconds:.3f} s)")


def _in_a_new_process(work: Callable[[], object]) -> float:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_after_start_up, work).result()


def _after_start_up(work: Callable[[], object]) -> float:
    warnings.simplefilter("ignore", sim.InputWarning)
    sim.run(FIREFIGHT, trials=1)
    sim.odds(FIREFIGHT, "dragoons", "musketeers")
    return timed(work, time.process_time)()


def _sixty_dice() -> None:
    tags = "Sustained Hits D3, Lethal Hits, Devastating Wounds"
    gun = {"range": 36, "attacks": 6, "bs": 3, "strength": 5, "ap": -1, "damage": "d3", "tags": tags}
    shooters = {"points": 100, "models": 10, "toughness": 4, "save": 3, "weapons": {"gun": gun}}
    units = {"a": shooters, "b": shooters | {"wounds": 3, "feel_no_pain": 5}}
    sides = {"guard": {"army": {"a": 1}}, "horde": {"army": {"b": 1}}}
    sim.odds(TEN_A_SIDE, "a", "b", set={"units": units, "sides": sides})


def _ten_a_side() -> None:
    scenario = sim.load(TEN_A_SIDE)
    scenario.game_definition.prepare(scenario.spec)


SECTIONS = {
    section.__name__: section for section in (battles, advice, cores, start, memory, sweep, scaling, compiling, dice)
}

if __name__ == "__main__":
    for name, _, size in (word.partition("=") for word in sys.argv[1:] or SECTIONS):
        SECTIONS[name](*[int(size)] if size else [])
