"""The options that commands share. Numbers stay text here: the studies parse them, for Python and the shell."""

import glob
import os
from typing import Annotated, Any

from typer import Argument, Option


def text(*flags: str, metavar: str, help: str) -> Any:
    return Option(*flags, metavar=metavar, help=help, show_default=False)


def argument(metavar: str, **more: Any) -> Any:
    """Named in the usage line, and explained in the command's text. Typer's own list would print its Python type."""
    return Argument(metavar=metavar, hidden=True, **more)


def expand_wildcards(names: list[str]) -> list[str]:
    """Windows shells leave this to the program. A name that matches nothing is kept, for the study to report."""
    expanded = []
    for name in names:
        path = os.path.expanduser(name)  # noqa: PTH111 - Path.expanduser raises on an unknown user
        expanded += [path] if os.path.lexists(path) else sorted(glob.glob(path)) or [name]  # noqa: PTH207
    return expanded


ABOUT_SCENARIO = "SCENARIO is a file, a built-in GAME/NAME, or a bare GAME for its default scenario."
Scenario = Annotated[str, argument("SCENARIO")]
MaybeScenario = Annotated[str | None, argument("SCENARIO")]
Set = Annotated[
    list[str] | None, text("--set", metavar="PATH=VALUE", help="Override a value. `sim list SCENARIO` shows the paths.")
]
Vary = Annotated[
    list[str] | None, text("--vary", metavar="PATH=VALUES", help="Values to try: a,b,c or LO..HI or LO..HI:STEP.")
]
Trials = Annotated[str | None, text("-n", "--trials", metavar="N", help="How many battles, such as 1e6.")]
Precision = Annotated[
    str | None,
    text(
        "--precision",
        metavar="P",
        help="In place of -n: play until the score's 95% interval is within P, such as 0.1%. "
        "In compare and tune, it is that of the differences of score.",
    ),
]
Exact = Annotated[bool, Option("--exact", help="Solve it without sampling, where that can be done.")]
Seed = Annotated[str, text("--seed", metavar="S", help="Which dice to play on. The default is 0.")]
Side = Annotated[
    str | None, text("--side", metavar="NAME", help="Whose score to report. The default is the first side.")
]
Out = Annotated[str | None, text("--out", metavar="DIR", help="Store the result. The same command again resumes it.")]
PageOut = Annotated[str | None, text("--out", metavar="DIR", help="Write its tables, figures and page.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object, and nothing else.")]
DryRun = Annotated[bool, Option("--dry-run", help="Check everything, and estimate the time.")]
Jobs = Annotated[str | None, text("-j", "--jobs", metavar="N", help="Threads. The default is every core allowed.")]
Scheduler = Annotated[str | None, text("--scheduler", metavar="ADDRESS", help="Play on a running Dask cluster.")]
Slurm = Annotated[
    list[str] | None,
    text(
        "--slurm",
        metavar="KEY=VALUE",
        help="Start workers through Slurm: jobs=8, cores=4, walltime=02:00:00, ...",
    ),
]
Shard = Annotated[str | None, text("--shard", metavar="I/N", help="Play part I, from 0, of N: for job arrays.")]
