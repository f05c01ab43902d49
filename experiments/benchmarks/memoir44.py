"""How Memoir '44's players do in the 16 standard scenarios, and what a battle costs.

    python experiments/benchmarks/memoir44.py FOLDER [SECTION[=BATTLES] ...]

FOLDER holds the scenarios' .m44 files, which are the publisher's and are not shipped. BATTLES is the number for each
scenario and pair of players. Run `cost` while the machine is otherwise idle.
"""

import sys
import time
import warnings
from pathlib import Path

from speed import best, timed
from yardstick import yardstick

import sim
from sim.loading.scenario import Scenario

SIDES = ("allies", "axis")


def standard_scenarios(folder: str) -> list[Scenario]:
    """Any other editor file is refused, or loads with a warning."""
    found = []
    for file in sorted(Path(folder).glob("*.m44")):
        with warnings.catch_warnings(action="error", category=sim.InputWarning):
            try:
                found.append(sim.load(file))
            except (sim.InputError, sim.InputWarning):
                print(f"{file.name} is not a standard scenario", file=sys.stderr)
    return found


def played(scenario: Scenario, players: tuple[str, str], battles: int, jobs: int | None = None) -> dict:
    settings = {f"sides.{side}.player": player for side, player in zip(SIDES, players, strict=True)}
    return sim.run(scenario, set=settings, trials=battles, jobs=jobs).to_dict()


def rates(scenarios: list[Scenario], player: str, battles: int) -> None:
    for scenario in scenarios:
        run = played(scenario, (player, player), battles)
        allies, capped = run["outcomes"]["allies"], run["endings"]["turn_limit"]
        print(
            f"{scenario.name}: the Allies win {allies['rate']:.1%} ({allies['low']:.1%} to {allies['high']:.1%}) "
            f"with {player} players, in {run['turns']['mean']:.1f} turns; {capped} of {battles} reach the turn limit"
        )


def contest(scenarios: list[Scenario], player: str, opponent: str, battles: int) -> None:
    points = 0.0
    for scenario in scenarios:
        for side, players in zip(SIDES, [(player, opponent), (opponent, player)], strict=True):
            outcomes = played(scenario, players, battles)["outcomes"]
            points += outcomes[side]["count"] + outcomes["draw"]["count"] / 2
    total = 2 * len(scenarios) * battles
    score = points / total
    margin = 1.96 * (score * (1 - score) / total) ** 0.5
    print(f"{player} scores {score:.2%} ± {margin:.2%} against {opponent}, in {total:,} battles")


def cost(scenarios: list[Scenario], battles: int) -> None:
    scenario = next(scenario for scenario in scenarios if scenario.spec.sides["allies"].paradrop.units)
    searches = max(battles // 500, 1)
    played(scenario, ("heuristic", "heuristic"), 1)
    heuristic, search, stick = best(
        timed(lambda: played(scenario, ("heuristic", "heuristic"), battles, jobs=1), time.process_time),
        timed(lambda: played(scenario, ("search", "search"), searches, jobs=1), time.process_time),
        lambda: yardstick(repeats=1),
        repeats=5,
    )
    heuristic, search = heuristic / battles, search / searches
    print(f"{scenario.name}: {heuristic / stick:.0f} yardsticks a battle, or {1 / heuristic:,.0f} battles a second")
    print(f"With search on both sides, a battle costs as much as {search / heuristic:.0f} of those")


SECTIONS = {
    "heuristic": (lambda scenarios, battles: rates(scenarios, "heuristic", battles), 10_000),
    "search": (lambda scenarios, battles: rates(scenarios, "search", battles), 2000),
    "floor": (lambda scenarios, battles: contest(scenarios, "heuristic", "random", battles), 250),
    "edge": (lambda scenarios, battles: contest(scenarios, "search", "heuristic", battles), 200),
    "cost": (cost, 20_000),
}

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    standard = standard_scenarios(sys.argv[1])
    for section in sys.argv[2:] or SECTIONS:
        name, _, number = section.partition("=")
        measure, usual = SECTIONS[name]
        measure(standard, int(number or usual))
