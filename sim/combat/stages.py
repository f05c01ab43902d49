"""The pieces of work that take a pool through its steps. Each adds counts to a table of their chances."""

import functools
import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from cachetools import cached

from sim.combat.count_table import (
    MAX_STATES,
    CountTable,
    DieCounts,
    Outcomes,
    TooManyStatesError,
    table_cache,
    totals_of,
)
from sim.combat.counted_die import VERDICTS, CountedDie, counted_die, not_rolled, score
from sim.combat.expressions import Expression
from sim.combat.procedure import MAX_DICE, RuleError, amounts_of, results_of, value_at
from sim.combat.program import Part
from sim.combat.shots import Amounts
from sim.errors import KeyPath

MAX_EVALUATIONS = 100_000
ATTACKS = "the pool's attacks"

Flow = tuple[tuple[str, int], ...]
"""The dice that come to a step by default: so many for each of some counts."""


@dataclass(frozen=True, eq=False)
class Progress:
    """A pool after some stages."""

    table: CountTable
    means: dict[str, float]  # of the last stage's counts
    most_dice: int = 0  # in the last stage
    dice: tuple[CountedDie, ...] = ()  # those that the last stage can roll


class DiceStage(NamedTuple):
    """A step's `dice`, or a line's `times`."""

    gives: str
    path: KeyPath
    key: str
    formula: Expression | None
    flow: Flow

    @property
    def counts(self) -> list[str]:
        return [self.gives]

    @property
    def reads(self) -> frozenset[str]:
        return self.formula.names if self.formula else frozenset(name for name, _ in self.flow)

    def run(self, table: CountTable, keep: frozenset[str]) -> Progress:
        table, mean, most = _with_count(table, self, self._amounts, keep)
        return Progress(table, {self.gives: mean}, most)

    def _amounts(self, counts: dict[str, int]) -> Amounts:
        if self.formula:
            return amounts_of(self.formula, (*self.path, self.key), counts, MAX_DICE)
        if (number := sum(counts[name] * each for name, each in self.flow)) > MAX_DICE:
            raise RuleError((), f"can roll {number:,} dice or more in one step, but the limit is {MAX_DICE:,}")
        return ((number, 1.0),)


class ScoreStage(NamedTuple):
    """A score of a step with no die. It has no formula if the step is known to be off."""

    gives: str
    path: KeyPath
    when: Expression
    formula: Expression | None

    @property
    def counts(self) -> list[str]:
        return [self.gives]

    @property
    def reads(self) -> frozenset[str]:
        return self.when.names.union(self.formula.names if self.formula else ())

    def run(self, table: CountTable, keep: frozenset[str]) -> Progress:
        table, mean, _ = _with_count(table, self, self._scores, keep)
        return Progress(table, {self.gives: mean})

    def _scores(self, counts: dict[str, int]) -> Amounts:
        if not (self.formula and value_at(self.when, (*self.path, "when"), counts)):
            return ((0, 1.0),)
        path = *self.path, "score", self.gives.partition(".")[2]
        return tuple((score(value, path), chance) for value, chance in results_of(self.formula, path, counts).items())


class RollStage(NamedTuple):
    """The roll of a step's dice, once their number is known."""

    part: Part

    @property
    def path(self) -> KeyPath:
        return self.part.path

    @property
    def counts(self) -> list[str]:
        return [f"{self.part.step.name}.{key}" for key in (*VERDICTS, *self.part.step.score)]

    @property
    def reads(self) -> frozenset[str]:
        return self.part.read_by_the_die | {f"{self.part.step.name}.dice"}

    def run(self, table: CountTable, keep: frozenset[str]) -> Progress:
        step, counts, read_by_the_die = self.part.step, self.counts, self.part.read_by_the_die
        groups = table.grouped(self.reads, MAX_EVALUATIONS)
        numbers = [values[f"{step.name}.dice"] for values in groups.values]
        earlier = [tuple(item for item in values.items() if item[0] in read_by_the_die) for values in groups.values]
        if len(set(earlier)) * len(step.die.faces) > MAX_EVALUATIONS:
            raise TooManyStatesError
        no_die = not_rolled(step)
        dice = [
            counted_die(self.part, read) if number else no_die for read, number in zip(earlier, numbers, strict=True)
        ]
        means = np.multiply(groups.chances, numbers) @ np.array([die.means for die in dice])

        kept = tuple(index for index, count in enumerate(counts) if count in keep)
        totals = _totals([_only(die.outcomes, kept) for die in dice], numbers) if kept else []
        table = table.joined(groups, [counts[index] for index in kept], totals, keep)
        return Progress(table, dict(zip(counts, means.tolist(), strict=True)), 0, tuple(set(dice)))


Stage = DiceStage | ScoreStage | RollStage


@functools.lru_cache(maxsize=4096)
def start(attacks: Amounts) -> Progress:
    return Progress(CountTable((ATTACKS,), _outcomes(attacks)), {}, attacks[-1][0])


@cached(table_cache(lambda done: done.table.states.size), lock=threading.Lock())
def after(progress: Progress, stage: Stage, keep: frozenset[str]) -> Progress:
    """Only the counts in `keep` stay. Pools that begin alike, as a unit's do against any target, share that work."""
    return stage.run(progress.table, keep)


def _with_count(
    table: CountTable, stage: DiceStage | ScoreStage, values: Callable[[dict[str, int]], Amounts], keep: frozenset[str]
) -> tuple[CountTable, float, int]:
    """The table with one more count; its mean; and its last value, which for dice is the most."""
    groups = table.grouped(stage.reads, MAX_EVALUATIONS)
    found, mean, states = [], 0.0, 0
    for counts, chance in zip(groups.values, groups.chances, strict=True):
        found.append(amounts := values(counts))
        mean += chance * sum(value * share for value, share in amounts)
        if (states := states + len(amounts)) > MAX_EVALUATIONS:
            raise TooManyStatesError
    table = table.joined(groups, [stage.gives] * (stage.gives in keep), list(map(_outcomes, found)), keep)
    return table, mean, max(amounts[-1][0] for amounts in found)


def _totals(dice: list[DieCounts], numbers: list[int]) -> list[Outcomes]:
    """What each number of its die adds up to."""
    needed: dict[DieCounts, set[int]] = defaultdict(set)
    for die, number in zip(dice, numbers, strict=True):
        needed[die].add(number)
    totals, states = {}, 0
    for die, its_numbers in needed.items():
        totals[die] = totals_of(die, its_numbers)
        if (states := states + sum(len(each.chances) for each in totals[die].values())) > MAX_STATES:
            raise TooManyStatesError
    return [totals[die][number] for die, number in zip(dice, numbers, strict=True)]


@functools.lru_cache(maxsize=4096)
def _outcomes(amounts: Amounts) -> Outcomes:
    values, chances = zip(*amounts, strict=True)
    return Outcomes(np.array([values], np.int64), np.array(chances))


@functools.lru_cache(maxsize=4096)
def _only(outcomes: DieCounts, kept: tuple[int, ...]) -> DieCounts:
    chances: dict[tuple[int, ...], float] = defaultdict(float)
    for counts, chance in outcomes:
        chances[tuple(counts[index] for index in kept)] += chance
    return tuple(chances.items())
