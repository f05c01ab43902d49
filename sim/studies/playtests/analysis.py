"""From the log and the model's battles to the findings."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sim.batch.job import Counts
from sim.engine.scenario import DRAW
from sim.engine.tallies import DRAWN
from sim.loading.army_lists import army_of
from sim.loading.playtest_log import LoggedGame, points_of
from sim.studies.playtests.contrasts import Contrast, contrasts_of, weights_of
from sim.studies.playtests.findings import Effect, Findings, Game
from sim.studies.stats import goodness_of_fit, intervals
from sim.studies.stats.goodness_of_fit import LEVEL, SCORES, FitTest

_SMALLEST_GAP = 0.01  # of those worth settling


def findings_of(
    log: Sequence[LoggedGame], cell_of: NDArray[np.intp], outcomes: Counts, side: int, seed: int
) -> Findings:
    """`outcomes` are those of each cell's battles. Games with the same lists and settings share a cell."""
    by_game, scores = outcomes[cell_of], SCORES[[game.outcome for game in log]]
    chances = by_game / by_game.sum(axis=1, keepdims=True)
    predicted = chances @ SCORES
    contrasts = contrasts_of([game.spec for game in log], predicted, side)
    test = FitTest(outcomes, cell_of, np.array([each.signs for each in contrasts]), weights_of(contrasts), seed)
    p_values = test.p_values(scores)
    effects = [_effect(c, by_game, scores, p_values[i], test.detectable(i)) for i, c in enumerate(contrasts)]
    whole, *others = effects
    estimates = intervals.score(by_game, side)
    return Findings(
        **whole.model_dump(include={"expected", "actual", "low", "high"}),
        p_value=p_values.min(),
        brier=np.mean((scores - predicted) ** 2),
        expected_brier=np.mean(chances @ SCORES**2 - predicted**2),
        drawn=sum(game.outcome == DRAWN for game in log) / len(log),
        expected_drawn=chances[:, DRAWN].mean(),
        detectable=test.detectable(0),
        more_games=effects[p_values.argmin()].more_games,
        trials=int(outcomes[0].sum()),
        effects=[whole, *sorted(others, key=lambda effect: (effect.p_value, -abs(effect.actual - effect.expected)))],
        games=[_game(game, *map(float, estimates.at(index))) for index, game in enumerate(log)],
    )


def _effect(contrast: Contrast, by_game: Counts, scores: intervals.Floats, p_value: float, detectable: float) -> Effect:
    is_first = (contrast.signs > 0)[picked := contrast.signs != 0]
    outcomes = np.where(is_first[:, np.newaxis], by_game[picked], by_game[picked][:, [1, 0, DRAWN]])
    own = np.where(is_first, scores[picked], 1 - scores[picked])
    expected, actual = float(np.mean(outcomes @ SCORES / outcomes.sum(axis=1))), float(own.mean())
    low, high = goodness_of_fit.score_interval(outcomes, float(own.sum()))
    gap = abs(actual - expected)
    needed = max(goodness_of_fit.more_games(len(scores), detectable, gap), 1) if gap >= _SMALLEST_GAP else None
    return Effect(
        kind=contrast.kind,
        name=contrast.name,
        same_games=contrast.same_games,
        games=len(own),
        expected=expected,
        actual=actual,
        low=low,
        high=high,
        p_value=p_value,
        more_games=0 if p_value < LEVEL else needed,
    )


def _game(game: LoggedGame, predicted: float, low: float, high: float) -> Game:
    sides = game.spec.side_names
    return Game(
        row=game.row if isinstance(game.row, int) else str(game.row),
        armies={name: army_of(game.spec, side) for side, name in enumerate(sides)},
        points={name: points_of(game.spec, side) for side, name in enumerate(sides)},
        settings=game.settings,
        predicted=predicted,
        low=low,
        high=high,
        winner=(*sides, DRAW)[game.outcome],
    )
