"""How far `sim meta` and `sim price --against best` can be trusted.

    python experiments/benchmarks/lists.py [SECTION[=SEEDS] ...]

The sections are `exhaustive`, `guns`, `steady`, `skirmish` and `ashfall`. The last two take minutes for each seed.
"""

import itertools
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np

import sim

ASHFALL = Path(__file__).parents[2] / "examples" / "ashfall" / "ashfall.toml"
NO_TACTICS = {"sides.crown.tactics": {}, "sides.rebels.tactics": {}}
FAIR = {"musketeers": 80, "veterans": 95, "pikemen": 55, "gun": 40, "cuirassiers": 65, "dragoons": 40}
"""Between random armies, as `experiments/skirmish-prices.toml` finds them."""
BALANCED = {"musketeers": 112, "veterans": 133, "pikemen": 53, "gun": 90, "cuirassiers": 69, "dragoons": 58}
"""For good lists, with the scenario's own tactics. Many lists are then about as good, which is the hardest case."""

Army = dict[str, int]


def _skirmish(prices: dict[str, int], settings: dict[str, Any]) -> sim.Scenario:
    return sim.load("custom/skirmish", set=settings | {f"units.{name}.points": cost for name, cost in prices.items()})


def _against_the_mix(scenario: sim.Scenario, lists: list[Army], found: dict[str, Any], trials: int) -> Any:
    """By `sim.sweep`, which shares no code with the search."""

    def scores(first: list[Army], second: list[Army]) -> Any:
        vary = {f"sides.{side}.army": armies for side, armies in zip(scenario.sides, (first, second), strict=True)}
        summary = sim.sweep(scenario, vary, trials=trials, seed=999, jobs=1).summary
        return summary["score"].to_numpy().reshape(len(first), len(second))

    mix, shares = ([each[key] for each in found["lists"]] for key in ("army", "share"))
    return (scores(lists, mix) + 1 - scores(mix, lists).T) / 2 @ shares


def exhaustive(seeds: int = 5, budget: int = 400) -> None:
    """Every legal list against the mix. Those that come near are played again, so that luck does not flatter them."""
    scenario = _skirmish(BALANCED, {})
    counts = itertools.product(*(range(budget // cost + 1) for cost in BALANCED.values()))
    affordable = (row for row in counts if 0 < np.dot(row, list(BALANCED.values())) <= budget)
    lists = [{name: count for name, count in zip(BALANCED, row, strict=True) if count} for row in affordable]
    for seed in range(seeds):
        found = sim.meta(scenario, budget=budget, seed=seed, jobs=1).to_dict()
        near = list(itertools.compress(lists, _against_the_mix(scenario, lists, found, 100) > 0.44))
        best = _against_the_mix(scenario, near, found, 4000).max()
        print(f"seed {seed}: the best of {len(lists)} lists scores {best:.1%} against a mix of {len(found['lists'])}")


def guns(seeds: int = 3) -> None:
    scenario = _skirmish(FAIR, NO_TACTICS)
    for seed in range(seeds):
        found = sim.meta(scenario, budget=800, seed=seed, jobs=1).to_dict()
        (score,) = _against_the_mix(scenario, [{"gun": 20}], found, 2000)
        print(
            f"seed {seed}: 20 guns score {score:.1%} against",
            [(each["army"], each["share"]) for each in found["lists"]],
        )


def steady(seeds: int = 4) -> None:
    """Each unit's share of the near-best lists, and of the mix itself, from seed to seed."""
    near_best, in_mix = [], []
    for seed in range(seeds):
        found = sim.meta(_skirmish(BALANCED, {}), budget=800, trials=4000, seed=seed, jobs=1).to_dict()
        near_best.append([unit["share"] for unit in found["units"]])
        copies = [sum(each["share"] * each["army"].get(name, 0) for each in found["lists"]) for name in BALANCED]
        in_mix.append(np.multiply(copies, list(BALANCED.values())) / 800)
        print(f"seed {seed}: shares {np.round(near_best[-1], 2)}; the best reply scores {found['reply']['score']:.1%}")
    spreads = (np.std(shares, axis=0, ddof=1).mean() for shares in (near_best, in_mix))
    print("a share's standard deviation: {:.1%} among near-best lists, {:.1%} in the mix".format(*spreads))


def _priced(scenario: str | Path, budget: int, seed: int) -> None:
    """The last row of the proof is a fresh search at the new prices."""
    started = time.process_time()
    result = sim.price(scenario, budget=budget, against="best", no_grid=True, seed=seed, jobs=1)
    print(f"seed {seed}: {time.process_time() - started:.0f} s of CPU\n{result}")


def skirmish(seeds: int = 2) -> None:
    for seed in range(seeds):
        _priced("custom/skirmish", 800, seed)


def ashfall(seeds: int = 1) -> None:
    for seed in range(seeds):
        _priced(ASHFALL, 1000, seed)


def main() -> None:
    warnings.simplefilter("ignore", sim.InputWarning)  # Ashfall has keywords that no rule reads
    sections = {section.__name__: section for section in (exhaustive, guns, steady, skirmish, ashfall)}
    for argument in sys.argv[1:] or sections:
        name, _, seeds = argument.partition("=")
        print(name)
        sections[name](*[int(seeds)] if seeds else [])


if __name__ == "__main__":
    main()
