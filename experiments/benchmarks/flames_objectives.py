"""Fits the weights by which the attacker of a Flames of War withdrawal picks an objective, and prints them.

    python experiments/benchmarks/flames_objectives.py [SCENARIOS] [--seed S]

In each drawn scenario he attacks each objective in turn. The log-odds of his wins are regressed on the terms of
`ai/attack_choice.py`, with a constant for each scenario. Copy the weights into `v2.toml` before you run the trainer.
"""

import argparse
import itertools

import numpy as np

from sim.games.flames_of_war import GAME
from sim.games.flames_of_war.ai.attack_choice import ground_terms, guard_terms, tank_share
from sim.games.flames_of_war.ai.table_view import view_of
from sim.games.flames_of_war.ai.weights import Weights
from sim.games.flames_of_war.scenario.deployment import deploy
from sim.loading.pipeline import check, overridden
from sim.training.scenarios import base_data, drawn_scenarios

ONE_SET_UP = {"deploy_vary_places": 0.0, "deploy_vary_shares": 0.0, "deploy_attack_doubt": 0.0}
FIRST_BATTLES, BATTLES = 8, 32  # for each objective. The first are only to pass over one-sided scenarios
NOT_FITTED = "deploy_attack_points"  # the first release's term, which has a step in it


def withdrawals(seed):
    for drawn in drawn_scenarios(GAME, seed, "objectives"):
        if "attacker" in drawn.sides:
            spec, _ = check(GAME, overridden(GAME, base_data(GAME), drawn.played_with(ONE_SET_UP, ONE_SET_UP)))
            if spec:
                yield spec


def aimed_at(spec, objective):
    attacker = spec.sides["attacker"]
    attacker = attacker.model_copy(update={"tactics": attacker.tactics.model_copy(update={"objective": objective})})
    return spec.model_copy(update={"sides": spec.sides | {"attacker": attacker}})


def terms_of(spec):
    (attackers, defenders), pieces = deploy(spec)
    view, tanks = view_of(spec, 0, pieces), tank_share(attackers)
    indexes = range(len(spec.objectives))
    return [ground_terms(spec, view, at, tanks) | guard_terms(spec, view, at, tanks, defenders) for at in indexes]


def samples(seed):
    """For each scenario that is not one-sided: each objective's terms, and the attacker's score there."""
    for dice, spec in enumerate(withdrawals(seed)):
        matches = [GAME.prepare(aimed_at(spec, objective)) for objective in spec.objectives]
        wins = sum(match.play(dice, BATTLES, BATTLES + FIRST_BATTLES).outcomes[0] for match in matches)
        if 1 < wins < FIRST_BATTLES * len(matches) - 1:
            yield terms_of(spec), [match.play(dice, 0, BATTLES).outcomes[0] / BATTLES for match in matches]


def fit(terms, scores):
    """Weighted least squares, on each objective's difference from the mean of its scenario."""
    scores = (scores * BATTLES + 0.5) / (BATTLES + 1)
    mean = scores.mean(axis=1, keepdims=True)
    precision = (scores * (1 - scores) + mean * (1 - mean))[..., None]
    table = np.dstack([terms, np.log((1 - scores) / scores)])
    table -= (table * precision).sum(axis=1, keepdims=True) / precision.sum(axis=1, keepdims=True)
    rows = (table * np.sqrt(precision)).reshape(-1, table.shape[-1])
    return np.linalg.lstsq(rows[:, :-1], rows[:, -1], rcond=None)[0]


def score_of(weights, terms, scores):
    return scores[np.arange(len(scores)), (terms @ weights).argmin(axis=1)].mean()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenarios", nargs="?", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    found, scores = zip(*itertools.islice(samples(options.seed), options.scenarios), strict=True)
    names = [name for name in found[0][0] if name != NOT_FITTED]
    terms, scores = np.array([[[each[name] for name in names] for each in row] for row in found]), np.array(scores)
    for name, weight in zip(names, fit(terms, scores), strict=True):
        print(f"{name} = {weight:.3f}")
    halves = slice(0, None, 2), slice(1, None, 2)
    unseen = np.mean([score_of(fit(terms[a], scores[a]), terms[b], scores[b]) for a, b in (halves, halves[::-1])])
    present = score_of([getattr(Weights.built_in("v2"), name) for name in names], terms, scores)
    print(f"He scores {scores.mean():.1%} at any objective, and {present:.1%} at the easiest by the present weights.")
    print(f"By weights that are fitted to the other half of the scenarios, he scores {unseen:.1%}.")
    print(f"At the best one in hindsight, which includes luck, he scores {scores.max(axis=1).mean():.1%}.")
