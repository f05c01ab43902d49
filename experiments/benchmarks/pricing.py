"""What `sim price` costs, and how far its intervals and verdicts can be trusted.

    python experiments/benchmarks/pricing.py [SECTION[=SEEDS] ...]

The sections are `mispriced`, `coverage` and `fair`. Run `mispriced` while the machine is otherwise idle.
"""

import sys
import time
from pathlib import Path

from yardstick import yardstick

import sim

MISPRICED = Path(__file__).parents[2] / "examples" / "mispriced.toml"


def mispriced(seeds: int = 5) -> None:
    sim.price(MISPRICED, budget=1000, trials=2, jobs=1)  # compiles, and imports
    for seed in range(seeds):
        unit, started = yardstick(), time.process_time()
        found = sim.price(MISPRICED, budget=1000, seed=seed, jobs=1).to_dict()
        seconds, fair = time.process_time() - started, {each["name"]: each["fair"] for each in found["units"]}
        print(
            f"seed {seed}: imbalance {found['before']['imbalance']:.3f} to {found['after']['imbalance']:.3f}; "
            f"line and levy {abs(fair['line'] / fair['levy'] - 1):.1%} apart; "
            f"{seconds:.1f} s, or {seconds / unit / 1e6:.1f} million yardsticks"
        )


def priced_twins(prices: list[int], seed: int) -> list[dict]:
    """Units that differ only in their points, so that each is worth the mean."""
    line = sim.load(MISPRICED).data["units"]["line"]
    twins = {f"twin{number}": line | {"points": points} for number, points in enumerate(prices)}
    settings = {"units": twins, "sides.red.army": {"twin0": 1}, "sides.blue.army": {"twin1": 1}}
    return sim.price(MISPRICED, set=settings, budget=600, trials=4000, seed=seed, jobs=1).to_dict()["units"]


def coverage(seeds: int = 100) -> None:
    units = [unit for seed in range(seeds) for unit in priced_twins([70, 90, 110, 130], seed)]
    covered = sum(unit["low"] <= 100 <= unit["high"] for unit in units)
    print(f"{covered} of {len(units)} intervals cover the planted worth ({covered / len(units):.1%})")


def fair(seeds: int = 100) -> None:
    left = sum(all(unit["new"] == 100 for unit in priced_twins([100] * 4, seed)) for seed in range(seeds))
    print(f"{left} of {seeds} studies leave a fair roster as it is")


if __name__ == "__main__":
    sections = {section.__name__: section for section in (mispriced, coverage, fair)}
    for name, _, seeds in (word.partition("=") for word in sys.argv[1:] or sections):
        sections[name](*[int(seeds)] if seeds else [])
