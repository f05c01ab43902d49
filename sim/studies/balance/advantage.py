"""An advantage in points: the weaker side is given more of its own units until the score reaches the target.

Units are indivisible, so each unit's amount lies between two armies. It is interpolated in log-odds, which grow about
linearly with points. The search then goes on down to single models, and the real purchase that comes nearest to the
target is confirmed on fresh trials.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sim.batch.job import Counts
from sim.batch.stages import Stages
from sim.loading.scenario import Scenario
from sim.studies.balance.findings import TOLERANCE, Advantage, Purchase, UnitAmount
from sim.studies.balance.reinforcements import Bracket, Reinforcement, Search, narrowed, reinforcements
from sim.studies.common.drawn_battles import share_drawn
from sim.studies.common.records import score_fields
from sim.studies.stats import intervals
from sim.studies.stats.intervals import Floats

SEARCH_SHARE, CANDIDATE_SHARE = 10, 4  # each has this many times fewer battles than the scenario as written
_REPLICATES = 4000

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
    search_trials, candidate_trials = max(trials // SEARCH_SHARE, 1), max(trials // CANDIDATE_SHARE, 1)
    start = float(_log_odds(written, side)[0])
    brackets = _search(choices, stages, [choice.bracket(start, goal) for choice in choices], search_trials)

    played = _play(choices, stages, "level", _ends(brackets), candidate_trials)
    models = _interpolate(brackets, written, played, side, goal)
    amounts = models * np.array([[choice.cost(1)] for choice in choices])
    with np.errstate(divide="ignore"):
        mean = 1 / (np.array([[choice.share] for choice in choices]) / amounts).sum(axis=0)

    confirmed, nearest = None, dict[int, Purchase]()
    if played and not score.low <= target <= score.high:
        closer = _ends(_search(choices, stages, [narrowed(bracket, goal) for bracket in brackets], search_trials))
        played |= _play(choices, stages, "closer", [each for each in closer if each not in played], candidate_trials)
        purchases = {key: _purchase(choices, key, row, reported) for key, row in played.items() if row.any()}
        ranked = sorted(purchases, key=lambda key: _rank(purchases[key], target))
        nearest = {key[0]: purchases[key] for key in reversed(ranked)}
        best = ranked[0]  # it was chosen for its score, so only fresh trials give that without bias
        confirmed = _purchase(choices, best, _play(choices, stages, "purchase", [best], trials)[best], reported)
        nearest[best[0]] = confirmed
    rows = [
        UnitAmount(unit=choice.unit, price=choice.price, nearest=nearest.get(index), **_amount(amounts[index]))
        for index, choice in enumerate(choices)
    ]
    stronger, weaker = scenario.sides[1 - side], scenario.sides[side]
    return Advantage(side=stronger, needed_by=weaker, purchases=rows, confirmed=confirmed, **_amount(mean))


def _search(
    choices: Sequence[Reinforcement], stages: Stages, searches: Sequence[Search], trials: int
) -> list[Bracket | None]:
    """The searches of all the units advance together, so that each stage has work for many cores."""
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


def _ends(brackets: Sequence[Bracket | None]) -> list[Candidate]:
    return [(index, models) for index, bracket in enumerate(brackets) for models in bracket or () if models]


def _play(
    choices: Sequence[Reinforcement], stages: Stages, dice: str, candidates: Sequence[Candidate], trials: int
) -> dict[Candidate, Counts]:
    variants = [choices[index].variant(models) for index, models in candidates]
    outcomes = stages.outcomes(dice, choices[0].scenario.data, variants, trials, shared=False)
    return dict(zip(candidates, outcomes, strict=True))


def _interpolate(
    brackets: Sequence[Bracket | None], written: Counts, played: Mapping[Candidate, Counts], side: int, goal: float
) -> Floats:
    """The models needed, by unit and replicate. The first is the estimate, and the rest are a parametric bootstrap."""
    centres, errors = _log_odds(np.vstack([written, *played.values()]), side)
    noise = np.random.default_rng(0).standard_normal((_REPLICATES, len(centres)))
    odds = dict(zip([None, *played], (centres + errors * np.vstack([0 * centres, noise])).T, strict=True))
    needed = np.full((len(brackets), _REPLICATES + 1), np.inf)
    for index, bracket in enumerate(brackets):
        if bracket:
            below, above = (odds[(index, models) if models else None] for models in bracket)
            fraction = np.divide(goal - below, above - below, out=needed[index].copy(), where=above > below)
            needed[index] = (bracket[0] + fraction * (bracket[1] - bracket[0])).clip(min=0)
    return needed


def _purchase(choices: Sequence[Reinforcement], candidate: Candidate, outcomes: Counts, reported: int) -> Purchase:
    choice, bought = choices[candidate[0]], candidate[1]
    units, models = divmod(bought, choice.models)
    size: dict[str, Any] = {"unit": choice.unit, "units": units, "models": models, "points": choice.cost(bought)}
    score = score_fields(intervals.score(outcomes, reported))
    return Purchase(**size, **score, trials=int(outcomes.sum()), drawn=share_drawn(outcomes))


def _rank(purchase: Purchase, target: float) -> tuple[bool, float]:
    """The nearest to the target comes first, but whole units are preferred if they come within the tolerance."""
    miss = abs(purchase.score - target)
    return bool(purchase.models) or miss > TOLERANCE, miss


def _log_odds(outcomes: Counts, side: int) -> tuple[Floats, Floats]:
    """With its standard error. Half a win and half a loss are added, so that it is finite."""
    trials, estimate = outcomes.sum(axis=-1), intervals.score(outcomes, side)
    centre, low, high = (np.log((trials * each + 0.5) / (trials * (1 - each) + 0.5)) for each in estimate)
    return centre, (high - low) / (2 * intervals.critical_value())


def _amount(replicates: Floats) -> dict[str, float | None]:
    low, high = np.quantile(replicates[1:], [0.025, 0.975], method="nearest")
    figures = {"points": replicates[0], "low": min(low, replicates[0]), "high": max(high, replicates[0])}
    return {key: float(value) if np.isfinite(value) else None for key, value in figures.items()}
