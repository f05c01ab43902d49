"""How the players of Flames of War do, and what a battle costs.

    python experiments/benchmarks/flames_of_war.py [SECTION[=BATTLES] ...]

BATTLES is the number for each scenario and pair of players. Run `cost` while the machine is otherwise idle.
"""

import sys
import time

from speed import best, timed
from yardstick import yardstick

import sim

DEFAULT = "fighting-withdrawal"
SCENARIOS = DEFAULT, "tank-attack", "no-mans-land", "mirror", "tank-duel"


def score(name: str, players: tuple[str, str], battles: int, jobs: int | None = None) -> float:
    """The first side's."""
    scenario = sim.load(f"flames-of-war/{name}")
    settings = {f"sides.{side}.player": player for side, player in zip(scenario.sides, players, strict=True)}
    outcomes = sim.run(scenario, set=settings, trials=battles, jobs=jobs).to_dict()["outcomes"]
    return outcomes[scenario.sides[0]]["rate"] + outcomes["draw"]["rate"] / 2


def rates(battles: int) -> None:
    for name in SCENARIOS:
        print(f"{name}: the first side scores {score(name, ('heuristic', 'heuristic'), battles):.1%}")


def contest(name: str, player: str, opponent: str, battles: int) -> None:
    first, second = score(name, (player, opponent), battles), 1 - score(name, (opponent, player), battles)
    print(
        f"{name}: {player} scores {(first + second) / 2:.1%} against {opponent} in {2 * battles:,} battles "
        f"({first:.1%} as the first side, {second:.1%} as the second)"
    )


def floor(battles: int) -> None:
    for name in SCENARIOS:
        contest(name, "heuristic", "random", battles)


def edge(battles: int) -> None:
    contest(DEFAULT, "search", "heuristic", battles)


def cost(battles: int) -> None:
    scenario = sim.load(f"flames-of-war/{DEFAULT}")
    sim.run(scenario, trials=1)
    run = timed(lambda: sim.run(scenario, trials=battles, jobs=1), time.process_time)
    seconds, stick = best(run, lambda: yardstick(repeats=1), repeats=5)
    print(
        f"{DEFAULT}: {seconds / battles / stick:.0f} yardsticks a battle, or {battles / seconds:,.0f} battles a second"
    )


SECTIONS = {"rates": (rates, 10_000), "floor": (floor, 1000), "edge": (edge, 1000), "cost": (cost, 5000)}

if __name__ == "__main__":
    for section in sys.argv[1:] or SECTIONS:
        title, _, number = section.partition("=")
        measure, usual = SECTIONS[title]
        measure(int(number or usual))
