"""The variants of a comparison and the cells of a sweep."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from sim.batch.job import CheckedVariant, Variant
from sim.batch.manifest import Design, Varied
from sim.errors import InputError, shown
from sim.loading.scenario import Scenario
from sim.loading.set_syntax import parse_path
from sim.loading.vary_syntax import Axis
from sim.loading.weights_files import map_files
from sim.studies.common.repeat_command import relative_file

GRID = "grid"
SAMPLES = (GRID, "lhs", "sobol")


class Cells:
    """The cells of a design, in order. In a grid, the last path changes fastest."""

    def __init__(self, design: Design) -> None:
        self.vary, self.is_grid = design.vary, design.sample == GRID
        self.names = [varied.path for varied in self.vary]
        self.paths = [parse_path(name, "--vary") for name in self.names]
        self.shape = tuple(len(varied.values) for varied in self.vary)
        self.checked: dict[int, CheckedVariant] = {}

    def __len__(self) -> int:
        return math.prod(self.shape) if self.is_grid else self.shape[0]

    @cached_property
    def indices(self) -> Any:
        """By path and cell, the index of the cell's value in the path's list of values."""
        cells = np.arange(len(self))
        return np.array(np.unravel_index(cells, self.shape) if self.is_grid else [cells] * len(self.vary))

    @cached_property
    def columns(self) -> list[list[Any]]:
        """By path and cell, the value."""
        return [[v.values[i] for i in indices] for v, indices in zip(self.vary, self.indices.tolist(), strict=True)]

    def variant(self, cell: int) -> Variant:
        if cell in self.checked:
            return self.checked[cell]
        return [(path, column[cell]) for path, column in zip(self.paths, self.columns, strict=True)]

    def settings(self, cell: int) -> dict[str, Any]:
        return {name: column[cell] for name, column in zip(self.names, self.columns, strict=True)}

    def records(self, keys: Sequence[str], *columns: Sequence[Any]) -> list[dict[str, Any]]:
        """For JSON: each cell's settings, and its value in each column."""
        rows = enumerate(zip(*columns, strict=True))
        return [{"settings": self.settings(cell)} | dict(zip(keys, row, strict=True)) for cell, row in rows]


def value_text(value: Any) -> str:
    return value if isinstance(value, str) else shown(value)


def settings_text(settings: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {value_text(value)}" for name, value in settings.items())


def grid(scenario: Scenario, axes: Sequence[Axis], most: int, noun: str) -> Design:
    if (count := math.prod(axis.count for axis in axes)) > most:
        raise InputError(f"--vary: these values make {count:,} {noun}, but the limit is {most:,}")
    return Design(vary=[Varied(path=axis.name, values=axis.values()) for axis in axes], written=scenario.data)


def vary_arguments(axes: Sequence[Axis]) -> list[str]:
    """The `--vary` options that give these axes."""
    return [word for axis in axes for word in ("--vary", f"{axis.name}={_with_file_names(axis).as_typed()}")]


def _with_file_names(axis: Axis) -> Axis:
    """A weights file's label need not lead to it from the working folder."""
    if not axis.files:
        return axis
    names = [map_files(axis.path, value, lambda _, label: relative_file(axis.files[label])) for value in axis.values()]
    return Axis(axis.path, names)
