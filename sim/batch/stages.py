"""Studies that play in stages, each chosen from what the earlier ones showed.

Such a study resumes by starting again, and finding its stages already played. A stage is stored under a hash of all
that decides its battles, so it is never mistaken for another, even if a later version would choose differently.
"""

import contextlib
import hashlib
import json
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sim.batch.dispatch import Dispatcher
from sim.batch.executors import Executor
from sim.batch.job import Counts, Goal, Job, Measure, Rows, Span, Variant
from sim.batch.parts import Parts
from sim.batch.progress import say
from sim.batch.scheduler import Accumulator, SpanRunner, run_to_goal
from sim.batch.stage_keys import StageKey
from sim.engine.game import Data

_TRIAL_STRIDE = 1 << 40  # above the limit on trials, so that cells this far apart have no battle in common
_QUIET_SECONDS = 3.0


@dataclass
class Stages:
    """`dice` names a set of trials. Stages that give the same name share them, and other names get new trials.

    `map` is for a study's other work, such as fits. It may be `Workers.map`, so what it is given must pickle.
    """

    game: str
    seed: int
    parts: Parts | None
    get_executor: Callable[[], Executor]
    map: Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]] = map
    accumulators: list[tuple[str, Accumulator]] = field(default_factory=list)
    played: int = 0
    already_stored: int = 0
    _label: str = "Playing"
    _started: float = field(default_factory=time.monotonic)

    def begin(self, label: str) -> None:
        """Name the work that follows, on the progress bar; and once the study has lasted a while, in a line."""
        self._label = label
        if time.monotonic() - self._started > _QUIET_SECONDS:
            say(f"{label}...")

    def outcomes(self, dice: str, data: Data, variants: Sequence[Variant], trials: int, *, shared: bool) -> Counts:
        """For each variant, each side's wins and the draws; all 0 if the game refuses it.

        Variants that do not share their dice have independent errors, which a regression on them assumes.
        """
        goal = Goal(len(variants), 3, trials, None, lambda vectors: np.zeros(len(vectors)))
        return self._play(dice, data, [[variant] for variant in variants], "outcomes", goal, shared)

    def measure(self, dice: str, data: Data, variants: Sequence[Variant], measure: Measure, goal: Goal) -> Counts:
        """The vector of one cell, whose variants have been checked."""
        vector: Counts = self._play(dice, data, [variants], measure, goal, shared=True)[0]
        return vector

    def play_on(self, dice: str, data: Data, variant: Variant, starts: Sequence[bytes], goal: Goal) -> Counts:
        """The paired vector of battles that go on from each of some states, which `continuation.packed` made."""
        vector: Counts = self._play(dice, data, [[variant]], "paired", goal, shared=True, starts=starts)[0]
        return vector

    def _play(
        self,
        dice: str,
        data: Data,
        cells: Sequence[Sequence[Variant]],
        measure: Measure,
        goal: Goal,
        shared: bool,
        starts: Sequence[bytes] = (),
    ) -> Counts:
        if not cells:
            return np.zeros((0, goal.width), np.int64)
        seed = int(hashlib.sha256(json.dumps([self.seed, dice]).encode()).hexdigest()[:15], 16)
        key = StageKey([seed, measure, shared, data], cells, starts)
        job, each = Job(self.game, data, seed, measure, cells.__getitem__, starts), len(starts or cells[0])
        play = _between_results(key.step, Dispatcher(job, self.get_executor, is_compiled=self.played > 0).play)
        parts = self.parts and self.parts.of_stage(key.finished())
        accumulator = run_to_goal(goal, parts, play if shared else _with_independent_trials(play), label=self._label)
        self.accumulators.append((key.finished(), accumulator))
        self.played += accumulator.newly_played * each
        self.already_stored += accumulator.already_stored * each
        return accumulator.vectors


def _between_results(step: Callable[[], None], play: SpanRunner) -> SpanRunner:
    def stepping(spans: list[Span]) -> Generator[Rows, None, None]:
        with contextlib.closing(play(spans)) as results:
            for rows in results:
                yield rows
                step()

    return stepping


def _with_independent_trials(play: SpanRunner) -> SpanRunner:
    def shifted(spans: list[Span]) -> Generator[Rows, None, None]:
        moved = [Span(cell, cell * _TRIAL_STRIDE + first, cell * _TRIAL_STRIDE + last) for cell, first, last in spans]
        with contextlib.closing(play(moved)) as results:
            for rows in results:
                yield Rows(rows.spans - rows.spans[:, :1] * np.array([0, _TRIAL_STRIDE, _TRIAL_STRIDE]), rows.vectors)

    return shifted
