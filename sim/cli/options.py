"""Every argument and option of the commands, each named as the parameter of the Python function that it is passed to.

Numbers stay text here: the studies parse them, for Python and the shell.
"""

import glob
import os
from inspect import Parameter
from typing import Annotated, Any

from typer import Argument, Option


def _parameter(name: str, kind: Any, description: Any, default: Any) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, description])


def _argument(name: str, metavar: str = "", default: Any = Parameter.empty) -> Parameter:
    """Named in the usage line, and explained in the command's text. Typer's own list would print its Python type."""
    return _parameter(name, str, Argument(metavar=metavar or name.upper(), hidden=True), default)


def _file_arguments(name: str, metavar: str) -> Parameter:
    argument = Argument(metavar=metavar, hidden=True, callback=_expand_wildcards)
    return _parameter(name, list[str], argument, Parameter.empty)


def _expand_wildcards(names: list[str]) -> list[str]:
    """Windows shells leave this to the program. A name that matches nothing is kept, for the study to report."""
    expanded = []
    for name in names:
        path = os.path.expanduser(name)  # noqa: PTH111 - Path.expanduser raises on an unknown user
        expanded += [path] if os.path.lexists(path) else sorted(glob.glob(path)) or [name]  # noqa: PTH207
    return expanded


def _text(usage: str, help: str, default: str | None = None) -> Parameter:
    """`usage` is the flags and the name of the value, such as "-n --trials N"."""
    *flags, metavar = usage.split()
    option = Option(*flags, metavar=metavar, help=help, show_default=False)
    return _parameter(flags[-1].removeprefix("--").replace("-", "_"), str, option, default)


def _repeatable(usage: str, help: str, name: str = "") -> Parameter:
    flag, metavar = usage.split()
    return _parameter(name or flag.removeprefix("--"), list[str], Option(flag, metavar=metavar, help=help), None)


def _switch(flag: str, help: str) -> Parameter:
    return _parameter(flag.removeprefix("--").replace("-", "_"), bool, Option(flag, help=help), False)


ABOUT_SCENARIO = "SCENARIO is a file, a built-in GAME/NAME, or a bare GAME for its default scenario."
SCENARIO, OPTIONAL_SCENARIO = _argument("scenario"), _argument("scenario", default=None)
SCENARIOS = _file_arguments("scenario", "SCENARIO")
SET = _repeatable("--set PATH=VALUE", "Override a value. `sim list SCENARIO` shows the paths.")
JSON = _switch("--json", "Print one JSON object, and nothing else.").replace(name="as_json")

# The studies of many battles
VARY = _repeatable("--vary PATH=VALUES", "Values to try: a,b,c or LO..HI or LO..HI:STEP.")
SAMPLE_SIZE = (
    _text("-n --trials N", "How many battles, such as 1e6."),
    _text(
        "--precision P",
        "In place of -n: play until the score's 95% interval is within P, such as 0.1%. "
        "In compare and tune, it is that of the differences of score.",
    ),
)
EXACT = _switch("--exact", "Solve it without sampling, where that can be done.")
SEED = _text("--seed S", "Which dice to play on. The default is 0.", "0")
SIDE = _text("--side NAME", "Whose score to report. The default is the first side.")
EXECUTION = (
    _text("--out DIR", "Store the result. The same command again resumes it."),
    _switch("--dry-run", "Check everything, and estimate the time."),
    JSON,
    _text("-j --jobs N", "Threads. The default is every core allowed."),
    _text("--scheduler ADDRESS", "Play on a running Dask cluster."),
    _repeatable("--slurm KEY=VALUE", "Start workers through Slurm: jobs=8, cores=4, walltime=02:00:00, ..."),
)
SHARD = _text("--shard I/N", "Play part I, from 0, of N: for job arrays.")

# Those of one or two commands
PREFIX, FILE, FOLDER = _argument("prefix", default=None), _argument("file"), _argument("folder", "DIR")
PLACED = _switch("--placed", "Write every unit with the position that deployment gives it.")
ON_TABLE = _switch("--on-table", "Turn a custom scenario, or a rule set, into a scenario of custom-table.")
ALL = _switch("--all", "Show every setting.")
DRAW = _text("--draw FILE", "Draw the board in a .png file.")
PAGE_OUT = _text("--out DIR", "Write its tables, figures and page.")
ATTACK = (
    _argument("attacker"),
    _argument("target"),
    _text("--range R", "The range of the attack, or melee for 0."),
    _repeatable("--with CONDITION", "A condition that holds.", name="conditions"),
    _text("--got N", "The damage that a real roll did: how unusual was it?"),
)
TRIAL = _text("--trial K", "Which battle of the run, from 0.", "0")
ROLLOUTS = _text("--rollouts N", "How often to play on from each step, for the chance to win. 0 leaves it out.")
ADVISED_POSITION = (
    _text("--trial K", "Take the position from this battle of the run, as `sim replay` tells it."),
    _text("--step S", "The step of that replay. The advice is for the decision that led to it."),
    _text("--side NAME", "Whom to advise, where both sides decide at once."),
)
ADVICE_SAMPLE_SIZE = (
    _text("-n --trials N", "Fresh rollouts for each option that is shown."),
    _text("--precision P", "In place of -n: until each chance and difference is within P, such as 1%."),
)
CELL_SAMPLING = (
    _text("--design FILE", "In place of --vary: a sheet with a column for each path, and a row for each cell."),
    _text("--sample KIND", "grid (the default), lhs or sobol.", "grid"),
    _text("--cells N", "How many to sample. The default is 256."),
    _text("--sample-seed S", "Which cells to sample. The default is that of --seed."),
)
TARGET = _text("--target SCORE", "The score wanted. The default is 0.5.", "0.5")
PLAYER = _repeatable("--player NAME", "Who plays both sides. Repeat it for several.")
PRICING = (
    SCENARIOS,
    _text("--budget POINTS", "The size of the armies."),
    _text("--against WHO", "random, the default, or best: make the prices fair among good lists.", "random"),
    _text("--anchor UNIT", "The unit that sets the scale."),
    _repeatable("--fix UNIT[=POINTS]", "A price not to change."),
    _text("--round STEP", "Round new points, as to steps of 5."),
    PLAYER,
    _repeatable("--formula KEY,...", "Fit a points formula to these stats and keywords, or to all."),
    _text("--since DIR", "Show what moved since this result."),
    _text("--write FILE", "Write the roster with new points, as .csv, .xlsx or, if it is one, .ods."),
    _switch("--no-grid", "Skip the duels of unit against unit."),
)
PRICING_SAMPLE_SIZE = (
    _text("-n --trials N", "Battles in the final measurement. The default is 4,000 a unit."),
    _text("--precision P", "In place of -n: until each price is within P, such as 2%."),
)
META = (
    SCENARIOS,
    _text("--budget POINTS", "The most points in a list."),
    _repeatable("--against LIST", "Find the best reply to an army, a side, or a list such as '2x Troopers, Tank'."),
    _text("--faction NAME", "Build only lists of this faction."),
    _text("--prices DIR", "Use the new prices of this result of sim price."),
    PLAYER,
)
META_SAMPLE_SIZE = (
    _text("-n --trials N", "Battles behind each main score. The default is 10,000. The search grows with it."),
    _text("--precision P", "In place of -n: enough for the main scores to be within about P, such as 1%."),
)
TUNED_SIDE = _text("--side NAME", "Whose tactics, and whose score. The default: the first.")
BOTH = _switch("--both", "Tune both sides, each in reply to the other: does the verdict stand?")
LOG, TRIALS_A_GAME = _argument("log"), _text("-n --trials N", "Battles that predict each game. The default is 2,000.")
EXPERIMENTS = _file_arguments("files", "FILE")
EXPERIMENT_SEED = _text("--seed S", "Which dice to play on.")
GAMES = _parameter("games", list[str], Argument(metavar="[GAME]...", hidden=True), None)
SERVING = (
    _argument("folder", default="."),
    _text("--port P", "The port on this machine. The default is 8744, or any other if that is taken."),
    _switch("--no-browser", "Only print the address, and do not open a browser."),
)
COMPILE_JOBS = _text("-j --jobs N", "How many at a time. The default is every core allowed.")
