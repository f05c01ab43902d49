"""The statistics of a run, from its tallies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.engine.model_points import army_points
from sim.engine.scenario import DRAW
from sim.engine.tallies import (
    CASUALTIES,
    DRAWN,
    FATES,
    KILLS,
    LOSSES,
    MODELS_LEFT,
    SQUARED_SHARE_BITS,
    SURVIVORS,
    Fate,
    Tallies,
)
from sim.studies.run.final_scores import FinalScores
from sim.studies.run.place_maps import PlaceMaps
from sim.studies.stats import intervals
from sim.studies.stats.intervals import Estimate, Floats, mean_of, to_python


class Distribution(NamedTuple):
    """A mean with its interval, and the 10th and 90th percentiles over battles. NaN where there were none."""

    mean: Floats
    low: Floats
    high: Floats
    p10: Floats
    p90: Floats

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.mean, self.low, self.high)


@dataclass(frozen=True)
class RunStatistics:
    tallies: Tallies
    side: int
    exact: bool
    prices: Sequence[float | None] | None = None  # of a model of each unit, if they were stored

    @property
    def trials(self) -> int | None:
        return None if self.exact else int(self._battles)

    @cached_property
    def _battles(self) -> Any:
        return self.tallies.results.sum()

    def per_battle(self, total: Any) -> Floats:
        return mean_of(total, self._battles)

    def _certain_if_exact(self, estimate: Estimate) -> Estimate:
        return Estimate(*[estimate.value] * 3) if self.exact else estimate

    def rate(self, battles: Any) -> Estimate:
        return self._certain_if_exact(intervals.rate(battles, self._battles))

    def _mean(self, total: Any, squares: Any) -> Estimate:
        covered = self.tallies.squared_battles
        return self._certain_if_exact(intervals.count_mean(total, squares, self._battles, covered))

    def _distribution(self, histogram: NDArray[Any], least: int = 0) -> Distribution:
        """From battles by level, along the last axis."""
        battles, levels = histogram.sum(axis=-1), np.arange(histogram.shape[-1])
        mean, low, high = intervals.count_mean(histogram @ levels, histogram @ levels**2, battles, battles)
        estimate = self._certain_if_exact(Estimate(mean, np.maximum(low, least), np.minimum(high, levels[-1])))
        p10, p90 = (np.where(battles > 0, intervals.quantile(histogram, share), np.nan) for share in (0.1, 0.9))
        return Distribution(*estimate, p10, p90)

    @property
    def outcome_names(self) -> tuple[str, str, str]:
        return *self.tallies.schema.sides, DRAW

    @property
    def rates(self) -> Estimate:
        return self.rate(self.tallies.outcomes)

    @property
    def counts(self) -> list[int | None]:
        return [None] * 3 if self.exact else to_python(self.tallies.outcomes)

    @property
    def score(self) -> Estimate:
        return self._certain_if_exact(intervals.score(self.tallies.outcomes, self.side))

    @property
    def endings(self) -> Estimate:
        return self.rate(self.tallies.results.sum(axis=(0, 2)))

    @property
    def length(self) -> Distribution:
        """Of the turn in which battles ended."""
        return self._distribution(self.tallies.results.sum(axis=(0, 1)), self._earliest_end)

    @property
    def _earliest_end(self) -> int:
        first_turn = self.tallies.schema.first_turn
        return 0 if self.tallies.results[:, :, :first_turn].any() else first_turn

    @property
    def won_by_turn(self) -> Estimate:
        """By side, and by turn from 0: the chance to have won by the end of it."""
        return self.rate(np.cumsum(self.tallies.results.sum(axis=1)[:DRAWN], axis=1))

    @cached_property
    def series(self) -> list[Distribution]:
        """For each series: by side, and by turn from 0, which is before the battle."""
        return [self._distribution(self.tallies.levels(index)) for index in range(len(self.tallies.schema.series))]

    def by_turn(self, series: int) -> Distribution:
        """By side, and by turn from 1."""
        return Distribution(*(values[:, 1:] for values in self.series[series]))

    @property
    def survivors_given_win(self) -> Distribution:
        return self._distribution(self.tallies.finals(SURVIVORS)[[0, 1], [0, 1]])

    @property
    def counters(self) -> Estimate:
        """By counter and side."""
        return self._mean(self.tallies.counters, self.tallies.counter_products[:, :2])

    @property
    def counters_of_both_sides(self) -> Estimate:
        return self._mean(self.tallies.counters.sum(axis=1), self.tallies.counter_products @ np.array([1, 1, 2]))

    @property
    def starting_points(self) -> list[float | None]:
        return [None, None] if self.prices is None else army_points(self.tallies.schema, self.prices)

    @property
    def points_lost(self) -> Estimate:
        """By side: the points of the models that were killed or fled. NaN for a side whose points are not all known."""
        tallies, armies = self.tallies, np.array(self.starting_points, float)
        prices = np.array(self.prices or [None] * len(tallies.units), float)
        lost = prices * self.per_battle(tallies.units[:, LOSSES] + tallies.units[:, MODELS_LEFT + Fate.FLED])
        is_ours = np.array([unit.side for unit in tallies.schema.units]) == np.arange(2)[:, np.newaxis]
        means, costliest = np.where(is_ours, lost, 0).sum(axis=1), np.where(is_ours, prices, 0).max(axis=1, initial=0)
        sums, squares = tallies.lost_shares.T
        variance = intervals.sample_variance(sums, squares, self._battles, tallies.squared_battles)
        estimate = intervals.mean(means, variance * (armies / 2**SQUARED_SHARE_BITS) ** 2, self._battles, costliest)
        return self._certain_if_exact(estimate._replace(high=np.minimum(estimate.high, np.maximum(armies, means))))

    @property
    def scores(self) -> FinalScores | None:
        return None if self.tallies.schema.score_series is None else FinalScores(self.tallies)

    @property
    def maps(self) -> PlaceMaps | None:
        return PlaceMaps(self.tallies, ground) if (ground := self.tallies.schema.ground) else None

    def unit_estimates(self) -> dict[str, Estimate]:
        """By unit: its kills and losses in a battle, and the share of battles in which it met each fate."""
        sums, squares = self.tallies.units, self.tallies.unit_squares
        means = {"kills": self._mean(sums[:, KILLS], squares[:, KILLS])}
        means["losses"] = self._mean(sums[:, LOSSES], squares[:, LOSSES])
        names = {fate: "survival" if fate == Fate.SURVIVED else fate.name.lower() for fate in Fate}
        return means | {name: self.rate(sums[:, FATES + fate]) for fate, name in names.items()}

    def units(self) -> dict[str, list[Any]]:
        """Columns with a row for each unit: means per battle, and shares of battles."""
        schema, means = self.tallies.schema, self.per_battle(self.tallies.units)
        columns: dict[str, list[Any]] = {
            "side": [schema.sides[unit.side] for unit in schema.units],
            "id": [unit.id for unit in schema.units],
            "type": [unit.type for unit in schema.units],
            "models": [unit.models for unit in schema.units],
        }
        columns |= {name: to_python(estimate.value) for name, estimate in self.unit_estimates().items()}
        left = {f"models_{fate.name.lower()}": MODELS_LEFT + fate for fate in Fate if fate != Fate.DESTROYED}
        return columns | {name: to_python(means[:, column]) for name, column in left.items()}

    def as_json(self) -> dict[str, Any]:
        tallies, schema, length = self.tallies, self.tallies.schema, self.length
        outcomes = _records({"count": self.counts, **_named(("rate", "low", "high"), map(to_python, self.rates))})
        return {
            "trials": self.trials,
            **_named(("score", "low", "high"), map(to_python, self.score)),
            "outcomes": _named(self.outcome_names, outcomes),
            "endings": _named(schema.endings, to_python(tallies.results.sum(axis=(0, 2)))),
            "turns": {"mean": to_python(length.mean), "p10": to_python(length.p10), "p90": to_python(length.p90)},
            "casualties": self._by_side(to_python(self.by_turn(CASUALTIES).mean)),
            "series": self._series_as_json("mean", "p10", "p90"),
            "won_by_turn": self._by_side(to_python(self.won_by_turn.value[:, 1:])),
            "survivors_given_win": self._by_side(to_python(self.survivors_given_win.mean)),
            "points_lost": self._by_side(_records(_named(("mean", "low", "high"), map(to_python, self.points_lost)))),
            "units": _records(self.units()),
            "counters": _named(schema.counters, to_python(self.counters_of_both_sides.value)),
            "counters_by_side": self._by_side(_named(schema.counters, row) for row in to_python(self.counters.value.T)),
            **({"scores": scores.records(), "match": scores.match()} if (scores := self.scores) else {}),
            **({"places": maps.as_json()} if (maps := self.maps) else {}),
            "intervals": self._intervals_as_json(),
        }

    def _intervals_as_json(self) -> dict[str, Any]:
        """Each key has the shape of the JSON field of that name, with `{low, high}` in place of a number or a list."""
        schema, series = self.tallies.schema, self._series_as_json("low", "high")
        counters = (self.counters.at(np.s_[:, side]) for side in range(2))
        return {
            "endings": _named(schema.endings, _ends(self.endings)),
            "turns": {"low": to_python(self.length.low), "high": to_python(self.length.high)},
            "casualties": series[schema.series[CASUALTIES].name],
            "series": series,
            "won_by_turn": self._by_side(_ends(self.won_by_turn.at(np.s_[:, 1:]))),
            "survivors_given_win": self._by_side(_ends(self.survivors_given_win.estimate)),
            "units": _records({name: _ends(estimate) for name, estimate in self.unit_estimates().items()}),
            "counters": _named(schema.counters, _ends(self.counters_of_both_sides)),
            "counters_by_side": self._by_side(_named(schema.counters, _ends(estimate)) for estimate in counters),
        }

    def _series_as_json(self, *keys: str) -> dict[str, Any]:
        return {
            series.name: self._by_side(_records({key: to_python(getattr(self.by_turn(index), key)) for key in keys}))
            for index, series in enumerate(self.tallies.schema.series)
        }

    def _by_side(self, values: Iterable[Any]) -> dict[str, Any]:
        return _named(self.tallies.schema.sides, values)


def _named(names: Iterable[str], values: Iterable[Any]) -> dict[str, Any]:
    return dict(zip(names, values, strict=True))


def _records(columns: dict[str, Any]) -> list[dict[str, Any]]:
    return [_named(columns, row) for row in zip(*columns.values(), strict=True)]


def _ends(estimate: Estimate) -> list[dict[str, Any]]:
    return _records({"low": to_python(estimate.low), "high": to_python(estimate.high)})
