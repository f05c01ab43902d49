"""The options that commands share. Numbers stay text here: the verbs read them, for Python and the shell alike."""

from typing import Annotated, Any

from typer import Argument, Option

_WHERE = "Where to play"


def text(*flags: str, metavar: str, help: str, panel: str | None = None) -> Any:
    return Option(*flags, metavar=metavar, help=help, rich_help_panel=panel, show_default=False)


def argument(metavar: str, help: str) -> Any:
    return Argument(metavar=metavar, help=help, show_default=False)


_SCENARIO = argument("SCENARIO", "A file, a built-in GAME/NAME, or a bare GAME for its default scenario.")
Scenario = Annotated[str, _SCENARIO]
MaybeScenario = Annotated[str | None, argument("[SCENARIO]", "A scenario to look into.")]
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
Jobs = Annotated[
    str | None, text("-j", "--jobs", metavar="N", help="Threads. The default is every core allowed.", panel=_WHERE)
]
Scheduler = Annotated[
    str | None, text("--scheduler", metavar="ADDRESS", help="Play on a running Dask cluster.", panel=_WHERE)
]
Slurm = Annotated[
    list[str] | None,
    text(
        "--slurm",
        metavar="KEY=VALUE",
        help="Start workers through Slurm: jobs=8, cores=4, walltime=02:00:00, ...",
        panel=_WHERE,
    ),
]
Shard = Annotated[
    str | None, text("--shard", metavar="I/N", help="Play part I, from 0, of N: for job arrays.", panel=_WHERE)
]
