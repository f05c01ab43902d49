"""What a run adds in a game that keeps score, or that counts where things happen."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from sim.engine.tallies import DRAWN, Ground, Tallies
from sim.report.document import Axis, Chart, Column, Curve, Pictures, Plot, Table
from sim.shapes import INK, NEUTRAL, PAPER, SIDE_COLOURS, Label, Picture, Polygon, Shape, blended
from sim.studies.stats.intervals import Floats, mean_of, plain
from sim.words import spoken

_TOO_RARE_TO_SHOW = 0.005


@dataclass(frozen=True)
class Scores:
    """Final scores, and the match in which two players play one battle from each side and add their scores.

    The match is worked out from two independent battles of the run, each side being played as it was there.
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
                "winner": (*sides, "draw")[result[0]],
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
        columns += [
            Column(f"score.{side}", [each["scores"][side] for each in records], side, "count") for side in sides
        ]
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
            Column("result", list(words), "Result", reading=words.__getitem__),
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


@dataclass(frozen=True)
class Maps:
    tallies: Tallies
    ground: Ground

    @cached_property
    def _means(self) -> Floats:
        return mean_of(self.tallies.places, self.tallies.results.sum())

    def as_json(self) -> dict[str, Any]:
        """By counter, side and place: the mean a battle. Places where it never happened are left out."""
        return {
            counter: {
                side: {place.name: mean for place, mean in zip(self.ground.places, plain(means), strict=True) if mean}
                for side, means in zip(self.tallies.schema.sides, by_side, strict=True)
            }
            for counter, by_side in zip(self.ground.counters, self._means, strict=True)
        }

    def table(self) -> Table:
        columns = [Column("place", [place.name for place in self.ground.places])]
        for counter, by_side in zip(self.ground.counters, self._means, strict=True):
            for side, means in zip(self.tallies.schema.sides, by_side, strict=True):
                columns.append(Column(f"{counter}.{side}", plain(means), style="number"))
        return Table("places", "By place, in an average battle", columns, on_terminal=False)

    def charts(self, labels: Mapping[str, str]) -> Iterator[Chart]:
        for counter, by_side in zip(self.ground.counters, self._means, strict=True):
            for index, side in enumerate(self.tallies.schema.sides):
                title = f"{labels.get(counter) or spoken(counter).capitalize()}: {side}, in 100 battles"
                picture = self._map(by_side[index], by_side.max(), SIDE_COLOURS[index])
                yield Pictures(f"{counter}_{index + 1}", title, [("", picture)])

    def _map(self, means: Floats, most: float, colour: str) -> Picture:
        shapes: list[Shape] = []
        for place, mean in zip(self.ground.places, means, strict=True):
            if mean >= _TOO_RARE_TO_SHOW:
                corners, depth = np.array(place.corners), 0.1 + 0.9 * mean / most
                (x, y), height = corners.mean(axis=0), float(np.ptp(corners[:, 1]))
                shapes.append(Polygon(place.corners, blended(PAPER, colour, depth)))
                shapes.append(Label((x, y), f"{100 * mean:.0f}", height / 2.2, PAPER if depth > 0.6 else INK))
        return replace(self.ground.backdrop, shapes=(*self.ground.backdrop.shapes, *shapes))
