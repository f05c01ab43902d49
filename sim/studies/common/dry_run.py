"""`--dry-run`: how long a study would take, from a short sample of it."""

import functools
import os
from dataclasses import replace

import numpy as np

from sim.batch import stopping
from sim.batch.executors import ExecutorConfig
from sim.batch.interrupts import interruptibly
from sim.batch.job import Goal, Job, Shard, Span
from sim.batch.progress import say
from sim.batch.tasks import Task, run_task
from sim.loading.option_values import MAX_TRIALS
from sim.words import counted, duration

_SAMPLE_SECONDS = 1.0
_SAMPLE_CELLS = 40


def estimate_work(job: Job, goal: Goal, executor_config: ExecutorConfig, shard: Shard) -> str:
    """Print the time on standard error, and return a sentence without it, so that standard output is repeatable."""
    print_time_estimate(job, goal, executor_config, shard)
    count = goal.cells * len(job.variants(0))
    work = counted(goal.trials * count, "battle") if goal.trials else "as many battles as the precision needs"
    return f"Dry run: everything is valid. The study has {work}{f' in {goal.cells:,} cells' if goal.cells > 1 else ''}."


def print_time_estimate(job: Job, goal: Goal, executor_config: ExecutorConfig, shard: Shard) -> None:
    cells = np.random.default_rng(0).choice(goal.cells, min(goal.cells, _SAMPLE_CELLS), replace=False).tolist()

    def task(cell: int) -> Task:
        """One battle as a new job, so that its time includes setting up the armies."""
        job_id, spans = f"sample-{os.urandom(8).hex()}", [Span(cell, 0, 1)]
        return Task(job_id, job.game, job.data, job.seed, job.measure, spans, [job.variants(cell)], 0.0)

    interruptibly(functools.partial(run_task, task(cells[0])))
    seconds = []
    for cell in cells:
        run_task(task(cell))  # builds tables that a real sweep would share between cells
        overhead = run_task(first := task(cell)).seconds
        sample = run_task(replace(first, spans=[Span(cell, 0, MAX_TRIALS)], seconds=_SAMPLE_SECONDS / len(cells)))
        trials = float(stopping.first_target(goal))
        if goal.precision:
            excess = float(goal.half_width(sample.rows.vectors)[0]) / goal.precision
            trials = max(trials, sample.rows.trials * excess**2)
        seconds.append(overhead + trials * sample.seconds / sample.rows.trials)

    total, workers = float(np.mean(seconds)) * goal.cells / shard.total, executor_config.planned_size()
    shared = f", or {_roughly(total / workers)} on {workers} at best" if workers and workers > 1 else ""
    say(f"Estimated time{' for this shard' if shard.total > 1 else ''}: {_roughly(total)} on one core{shared}.")


def _roughly(seconds: float) -> str:
    """To two significant digits, since it comes from a sample of about a second."""
    if seconds < 2:
        return "under 2 seconds"
    number, unit = duration(seconds).split()
    return f"about {float(format(float(number.replace(',', '')), '.2g')):,.15g} {unit}"
