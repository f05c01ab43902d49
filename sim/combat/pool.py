"""Taking a pool of dice through the steps, holding the chance of each tuple of the counts that are still to be read."""

import functools
from collections import defaultdict
from typing import NamedTuple

from sim.combat.count_table import MAX_STATES, Outcomes, TooManyStatesError
from sim.combat.counted_die import VERDICTS, CountedDie
from sim.combat.procedure import RuleError, TooLargeError, value_at, whole_from_zero
from sim.combat.program import Part
from sim.combat.schema import Step
from sim.combat.shots import Amounts, StepMeans
from sim.combat.stages import ATTACKS, MAX_EVALUATIONS, DiceStage, Flow, RollStage, ScoreStage, Stage, after, start
from sim.errors import shown

TOO_MANY_STATES = (
    f"its pool has too many states: the limit is {MAX_STATES:,} tuples of the counts that are still to be read, and "
    f"{MAX_EVALUATIONS:,} of those that one expression reads. Roll fewer dice together, with a smaller rules.pool if "
    "they do not interact, or add counts up as you go, in a step with no die, and read only those totals later"
)


class PoolResult(NamedTuple):
    times: Outcomes  # a row for each line of damage
    steps: tuple[StepMeans, ...]
    most_dice: int


@functools.lru_cache(maxsize=4096)
def pool_result(steps: tuple[Part, ...], times: tuple[Part, ...], attacks: Amounts) -> PoolResult:
    """The parts read nothing but counts and `face`."""
    steps, lines = tuple(part for part in steps if not part.step.per_damage), [f"line {n}" for n in range(len(times))]
    *flows, survivors = _flows([part for part in steps if part.step.die.faces], times)
    arriving = iter(flows)
    stages = [stage for part in steps for stage in _stages(part, next(arriving) if part.step.die.faces else ())]
    stages += (_dice_stage(line, part, "times", survivors) for line, part in zip(lines, times, strict=True))

    read_later = [frozenset(lines)]
    for stage in stages[:0:-1]:
        read_later.append(read_later[-1] | stage.reads)
    means: dict[str, float] = {}
    done, most_dice, dice = start(attacks), attacks[-1][0], {}
    for stage, later in zip(stages, reversed(read_later), strict=True):
        try:
            done = after(done, stage, later.intersection((*done.table.names, *stage.counts)))
        except TooManyStatesError:
            raise TooLargeError(stage.path, TOO_MANY_STATES) from None
        means |= done.means
        most_dice, dice[stage.path] = max(most_dice, done.most_dice), done.dice
    result = Outcomes(done.table.rows(lines), done.table.states.chances)
    return PoolResult(result, tuple(_means_of(part.step, means, dice[part.path]) for part in steps), most_dice)


@functools.lru_cache(maxsize=16_384)
def _stages(part: Part, flow: Flow) -> list[Stage]:
    step, formulas = part.step, part.formulas
    if step.die.faces:
        return [_dice_stage(f"{step.name}.dice", part, "dice", flow), RollStage(part)]
    return [
        ScoreStage(f"{step.name}.{name}", part.path, formulas["when"], formulas.get(f"score.{name}"))
        for name in step.score
    ]


def _dice_stage(count: str, part: Part, key: str, flow: Flow) -> DiceStage:
    return DiceStage(count, part.path, key, part.formulas.get(key), flow)


def _flows(rolls: list[Part], times: tuple[Part, ...]) -> list[Flow]:
    """For each step with a die, and then for the damage."""
    flows: list[dict[str, int]] = [defaultdict(int) for _ in range(len(rolls) + 1)]
    flows[0][ATTACKS] = 1
    takes_flow = [not part.step.dice for part in rolls] + [any(not part.formulas for part in times)]

    def send_criticals(part: Part, key: str, critical: str, place: int, number: int) -> None:
        if not takes_flow[place]:
            taker = f"the step {shown(rolls[place].step.name)} has its own dice" if place < len(rolls) else ""
            reason = taker or "every line of rules.damage has its own times"
            raise RuleError(part.path_of(key), f"would be ignored, since {reason}; count {critical} there instead")
        flows[place][critical] += number

    for index, part in enumerate(rolls):
        step = part.step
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
    return [tuple(flow.items()) for flow in flows]


def _means_of(step: Step, means: dict[str, float], dice: tuple[CountedDie, ...]) -> StepMeans:
    keys = ("dice", *VERDICTS, *step.score) if step.die.faces else step.score
    return StepMeans(
        step.name,
        {key: means[f"{step.name}.{key}"] for key in keys},
        frozenset(die.needs for die in dice if die.needs is not None),
        any(die.is_rolled for die in dice),
        any(die.rerolls for die in dice),
    )
