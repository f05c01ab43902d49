"""One function per command. Each imports its study only when it is called, through `sim`."""

import inspect
import json
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

import sim
from sim.cli import options as o
from sim.combat import rule_sets
from sim.studies.common import write_failures

if TYPE_CHECKING:
    from sim.studies.common.result import Result

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,  # the rich layout would print a Python type beside every flag
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


Command = Callable[..., None]


def command(*parameters: inspect.Parameter) -> Callable[[Command], Command]:
    """Register a command with these arguments and options. Its docstring's first line is listed by `sim --help`."""

    def register(function: Command) -> Command:
        vars(function)["__signature__"] = inspect.Signature(parameters)  # Typer reads this, and the annotations
        function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        about_scenario = o.ABOUT_SCENARIO if "scenario" in function.__annotations__ else None
        summary = (function.__doc__ or "").partition("\n")[0]
        return app.command(function.__name__.rstrip("_"), short_help=summary, epilog=about_scenario)(function)

    return register


def _print_version(asked: bool) -> None:
    if asked:
        print(f"wargame-sim {sim.__version__}")
        raise typer.Exit


@app.callback(no_args_is_help=True)
def about(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """A Monte Carlo balance simulator for tabletop wargames. Try `sim list`, then `sim run custom`."""
    context.with_resource(write_failures.deferred())


def show(result: "Result", as_json: bool) -> None:
    if as_json:
        print(json.dumps(result.to_dict(), allow_nan=False))
    else:
        from sim.report import terminal

        terminal.show(result._document)
    if result._status_line:
        print(result._status_line, file=sys.stderr)


@command(o.OPTIONAL_SCENARIO, o.PREFIX, o.SET, o.ALL, o.JSON)
def list_(as_json: bool, **arguments: Any) -> None:
    """What is built in? For one scenario: its units, conditions and main settings.

    PREFIX, such as units.infantry, shows the settings whose paths start with it.
    """
    show(sim.list(**arguments), as_json)


@command(o.SCENARIO, o.FILE, o.PLACED, o.ON_TABLE, o.JSON)
def new(scenario: str, file: str, placed: bool, on_table: bool, as_json: bool) -> None:
    """Write a commented copy of a scenario, or a spreadsheet of its units, to edit.

    FILE is the new .toml, .csv or .xlsx file. A name that ends in .weights.toml gets the player's weights.
    SCENARIO may also be a rule set, such as one-page-rules: you get a scenario, and a sheet of invented units.
    """
    path = sim.new(scenario, file, placed=placed, on_table=on_table)
    use = f"try `sim run {file}`" if path.suffix.lower() == ".toml" else f'give a scenario `roster = "{path.name}"`'
    if path.name.lower().endswith(".weights.toml"):
        use = f'give a side `weights = "{path.name}"`'
    wrote = f"Wrote {file}. Edit it"
    is_starter = scenario in rule_sets.files() and path.suffix.lower() == ".toml" and path.with_suffix(".csv").exists()
    if is_starter:
        wrote = f"Wrote {file} and the sheet {path.with_suffix('.csv').name}. Edit them"
    print(json.dumps({"written": True}) if as_json else f"{wrote}, then {use}.")
    if is_starter and not (on_table or as_json) and rule_sets.has_table_rules(scenario):
        print("Its armies fight along a line. With --on-table you get terrain, objectives, charges and morale too.")
    if placed and not as_json:
        print("It holds one set-up. The original may draw from several, so the two can score many points apart.")


@command(o.SCENARIO, o.SET, o.DRAW, o.JSON)
def check(as_json: bool, **arguments: Any) -> None:
    """Is a scenario valid, and what was read?"""
    show(sim.check(**arguments), as_json)


@command(o.SCENARIO, *o.ATTACK, o.SET, o.PAGE_OUT, o.JSON)
def odds(as_json: bool, **arguments: Any) -> None:
    """The exact result of one attack, or a grid of attackers against targets.

    ATTACKER is a unit, or A+B for several that attack together.

    TARGET is a unit. The id of a placed unit brings its losses.

    For a grid, make either of them a list such as A,B,C, or the word all, or a side, an army or a faction.
    """
    show(sim.odds(**arguments), as_json)


@command(o.SCENARIO, o.SET, *o.SAMPLE_SIZE, o.EXACT, o.SEED, o.SIDE, *o.EXECUTION, o.SHARD)
def run(as_json: bool, **arguments: Any) -> None:
    """Who wins, how, when, and at what cost? It plays 100,000 battles unless told otherwise."""
    show(sim.run(**arguments), as_json)


@command(o.SCENARIO, o.TRIAL, o.SEED, o.ROLLOUTS, o.SET, o.PAGE_OUT, o.JSON)
def replay(as_json: bool, **arguments: Any) -> None:
    """What happened in one battle of a run?"""
    show(sim.replay(**arguments), as_json)


@command(o.SCENARIO, *o.ADVISED_POSITION, o.SET, *o.ADVICE_SAMPLE_SIZE, o.SEED, *o.EXECUTION)
def advise(as_json: bool, **arguments: Any) -> None:
    """What should the side to move do here? It ranks the options in a position, or at a step of a replay."""
    show(sim.advise(**arguments), as_json)


@command(o.SCENARIOS, o.VARY, o.SET, *o.SAMPLE_SIZE, o.SEED, o.SIDE, *o.EXECUTION, o.SHARD)
def compare(as_json: bool, **arguments: Any) -> None:
    """Which choice is better, by how much, and is that noise? Each plays 100,000 battles, on the same dice.

    Give one scenario and --vary, or several scenarios of one game whose sides have the same names.
    """
    show(sim.compare(**arguments), as_json)


@command(o.SCENARIO, o.VARY, *o.CELL_SAMPLING, o.SET, *o.SAMPLE_SIZE, o.SEED, o.SIDE, *o.EXECUTION, o.SHARD)
def sweep(as_json: bool, **arguments: Any) -> None:
    """How does the result change over a grid? Each cell plays 10,000 battles unless told otherwise."""
    show(sim.sweep(**arguments), as_json)


@command(o.SCENARIO, o.VARY, o.TARGET, o.SET, *o.SAMPLE_SIZE, o.EXACT, o.SEED, o.SIDE, *o.EXECUTION)
def balance(as_json: bool, **arguments: Any) -> None:
    """Which value makes it fair, and how many points does the weaker side need to draw level?"""
    show(sim.balance(**arguments), as_json)


@command(*o.PRICING, o.SET, *o.PRICING_SAMPLE_SIZE, o.SEED, *o.EXECUTION)
def price(as_json: bool, **arguments: Any) -> None:
    """What is each unit really worth? It finds fair points, and checks them on fresh armies.

    Give one scenario, or several that have the same units.
    """
    show(sim.price(**arguments), as_json)


@command(*o.META, o.SET, *o.META_SAMPLE_SIZE, o.SEED, *o.EXECUTION)
def meta(as_json: bool, **arguments: Any) -> None:
    """Which lists will good players bring, and which units will nobody take?

    With --against: what should I bring against this list?
    """
    show(sim.meta(**arguments), as_json)


@command(o.SCENARIO, o.TUNED_SIDE, o.BOTH, o.VARY, o.SET, *o.SAMPLE_SIZE, o.SEED, *o.EXECUTION)
def tune(as_json: bool, **arguments: Any) -> None:
    """Which tactics serve this side best, or both sides? It searches all of them, unless --vary says which."""
    show(sim.tune(**arguments), as_json)


@command(o.SCENARIO, o.LOG, o.SET, o.TRIALS_A_GAME, o.SEED, o.SIDE, *o.EXECUTION)
def playtests(as_json: bool, **arguments: Any) -> None:
    """Do real games agree with the model, and which units do better at the table?

    LOG is a spreadsheet with a row for each game: its Winner, and its two lists or any other settings.
    """
    show(sim.playtests(**arguments), as_json)


@command(o.EXPERIMENTS, *o.SAMPLE_SIZE, o.EXPERIMENT_SEED, *o.EXECUTION, o.SHARD)
def study(as_json: bool, **arguments: Any) -> None:
    """Run experiment files. experiments/NAME.toml writes to results/NAME/, and options override the files'."""
    from sim.studies.experiments import read_all

    experiments, answers = read_all(**arguments), {}
    for experiment in experiments:
        result = experiment.run()
        if as_json:
            answers[experiment.out.name] = result.to_dict()
        else:
            show(result, as_json)
            print()
    if as_json:
        print(json.dumps(answers if len(experiments) > 1 else answers.popitem()[1], allow_nan=False))


@command(o.FOLDER, o.JSON)
def report(folder: str, as_json: bool) -> None:
    """Merge and show the result in folder DIR, and rebuild its files. It plays no battles, and says what is missing."""
    show(sim.read(folder, rebuild=True), as_json)


@command(o.GAMES, o.COMPILE_JOBS, o.JSON)
def compile_(as_json: bool, **arguments: Any) -> None:
    """Compile these games now, or all of them, so that nothing waits later."""
    show(sim.compile(**arguments), as_json)


@command(*o.SERVING)
def serve(folder: str, port: str | None, no_browser: bool) -> None:
    """Do it all in your browser, with no more commands.

    FOLDER holds your scenarios, sheets and results. The default is this folder.
    """
    from sim.web.server import serve

    serve(folder, port, opens_browser=not no_browser)
