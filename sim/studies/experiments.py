"""`sim study`: experiment files, each of which names a study and holds its options."""

import contextlib
import inspect
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.errors import InputError, Problem, brief, dotted, hint
from sim.loading.scenario import format_problems, load
from sim.loading.sources import Source, read_toml
from sim.studies.balance import balance
from sim.studies.compare import compare
from sim.studies.conduct import Number
from sim.studies.odds import odds
from sim.studies.price import price
from sim.studies.replay import replay
from sim.studies.result import Result
from sim.studies.run import run
from sim.studies.sweep import sweep
from sim.studies.tune import tune

_VERBS: dict[str, Callable[..., Result]] = {
    "run": run,
    "compare": compare,
    "sweep": sweep,
    "balance": balance,
    "price": price,
    "tune": tune,
    "odds": odds,
    "replay": replay,
}
_ARGUMENTS = {"with": "conditions", "dry-run": "dry_run"}  # where a long option differs from Python's name for it
_FLAGS, _TABLES = ("exact", "dry_run"), ("set", "vary", "slurm")
_FILES = ("since", "write")  # relative to the experiment file, as `out` is
_TEXTS = ("question", "side", "out", "scheduler", "shard", "sample", "attacker", "anchor", *_FILES)
_UNSHARDED = (balance, price, tune)
_RIVALS = (("trials", "precision"), ("jobs", "scheduler", "slurm"))


@dataclass(frozen=True)
class Experiment:
    label: str
    verb: Callable[..., Result]
    arguments: dict[str, Any]
    out: Path

    @classmethod
    def read(cls, file: str | os.PathLike[str], **given: Any) -> "Experiment":
        """`given` are options that take the place of the file's. Those that its study lacks are passed over."""
        path = Path(file)
        data = read_toml(Source(os.fspath(file), path))
        if problems := list(_problems(data)):
            raise InputError.listing(os.fspath(file), problems)
        verb = _VERBS[data["study"]]
        arguments = {_ARGUMENTS.get(key, key): value for key, value in data.items() if key not in ("format", "study")}
        arguments |= {key: os.path.normpath(path.parent / data[key]) for key in _FILES if key in data}
        for key in ("set", "vary"):
            if key in arguments:
                arguments[key] = dict(_flattened(arguments[key]))

        home = path.parent / os.pardir if path.resolve().parent.name == "experiments" else path.parent
        stated = path.parent / arguments.pop("out") if "out" in arguments else home / "results" / path.stem
        given = {key: value for key, value in given.items() if value is not None and value is not False}
        out = Path(given.pop("out", None) or os.path.normpath(stated))
        if arguments.get("exact"):
            given = {key: value for key, value in given.items() if key == "dry_run"}
        for rivals in _RIVALS:
            if given.keys() & set(rivals):
                arguments = {key: value for key, value in arguments.items() if key not in rivals}
        names, overrides = data["scenario"], arguments.pop("set", None)
        with _blaming(file):
            if "shard" in given and verb in _UNSHARDED:
                raise InputError(
                    f"--shard: each stage of {data['study']} needs the last; use -j, --scheduler or --slurm"
                )
            loaded = [
                load(_beside(path, name), set=overrides) for name in ([names] if isinstance(names, str) else names)
            ]
        arguments["scenario"] = loaded[0] if isinstance(names, str) else loaded
        return cls(os.fspath(file), verb, arguments | given, out)

    def carry_out(self) -> Result:
        accepted = inspect.signature(self.verb).parameters
        arguments = {key: value for key, value in (self.arguments | {"out": self.out}).items() if key in accepted}
        with _blaming(self.label):
            result = self.verb(**arguments)
            if "out" not in accepted and not self.arguments.get("dry_run"):
                result.save(self.out)
        return result


def _beside(file: Path, scenario: str) -> str:
    return os.path.normpath(beside) if (beside := file.parent / scenario).is_file() else scenario


@contextlib.contextmanager
def _blaming(file: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError("\n".join(f"{file}: {line}" for line in str(error).splitlines())) from None


def read_all(files: Sequence[str], **given: Any) -> list[Experiment]:
    """Every file is read, and its scenario checked, before the first is run."""
    experiments, errors = [], []
    for file in files:
        try:
            experiments.append(Experiment.read(file, **given))
        except InputError as error:
            errors.append(str(error))
    if errors:
        raise InputError("\n".join(errors))
    if len({experiment.out.name for experiment in experiments}) < len(experiments):
        raise InputError("each experiment needs a result folder with a name of its own; run these one at a time")
    return experiments


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """`"rules.turns" = 8` and `rules.turns = 8` mean the same. Only a quoted path can take a table as its value."""
    for key, value in table.items():
        is_path = not prefix and "." in key
        path = key if is_path else prefix + dotted((key,))
        if isinstance(value, dict) and value and not is_path:
            yield from _flattened(value, f"{path}.")
        else:
            yield path, value


def _problems(data: dict[str, Any]) -> Iterator[Problem]:
    yield from format_problems(data)
    if "format" not in data:
        yield Problem(("format",), "is missing; begin the file with format = 1")
    name = data.get("study")
    if not isinstance(name, str) or name not in _VERBS:
        found = "is missing" if name is None else f"found {brief(name)}"
        advice = "this is a scenario, so try `sim run`" if "game" in data else hint(str(name or ""), _VERBS)
        yield Problem(("study",), f"{found}; {advice}")
        return
    parameters = inspect.signature(_VERBS[name]).parameters
    long_options = {argument: option for option, argument in _ARGUMENTS.items()}
    known = {long_options.get(key, key) for key in parameters} | {"format", "study", "question", "out"}
    for key, parameter in parameters.items():
        if parameter.default is parameter.empty and key not in data:
            yield Problem((key,), f"is missing, and a {name} study needs it")
    for key, value in data.items():
        argument = _ARGUMENTS.get(key, key)
        if key not in known and key not in parameters:
            yield Problem((key,), f"unknown key for a {name} study; {hint(key, sorted(known))}")
        for keys, kind, wanted in ((_FLAGS, bool, "true or false"), (_TABLES, dict, "a table"), (_TEXTS, str, "text")):
            if argument in keys and not isinstance(value, kind):
                yield Problem((key,), f"found {brief(value)}, but it must be {wanted}")
        is_text = key == "scenario" or (key, name) == ("target", "odds")
        texts = value if (key, name) == ("scenario", "price") and isinstance(value, list) else [value]
        if is_text and not all(isinstance(text, str) for text in texts):
            yield Problem((key,), f"found {brief(value)}, but it must be text")
        if argument == "conditions" and not isinstance(value, str | list):
            yield Problem((key,), f"found {brief(value)}, but it must be a list of conditions")


def study(
    file: str | os.PathLike[str],
    *,
    trials: Number | None = None,
    precision: Number | None = None,
    seed: Number | None = None,
    jobs: Number | None = None,
    scheduler: str | None = None,
    slurm: Mapping[str, Any] | Sequence[str] | None = None,
    shard: str | tuple[int, int] | None = None,
    dry_run: bool = False,
    out: str | os.PathLike[str] | None = None,
) -> Result:
    """Run an experiment file. `experiments/NAME.toml` writes to `results/NAME/`, and options override the file's."""
    where = {"jobs": jobs, "scheduler": scheduler, "slurm": slurm, "shard": shard, "dry_run": dry_run, "out": out}
    return Experiment.read(file, trials=trials, precision=precision, seed=seed, **where).carry_out()
