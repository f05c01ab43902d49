"""Taking a pool of dice through the steps, holding the chance of each tuple of the counts that are still to be read."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from sim.combat.count_table import MAX_STATES, CountTable, DieCounts, Outcomes, TooManyStatesError, totals_of
from sim.combat.counted_die import VERDICTS, CountedDie, counted_die, not_rolled, score
from sim.combat.procedure import (
    MAX_DICE,
    Procedure,
    RuleError,
    TooLargeError,
    amounts_of,
    results_of,
    value_at,
    whole_from_zero,
)
from sim.combat.program import Part
from sim.combat.schema import Step
from sim.combat.shots import Amounts, StepMeans
from sim.errors import KeyPath, shown

MAX_EVALUATIONS = 100_000
TOO_MANY_STATES = (
    f"its pool has too many states: the limit is {MAX_STATES:,} tuples of the counts that are still to be read, and "
    f"{MAX_EVALUATIONS:,} of those that one expression reads. Roll fewer dice together, with a smaller rules.pool if "
    "they do not interact, or add counts up as you go, in a step with no die, and read only those totals later"
)
_ATTACKS = "the pool's attacks"

Flow = dict[str, int]
"""The dice that come to a step by default: so many for each of some counts."""


class PoolResult(NamedTuple):
    times: Outcomes  # a row for each line of damage
    steps: tuple[StepMeans, ...]
    most_dice: int


class _Stage(NamedTuple):
    """One piece of the work. `run` is given the counts that later stages read."""

    path: KeyPath
    reads: frozenset[str]
    run: Callable[[frozenset[str]], None]


@functools.lru_cache(maxsize=4096)
def pool_result(procedure: Procedure, steps: tuple[Part, ...], times: tuple[Part, ...], attacks: Amounts) -> PoolResult:
    """The parts read nothing but counts and `face`."""
    pool = _Pool(attacks)
    rolls = [(step, part) for step, part in zip(procedure.steps, steps, strict=True) if not step.per_damage]
    lines = [f"line {index}" for index in range(len(times))]
    flows = iter(_flows([roll for roll in rolls if roll[0].die.faces], times))
    stages = [stage for step, part in rolls for stage in pool.stages(step, part, next(flows) if step.die.faces else {})]
    survivors = next(flows)
    stages += (pool.amount(line, part, "times", survivors) for line, part in zip(lines, times, strict=True))

    read_later = [frozenset(lines)]
    for stage in stages[:0:-1]:
        read_later.append(read_later[-1] | stage.reads)
    for stage, keep in zip(stages, reversed(read_later), strict=True):
        try:
            stage.run(keep)
        except TooManyStatesError:
            raise TooLargeError(stage.path, TOO_MANY_STATES) from None
    result = Outcomes(pool.table.rows(lines), pool.table.states.chances)
    return PoolResult(result, tuple(pool.means_of(step) for step, _ in rolls), pool.most_dice)


def _flows(rolls: list[tuple[Step, Part]], times: tuple[Part, ...]) -> list[Flow]:
    """For each step with a die, and then for the damage."""
    flows: list[Flow] = [defaultdict(int) for _ in range(len(rolls) + 1)]
    flows[0][_ATTACKS] = 1
    takes_flow = [not step.dice for step, _ in rolls] + [any(not part.formulas for part in times)]

    def send_criticals(part: Part, key: str, critical: str, place: int, number: int) -> None:
        if not takes_flow[place]:
            taker = f"the step {shown(rolls[place][0].name)} has its own dice" if place < len(rolls) else ""
            reason = taker or "every line of rules.damage has its own times"
            raise RuleError(part.path_of(key), f"would be ignored, since {reason}; count {critical} there instead")
        flows[place][critical] += number

    for index, (step, part) in enumerate(rolls):
        flows[index + 1][f"{step.name}.{'failed' if step.save else 'passed'}"] += 1
        if "critical" not in part.formulas or part.formulas["critical"].tree.detail is False:
            continue
        critical = f"{step.name}.critical"
        extra, skips = (
            whole_from_zero(value_at(part.formulas[key], part.path_of(key), {}), part.path_of(key))
            for key in ("critical_extra", "critical_skips")
        )
        if extra:
            send_criticals(part, "critical_extra", critical, index + 1, extra)
        if skips:
            send_criticals(part, "critical_skips", critical, index + 1, -1)
            send_criticals(part, "critical_skips", critical, min(index + 1 + skips, len(rolls)), 1)
    return flows


class _Pool:
    def __init__(self, attacks: Amounts) -> None:
        self.table = CountTable((_ATTACKS,), _outcomes(attacks))
        self.means: dict[str, float] = defaultdict(float)
        self.dice: dict[str, list[CountedDie]] = defaultdict(list)  # those that each step can roll
        self.most_dice = attacks[-1][0]

    def stages(self, step: Step, part: Part, flow: Flow) -> Iterator[_Stage]:
        if not step.die.faces:
            yield from (self._score(step, part, name) for name in step.score)
            return
        dice = f"{step.name}.dice"
        yield self.amount(dice, part, "dice", flow)
        reads = frozenset(name for key, formula in part.formulas.items() if key != "dice" for name in formula.names)
        yield _Stage(part.path, reads | {dice}, functools.partial(self._roll, step, part, reads))

    def amount(self, count: str, part: Part, key: str, flow: Flow) -> _Stage:
        """A step's `dice`, or a line's `times`."""
        formula, path = part.formulas.get(key), part.path_of(key)

        def amounts(counts: dict[str, int]) -> Amounts:
            if formula:
                found = amounts_of(formula, path, counts, MAX_DICE)
            elif (number := sum(counts[name] * each for name, each in flow.items())) <= MAX_DICE:
                found = ((number, 1.0),)
            else:
                raise RuleError((), f"can roll {number:,} dice or more in one step, but the limit is {MAX_DICE:,}")
            self.most_dice = max(self.most_dice, found[-1][0])
            return found

        return self._count(count, part.path, formula.names if formula else frozenset(flow), amounts)

    def _score(self, step: Step, part: Part, name: str) -> _Stage:
        """Of a step with no die."""
        when, formula, path = part.formulas["when"], part.formulas.get(f"score.{name}"), (*part.path, "score", name)

        def scores(counts: dict[str, int]) -> Amounts:
            if not (formula and value_at(when, part.path_of("when"), counts)):
                return ((0, 1.0),)
            return tuple((score(value, path), chance) for value, chance in results_of(formula, path, counts).items())

        return self._count(f"{step.name}.{name}", part.path, when.names.union(formula.names if formula else ()), scores)

    def _count(
        self, count: str, path: KeyPath, reads: frozenset[str], values: Callable[[dict[str, int]], Amounts]
    ) -> _Stage:
        def run(keep: frozenset[str]) -> None:
            groups = self.table.grouped(reads, MAX_EVALUATIONS)
            found, work = [], 0
            for counts, chance in zip(groups.values, groups.chances, strict=True):
                found.append(amounts := values(counts))
                self.means[count] += chance * sum(value * share for value, share in amounts)
                if (work := work + len(amounts)) > MAX_STATES:
                    raise TooManyStatesError
            self.table = self.table.joined(groups, [count] * (count in keep), list(map(_outcomes, found)), keep)

        return _Stage(path, reads, run)

    def _roll(self, step: Step, part: Part, reads: frozenset[str], keep: frozenset[str]) -> None:
        dice, counts = f"{step.name}.dice", [f"{step.name}.{key}" for key in (*VERDICTS, *step.score)]
        groups = self.table.grouped(reads | {dice}, MAX_EVALUATIONS)
        situations = [tuple(item for item in values.items() if item[0] in reads) for values in groups.values]
        if len(set(situations)) * len(step.die.faces) > MAX_EVALUATIONS * 2:
            raise TooManyStatesError
        kept = tuple(index for index, count in enumerate(counts) if count in keep)
        rolls: list[tuple[DieCounts, int]] = []
        numbers: dict[DieCounts, set[int]] = defaultdict(set)
        for values, earlier, chance in zip(groups.values, situations, groups.chances, strict=True):
            number = values[dice]
            die = counted_die(step, part, earlier) if number else not_rolled(step)
            self.dice[step.name].append(die)
            for count, mean in zip(counts, die.means, strict=True):
                self.means[count] += chance * number * mean
            outcomes = _only(die.outcomes, kept)
            rolls.append((outcomes, number))
            numbers[outcomes].add(number)

        totals, states = {}, 0
        for outcomes, needed in numbers.items() if kept else ():
            totals[outcomes] = totals_of(outcomes, frozenset(needed))
            if (states := states + sum(len(each.chances) for each in totals[outcomes].values())) > MAX_STATES:
                raise TooManyStatesError
        found = [totals[outcomes][number] for outcomes, number in rolls] if kept else []
        self.table = self.table.joined(groups, [counts[index] for index in kept], found, keep)

    def means_of(self, step: Step) -> StepMeans:
        keys = ("dice", *VERDICTS, *step.score) if step.die.faces else step.score
        dice = self.dice[step.name]
        return StepMeans(
            step.name,
            {key: self.means[f"{step.name}.{key}"] for key in keys},
            frozenset(die.needs for die in dice if die.needs is not None),
            any(die.is_rolled for die in dice),
            any(die.rerolls for die in dice),
        )


@functools.lru_cache(maxsize=4096)
def _outcomes(amounts: Amounts) -> Outcomes:
    values, chances = zip(*amounts, strict=True)
    return Outcomes(np.array([values], np.int64), np.array(chances))


@functools.lru_cache(maxsize=4096)
def _only(outcomes: DieCounts, kept: tuple[int, ...]) -> DieCounts:
    return tuple((tuple(counts[index] for index in kept), chance) for counts, chance in outcomes)
