"""What the studies that play battles have in common: their options, and the way from those to a result."""

import contextlib
import functools
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from sim.batch.dispatch import Dispatcher
from sim.batch.executors import Executor, ExecutorConfig
from sim.batch.folder import Folder
from sim.batch.job import WHOLE, Job, Shard, Variant
from sim.batch.manifest import About, Design, Manifest, Options, Versions
from sim.batch.parts import Parts
from sim.batch.progress import say
from sim.batch.scheduler import Accumulator, run_to_goal
from sim.engine.points import points_per_model
from sim.engine.tallies import Schema
from sim.errors import InputError, KeyPath, shown
from sim.loading import option_values
from sim.loading.scenario import Scenario, side_index
from sim.studies.common.dry_run import estimate
from sim.studies.common.repeat_command import command_for
from sim.studies.common.stored import StoredResult, players_of
from sim.studies.common.write_failures import keeping_the_result
from sim.version import __version__
from sim.words import counted, duration

ResultT = TypeVar("ResultT", bound=StoredResult)
Number = int | float | str

FINEST_PRECISION = 1e-6  # what the limit on trials can deliver
ONLY_CHECK: Any = object()
"""As `dry_run`, it stops a study once its input is checked, without the sample that estimates its time."""


@dataclass(frozen=True)
class SamplingOptions:
    """How much to play, on which dice, and for whom."""

    options: Options
    seed: int

    @classmethod
    def read(
        cls,
        scenario: Scenario,
        usual: int,
        trials: Number | None,
        precision: Number | None,
        seed: Number,
        side: str | None,
    ) -> "SamplingOptions":
        if trials is not None and precision is not None:
            raise InputError("give either -n or --precision, and not both")
        count = option_values.whole(usual if trials is None else trials, "-n", 1, option_values.MOST_TRIALS)
        reach = None if precision is None else option_values.share(precision, "--precision")
        if reach is not None and reach < FINEST_PRECISION:
            limit = f"{option_values.MOST_TRIALS:,} trials reach only {FINEST_PRECISION:f}"
            raise InputError(f"--precision: found {shown(precision)}, but the limit of {limit}")
        chosen = Options(trials=None if reach else count, precision=reach, side=side_index(scenario.sides, side))
        return cls(chosen, option_values.whole(seed, "--seed", 0, option_values.MOST_SEED))


@dataclass(frozen=True)
class ExecutionOptions:
    """Where the battles are played and kept. None of it changes a result."""

    executor_config: ExecutorConfig
    shard: Shard | None
    folder: Folder | None
    dry_run: bool

    @classmethod
    def read(
        cls,
        jobs: Number | None,
        scheduler: str | None,
        slurm: Mapping[str, Any] | Sequence[str] | None,
        shard: str | tuple[int, int] | None,
        out: str | os.PathLike[str] | None,
        dry_run: bool,
    ) -> "ExecutionOptions":
        if sum(given is not None for given in (jobs, scheduler, slurm)) > 1:
            raise InputError("give only one of -j, --scheduler and --slurm")
        if shard is not None and out is None:
            raise InputError("--shard needs --out, the folder that all the shards share")
        threads = None if jobs is None else option_values.whole(jobs, "-j", 1, option_values.MOST_JOBS)
        executor_config = ExecutorConfig(
            threads, scheduler, None if slurm is None else option_values.keywords(slurm, "--slurm")
        )
        if slurm is not None:
            executor_config.planned_size()  # finds a bad key now, and not after compiling
        part = None if shard is None else Shard(*option_values.shard(shard))
        return cls(executor_config, part, None if out is None else Folder(out), dry_run)

    def refuse_sharded_precision(self, sampling: SamplingOptions) -> None:
        """For a study whose shards split its trials, and not its cells."""
        if self.shard and sampling.options.precision:
            raise InputError(
                "only a sweep can have both --precision and --shard, since no shard sees the whole; use -n"
            )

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

    @contextlib.contextmanager
    def executor(self, game: str) -> Iterator[Callable[[], Executor]]:
        """Starts no workers if every trial is already stored. Leave the block before drawing figures."""
        with contextlib.ExitStack() as stack:
            yield functools.cache(lambda: stack.enter_context(self.executor_config.start(game)))


def assumptions_of(scenario: Scenario, varied: Sequence[KeyPath] = ()) -> list[str]:
    players = players_of({name: side.player for name, side in scenario.spec.sides.items()}, varied)
    return [
        f"Players: {', '.join(map(' '.join, players.items()))}.",
        *scenario.game_definition.house_rules(scenario.spec),
    ]


def manifest_for(
    study: str,
    scenario: Scenario,
    schema: Schema,
    sampling: SamplingOptions,
    design: Design,
    arguments: Sequence[str],
    question: str = "",
) -> Manifest:
    """`arguments` are those of the study's own that the command to repeat it needs."""
    chosen = sampling.options
    amount = ["-n", str(chosen.trials)] if chosen.trials else ["--precision", str(chosen.precision)]
    words = [*arguments, *([] if design.exact else [*amount, "--seed", str(sampling.seed)])]
    words += ["--side", scenario.sides[chosen.side]] if chosen.side else []
    assumptions = assumptions_of(scenario, design.paths)
    return Manifest(
        study=study,
        game=scenario.game,
        versions=Versions(package=__version__, rules=scenario.game_definition.rules_version),
        seed=sampling.seed,
        options=chosen,
        about=About(
            title=scenario.name,
            assumptions=assumptions,
            command=command_for(study, scenario, *words),
            question=question,
        ),
        scenario=scenario.spec.model_dump(mode="json", by_alias=True),
        design=design,
        tallies=schema.as_json(),
        points_per_model=points_per_model(scenario.spec, schema),
    ).fingerprinted()


def run_study(
    kind: type[ResultT],
    scenario: Scenario,
    manifest: Manifest,
    execution: ExecutionOptions,
    variants: Callable[[int], Sequence[Variant]],
) -> ResultT:
    """Play what is missing of a study, storing it if there is a folder."""
    goal, folder, shard = kind._goal(manifest), execution.folder, execution.shard or WHOLE
    job = Job(scenario.game, scenario.data, manifest.seed, kind._measure, variants)
    if execution.dry_run:
        if folder:
            folder.check(manifest)
        remark = None if execution.dry_run is ONLY_CHECK else estimate(job, goal, execution.executor_config, shard)
        return kind(manifest, Accumulator.empty(goal), remark)

    started = time.perf_counter()
    with execution.storage(manifest) as parts:
        with execution.executor(scenario.game) as get_executor:
            accumulator = run_to_goal(goal, parts, Dispatcher(job, get_executor).play, shard)
        result = kind(manifest, accumulator)
        each, found = len(variants(0)), sum(accumulator.trials.tolist()) - accumulator.newly_played
        played = status_line(accumulator.newly_played * each, found * each, time.perf_counter() - started)
        result._status_line = " ".join(filter(None, [played, result._more_in(parts) if parts else None]))
        if folder and (execution.shard is None or result.complete):
            with keeping_the_result(folder.path):
                result._write_files(folder)
    return result


def status_line(played: int, found: int, seconds: float) -> str:
    stored = f", and found {found:,} already stored" if found else ""
    return f"Played {counted(played, 'battle')} in {duration(seconds)}{stored}."
