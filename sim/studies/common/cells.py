"""The variants of a comparison and the cells of a sweep: listing them, and checking them."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from sim.batch.job import CheckedVariant, Variant
from sim.batch.manifest import Design, Varied
from sim.batch.progress import progress_bar
from sim.engine.scenario import Memo
from sim.errors import InputError, dotted, shown
from sim.loading.key_paths import is_within
from sim.loading.scenario import Scenario, warn
from sim.loading.set_syntax import parse_path
from sim.loading.vary_syntax import Axis
from sim.loading.weights_files import map_files
from sim.studies.common.repeat_command import relative_file

GRID = "grid"
SAMPLES = (GRID, "lhs", "sobol")
_MAX_MESSAGES = 5
_MAX_UNITS_KEPT = 50_000  # in the scenarios of the checked cells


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


def check_values(scenario: Scenario, path: str, values: list[Any]) -> None:
    """Validate each value of one path."""
    check_cells(scenario, Cells(Design(vary=[Varied(path=path, values=values)])))


def check_cells(scenario: Scenario, cells: Cells, option: str = "--vary") -> None:
    """Validate every cell, before any is played."""
    undone = (path for path, _ in scenario.overrides if is_within(path[:-1], cells.paths))
    warn([f"{scenario.label}: --set {dotted(path)}: has no effect, since --vary replaces its table" for path in undone])
    errors: dict[str, str] = {}
    first_cell, counts = dict[str, int](), Counter[str]()  # by warning
    memo: Memo = {}
    with progress_bar(len(cells), "Checking") as advance:
        for cell in range(len(cells)):
            try:
                variant = scenario.varied(overrides := cells.variant(cell), option, memo)
                if variant.sides != scenario.sides:
                    raise InputError(f"{scenario.label}: --vary sides: the sides must keep their names")
                if cell * len(variant.spec.units) < _MAX_UNITS_KEPT:
                    cells.checked[cell] = CheckedVariant(overrides, variant.spec)
                for warning in dict.fromkeys(variant.warnings):
                    first_cell.setdefault(warning, cell)
                    counts[warning] += 1
            except InputError as error:
                for line in str(error).splitlines():
                    errors.setdefault(line, f"{line} (with {settings_text(cells.settings(cell))})")
                if len(errors) >= _MAX_MESSAGES:
                    break
            advance(1)
    if errors:
        raise InputError("\n".join(errors.values()))
    for warning in [each for each in counts if each not in scenario.warnings][:_MAX_MESSAGES]:
        example = settings_text(cells.settings(first_cell[warning])) + ", among others" * (counts[warning] > 1)
        warn([warning if counts[warning] == len(cells) else f"{warning} (with {example})"])
