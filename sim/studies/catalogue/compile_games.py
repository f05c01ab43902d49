"""`sim compile`: filling the kernel cache now, so that no later command waits for it."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import sim.games
from sim import cache
from sim.batch.executors import default_jobs
from sim.batch.interrupts import interruptibly
from sim.batch.progress import say
from sim.compile_notice import compile_notice
from sim.engine.fielding import Pairing
from sim.engine.game import Data
from sim.errors import InputError
from sim.loading import option_values
from sim.loading.scenario import load, warn
from sim.report.document import Document
from sim.studies.catalogue.result import Listing
from sim.studies.common.options import Number
from sim.studies.common.verbs import public_verb
from sim.words import counted, listed


@public_verb
def compile_(games: str | Sequence[str] | None = None, *, jobs: Number | None = None) -> Listing:
    """Compile games now, so that their first battles start at once. Those that are already compiled are kept.

    Parameters
    ----------
    games : str or list of str, optional
        The names of the games. The default is every game.
    jobs : int, optional
        How many games to compile at a time. The default is one for each core that the process may use.

    Returns
    -------
    Listing
        Its `games` has the `status` of each: "compiled", "already compiled", or "not stored" if the cache cannot be
        written.

    Examples
    --------
    >>> sim.compile("custom").games["game"].tolist()
    ['custom']
    """
    names = list(dict.fromkeys(option_values.as_list(games))) or sim.games.names()
    for name in names:
        sim.games.find(name)
    workers = default_jobs() if jobs is None else option_values.whole(jobs, "-j", 1, option_values.MAX_JOBS)
    rows = [_compile_here(names[0])] if len(names) == 1 else _compile_in_processes(names, workers)
    if lost := [row["game"] for row in rows if row["status"] == "not stored"]:
        warn([f"nothing could be written to {cache.root()}; set SIM_CACHE_DIR to a folder that you can write to"])
    ready = f"Ready to play: {listed([name for name in names if name not in lost])}." * (len(lost) < len(names))
    return Listing({"games": rows}, Document("Compiled games", ready or "No game was stored."))


def _compile_here(name: str) -> Data:
    from sim.jit import cache_status

    scenario = load(name)
    match = scenario.game_definition.prepare(scenario.spec)
    interruptibly(lambda: match.play(0, 0, 1))
    if prepare := scenario.game_definition._prepare_many_pairings(scenario.spec):  # it may compile deployment
        interruptibly(lambda: prepare([Pairing.of(scenario.spec)]))
    return {"game": name, "status": cache_status(match.entry)}


def _compile_in_processes(names: Sequence[str], workers: int) -> list[Data]:
    """Numba compiles one function at a time in a process, however many threads it has."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}

    def compile_one(name: str) -> Data:
        command = [sys.executable, "-P", "-m", "sim", "compile", "--json", name]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", env=environment)
        if done.returncode:
            raise InputError(f"{name}: compiling it failed; `sim compile {name}` shows why")
        row: Data = json.loads(done.stdout)["games"][0]
        say(f"{name}: {row['status']}.")
        return row

    opening = (
        f"Compiling {counted(len(names), 'game')}, {min(workers, len(names))} at a time. Each takes up to a minute."
    )
    with compile_notice(opening), ThreadPoolExecutor(workers) as pool:
        return list(pool.map(compile_one, names))
