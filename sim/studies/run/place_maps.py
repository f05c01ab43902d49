"""Where things happen on the board, in a game that counts events by place."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from sim.engine.tallies import Ground, Tallies
from sim.report.document import Chart, Column, Pictures, Table
from sim.shapes import INK, PAPER, SIDE_COLOURS, Label, Picture, Polygon, Shape, blended
from sim.studies.stats.intervals import Floats, mean_of, to_python
from sim.words import spoken

_TOO_RARE_TO_SHOW = 0.005


@dataclass(frozen=True)
class PlaceMaps:
    tallies: Tallies
    ground: Ground

    @cached_property
    def _means(self) -> Floats:
        return mean_of(self.tallies.places, self.tallies.results.sum())

    def as_json(self) -> dict[str, Any]:
        """By counter, side and place: the mean per battle. Places where it never happened are left out."""
        return {
            counter: {
                side: {
                    place.name: mean for place, mean in zip(self.ground.places, to_python(means), strict=True) if mean
                }
                for side, means in zip(self.tallies.schema.sides, by_side, strict=True)
            }
            for counter, by_side in zip(self.ground.counters, self._means, strict=True)
        }

    def table(self) -> Table:
        columns = [Column("place", [place.name for place in self.ground.places])]
        for counter, by_side in zip(self.ground.counters, self._means, strict=True):
            for side, means in zip(self.tallies.schema.sides, by_side, strict=True):
                columns.append(Column(f"{counter}.{side}", to_python(means), style="number"))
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
                ink = PAPER if depth > 0.6 else INK
                shapes.append(Label((x, y - 0.17 * height), f"{100 * mean:.0f}", height / 1.9, ink))
                shapes.append(Label((x, y + 0.3 * height), place.name, height / 3, ink))
        return replace(self.ground.backdrop, shapes=(*self.ground.backdrop.shapes, *shapes))
