"""One function per command. Each imports its study only when it is called, through `sim`."""

import inspect
import json
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

import sim
from sim.cli import options as o
from sim.studies.common import write_failures

if TYPE_CHECKING:
    from sim.studies.common.result import Result

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,  # the rich layout would print a Python type beside every flag
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Register a command. Its docstring's first line is listed in full by `sim --help`."""
    about_scenario = o.ABOUT_SCENARIO if "scenario" in inspect.signature(function).parameters else None
    summary = (function.__doc__ or "").partition("\n")[0]
    return app.command(function.__name__.rstrip("_"), short_help=summary, epilog=about_scenario)(function)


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


def _arguments(context: typer.Context) -> dict[str, Any]:
    """A command's parameters have the same names as its Python function's, so they are passed straight on."""
    return {name: None if value in ((), []) else value for name, value in context.params.items() if name != "as_json"}


@command
def list_(
    scenario: o.MaybeScenario = None,
    prefix: Annotated[str | None, o.argument("PREFIX")] = None,
    set: o.Set = None,
    all: Annotated[bool, typer.Option("--all", help="Show every setting.")] = False,
    as_json: o.Json = False,
) -> None:
    """What is built in? For one scenario: its units, conditions and main settings.

    PREFIX, such as units.infantry, shows the settings whose paths start with it.
    """
    show(sim.list(scenario, prefix, set=set, all=all), as_json)


@command
def new(
    scenario: o.Scenario,
    file: Annotated[str, o.argument("FILE")],
    as_json: o.Json = False,
) -> None:
    """Write a commented copy of a scenario, or a spreadsheet of its units, to edit.

    FILE is the new .toml, .csv or .xlsx file. A name that ends in .weights.toml gets the player's weights.
    """
    path = sim.new(scenario, file)
    use = f"try `sim run {file}`" if path.suffix.lower() == ".toml" else f'give a scenario `roster = "{path.name}"`'
    if path.name.lower().endswith(".weights.toml"):
        use = f'give a side `weights = "{path.name}"`'
    print(json.dumps({"written": True}) if as_json else f"Wrote {file}. Edit it, then {use}.")


@command
def check(
    scenario: o.Scenario,
    set: o.Set = None,
    draw: Annotated[str | None, o.text("--draw", metavar="FILE", help="Draw the board in a .png file.")] = None,
    as_json: o.Json = False,
) -> None:
    """Is a scenario valid, and what was read?"""
    show(sim.check(scenario, set=set, draw=draw), as_json)


@command
def odds(
    scenario: o.Scenario,
    attacker: Annotated[str, o.argument("ATTACKER")],
    target: Annotated[str, o.argument("TARGET")],
    range: Annotated[str | None, o.text("--range", metavar="R", help="The range of the attack.")] = None,
    conditions: Annotated[
        list[str] | None, o.text("--with", metavar="CONDITION", help="A condition that holds.")
    ] = None,
    set: o.Set = None,
    out: o.PageOut = None,
    as_json: o.Json = False,
) -> None:
    """The exact result of one attack, and the chance to destroy.

    ATTACKER is a unit, or A+B for several that attack together.

    TARGET is a unit. The id of a placed unit brings its losses.
    """
    show(sim.odds(scenario, attacker, target, range=range, conditions=conditions or (), set=set, out=out), as_json)


@command
def run(
    context: typer.Context,
    scenario: o.Scenario,
    set: o.Set = None,
    trials: o.Trials = None,
    precision: o.Precision = None,
    exact: o.Exact = False,
    seed: o.Seed = "0",
    side: o.Side = None,
    out: o.Out = None,
    dry_run: o.DryRun = False,
    as_json: o.Json = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    slurm: o.Slurm = None,
    shard: o.Shard = None,
) -> None:
    """Who wins, how, when, and at what cost? It plays 100,000 battles unless told otherwise."""
    show(sim.run(**_arguments(context)), as_json)


@command
def replay(
    scenario: o.Scenario,
    trial: Annotated[str, o.text("--trial", metavar="K", help="Which battle of the run, from 0.")] = "0",
    seed: o.Seed = "0",
    set: o.Set = None,
    out: o.PageOut = None,
    as_json: o.Json = False,
) -> None:
    """What happened in one battle of a run?"""
    show(sim.replay(scenario, trial=trial, seed=seed, set=set, out=out), as_json)


@command
def compare(
    context: typer.Context,
    scenario: o.Scenario,
    vary: o.Vary = None,
    set: o.Set = None,
    trials: o.Trials = None,
    precision: o.Precision = None,
    seed: o.Seed = "0",
    side: o.Side = None,
    out: o.Out = None,
    dry_run: o.DryRun = False,
    as_json: o.Json = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    slurm: o.Slurm = None,
    shard: o.Shard = None,
) -> None:
    """Which choice is better, by how much, and is that noise? Each plays 100,000 battles, on the same dice."""
    show(sim.compare(**_arguments(context)), as_json)


@command
def sweep(
    context: typer.Context,
    scenario: o.Scenario,
    vary: o.Vary = None,
    sample: Annotated[str, o.text("--sample", metavar="KIND", help="grid (the default), lhs or sobol.")] = "grid",
    cells: Annotated[str | None, o.text("--cells", metavar="N", help="How many to sample. The default is 256.")] = None,
    set: o.Set = None,
    trials: o.Trials = None,
    precision: o.Precision = None,
    seed: o.Seed = "0",
    side: o.Side = None,
    out: o.Out = None,
    dry_run: o.DryRun = False,
    as_json: o.Json = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    slurm: o.Slurm = None,
    shard: o.Shard = None,
) -> None:
    """How does the result change over a grid? Each cell plays 10,000 battles unless told otherwise."""
    show(sim.sweep(**_arguments(context)), as_json)


@command
def balance(
    context: typer.Context,
    scenario: o.Scenario,
    vary: o.Vary = None,
    target: Annotated[str, o.text("--target", metavar="SCORE", help="The score wanted. The default is 0.5.")] = "0.5",
    set: o.Set = None,
    trials: o.Trials = None,
    precision: o.Precision = None,
    exact: o.Exact = False,
    seed: o.Seed = "0",
    side: o.Side = None,
    out: o.Out = None,
    dry_run: o.DryRun = False,
    as_json: o.Json = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    slurm: o.Slurm = None,
) -> None:
    """Which value makes it fair, and how many points does the weaker side need to draw level?"""
    show(sim.balance(**_arguments(context)), as_json)


@command
def price(
    context: typer.Context,
    scenario: Annotated[list[str], o.argument("SCENARIO", callback=o.expand_wildcards)],
    budget: Annotated[str | None, o.text("--budget", metavar="POINTS", help="The size of the armies.")] = None,
    anchor: Annotated[str | None, o.text("--anchor", metavar="UNIT", help="The unit that sets the scale.")] = None,
    fix: Annotated[list[str] | None, o.text("--fix", metavar="UNIT[=POINTS]", help="A price not to change.")] = None,
    round: Annotated[str | None, o.text("--round", metavar="STEP", help="Round new points, as to steps of 5.")] = None,
    player: Annotated[
        list[str] | None, o.text("--player", metavar="NAME", help="Who plays both sides. Repeat it for several.")
    ] = None,
    since: Annotated[str | None, o.text("--since", metavar="DIR", help="Show what moved since this result.")] = None,
    write: Annotated[
        str | None, o.text("--write", metavar="FILE", help="Write the roster with new points, as .csv or .xlsx.")
    ] = None,
    set: o.Set = None,
    trials: Annotated[
        str | None,
        o.text("-n", "--trials", metavar="N", help="Battles in the final measurement. The default is 4,000 a unit."),
    ] = None,
    precision: Annotated[
        str | None, o.text("--precision", metavar="P", help="In place of -n: until each price is within P, such as 2%.")
    ] = None,
    seed: o.Seed = "0",
    out: o.Out = None,
    dry_run: o.DryRun = False,
    as_json: o.Json = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    slurm: o.Slurm = None,
) -> None:
    """What is each unit really worth? It finds fair points, and checks them on fresh armies.

    Give one scenario, or several that have the same units.
    """
    show(sim.price(**_arguments(context)), as_json)


@command
def tune(
    context: typer.Context,
    scenario: o.Scenario,
    side: Annotated[str | None, o.text("--side", metavar="NAME", help="Whose tactics. The default: the first.")] = None,
    vary: o.Vary = None,
    set: o.Set = None,
    trials: o.Trials = None,
    precision: o.Precision = None,
    seed: o.Seed = "0",
    out: o.Out = None,
    dry_run: o.DryRun = False,
    as_json: o.Json = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    slurm: o.Slurm = None,
) -> None:
    """Which tactics serve this side best? It searches all of them, unless --vary says which."""
    show(sim.tune(**_arguments(context)), as_json)


@command
def study(
    context: typer.Context,
    files: Annotated[list[str], o.argument("FILE", callback=o.expand_wildcards)],
    trials: o.Trials = None,
    precision: o.Precision = None,
    seed: Annotated[str | None, o.text("--seed", metavar="S", help="Which dice to play on.")] = None,
    out: o.Out = None,
    dry_run: o.DryRun = False,
    as_json: o.Json = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    slurm: o.Slurm = None,
    shard: o.Shard = None,
) -> None:
    """Run experiment files. experiments/NAME.toml writes to results/NAME/, and options override the files'."""
    from sim.studies.experiments import read_all

    experiments, answers = read_all(**_arguments(context)), {}
    for experiment in experiments:
        result = experiment.run()
        if as_json:
            answers[experiment.out.name] = result.to_dict()
        else:
            show(result, as_json)
            print()
    if as_json:
        print(json.dumps(answers if len(experiments) > 1 else answers.popitem()[1], allow_nan=False))


@command
def report(folder: Annotated[str, o.argument("DIR")], as_json: o.Json = False) -> None:
    """Merge and show the result in folder DIR, and rebuild its files. It plays no battles, and says what is missing."""
    show(sim.read(folder, rebuild=True), as_json)
