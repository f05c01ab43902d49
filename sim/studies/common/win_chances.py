"""Each side's chance to win after each step of a battle, from rollouts, and the steps that changed it most."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.studies.common.steps import Step

if TYPE_CHECKING:
    from sim.engine.rerun import Rerun

WORK = 1_200_000
"""The events and decisions in all the rollouts of a chart. It is counted and not timed, so that a replay repeats."""

LEAST_SWING, LEAST_ERRORS = 0.1, 3.0  # of a turning point: its change of score, and that over its standard error
_FEWEST_ROLLOUTS, _MOST_ROLLOUTS, _FEWEST_STEPS = 150, 2000, 4
_CANDIDATES, _MOST_TURNING_POINTS, _CONFIRMING = 5, 3, 3  # a candidate gets so many times the usual rollouts
_SWINGS_PER_CANDIDATE = 6  # so that confirming costs about as much as the chart, at most
_PROBES = 16
_NEARLY_CERTAIN = 0.99
_PROBE_DICE, _CHART_DICE, _FRESH_DICE = 1, 2, 3
_SCORE = np.array([1.0, 0.0, 0.5])  # of the first side, by winner

Winners = NDArray[np.int8]


class Swing(NamedTuple):
    """A change in the first side's score, from after one step to after another."""

    before: int
    after: int
    change: float
    error: float

    @property
    def is_clear(self) -> bool:
        return abs(self.change) >= max(LEAST_SWING, LEAST_ERRORS * self.error)


@dataclass(frozen=True)
class WinChances:
    outcomes: NDArray[np.int64]  # a row for each step: the rollouts that each side won, and the draws
    sources: Sequence[int]  # for each step, the one whose rollouts it has: itself, or an earlier one
    decided_from: int  # the first step after which the battle is over
    rollouts: int  # from a step that is not part of a turning point
    is_thinned: bool  # whether steps in which dice were rolled had to be left out
    turning_points: Sequence[Swing]  # in the battle's order

    @property
    def shares(self) -> NDArray[np.float64]:
        return np.asarray(self.outcomes / self.outcomes.sum(axis=1, keepdims=True), np.float64)

    @property
    def shown(self) -> NDArray[np.float64]:
        """For a reader: until the battle is over, no win is shown as certain."""
        shares = self.shares
        wins = shares[: self.decided_from, :2]
        wins.clip(0.0, _NEARLY_CERTAIN, out=wins)
        return shares


def win_chances(
    battle: "Rerun[Any]", steps: Sequence[Step], redeals: bool, rollouts: int | None = None, share_of_work: float = 1.0
) -> WinChances:
    """The rollouts from all steps share their dice. Those that `redeal` what is hidden begin only at a snapshot."""
    final = len(battle.snapshots) - 1
    snapshots = [_snapshot_after(battle, steps, number) for number in range(len(steps))]
    decided_from = snapshots.index(final)

    def play(number: int, dice: int, count: int) -> Winners:
        if (snapshot := snapshots[number]) is None:
            return battle.winners_after(steps[number].events[-1], dice, count)
        return battle.winners_from(snapshot, redeals, dice, count)

    wanted = [n for n in range(decided_from) if snapshots[n] is not None or _depends_on_dice(battle, steps[n])]
    able = [number for number in wanted if snapshots[number] is not None or not redeals]
    chosen, count = (able, rollouts) if rollouts else _within_budget(battle, steps, able, WORK * share_of_work)
    winners = {number: play(number, _CHART_DICE, count) for number in (*chosen, decided_from)}
    swings = sorted((_swing(winners, *pair) for pair in itertools.pairwise(winners)), key=_size, reverse=True)
    most = min(_CANDIDATES, 1 + len(swings) // _SWINGS_PER_CANDIDATE)
    candidates = [swing for swing in swings[:most] if _size(swing) >= LEAST_SWING * 0.7]
    for number in {number for swing in candidates for number in (swing.before, swing.after)}:
        winners[number] = play(number, _FRESH_DICE, _CONFIRMING * count)  # the largest of many swings is partly noise
    confirmed = sorted((_swing(winners, each.before, each.after) for each in candidates), key=_size, reverse=True)
    points = sorted([swing for swing in confirmed if swing.is_clear][:_MOST_TURNING_POINTS])
    sources = list(itertools.accumulate((number * (number in winners) for number in range(len(steps))), max))
    outcomes = np.array([np.bincount(winners[source], minlength=3) for source in sources])
    return WinChances(outcomes, sources, decided_from, count, len(chosen) < len(wanted), points)


def _snapshot_after(battle: "Rerun[Any]", steps: Sequence[Step], number: int) -> int | None:
    """None for a step that ends in the middle of a decision."""
    final, step = len(battle.snapshots) - 1, steps[number]
    if number in (0, len(steps) - 1):
        return final if number else 0
    return step.decision + 1 if battle.snapshots[step.decision + 1].core.logged <= step.events.stop else None


def _depends_on_dice(battle: "Rerun[Any]", step: Step) -> bool:
    """Whether other dice are seen to change one of its events. A step that had to happen tells nothing new."""

    def varies(index: int) -> bool:
        samples, event = battle.samples(index, _PROBE_DICE, _PROBES), np.asarray(battle.events[index])
        return any((samples[field] != event[field]).any() for field in ("kind", "unit", "target", "values"))

    return any(map(varies, step.events))


def _within_budget(
    battle: "Rerun[Any]", steps: Sequence[Step], wanted: list[int], work: float
) -> tuple[list[int], int]:
    """The steps to play on from, and the rollouts of each. A long battle gives up steps before it gives up accuracy."""
    whole = len(battle.events) + len(battle.snapshots)
    decisions = (steps[number].decision for number in wanted)
    left = sum(whole - int(battle.snapshots[decision].core.logged) - decision for decision in decisions)
    count = int(work / max(left, 1))
    stride = min(math.ceil(_FEWEST_ROLLOUTS / max(count, 1)), max(len(wanted) // _FEWEST_STEPS, 1))
    count = min(max(int(work * stride / max(left, 1)), _FEWEST_ROLLOUTS // 3), _MOST_ROLLOUTS)
    return wanted[::stride], count // 10 * 10


def _swing(winners: dict[int, Winners], before: int, after: int) -> Swing:
    changes = _SCORE[winners[after]] - _SCORE[winners[before]]
    variance = (changes.var() * len(changes) + 1) / len(changes)  # a few rollouts that all agree prove little
    return Swing(before, after, float(changes.mean()), math.sqrt(variance / len(changes)))


def _size(swing: Swing) -> float:
    return abs(swing.change)
