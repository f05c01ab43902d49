"""The figures of a run, from its tallies."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.engine.scenario import DRAW
from sim.engine.tallies import CASUALTIES, DRAWN, FATES, KILLS, LOSSES, MODELS_LEFT, SURVIVORS, Fate, Tallies
from sim.studies import intervals
from sim.studies.intervals import Estimate, Floats, mean_of, plain
from sim.studies.run_scores import Maps, Scores


class Spread(NamedTuple):
    """A mean, and the 10th and 90th percentiles over battles. NaN where there were none."""

    mean: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, histogram: NDArray[Any]) -> "Spread":
        battles = histogram.sum(axis=-1)
        mean = mean_of((histogram * np.arange(histogram.shape[-1])).sum(axis=-1), battles)
        low, high = (np.where(battles > 0, intervals.quantile(histogram, share), np.nan) for share in (0.1, 0.9))
        return cls(mean, low, high)


@dataclass(frozen=True)
class Statistics:
    tallies: Tallies
    side: int
    exact: bool

    @property
    def trials(self) -> int | None:
        return None if self.exact else int(self.tallies.results.sum())

    def per_battle(self, total: Any) -> Floats:
        return mean_of(total, self.tallies.results.sum())

    def _certain_if_exact(self, estimate: Estimate) -> Estimate:
        return Estimate(*[estimate.value] * 3) if self.exact else estimate

    @property
    def outcome_names(self) -> tuple[str, str, str]:
        return *self.tallies.schema.sides, DRAW

    @property
    def rates(self) -> Estimate:
        return self._certain_if_exact(intervals.rate(self.tallies.outcomes, self.tallies.results.sum()))

    @property
    def counts(self) -> list[int | None]:
        return [None] * 3 if self.exact else plain(self.tallies.outcomes)

    @property
    def score(self) -> Estimate:
        return self._certain_if_exact(intervals.score(self.tallies.outcomes, self.side))

    @property
    def length(self) -> Spread:
        """Of the turn in which battles ended."""
        return Spread.of(self.tallies.results.sum(axis=(0, 1)))

    @property
    def won_by_turn(self) -> Estimate:
        """By side, and by turn from 0: the chance to have won by the end of it."""
        wins = np.cumsum(self.tallies.results.sum(axis=1)[:DRAWN], axis=1)
        return self._certain_if_exact(intervals.rate(wins, self.tallies.results.sum()))

    def from_the_start(self, series: int) -> Spread:
        """By side, and by turn from 0, which is before the battle."""
        return Spread.of(self.tallies.levels(series))

    def by_turn(self, series: int) -> Spread:
        """By side, and by turn from 1."""
        return Spread(*(values[:, 1:] for values in self.from_the_start(series)))

    @property
    def survivors_given_win(self) -> Spread:
        return Spread.of(self.tallies.finals(SURVIVORS)[[0, 1], [0, 1]])

    @property
    def scores(self) -> Scores | None:
        return None if self.tallies.schema.score_series is None else Scores(self.tallies)

    @property
    def maps(self) -> Maps | None:
        return Maps(self.tallies, ground) if (ground := self.tallies.schema.ground) else None

    def units(self) -> dict[str, list[Any]]:
        """Columns with a row for each unit: means a battle, and shares of battles."""
        schema, means = self.tallies.schema, self.per_battle(self.tallies.units)
        columns = {"kills": KILLS, "losses": LOSSES, "survival": FATES + Fate.SURVIVED}
        columns |= {fate.name.lower(): FATES + fate for fate in Fate if fate != Fate.SURVIVED}
        columns |= {f"models_{fate.name.lower()}": MODELS_LEFT + fate for fate in Fate if fate != Fate.DESTROYED}
        names: dict[str, list[Any]] = {
            "side": [schema.sides[unit.side] for unit in schema.units],
            "id": [unit.id for unit in schema.units],
            "type": [unit.type for unit in schema.units],
            "models": [unit.models for unit in schema.units],
        }
        return names | {name: plain(means[:, column]) for name, column in columns.items()}

    def as_json(self) -> dict[str, Any]:
        tallies, schema = self.tallies, self.tallies.schema
        rates, units = zip(self.counts, *map(plain, self.rates), strict=True), self.units()

        def by_side(values: Any) -> dict[str, Any]:
            return dict(zip(schema.sides, values, strict=True))

        def spreads(spread: Spread) -> dict[str, Any]:
            return by_side(
                dict(zip(("mean", "p10", "p90"), row, strict=True)) for row in zip(*map(plain, spread), strict=True)
            )

        def by_counter(totals: Any) -> dict[str, Any]:
            return dict(zip(schema.counters, plain(self.per_battle(totals)), strict=True))

        return {
            "trials": self.trials,
            **dict(zip(("score", "low", "high"), map(plain, self.score), strict=True)),
            "outcomes": {
                name: dict(zip(("count", "rate", "low", "high"), row, strict=True))
                for name, row in zip(self.outcome_names, rates, strict=True)
            },
            "endings": dict(zip(schema.endings, plain(tallies.results.sum(axis=(0, 2))), strict=True)),
            "turns": dict(zip(("mean", "p10", "p90"), map(plain, self.length), strict=True)),
            "casualties": by_side(plain(self.by_turn(CASUALTIES).mean)),
            "series": {series.name: spreads(self.by_turn(index)) for index, series in enumerate(schema.series)},
            "won_by_turn": by_side(plain(self.won_by_turn.value[:, 1:])),
            "survivors_given_win": by_side(plain(self.survivors_given_win.mean)),
            "units": [dict(zip(units, row, strict=True)) for row in zip(*units.values(), strict=True)],
            "counters": by_counter(tallies.counters.sum(axis=1)),
            "counters_by_side": by_side(map(by_counter, tallies.counters.T)),
            **({"scores": scores.records(), "match": scores.match()} if (scores := self.scores) else {}),
            **({"places": maps.as_json()} if (maps := self.maps) else {}),
        }
