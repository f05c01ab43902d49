"""`manifest.json`: all that is needed to read a result's tallies, even without its game or its rules version."""

import hashlib
import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from sim import games
from sim.engine.tallies import Schema
from sim.errors import KeyPath, brief, dotted
from sim.loading.key_paths import children
from sim.loading.set_syntax import parse_path, split
from sim.loading.weights_files import VARIED_FILES

FORMAT = 1


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Versions(_Section):
    package: str
    rules: int


class Varied(_Section):
    path: str
    values: list[Any]  # the axis of a grid; or for sampled cells, each cell's value


class Design(_Section):
    """What the cells are. With the scenario and the seed, it fixes what every trial of every cell gives."""

    exact: bool = False
    sample: str = "grid"
    vary: list[Varied] = []
    written: dict[str, Any] = {}  # the scenario before it was resolved, since varied values go into that
    options: dict[str, Any] = {}  # of a study that plays in stages: those that identify it
    others: list[dict[str, Any]] = []  # the resolved scenarios after the first, if it has several

    @property
    def paths(self) -> list[KeyPath]:
        """Those that are varied. A search has no list of values, so it keeps its `--vary` as it was typed."""
        typed = self.options.get("vary", "")
        searched = [split(typed, "--vary")[0]] if "=" in typed else []
        return [*(parse_path(varied.path, "--vary") for varied in self.vary), *searched]


class Options(_Section):
    """What the latest command asked for. A later one may ask for more or fewer trials in the same folder."""

    trials: int | None
    precision: float | None
    side: int


class About(_Section):
    title: str
    assumptions: list[str]
    command: str
    question: str = ""
    game_title: str = ""
    counter_labels: dict[str, str] = {}
    cell_names: list[str] = []  # from a sweep's own table of cells
    tune_command: str = ""  # that a run's page points to


class Manifest(_Section):
    format: int = FORMAT
    study: str
    game: str
    versions: Versions
    seed: int
    options: Options
    about: About
    scenario: dict[str, Any]
    design: Design
    tallies: dict[str, Any]
    points_per_model: list[float | None] | None = None  # for each unit of the tallies
    fingerprint: str = ""

    @cached_property
    def layout(self) -> Schema:
        return Schema.from_json(self.tallies)

    def fingerprinted(self) -> "Manifest":
        unused = {key for key in ("options", "others") if not getattr(self.design, key)}  # older folders lack them
        identity = [self.study, self.versions.rules, self.seed, self.scenario, self.design.model_dump(exclude=unused)]
        return self.model_copy(update={"fingerprint": hashlib.sha256(json.dumps(identity).encode()).hexdigest()})

    def conflict_with(self, stored: "Manifest") -> str | None:
        """Why this study's battles cannot be added to those of a stored one."""
        facts = {
            "study": (stored.study, self.study),
            "game": (stored.game, self.game),
            "rules version": (stored.versions.rules, self.versions.rules),
            "seed": (stored.seed, self.seed),
            "--exact": (stored.design.exact, self.design.exact),
            "--sample": (stored.design.sample, self.design.sample),
            "--vary": tuple([varied.path for varied in each.design.vary] for each in (stored, self)),
        }
        for theirs, ours in zip(stored.design.vary, self.design.vary, strict=False):
            facts["list of scenarios" if self.design.others else f"--vary {ours.path}"] = theirs.values, ours.values
        for option in sorted(stored.design.options | self.design.options):
            facts[f"--{option}"] = stored.design.options.get(option, "unset"), self.design.options.get(option, "unset")
        for name, (there, here) in facts.items():
            if json.dumps(there) != json.dumps(here):
                return f"its {name} is {brief(there)}, and this one's is {brief(here)}"
        for path, there, here in _differences((), _with_defaults(stored.game, stored.scenario), self.scenario):
            return f"its scenario has {dotted(path)} {_described(there)}, and this one has it {_described(here)}"
        others = [_with_defaults(stored.game, other) for other in stored.design.others]
        if json.dumps(others) != json.dumps(self.design.others):
            return "its scenarios after the first are not this one's"
        for file, values in self.design.written.get(VARIED_FILES, {}).items():
            if stored.design.written.get(VARIED_FILES, {}).get(file) != values:
                return f"it was played with other weights than {file} holds"
        if stored.design.written != self.design.written:
            return "its scenario is written differently, so that a varied value may reach other places"
        return None if stored.layout == self.layout else "its tallies are laid out differently"


def _with_defaults(game: str, stored: dict[str, Any]) -> dict[str, Any]:
    """A stored scenario, with the defaults of settings that were added after it was stored."""
    try:
        spec = games.find(game).spec.model_validate(stored)
    except ValidationError:
        return stored
    scenario: dict[str, Any] = spec.model_dump(mode="json", by_alias=True)
    return scenario


def _differences(path: KeyPath, there: Any, here: Any) -> Iterator[tuple[KeyPath, Any, Any]]:
    """Order counts, since it is the order in which sides, units and weapons act."""
    if json.dumps(there) == json.dumps(here):
        return
    theirs, ours = children(there), children(here)
    if theirs and ours:
        for key in theirs | ours:
            yield from _differences((*path, key), theirs.get(key), ours.get(key))
        there, here = list(theirs), list(ours)
    yield path, there, here


def _described(value: Any) -> str:
    return "unset" if value is None else f"as {brief(value)}"
