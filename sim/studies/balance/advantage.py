"""An advantage in points: the weaker side is given more of its own units until the score reaches the target.

Units come whole, so each unit's amount lies between two armies. It is interpolated in log-odds, which grow about
linearly with points. One real purchase is then chosen, and confirmed on fresh trials.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sim.batch.job import Counts
from sim.batch.stages import Stages
from sim.loading.scenario import Scenario
from sim.studies import intervals
from sim.studies.balance.findings import TOLERANCE, Advantage, Purchase, UnitAmount
from sim.studies.balance.reinforcements import Bracket, Reinforcement, reinforcements
from sim.studies.intervals import Floats

SEARCH_SHARE, CANDIDATE_SHARE = 10, 4  # each has this many times fewer battles than the scenario as written
_BOOTSTRAP_DRAWS = 4000

Candidate = tuple[int, int]
"""The index of a reinforcement, and a number of models."""


def advantage(scenario: Scenario, stages: Stages, written: Counts, reported: int, target: float) -> Advantage | None:
    """None if the weaker side has nothing to buy.

    `written` are the outcomes of the scenario as it is, and `target` is the score wanted for the `reported` side.
    """
    score = intervals.score(written, reported)
    side = int(intervals.score(written, 0).value > (1 - target if reported else target))
    if not (choices := reinforcements(scenario, side)):
        return None
    trials, goal = int(written.sum()), math.log(target / (1 - target)) * (1 if side == reported else -1)
    brackets = _brackets(choices, stages, float(_log_odds(written, side)[0]), goal, max(trials // SEARCH_SHARE, 1))

    ends = [(index, models) for index, bracket in enumerate(brackets) for models in bracket or () if models]
    played = _play(choices, stages, "level", ends, max(trials // CANDIDATE_SHARE, 1))
    models = _interpolate(brackets, written, played, side, goal)
    amounts = models * np.array([[choice.cost(1)] for choice in choices])
    with np.errstate(divide="ignore"):
        mean = 1 / (np.array([[choice.share] for choice in choices]) / amounts).sum(axis=0)

    confirmed = None
    if ends and not score.low <= target <= score.high:
        between = [each for each in _neighbours(brackets, models[:, 0]) if each not in played]
        played |= _play(choices, stages, "between", between, max(trials // CANDIDATE_SHARE, 1))
        confirmed = _confirm(choices, stages, _nearest(choices, played, reported, target), trials, reported)
    rows = [UnitAmount(unit=c.unit, price=c.price, **_amount(draws)) for c, draws in zip(choices, amounts, strict=True)]
    stronger, weaker = scenario.sides[1 - side], scenario.sides[side]
    return Advantage(side=stronger, needed_by=weaker, purchases=rows, confirmed=confirmed, **_amount(mean))


def _brackets(
    choices: Sequence[Reinforcement], stages: Stages, start: float, goal: float, trials: int
) -> list[Bracket | None]:
    """The searches of all the units advance together, so that each stage has work for many cores."""
    searches = [choice.bracket(start, goal) for choice in choices]
    brackets: list[Bracket | None] = [None] * len(choices)
    answers: dict[int, Any] = dict.fromkeys(range(len(choices)))
    while answers:
        asked = {}
        for index, answer in answers.items():
            try:
                asked[index] = choices[index].variant(searches[index].send(answer))
            except StopIteration as end:
                brackets[index] = end.value
        outcomes = stages.outcomes("reinforce", choices[0].scenario.data, list(asked.values()), trials, shared=True)
        answers = dict(zip(asked, _log_odds(outcomes, choices[0].side)[0].tolist(), strict=True))
    return brackets


def _play(
    choices: Sequence[Reinforcement], stages: Stages, dice: str, candidates: Sequence[Candidate], trials: int
) -> dict[Candidate, Counts]:
    variants = [choices[index].variant(models) for index, models in candidates]
    outcomes = stages.outcomes(dice, choices[0].scenario.data, variants, trials, shared=False)
    return dict(zip(candidates, outcomes, strict=True))


def _interpolate(
    brackets: Sequence[Bracket | None], written: Counts, played: Mapping[Candidate, Counts], side: int, goal: float
) -> Floats:
    """The models needed, by unit and draw. Draw 0 is the estimate, and the rest are a parametric bootstrap."""
    centres, errors = _log_odds(np.vstack([written, *played.values()]), side)
    noise = np.random.default_rng(0).standard_normal((_BOOTSTRAP_DRAWS, len(centres)))
    odds = dict(zip([None, *played], (centres + errors * np.vstack([0 * centres, noise])).T, strict=True))
    needed = np.full((len(brackets), _BOOTSTRAP_DRAWS + 1), np.inf)
    for index, bracket in enumerate(brackets):
        if bracket:
            below, above = (odds[(index, models) if models else None] for models in bracket)
            fraction = np.divide(goal - below, above - below, out=needed[index].copy(), where=above > below)
            needed[index] = (bracket[0] + fraction * (bracket[1] - bracket[0])).clip(min=0)
    return needed


def _neighbours(brackets: Sequence[Bracket | None], needed: Floats) -> list[Candidate]:
    """The whole numbers of models on both sides of each estimate, where they lie inside its bracket."""
    return [
        (index, models)
        for index, (bracket, estimate) in enumerate(zip(brackets, needed.tolist(), strict=True))
        if bracket
        for models in range(bracket[0] + 1, bracket[1])
        if abs(models - estimate) < 1
    ]


def _nearest(
    choices: Sequence[Reinforcement], played: Mapping[Candidate, Counts], reported: int, target: float
) -> Candidate:
    """The purchase nearest to the target. Whole units are preferred if they come within the tolerance of it."""
    misses = {key: abs(intervals.score(row, reported).value - target) for key, row in played.items() if row.any()}
    whole = [key for key, miss in misses.items() if key[1] % choices[key[0]].models == 0 and miss <= TOLERANCE]
    return min(whole or misses, key=lambda key: float(misses[key]))


def _confirm(choices: Sequence[Reinforcement], stages: Stages, best: Candidate, trials: int, reported: int) -> Purchase:
    """On fresh trials, since the purchase was chosen for its score in the earlier ones."""
    choice, bought = choices[best[0]], best[1]
    score, low, high = map(float, intervals.score(_play(choices, stages, "purchase", [best], trials)[best], reported))
    (units, models), points = divmod(bought, choice.models), choice.cost(bought)
    return Purchase(
        score=score, low=low, high=high, unit=choice.unit, units=units, models=models, points=points, trials=trials
    )


def _log_odds(outcomes: Counts, side: int) -> tuple[Floats, Floats]:
    """With its standard error. Half a win and half a loss are added, so that it is finite."""
    trials, estimate = outcomes.sum(axis=-1), intervals.score(outcomes, side)
    centre, low, high = (np.log((trials * each + 0.5) / (trials * (1 - each) + 0.5)) for each in estimate)
    return centre, (high - low) / (2 * intervals.critical_value())


def _amount(draws: Floats) -> dict[str, float | None]:
    low, high = np.quantile(draws[1:], [0.025, 0.975], method="nearest")
    figures = {"points": draws[0], "low": min(low, draws[0]), "high": max(high, draws[0])}
    return {key: float(value) if np.isfinite(value) else None for key, value in figures.items()}
