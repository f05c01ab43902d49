"""What `sim price` costs, and how far its intervals and verdicts can be trusted.

    python experiments/benchmarks/pricing.py [SECTION[=SIZE] ...]

`cost`, `games` and `roster` measure speed, so run them while the machine is otherwise idle. Their size is the
trials, or the units of the shorter roster. `mispriced`, `coverage` and `fair` judge the prices, over so many seeds.
"""

import functools
import gc
import importlib
import random
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from targets import at_most

import sim
from sim.batch import dispatch, executors, stages

T = TypeVar("T")

EXAMPLES = Path(__file__).parents[2] / "examples"
MISPRICED, ASHFALL = EXAMPLES / "mispriced.toml", EXAMPLES / "ashfall" / "ashfall.toml"


class Cost(NamedTuple):
    """In seconds of CPU."""

    total: float
    battles: float  # inside the game's kernels
    in_tasks: float  # the rest is serial
    played: int  # battles

    def __str__(self) -> str:
        preparing, serial = (self.in_tasks - self.battles) / self.total, 1 - self.in_tasks / self.total
        parts = f"{self.total:.1f} s against {self.battles:.2f}; {preparing:.0%} preparing, {serial:.0%} serial"
        return f"{self.total / self.battles:.2f} times its battles ({parts})"


def _stopwatch(module: Any, name: str) -> list[float]:
    """Has a module's function add the CPU time of each call to the list."""
    function, seconds = getattr(module, name), []

    def timed(*arguments: Any) -> Any:
        started = time.thread_time()
        result = function(*arguments)
        seconds.append(time.thread_time() - started)
        return result

    timed.takes_a_queue = True
    setattr(module, name, timed)
    return seconds


def _start_up(scenario: str | Path) -> str:
    """Importing, and loading the compiled code, which no figure includes. It gives the game's name."""
    for module in ("joblib", "scipy.optimize", "scipy.special"):
        importlib.import_module(module)
    warnings.simplefilter("ignore", sim.InputWarning)  # Ashfall has keywords that no rule reads
    gc.set_threshold(50_000)  # as the command does
    stages.say = lambda _: None
    _ = sim.compile(game := sim.load(scenario).game), sim.price
    return game


def _cost(scenario: str | Path, **options: Any) -> Cost:
    build_state = importlib.import_module(f"sim.games.{_start_up(scenario).replace('-', '_')}.scenario.build_state")
    battles = _stopwatch(build_state, "play_trials")
    in_tasks = _stopwatch(dispatch, "run_task"), _stopwatch(executors, "run_task")
    started = time.process_time()
    result = sim.price(scenario, jobs=1, **options)
    played = sum(stage.newly_played for _, stage in result._accumulators)
    return Cost(time.process_time() - started, sum(battles), sum(map(sum, in_tasks)), played)


def measured(measure: Callable[..., T], scenario: str | Path, at_once: int = 1, **options: Any) -> list[T]:
    """Of so many copies of a study, each in a process of its own, so that no table is cached."""
    with ProcessPoolExecutor(at_once, get_context("spawn")) as pool:
        return list(pool.map(functools.partial(measure, **options), [scenario] * at_once))


def cost(trials: int | None = None) -> None:
    """Whole studies, by default with their own numbers of battles."""
    for scenario, limit, options in (MISPRICED, 3, {"budget": 1000}), ("napoleon", 1.5, {}), (ASHFALL, 1.5, {}):
        (found,) = measured(_cost, scenario, trials=trials, **options)
        print(f"pricing {Path(scenario).stem}: {found}; {at_most(found.total / found.battles, limit)}")


def games(trials: int = 6400) -> None:
    for game in ("memoir44", "fire-and-sword", "flames-of-war"):
        print(f"pricing {game}: {measured(_cost, game, trials=trials)[0]}")


def _random_units(count: int) -> dict[str, Any]:
    """For the rules of `mispriced.toml`, at prices that are roughly right."""
    rng, units = random.Random(count), {}
    for number in range(count):
        models, skill, armour, power = rng.randint(5, 12), rng.randint(3, 6), rng.randint(1, 6), rng.randint(0, 3)
        points = round(models * (skill * (7 + power) * (8 + armour)) ** 0.5 / 1.7)
        stats = {"models": models, "skill": skill, "armour": armour, "weapons": {"gun": {"power": power}}}
        units[f"unit{number}"] = {"points": points, **stats}
    army = {"unit0": 1, "unit1": 1}
    return {"units": units, "sides.red.army": army, "sides.blue.army": army}


def roster(units: int = 18) -> None:
    sizes = units, 10 * units
    (few,), (many,) = (measured(_cost, MISPRICED, set=_random_units(n), budget=1000, no_grid=True) for n in sizes)
    battles = f"{many.played / few.played:.1f} times the battles take {many.battles / few.battles:.1f} times as long"
    ratio, parts = many.total / few.total, f"{many.total:.1f} s against {few.total:.1f}; {battles}"
    print(f"pricing {sizes[1]} units without the grid: {ratio:.1f} times {units} ({parts}); {at_most(ratio, 12)}")


def mispriced(seeds: int = 5) -> None:
    for seed in range(seeds):
        found = sim.price(MISPRICED, budget=1000, seed=seed, jobs=1).to_dict()
        fair = {each["name"]: each["fair"] for each in found["units"]}
        print(
            f"seed {seed}: imbalance {found['before']['imbalance']:.3f} to {found['after']['imbalance']:.3f}; "
            f"line and levy {abs(fair['line'] / fair['levy'] - 1):.1%} apart"
        )


def priced_twins(prices: list[int], seed: int) -> list[dict]:
    """Units that differ only in their points, so that each is worth the mean."""
    line = sim.load(MISPRICED).data["units"]["line"]
    twins = {f"twin{number}": line | {"points": points} for number, points in enumerate(prices)}
    settings = {"units": twins, "sides.red.army": {"twin0": 2}, "sides.blue.army": {"twin1": 2}}
    return sim.price(MISPRICED, set=settings, budget=600, trials=4000, seed=seed, jobs=1).to_dict()["units"]


def coverage(seeds: int = 100) -> None:
    units = [unit for seed in range(seeds) for unit in priced_twins([70, 90, 110, 130], seed)]
    covered = sum(unit["low"] <= 100 <= unit["high"] for unit in units)
    print(f"{covered} of {len(units)} intervals cover the planted worth ({covered / len(units):.1%})")


def fair(seeds: int = 100) -> None:
    left = sum(all(unit["new"] == 100 for unit in priced_twins([100] * 4, seed)) for seed in range(seeds))
    print(f"{left} of {seeds} studies leave a fair roster as it is")


if __name__ == "__main__":
    sections = {section.__name__: section for section in (cost, games, roster, mispriced, coverage, fair)}
    for name, _, size in (word.partition("=") for word in sys.argv[1:] or sections):
        sections[name](*[int(size)] if size else [])
