"""How good a game's players are, on scenarios that training never sees.

    python experiments/benchmarks/players.py GAME [SECTION[=BATTLES] ...] [--files FILE ...] [--only NAME ...] [-j N]

It plays the built-in scenarios or the --files, or with --folder the .m44 files there that give no warning. The 16
standard Memoir '44 scenarios are the publisher's, and are not shipped. BATTLES is the number for each scenario and
side. Run `cost` and `budget` while the machine is otherwise idle.
"""

import argparse
import time
import warnings
from pathlib import Path
from statistics import fmean

import numpy as np
from speed import best, timed
from yardstick import yardstick

import sim
from sim import games
from sim.engine.tallies import DRAWN
from sim.loading.files import built_in
from sim.loading.weights_files import weights_model
from sim.training import value_fit

FIRST_RELEASE = {"weights": "v1"}
SEARCH = {"player": "search"}
BUDGET = 0.2
"""The share of the first release's cost at which `budget` plays search."""

jobs = None


def of_side(side, keys):
    return {f"sides.{side}.{key}": value for key, value in keys.items()}


def score(scenario, side, settings, battles):
    return sim.run(scenario, set=settings, side=side, trials=battles, jobs=jobs).to_dict()["score"]


def contest(scenarios, player, opponent, battles, title):
    """The player takes each side in turn. The margin is that of the sampled battles, at its widest."""
    means = []
    for scenario in scenarios:
        both = scenario.sides, scenario.sides[::-1]
        scores = [score(scenario, a, of_side(a, player) | of_side(b, opponent), battles) for a, b in both]
        means.append(fmean(scores))
        print(f"  {scenario.name}: {means[-1]:.1%} ({scores[0]:.1%} and {scores[1]:.1%} by side)", flush=True)
    total = 2 * battles * len(scenarios)
    print(f"{title}: {fmean(means):.1%} ± {0.98 / total**0.5:.1%}, in {total:,} battles")


def rates(scenarios, battles):
    """The first side's score with the default players, and as the first release played it."""
    for scenario in scenarios:
        first = scenario.sides[0]
        can_list = hasattr(scenario.spec.sides[first].tactics, "deployment")
        keys = FIRST_RELEASE | ({"tactics.deployment": "listed"} if can_list else {})
        old = of_side(first, keys) | of_side(scenario.sides[1], keys)
        now, then = (score(scenario, first, settings, battles) for settings in ({}, old))
        print(f"  {scenario.name}: {first} {now:.1%}; with v1 and listed on both sides, {then:.1%}", flush=True)


def v1(scenarios, battles):
    contest(scenarios, {}, FIRST_RELEASE, battles, "The heuristic against v1")


def random(scenarios, battles):
    contest(scenarios, {}, {"player": "random"}, battles, "The heuristic against random")


def search(scenarios, battles):
    contest(scenarios, SEARCH, {}, battles, "Search against the heuristic")


def budget(scenarios, battles):
    """Search, at the `effort` that costs a fifth of the first release's search, plays against that."""

    def seconds(keys):
        def play():
            for each in scenarios:
                settings = of_side(each.sides[0], keys) | of_side(each.sides[1], keys)
                sim.run(each, set=settings, trials=max(battles // 25, 2), jobs=1)

        return timed(play, time.process_time)()

    sim.run(scenarios[0], trials=1)
    old, effort = seconds(SEARCH | FIRST_RELEASE), 1.0
    print(f"  At effort 1, search costs {(share := seconds(SEARCH) / old):.2f} of v1's")
    for _ in range(3):  # the cost is not quite in proportion to the effort
        if share > BUDGET:
            effort *= 0.95 * BUDGET / share
            share = seconds(SEARCH | {"effort": effort}) / old
    title = f"Search at effort {effort:.2g}, which costs {share:.2f} of v1's search, against that"
    contest(scenarios, SEARCH | {"effort": effort}, SEARCH | FIRST_RELEASE, battles, title)


def tune(scenarios, battles):
    """What `sim tune` gains each side, as confirmed on fresh battles."""
    gains = []
    for scenario in scenarios:
        for side in scenario.sides:
            found = sim.tune(scenario, side=side, trials=battles, jobs=jobs).to_dict()
            gains.append(100 * found["difference"])
            changes = {path.rpartition(".")[2]: value for path, value in found["changes"].items()}
            margin = 100 * (found["difference_high"] - found["difference"])
            print(f"  {scenario.name}, {side}: {gains[-1]:+.1f} ± {margin:.1f} with {changes}", flush=True)
    print(f"Tuning gains {fmean(gains):.1f} points on average, and at most {max(gains):.1f}")


def free(scenarios, battles):
    """Each side gets one more of each unit that the game lets it have."""
    changes = []
    for scenario in scenarios:
        for side, table in scenario.spec.sides.items():
            usual, found = score(scenario, side, {}, battles), {}
            for kind in scenario.spec.units:
                try:
                    more = {f"sides.{side}.army.{kind}": table.army.get(kind, 0) + 1}
                    found[kind] = 100 * (score(scenario, side, more, battles) - usual)
                except sim.InputError:
                    continue
            worst = ", ".join(f"{kind} {found[kind]:+.1f}" for kind in sorted(found, key=found.get)[:3])
            print(f"  {scenario.name}, {side} at {usual:.1%}: the least useful of {len(found)} are {worst}", flush=True)
            changes += found.values()
    margin = 98 * (2 / battles) ** 0.5
    print(f"{sum(change < -2 for change in changes)} of {len(changes)} cost over 2 points, each ± {margin:.1f} at most")


def order(scenarios, battles):
    """Each army is written backwards."""
    for scenario in scenarios:
        armies = {f"sides.{name}.army": dict(reversed(side.army.items())) for name, side in scenario.spec.sides.items()}
        usual, backwards = (score(scenario, scenario.sides[0], settings, battles) for settings in ({}, armies))
        print(f"  {scenario.name}: {usual:.2%}, and backwards {backwards:.2%}", flush=True)


def weights(scenarios, battles):
    """What halving or doubling one weight gains against the default player, over both sides of every scenario."""
    game = scenarios[0].game_definition
    model = weights_model(game)
    usual, limits = model.built_in(model.default), model.model_json_schema()["properties"]

    def mean_score(changes):
        scores = []
        for spec in (scenario.spec for scenario in scenarios):
            for index, (name, side) in enumerate(spec.sides.items()):
                sides = spec.sides | {name: side.model_copy(update={"weights": model.model_validate(changes)})}
                outcomes = game.prepare(spec.model_copy(update={"sides": sides})).play(0, 0, battles).outcomes
                scores.append((outcomes[index] + outcomes[DRAWN] / 2) / battles)
        return fmean(scores)

    gains = {}
    for name in model.trained_names():
        for factor in 0.5, 2:
            changed = min(max(factor * getattr(usual, name), limits[name]["minimum"]), limits[name]["maximum"])
            gains[f"{name} times {factor}"] = 100 * (mean_score({name: changed}) - 0.5)
    ranked, margin = sorted(gains, key=gains.get), 98 / (2 * battles * len(scenarios)) ** 0.5
    for title, changes in ("best", ranked[:-6:-1]), ("worst", ranked[:5]):
        print(f"  The {title}: {', '.join(f'{change} {gains[change]:+.1f}' for change in changes)}")
    print(f"Of {len(gains)} changes, the best gains {max(gains.values()):.1f} points, each ± {margin:.1f} at most")


def value(scenarios, battles):
    """Over the position before each decision, from both sides' views."""
    game = scenarios[0].game_definition
    model = weights_model(game)
    sample = value_fit.sample_positions(game, model, (scenario.spec for scenario in scenarios), battles, seed=0)
    for name in dict.fromkeys([model.default, "v1"]):
        brier, gap = value_fit.calibration(model.built_in(name), sample)
        print(f"{name}: a Brier score of {brier:.4f}; in its worst tenth, the value is {100 * gap:.1f} points off")
    print(f"Always guessing a half scores {np.mean((sample.scores - 0.5) ** 2):.4f}")


def cost(scenarios, battles):
    for scenario in scenarios:
        sim.run(scenario, trials=1)
        run = timed(lambda s=scenario: sim.run(s, trials=battles, jobs=1), time.process_time)
        seconds, stick = best(run, lambda: yardstick(100_000, repeats=1), repeats=3)
        print(f"  {scenario.name}: {seconds / battles / stick:.1f} yardsticks a battle", flush=True)


USUAL_BATTLES = {rates: 10_000, v1: 2000, random: 500, search: 250, budget: 250, tune: 10_000, free: 4000}
USUAL_BATTLES |= {order: 1000, weights: 500, value: 2000, cost: 4000}
SECTIONS = {section.__name__: section for section in USUAL_BATTLES}


def scenarios_in(folder):
    for file in sorted(folder.glob("*.m44")):
        with warnings.catch_warnings(action="error", category=sim.InputWarning):
            try:
                yield file.stem, sim.load(file)
            except (sim.InputError, sim.InputWarning):
                continue


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game", choices=games.names())
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--files", nargs="+", type=Path, help="scenario files to play instead")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="just these scenarios")
    parser.add_argument("-j", "--jobs", type=int)
    options = parser.parse_args()
    jobs = options.jobs
    warnings.simplefilter("ignore", sim.InputWarning)
    files = built_in(games.find(options.game)).items()
    named = scenarios_in(options.folder) if options.folder else ((name, sim.load(file)) for name, file in files)
    named = ((file.stem, sim.load(file)) for file in options.files) if options.files else named
    chosen = [scenario for name, scenario in named if not options.only or name in options.only]
    has_one_set = weights_model(games.find(options.game)).default == "v1"
    usual = [name for name in SECTIONS if not (has_one_set and name in ("v1", "budget"))]
    for section in options.sections or usual:
        name, _, number = section.partition("=")
        print(f"{name}:")
        SECTIONS[name](chosen, int(number or USUAL_BATTLES[SECTIONS[name]]))
