"""An advantage in points: the weaker side is given more of its own units until it draws level.

Units come whole, so the answer lies between two armies. It is interpolated in log-odds, in which a score grows
about evenly with points.
"""

import math
from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.batch.job import Counts, Variant
from sim.batch.stages import Stages
from sim.engine.scenario import MOST_UNITS
from sim.loading.scenario import Scenario
from sim.studies import intervals
from sim.studies.balance.findings import Advantage, Purchase
from sim.studies.intervals import Floats

SEARCH_SHARE, CONFIRM_SHARE = 10, 4  # each has this many times fewer battles than the scenario as written
_TOO_FAR = 2.5  # log-odds. A whole unit that moves the score more than this is bought by the model
_DRAWS = 4000

Bracket = tuple[int, int]


@dataclass(frozen=True)
class Reinforcement:
    """More of one unit, counted in its models. A game without `models` has only whole units."""

    scenario: Scenario
    side: int
    unit: str
    price: float
    models: int
    room: int  # for so many more units
    share: float  # of the side's points, that this unit has now

    def variant(self, models: int) -> Variant:
        spec, (whole, part) = self.scenario.spec, divmod(models, self.models)
        name = spec.side_names[self.side]
        army, units = Counter(spec.sides[name].army), {}
        army[self.unit] += whole
        if part:
            remnant = f"{self.unit}_part"
            while remnant in spec.units:
                remnant += "_"
            army[remnant] = 1
            units[remnant] = {"base": self.unit, "models": part, "points": self.price * part / self.models}
        return [*((("units", key), unit) for key, unit in units.items()), (("sides", name, "army"), dict(army))]

    def bracket(self, start: float, goal: float) -> Generator[int, float, Bracket | None]:
        """Yields the models to try, and is sent the log-odds with them: NaN if the game refuses that army."""
        low, high, top, odds = 0, 0, self.room, {0: start}
        while (high or top + 1) - low > 1:
            units = (low + high) // 2 if high else min(max(2 * low, 1), top)
            odds[units * self.models] = found = yield units * self.models
            if math.isnan(found):
                top, high = units - 1, 0
            else:
                low, high = (low, units) if found >= goal else (units, high)
        if not high:
            return None
        low, high = low * self.models, high * self.models
        while high - low > 1 and odds[high] - odds[low] > _TOO_FAR / (1 if high - low == self.models else 2):
            middle = (low + high) // 2
            odds[middle] = found = yield middle
            if math.isnan(found):
                break
            low, high = (low, middle) if found >= goal else (middle, high)
        return low, high


def reinforcements(scenario: Scenario, side: int) -> list[Reinforcement]:
    """Of each unit that the side has, if it has points and its limit allows another."""
    units, counts = scenario.spec.units, Counter(unit.type for unit in scenario.spec.fielded() if unit.side == side)
    rooms = {name: (MOST_UNITS if (most := units[name].limit) is None else most) - n for name, n in counts.items()}
    prices = {name: points for name in counts if (points := units[name].points) and rooms[name] > 0}
    total, space = sum(counts[name] * points for name, points in prices.items()), MOST_UNITS - counts.total()
    return [
        Reinforcement(
            scenario, side, name, price, _models(units[name]), min(rooms[name], space), counts[name] * price / total
        )
        for name, price in prices.items()
    ]


def _models(unit: Any) -> int:
    return unit.models if "models" in type(unit).model_fields and isinstance(unit.models, int) else 1


def advantage(scenario: Scenario, stages: Stages, written: Counts, first_sides_target: float) -> Advantage | None:
    """`written` are the outcomes of the scenario as it is. None if the weaker side has nothing to buy."""
    side = int(intervals.score(written, 0).value > first_sides_target)
    if not (choices := reinforcements(scenario, side)):
        return None
    trials, goal = int(written.sum()), (-1) ** side * math.log(first_sides_target / (1 - first_sides_target))
    brackets = _brackets(choices, stages, float(_log_odds(written, side)[0]), goal, max(trials // SEARCH_SHARE, 1))

    ends = [(index, models) for index, bracket in enumerate(brackets) for models in bracket or () if models]
    variants = [choices[index].variant(models) for index, models in ends]
    fresh = stages.outcomes("level", scenario.data, variants, max(trials // CONFIRM_SHARE, 1), shared=False)
    # Row 0 is what was measured, and the other rows are what might as well have been.
    centres, errors = _log_odds(np.vstack([written, fresh]), side)
    noise = np.random.default_rng(0).standard_normal((_DRAWS, len(centres)))
    odds = dict(zip([None, *ends], (centres + errors * np.vstack([0 * centres, noise])).T, strict=True))
    needs = np.full((len(choices), _DRAWS + 1), np.inf)
    for index, (choice, bracket) in enumerate(zip(choices, brackets, strict=True)):
        if bracket:
            below, above = (odds[(index, models) if models else None] for models in bracket)
            along = np.divide(goal - below, above - below, out=needs[index].copy(), where=above > below)
            needs[index] = (bracket[0] + along * (bracket[1] - bracket[0])).clip(min=0) * choice.price / choice.models

    with np.errstate(divide="ignore"):  # each point does its own unit's share of the work, so rates are averaged
        mixed = 1 / sum(choice.share / need for choice, need in zip(choices, needs, strict=True))
    purchases = [Purchase(unit=c.unit, price=c.price, **_amount(n)) for c, n in zip(choices, needs, strict=True)]
    sides = scenario.sides
    return Advantage(side=sides[1 - side], needed_by=sides[side], purchases=purchases, **_amount(np.asarray(mixed)))


def _brackets(
    choices: Sequence[Reinforcement], stages: Stages, start: float, goal: float, trials: int
) -> list[Bracket | None]:
    """The searches of all the units go in step, so that each stage has work for many cores."""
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


def _log_odds(outcomes: Counts, side: int) -> tuple[Floats, Floats]:
    """With its standard error. Half a win and half a loss are added, so that it is finite."""
    trials, estimate = outcomes.sum(axis=-1), intervals.score(outcomes, side)
    centre, low, high = (np.log((trials * each + 0.5) / (trials * (1 - each) + 0.5)) for each in estimate)
    return centre, (high - low) / (2 * intervals.critical_value())


def _amount(draws: Floats) -> dict[str, float | None]:
    low, high = np.quantile(draws[1:], [0.025, 0.975], method="nearest")
    figures = {"points": draws[0], "low": min(low, draws[0]), "high": max(high, draws[0])}
    return {key: float(value) if np.isfinite(value) else None for key, value in figures.items()}
