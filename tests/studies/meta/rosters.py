"""Small games in which the good lists can be worked out, and a way to score lists that shares nothing with `meta`."""

import itertools

import numpy as np

import sim

HEAD = """
format = 1
game = "custom"
name = "Test"
[rules]
turns = 60
distance = 30
at_limit = "losses"
defaults.unit = { kind = 0, prey = -1 }
[[rules.attack]]
name = "hit"
die = 10
at_most = "2 + 2 * (attacker.prey == target.kind)"
[sides.red]
tactics = { target = "TARGET", stance = "advance" }
army = { line = 1 }
[sides.blue]
tactics = { target = "TARGET", stance = "advance" }
army = { line = 1 }
"""


def unit(points=100, wounds=4, attacks=4, **more):
    return {"points": points, "models": 1, "wounds": wounds, "weapons": {"gun": {"attacks": attacks}}} | more


def game(folder, units, target="random", **settings):
    (file := folder / "game.toml").write_text(HEAD.replace("TARGET", target))
    return sim.load(file, set={"units": units} | settings)


def circle(folder):
    """Each of three units hits the next twice as often, and a fourth is a cheap filler."""
    hunters = {"line": unit(kind=1, prey=2), "horse": unit(110, kind=2, prey=3), "bows": unit(90, kind=3, prey=1)}
    return game(folder, hunters | {"levy": unit(60, wounds=3, attacks=2)})


def every_list(scenario, budget):
    prices = {name: each.points for name, each in scenario.spec.units.items()}
    for counts in itertools.product(*(range(int(budget // points) + 1) for points in prices.values())):
        if 0 < np.dot(counts, list(prices.values())) <= budget:
            yield {name: count for name, count in zip(prices, counts, strict=True) if count}


def scores(scenario, ours, theirs, trials):
    """Of each of our lists against each of theirs, as the mean of both sides."""

    def red_scores(red, blue):
        found = sim.sweep(scenario, {"sides.red.army": red, "sides.blue.army": blue}, trials=trials, seed=99, jobs=1)
        return found.summary["score"].to_numpy().reshape(len(red), len(blue))

    return (red_scores(ours, theirs) + 1 - red_scores(theirs, ours).T) / 2
