"""Validating every cell of a design before any is played, in worker processes if that would take long."""

import functools
import itertools
import pickle
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, cast

from sim.batch.job import CheckedVariant, Variant
from sim.batch.manifest import Design, Varied
from sim.batch.progress import progress_bar
from sim.batch.workers import Workers
from sim.engine.scenario import Memo
from sim.errors import InputError, dotted
from sim.loading.key_paths import is_within
from sim.loading.scenario import Scenario, warn
from sim.studies.common.cells import Cells, settings_text

_MAX_MESSAGES = 5
_MAX_UNITS_KEPT = 50_000  # in the scenarios of the checked cells
_SAMPLE_SECONDS = 0.15  # of checking, before the time of the rest is estimated
_BATCH_SECONDS = 0.2

Sides = tuple[str, str]


class _Verdict(NamedTuple):
    error: str  # empty if there is none
    warnings: tuple[str, ...]


def check_values(scenario: Scenario, path: str, values: list[Any]) -> None:
    """Validate each value of one path."""
    check_cells(scenario, Cells(Design(vary=[Varied(path=path, values=values)])))


def check_cells(scenario: Scenario, cells: Cells, option: str = "--vary", workers: Workers | None = None) -> None:
    undone = (path for path, _ in scenario.overrides if is_within(path[:-1], cells.paths))
    warn([f"{scenario.label}: --set {dotted(path)}: has no effect, since --vary replaces its table" for path in undone])
    errors: dict[str, str] = {}
    first_cell, counts = dict[str, int](), Counter[str]()  # by warning
    with progress_bar(len(cells), "Checking") as advance:
        for cell, (error, warnings) in enumerate(_verdicts(scenario, cells, option, workers)):
            for warning in dict.fromkeys(warnings):
                first_cell.setdefault(warning, cell)
                counts[warning] += 1
            for line in error.splitlines():
                errors.setdefault(line, f"{line} (with {settings_text(cells.settings(cell))})")
            if len(errors) >= _MAX_MESSAGES:
                break
            advance(1)
    if errors:
        raise InputError("\n".join(errors.values()))
    for warning in [each for each in counts if each not in scenario.warnings][:_MAX_MESSAGES]:
        example = settings_text(cells.settings(first_cell[warning])) + ", among others" * (counts[warning] > 1)
        warn([warning if counts[warning] == len(cells) else f"{warning} (with {example})"])


def _verdicts(scenario: Scenario, cells: Cells, option: str, workers: Workers | None) -> Iterator[_Verdict]:
    """In the order of the cells. Those that are checked here keep their scenarios, for playing."""
    memo: Memo = {}
    started, count, sides = time.process_time(), len(cells), scenario.sides
    for cell in range(count):
        if workers and workers.count > 1 and cell and (seconds := time.process_time() - started) > _SAMPLE_SECONDS:
            seconds_each = seconds / cell
            if (count - cell) * seconds_each * (1 - 1 / workers.count) > workers.start_seconds:
                rest, size = range(cell, count), 1 + int(_BATCH_SECONDS / seconds_each)
                batches = (list(map(cells.variant, rest[first : first + size])) for first in range(0, len(rest), size))
                written = pickle.dumps(replace(scenario, spec=cast(Any, None)))  # expressions cannot be pickled
                check = functools.partial(_check_batch, written, sides, option)
                workers.start(functools.partial(check, [cells.variant(0)]))
                yield from itertools.chain.from_iterable(workers.map(check, batches))
                return
        variant, verdict = _checked(scenario, sides, overrides := cells.variant(cell), option, memo)
        if variant and cell * len(variant.spec.units) < _MAX_UNITS_KEPT:
            cells.checked[cell] = CheckedVariant(overrides, variant.spec)
        yield verdict


def _check_batch(written: bytes, sides: Sides, option: str, variants: Iterable[Variant]) -> list[_Verdict]:
    scenario, memo = _unpickled(written)
    return [_checked(scenario, sides, overrides, option, memo)[1] for overrides in variants]


@functools.lru_cache(maxsize=1)
def _unpickled(written: bytes) -> tuple[Scenario, Memo]:
    """Once for all the batches that a worker checks, so that they share their tables."""
    return pickle.loads(written), {}


def _checked(
    scenario: Scenario, sides: Sides, overrides: Variant, option: str, memo: Memo
) -> tuple[Scenario | None, _Verdict]:
    try:
        variant = scenario.varied(overrides, option, memo)
    except InputError as error:
        return None, _Verdict(str(error), ())
    if variant.sides != sides:
        return None, _Verdict(f"{scenario.label}: --vary sides: the sides must keep their names", ())
    return variant, _Verdict("", variant.warnings)
