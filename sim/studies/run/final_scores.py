"""Final scores, and the odds of a two-game match, in a game that keeps score."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sim.engine.scenario import DRAW
from sim.engine.tallies import DRAWN, Tallies
from sim.report.document import Axis, Chart, Column, Curve, Plot, Table
from sim.shapes import NEUTRAL, SIDE_COLOURS
from sim.studies.stats.intervals import Floats, mean_of

_TOO_RARE_TO_SHOW = 0.005


@dataclass(frozen=True)
class FinalScores:
    """Final scores, and the match in which two players play one battle from each side and add their scores.

    The match is computed from two independent battles of the run, each side being played as it was there.
    """

    tallies: Tallies

    @cached_property
    def _shares(self) -> Floats:
        return mean_of(self.tallies.scores, self.tallies.results.sum())

    @cached_property
    def _results(self) -> list[tuple[int, int, int]]:
        """Each outcome and pair of scores that came up, from the first side's best to its worst."""
        found = ((outcome, first, second) for outcome, first, second in np.argwhere(self.tallies.scores).tolist())
        return sorted(found, key=lambda result: ((0, 2, 1)[result[0]], result[2] - result[1], -result[1]))

    @cached_property
    def _pairs(self) -> tuple[Floats, Any]:
        """By the result of each battle: its chance, and the lead of the player who began as the first side."""
        shares = np.array([self._shares[result] for result in self._results])
        leads = np.array([first - second for _, first, second in self._results], np.int64)
        return np.outer(shares, shares), np.subtract.outer(leads, leads)

    def records(self) -> list[dict[str, Any]]:
        """`match_score` is what the first side's player can expect of the match, after this result."""
        sides, (chances, leads) = self.tallies.schema.sides, self._pairs
        prospects = (chances * (np.sign(leads) + 1) / 2).sum(axis=1) / chances.sum(axis=1)
        return [
            {
                "winner": (*sides, DRAW)[result[0]],
                "scores": dict(zip(sides, result[1:], strict=True)),
                "rate": float(self._shares[result]),
                "match_score": float(prospect),
            }
            for result, prospect in zip(self._results, prospects, strict=True)
        ]

    def match(self) -> dict[str, float | None]:
        """How matches end. The three shares add up to 1."""
        chances, leads = self._pairs
        winners = np.array([outcome for outcome, _, _ in self._results], np.int64)
        swept = np.not_equal.outer(winners, winners) & np.outer(winners != DRAWN, winners != DRAWN)
        ways = {"both_battles": swept & (leads != 0), "on_score": ~swept & (leads != 0), "level": leads == 0}
        return {name: float(chances[where].sum()) if self._results else None for name, where in ways.items()}

    def tables(self) -> Iterator[Table]:
        records, sides = self.records(), self.tallies.schema.sides
        columns = [Column("winner", [record["winner"] for record in records], "Winner")]
        for side in sides:
            columns.append(Column(f"score.{side}", [record["scores"][side] for record in records], side, "count"))
        columns += [
            Column("rate", [record["rate"] for record in records], "Battles", "percent"),
            Column("match_score", [each["match_score"] for each in records], f"Match score for {sides[0]}", "percent"),
        ]
        common = [row for row, record in enumerate(records) if record["rate"] >= _TOO_RARE_TO_SHOW]
        yield Table("scores", "Final scores, and the prospects of a two-game match after each", columns, rows=common)
        words = {
            "both_battles": "One player wins both battles",
            "on_score": "The total score decides",
            "level": "The totals are level",
        }
        columns = [
            Column("result", list(words), "Result", formatter=words.__getitem__),
            Column("rate", list(self.match().values()), "Matches", "percent"),
        ]
        yield Table("match", "A two-game match, with sides swapped and scores added", columns)

    def chart(self) -> Chart:
        sides = self.tallies.schema.sides
        shown = [result for result in self._results if self._shares[result] >= _TOO_RARE_TO_SHOW] or self._results[:1]
        labels = Axis("", [f"{sides[0]} {first}, {sides[1]} {second}" for _, first, second in shown])
        colours = [(*SIDE_COLOURS, NEUTRAL)[outcome] for outcome, _, _ in shown]
        curve, battles = Curve("", [self._shares[result] for result in shown]), Axis("Share of battles", is_share=True)
        return Plot("scores", "Final scores, in the winner's colour", "bars", labels, battles, [curve], colours=colours)
