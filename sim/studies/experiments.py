"""`sim study`: experiment files, each of which names a study and holds its options."""

import functools
import inspect
import os
import re
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sim.batch.folder import Folder
from sim.engine.game import Data
from sim.errors import InputError, InputWarning, KeyPath, Problem, brief, hint
from sim.loading.experiment_file import ARGUMENTS, key_problems, read_experiment
from sim.loading.files import Source, user_path
from sim.loading.option_names import OPTIONS, called_from, respelled
from sim.loading.scenario import Scenario, load_for_study, warn
from sim.loading.set_syntax import parse_path
from sim.loading.validation import format_problems
from sim.studies.advise import advise
from sim.studies.balance import balance
from sim.studies.common.options import ONLY_CHECK, Number, SlurmOptions
from sim.studies.common.result import Result
from sim.studies.common.verbs import public_verb
from sim.studies.compare import compare
from sim.studies.meta import meta
from sim.studies.odds import odds
from sim.studies.playtests import playtests
from sim.studies.price import price
from sim.studies.replay import replay
from sim.studies.run import run
from sim.studies.sweep import sweep
from sim.studies.tune import tune
from sim.words import listed

_VERBS: dict[str, Callable[..., Result]] = {
    verb.__name__: verb for verb in (run, compare, sweep, balance, price, meta, tune, playtests, advise, odds, replay)
}
_FILES = ("since", "write", "design", "log", "prices")  # relative to the experiment file, like `out`
_UNSHARDED = (advise, balance, price, meta, tune, playtests)
_EXCLUSIVE = (("trials", "precision"), ("jobs", "scheduler", "slurm"))
_SAMPLING = ("trials", "precision", "seed", "shard")


@dataclass(frozen=True)
class Experiment:
    label: str
    verb: Callable[..., Result]
    arguments: dict[str, Any]
    out: Path
    given: Collection[str]  # the arguments that came from the caller, and not from the file

    @classmethod
    def read(cls, file: str | os.PathLike[str], **given: Any) -> "Experiment":
        """`given` are options that take the place of the file's."""
        path, label = user_path(file), os.fspath(file)
        data = read_experiment(Source(label, path))
        problems = list(_problems(data))
        bad_keys = {problem.path[0] for problem in problems}
        if bad_keys & {"study", "scenario", "set"}:
            raise InputError.listing(label, problems)
        verb, valid = _VERBS[data["study"]], {key: value for key, value in data.items() if key not in bad_keys}
        given = {key: value for key, value in given.items() if value is not None and value is not False}
        is_files_own = "out" not in given
        out = Folder(given.pop("out")).path if "out" in given else _default_folder(path, valid.get("out"))
        errors = [f"{label}: {problem}" for problem in problems]
        if "shard" in given and verb in _UNSHARDED:
            remedy = "use -j, --scheduler or --slurm"
            errors.append(f"{label}: --shard: each stage of {data['study']} needs the last; {remedy}")
        given = _applicable(given, label, verb, valid)
        replaced = {key for group in _EXCLUSIVE if given.keys() & set(group) for key in group} | given.keys()
        own = {key: value for key, value in valid.items() if key not in ("format", "study", "out", *replaced)}
        own |= {key: os.path.normpath(path.parent / own[key]) for key in _FILES if isinstance(own.get(key), str)}
        arguments = {ARGUMENTS.get(key, key): value for key, value in own.items()} | given
        experiment = cls(label, verb, arguments, out, {*given, *([] if is_files_own else ["out"])})
        try:
            load = functools.partial(
                load_for_study,
                set=arguments.pop("set", None),
                varied=_varied(arguments),
                folder=path.parent,
                replaces_armies=verb in (price, meta),
            )
            arguments["scenario"] = _loaded(path, arguments["scenario"], load)
        except InputError as error:
            errors += experiment._with_file_keys(error)
        else:
            errors += experiment.errors(left_out=bad_keys) if errors else []
        if errors:
            raise InputError("\n".join(errors))
        return experiment

    @property
    def _is_unstored(self) -> bool:
        """True for odds and replay. They have no dry run, so they are called without `out` and saved afterwards."""
        return not _takes(self.verb, "dry_run")

    def run(self) -> Result:
        try:
            result = self._call(self.arguments)
            if self._is_unstored and not self.arguments.get("dry_run"):
                result._save_if_asked(self.out)
        except InputError as error:
            raise InputError("\n".join(self.errors() or self._with_file_keys(error))) from None
        return result

    def errors(self, left_out: Collection[str] = ()) -> list[str]:
        """All the study's input errors. It stops at the first bad key, so it is called again without that key."""
        arguments = {key: value for key, value in self.arguments.items() if key not in left_out}
        found: list[str] = []
        while all(key in arguments for key in _required_arguments(self.verb)):
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore", InputWarning)  # the study itself will give them
                    self._call(arguments | {"dry_run": ONLY_CHECK})
                if self._is_unstored:
                    Folder(self.out).check(None)
                break
            except InputError as error:
                key = self._key_at_fault(str(error))
                if (argument := ARGUMENTS.get(key, key)) not in arguments:
                    # If keys have been left out, their absence may be the cause.
                    return found if found or left_out else self._with_file_keys(error)
                found += self._with_file_keys(error)
                del arguments[argument]
        return found

    def _call(self, arguments: Mapping[str, Any]) -> Result:
        given = {**arguments, "out": None if self._is_unstored else self.out}
        taken = {key: value for key, value in given.items() if _takes(self.verb, key)}
        with called_from("experiment"):
            result: Result = inspect.unwrap(self.verb)(**taken)  # the arguments have been checked
        if "question" not in taken and (question := arguments.get("question")):
            result._document = replace(result._document, title=f"{question} ({result._document.title})")
        return result

    @staticmethod
    def _key_at_fault(message: str) -> str:
        option = re.search(r"(?:^|: )(?:-n|--([a-z]+))(?::| [^:\n]+:)", message)
        return (option[1] or "trials") if option else ""

    def _with_file_keys(self, error: InputError) -> list[str]:
        """With the file's keys in place of the options that they stand for."""
        return [f"{self.label}: {line}" for line in respelled(str(error), "experiment", self.given).splitlines()]


def read_all(files: Sequence[str], **given: Any) -> list[Experiment]:
    """Every file is checked, as its study would check it, before the first is run."""
    experiments, errors = list[Experiment](), []
    for file in files:
        try:
            experiment = Experiment.read(file, **given)
        except InputError as error:
            errors.append(str(error))
            continue
        if len(files) > 1:  # a study checks itself before it plays, and a large sweep is slow to check
            errors += _without_future_prices(experiment, experiments).errors()
        experiments.append(experiment)
    if errors:
        raise InputError("\n".join(errors))
    if len({experiment.out.name for experiment in experiments}) < len(experiments):
        raise InputError("each experiment needs a result folder with a name of its own; run these one at a time")
    return experiments


def _without_future_prices(experiment: Experiment, earlier: Sequence[Experiment]) -> Experiment:
    """Leave out a `since` or a `prices` that an earlier experiment of this batch has yet to write."""
    to_come = {each.out.resolve() for each in earlier if each.verb is price}
    folders = {key: value for key in ("since", "prices") if isinstance(value := experiment.arguments.get(key), str)}
    left_out = {key: None for key, folder in folders.items() if Path(folder).resolve() in to_come}
    return replace(experiment, arguments=experiment.arguments | left_out)


def _takes(verb: Callable[..., Result], argument: str) -> bool:
    return argument in inspect.signature(verb).parameters


def _required_arguments(verb: Callable[..., Result]) -> list[str]:
    return [key for key, each in inspect.signature(verb).parameters.items() if each.default is each.empty]


def _problems(data: Data) -> Iterator[Problem]:
    yield from format_problems(data)
    if "format" not in data:
        yield Problem(("format",), "is missing; begin the file with format = 1")
    name = data.get("study")
    if not isinstance(name, str) or name not in _VERBS:
        found = "is missing" if name is None else f"found {brief(name)}"
        advice = "this is a scenario, so try `sim run`" if "game" in data else hint(str(name or ""), _VERBS)
        yield Problem(("study",), f"{found}; {advice}")
        return
    verb = _VERBS[name]
    for key in _required_arguments(verb):
        if key not in data:
            yield Problem((key,), f"is missing, and a {name} study needs it")
    has_variants = {sweep: "design" in data, compare: isinstance(data.get("scenario"), list)}
    if not has_variants.get(verb, True) and "vary" not in data:
        yield Problem(("vary",), f"is missing, and a {name} study needs it")
    long_options = [option for option, argument in ARGUMENTS.items() if _takes(verb, argument)]
    known = {*inspect.signature(verb).parameters, *long_options, "format", "study", "question", "out"}
    yield from key_problems(data, known)
    for group in _EXCLUSIVE:
        first, *others = [key for key in group if key in data and key in known] or [""]
        yield from (Problem((key,), f"cannot go with {first}; give only one of them") for key in others)


def _applicable(given: Mapping[str, Any], label: str, verb: Callable[..., Result], data: Data) -> dict[str, Any]:
    """One command may run many files, so an option that does not apply to this one gets only a warning."""
    is_exact = bool(data.get("exact"))
    applying = {key: value for key, value in given.items() if key == "dry_run" or (_takes(verb, key) and not is_exact)}
    ignored = [OPTIONS[key] for key in _SAMPLING if key in given and key not in applying]
    ignored += ["seed"] * (is_exact and "seed" in data)
    if ignored and (is_exact or verb not in _UNSHARDED):
        why = "it is solved exactly" if is_exact else f"its study is {data['study']}"
        warn([f"{label}: {listed(ignored)} can have no effect, since {why}"])
    return applying


def _default_folder(file: Path, stated: str | None) -> Path:
    home = file.parent / os.pardir if file.resolve().parent.name == "experiments" else file.parent
    return Path(os.path.normpath(file.parent / stated if stated else home / "results" / file.stem))


def _varied(arguments: Mapping[str, Any]) -> list[KeyPath]:
    """`price` and `meta` vary both sides' players with `player`."""
    if arguments.get("player"):
        return [("sides",)]
    return [parse_path(path, "--vary") for path in arguments.get("vary", ())]


def _loaded(file: Path, scenario: str | list[str], load: Callable[[str], Scenario]) -> Any:
    if isinstance(scenario, list):
        return [_loaded(file, each, load) for each in scenario]
    beside = os.path.normpath(file.parent / scenario)
    name = beside if os.path.isfile(beside) else scenario  # noqa: PTH113 - as in `locate`
    with called_from("experiment"):
        return load(name)


@public_verb
def study(
    file: str | os.PathLike[str],
    *,
    trials: Number | None = None,
    precision: Number | None = None,
    seed: Number | None = None,
    jobs: Number | None = None,
    scheduler: str | None = None,
    slurm: SlurmOptions | None = None,
    shard: str | tuple[int, int] | None = None,
    dry_run: bool = False,
    out: str | os.PathLike[str] | None = None,
) -> Result:
    r"""Run an experiment file. An argument that is given replaces the file's value.

    Parameters
    ----------
    file : str or path
        A TOML file that names a study and holds its options.
    trials : int or str, optional
        The number of battles, as the file's study counts them.
    precision : float or str, optional
        In place of `trials`: the precision, as the file's study measures it.
    seed : int, optional
        Chooses the dice.
    out : str or path, optional
        The folder to store the result in. By default `experiments/NAME.toml` writes to `results/NAME/`.

    Returns
    -------
    Result
        Of the class that the file's study returns. For a type checker, narrow it with `isinstance`.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("duel.toml").write_text('format = 1\nstudy = "run"\nscenario = "custom/firefight"')
    >>> sim.study("duel.toml", trials=1000).to_dict()["trials"]
    1000
    """
    where = {"jobs": jobs, "scheduler": scheduler, "slurm": slurm, "shard": shard, "dry_run": dry_run, "out": out}
    return Experiment.read(file, trials=trials, precision=precision, seed=seed, **where).run()
