"""The options that every study of battles takes: how much to play, and where."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sim.batch.executors import Executor, ExecutorConfig
from sim.batch.folder import Folder
from sim.batch.job import WHOLE, Shard
from sim.batch.manifest import Manifest, Options
from sim.batch.parts import Parts
from sim.batch.progress import say
from sim.batch.workers import Workers
from sim.errors import InputError, shown
from sim.loading import option_values
from sim.loading.scenario import Scenario, side_index

Number = int | float | str
SlurmOptions = Mapping[str, Any] | Sequence[str]
FINEST_PRECISION = 1e-6  # the finest that the largest allowed number of trials can reach
ONLY_CHECK: Any = object()
"""As `dry_run`, it stops a study once its input is checked, without the sample that estimates its time."""


@dataclass(frozen=True)
class SamplingOptions:
    """The number of trials or the precision, the seed, and the side to report."""

    options: Options
    seed: int

    @classmethod
    def read(
        cls,
        scenario: Scenario,
        default_trials: int,
        trials: Number | None,
        precision: Number | None,
        seed: Number,
        side: str | None,
    ) -> "SamplingOptions":
        if trials is not None and precision is not None:
            raise InputError("give either -n or --precision, and not both")
        count = option_values.whole(default_trials if trials is None else trials, "-n", 1, option_values.MAX_TRIALS)
        half_width = None if precision is None else option_values.share(precision, "--precision")
        if half_width is not None and half_width < FINEST_PRECISION:
            limit = f"{option_values.MAX_TRIALS:,} trials reach only {FINEST_PRECISION:f}"
            raise InputError(f"--precision: found {shown(precision)}, but the limit of {limit}")
        index = side_index(scenario.sides, side)
        chosen = Options(trials=None if half_width else count, precision=half_width, side=index)
        return cls(chosen, option_values.whole(seed, "--seed", 0, option_values.MAX_SEED))


@dataclass(frozen=True)
class ExecutionOptions:
    """Where the battles are played and stored. None of it changes a result."""

    executor_config: ExecutorConfig
    shard: Shard | None
    folder: Folder | None
    dry_run: bool

    @classmethod
    def read(
        cls,
        jobs: Number | None,
        scheduler: str | None,
        slurm: SlurmOptions | None,
        shard: str | tuple[int, int] | None,
        out: str | os.PathLike[str] | None,
        dry_run: bool,
    ) -> "ExecutionOptions":
        if sum(given is not None for given in (jobs, scheduler, slurm)) > 1:
            raise InputError("give only one of -j, --scheduler and --slurm")
        if shard is not None and out is None:
            raise InputError("--shard needs --out, the folder that all the shards share")
        threads = None if jobs is None else option_values.whole(jobs, "-j", 1, option_values.MAX_JOBS)
        slurm_settings = None if slurm is None else option_values.keywords(slurm, "--slurm")
        executor_config = ExecutorConfig(threads, scheduler, slurm_settings)
        if slurm is not None:
            executor_config.planned_size()  # checks the keys before the game is compiled
        part = None if shard is None else Shard(*option_values.shard(shard))
        return cls(executor_config, part, None if out is None else Folder(out), dry_run)

    def refuse_sharded_precision(self, sampling: SamplingOptions) -> None:
        """A shard that holds only some of a cell's trials cannot tell when the precision is reached."""
        if self.shard and sampling.options.precision:
            reason = "since no shard sees the whole; use -n"
            raise InputError(f"only a sweep can have both --precision and --shard, {reason}")

    @contextlib.contextmanager
    def storage(self, manifest: Manifest) -> Iterator[Parts | None]:
        if self.folder is None:
            yield None
            return
        with self.folder.claimed(manifest, self.shard or WHOLE) as parts:
            try:
                yield parts
            except BaseException as stop:
                if not isinstance(stop, InputError):
                    say(f"The work stored in {self.folder.path} is safe. The same command goes on from there.")
                raise

    def workers(self, game: str) -> contextlib.AbstractContextManager[Workers]:
        """This machine's worker processes, not yet started. They can check cells, play them, and draw figures."""
        return contextlib.closing(Workers(self.executor_config.local_cores(), game))

    @contextlib.contextmanager
    def executor(self, workers: Workers) -> Iterator[Callable[[], Executor]]:
        """Starts nothing if every trial is already stored. Leave the block before drawing figures."""
        with contextlib.ExitStack() as stack:
            yield functools.cache(lambda: stack.enter_context(self.executor_config.start(workers)))
