"""The decorator of the public verbs, and the parameters that they share, documented once in NumPy's style."""

import inspect
import re
from collections.abc import Callable

from sim.loading.argument_checks import P, R, public

SHARED = """
scenario : str, path or Scenario
    A scenario file, a built-in `GAME/NAME`, a bare `GAME` for its default scenario, or what `sim.load` returned.
set : dict or list of str, optional
    Values that override the scenario's, as `{"rules.turns": 8}` or `["rules.turns=8"]`.
precision : float or str, optional
    In place of `trials`: play until the score's 95% interval is within this distance, such as `0.001` or `"0.1%"`.
seed : int, default 0
    Chooses the dice. The same seed gives the same result, however the work is divided.
side : str, optional
    The side whose score is reported. The default is the first side.
jobs : int, optional
    The number of threads. The default is every core that the process may use.
scheduler : str, optional
    The address of a running Dask cluster to play on.
slurm : dict or list of str, optional
    Start workers through Slurm with these settings, such as `{"jobs": 8, "cores": 4}`.
shard : str or (int, int), optional
    Play only part I of N, counting from 0, as `"0/8"` or `(0, 8)`. All the shards need the same `out`.
dry_run : bool, default False
    Check the input and print an estimate of the time, without running the study. Nothing is stored.
out : str or path, optional
    A folder to store the result in. The same call again resumes from it. If a table, a chart or the page cannot be
    written, the result is still returned, with an `InputWarning`.
question : str, optional
    The title of the report.
"""


def entries(section: str) -> dict[str, str]:
    """The text of each `name : type` entry, with its description, by name."""
    return {entry[1]: entry[0] for entry in re.finditer(r"^(\w+) : .*\n(?:    .*\n)+", section, re.MULTILINE)}


def public_verb(verb: Callable[P, R]) -> Callable[P, R]:
    """Check a verb's arguments as `public` does, and complete its docstring's Parameters section from `SHARED`."""
    if text := inspect.getdoc(verb):  # `python -OO` drops docstrings
        summary, heading, rest = text.partition("Parameters\n----------\n")
        own, returns, rest = rest.partition("\nReturns\n")
        known = entries(SHARED) | entries(own)
        parameters = "".join(known[name] for name in inspect.signature(verb).parameters)
        verb.__doc__ = summary + heading + parameters + returns + rest
    return public(verb)
