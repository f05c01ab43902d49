"""What a battle of By Fire and Sword costs, and how its players do against each other.

    python experiments/benchmarks/fire_and_sword.py [SECTION ...]

Run `cost` while the machine is otherwise idle.
"""

import sys
import time

from speed import best, timed
from yardstick import yardstick

import sim

BATTLES = {
    "take-and-hold": 4000,
    "mirror": 4000,
    "ambush": 4000,
    "battle": 1000,
    "firefight": 100_000,
    "hussars-vs-pike": 100_000,
    "caracole": 100_000,
}


def cost() -> None:
    for name, trials in BATTLES.items():
        scenario = sim.load(f"fire-and-sword/{name}")
        sim.run(scenario, trials=1)
        run = timed(lambda s=scenario, n=trials: sim.run(s, trials=n, jobs=1), time.process_time)
        seconds, stick = best(run, lambda: yardstick(100_000, repeats=1), repeats=7)
        print(
            f"{name}: {seconds / trials / stick:.1f} yardsticks a battle, or {trials / seconds:,.0f} battles a second"
        )


def contest(player: str, opponent: str, battles: int) -> None:
    scenario, points = sim.load("fire-and-sword"), 0.0
    for ours, theirs in scenario.sides, scenario.sides[::-1]:
        players = {f"sides.{ours}.player": player, f"sides.{theirs}.player": opponent}
        outcomes = sim.run(scenario, set=players, trials=battles // 2, jobs=1).to_dict()["outcomes"]
        points += outcomes[ours]["count"] + outcomes["draw"]["count"] / 2
    print(f"{player} scores {points / battles:.2%} against {opponent}, in {battles:,} battles with sides swapped")


SECTIONS = {
    "cost": cost,
    "floor": lambda: contest("heuristic", "random", 20_000),
    "edge": lambda: contest("search", "heuristic", 2000),
}

if __name__ == "__main__":
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()
