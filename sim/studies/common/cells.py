"""The variants of a comparison and the cells of a sweep: which there are, and that each is valid."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from sim.batch.job import Variant
from sim.batch.manifest import Design, Varied
from sim.batch.progress import progress_bar
from sim.engine.scenario import Memo
from sim.errors import InputError, shown
from sim.loading.scenario import Scenario, warn
from sim.loading.set_syntax import parse_path
from sim.loading.vary_syntax import Axis
from sim.loading.weights_files import map_files
from sim.studies.common.repeat_command import relative_file

GRID = "grid"
SAMPLES = (GRID, "lhs", "sobol")
_MOST_COMPLAINTS = 5


class Cells:
    """The cells of a design, in order. In a grid, the last path changes fastest."""

    def __init__(self, design: Design) -> None:
        self.vary, self.is_grid = design.vary, design.sample == GRID
        self.names = [varied.path for varied in self.vary]
        self.paths = [parse_path(name, "--vary") for name in self.names]
        self.shape = tuple(len(varied.values) for varied in self.vary)

    def __len__(self) -> int:
        return math.prod(self.shape) if self.is_grid else self.shape[0]

    @cached_property
    def places(self) -> Any:
        """By path and cell, the place of the cell's value among the path's."""
        cells = np.arange(len(self))
        return np.array(np.unravel_index(cells, self.shape) if self.is_grid else [cells] * len(self.vary))

    @cached_property
    def columns(self) -> list[list[Any]]:
        """By path and cell, the value."""
        return [[v.values[i] for i in places] for v, places in zip(self.vary, self.places.tolist(), strict=True)]

    def variant(self, cell: int) -> Variant:
        return [(path, column[cell]) for path, column in zip(self.paths, self.columns, strict=True)]

    def settings(self, cell: int) -> dict[str, Any]:
        return {name: column[cell] for name, column in zip(self.names, self.columns, strict=True)}


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else shown(value)


def described(settings: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {as_text(value)}" for name, value in settings.items())


def grid(scenario: Scenario, axes: Sequence[Axis], most: int, noun: str) -> Design:
    if (count := math.prod(axis.count for axis in axes)) > most:
        raise InputError(f"--vary: these values make {count:,} {noun}, but the limit is {most:,}")
    return Design(vary=[Varied(path=axis.name, values=axis.values()) for axis in axes], written=scenario.data)


def arguments_for(axes: Sequence[Axis]) -> list[str]:
    """The options that vary these axes again."""
    return [word for axis in axes for word in ("--vary", f"{axis.name}={_with_file_names(axis).as_typed()}")]


def _with_file_names(axis: Axis) -> Axis:
    """A weights file's label need not lead to it from the working folder."""
    if not axis.files:
        return axis
    names = [map_files(axis.path, value, lambda _, label: relative_file(axis.files[label])) for value in axis.values()]
    return Axis(axis.path, names)


def check_all(scenario: Scenario, cells: Cells) -> None:
    """Find a bad cell before any time is spent on good ones."""
    complaints: dict[str, str] = {}
    first_cell, counts = dict[str, int](), Counter[str]()  # by warning
    memo: Memo = {}
    with progress_bar(len(cells), "Checking") as advance:
        for cell in range(len(cells)):
            try:
                variant = scenario.varied(cells.variant(cell), "--vary", memo)
                if variant.sides != scenario.sides:
                    raise InputError(f"{scenario.label}: --vary sides: the sides must keep their names")
                for warning in dict.fromkeys(variant.warnings):
                    first_cell.setdefault(warning, cell)
                    counts[warning] += 1
            except InputError as error:
                for line in str(error).splitlines():
                    complaints.setdefault(line, f"{line} (with {described(cells.settings(cell))})")
                if len(complaints) >= _MOST_COMPLAINTS:
                    break
            advance(1)
    if complaints:
        raise InputError("\n".join(complaints.values()))
    for warning in [each for each in counts if each not in scenario.warnings][:_MOST_COMPLAINTS]:
        example = described(cells.settings(first_cell[warning])) + ", among others" * (counts[warning] > 1)
        warn([warning if counts[warning] == len(cells) else f"{warning} (with {example})"])
