"""Weights as a point in an unbounded space, in which a step of one size suits them all."""

from collections.abc import Sequence

import numpy as np

from sim.engine.weights import Weights
from sim.studies.stats.intervals import Floats
from sim.training.scenarios import Values

_MARGIN = 0.005  # the share of a range by which the curve overshoots, so that a weight can reach and leave a bound


class ParameterSpace:
    """A coordinate is the logit of a weight's place between its bounds. Near a bound of 0, a step multiplies it."""

    def __init__(self, start: Weights, names: Sequence[str]) -> None:
        fields = type(start).model_json_schema()["properties"]
        self._names, self._start = names, start.model_dump()
        self._least, self._most = (np.array([fields[name][end] for name in names]) for end in ("minimum", "maximum"))
        places = (np.array([self._start[name] for name in names]) - self._least) / (self._most - self._least)
        self.origin: Floats = np.log((places + _MARGIN) / (1 - places + _MARGIN))

    def values_at(self, point: Floats) -> Values:
        """Every weight, with those that are not trained as they were."""
        places = (1 + 2 * _MARGIN) / (1 + np.exp(-point)) - _MARGIN
        values = self._least + places * (self._most - self._least)
        rounded = np.clip([float(f"{value:.4g}") for value in values.round(12)], self._least, self._most)
        return self._start | dict(zip(self._names, rounded.tolist(), strict=True))
