"""A scenario that has been read and checked."""

import contextlib
import gc
import os
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sim import games
from sim.engine.game import Data, Game
from sim.engine.scenario import FORMAT, Memo, Spec
from sim.errors import InputError, InputWarning, KeyPath, Problem, brief, dotted, hint, shown
from sim.loading import validation
from sim.loading.argument_checks import public
from sim.loading.expansion import expand
from sim.loading.files import Source, locate, read_scenario
from sim.loading.key_paths import merged
from sim.loading.option_names import respelled
from sim.loading.overrides import PathError, apply
from sim.loading.rosters.empty_cells import default_warnings
from sim.loading.rosters.files import ROSTER_KEYS, find_roster
from sim.loading.rosters.reading import read_roster
from sim.loading.rosters.roster import Roster
from sim.loading.set_syntax import Override, Overrides, parse_overrides
from sim.loading.settings import completions
from sim.words import listed

_MOST_SUGGESTED = 4


@dataclass(frozen=True, repr=False)
class Scenario:
    """What `sim.load` gives, and every verb takes. Its `name`, `game` and `sides` are public."""

    label: str  # as the user named it
    game: str
    data: Data  # as it was written, with the overrides in place
    spec: Spec
    overrides: tuple[Override, ...] = ()
    warnings: tuple[str, ...] = ()
    roster: Roster | None = None  # its units are already in `data`

    @property
    def name(self) -> str:
        return self.spec.name or "Untitled scenario"

    @property
    def sides(self) -> tuple[str, str]:
        return self.spec.side_names

    @property
    def game_definition(self) -> Game[Any]:
        return games.find(self.game)

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r} of {self.game}: {self.sides[0]} against {self.sides[1]}>"

    def varied(self, overrides: Sequence[Override], option: str = "--set", memo: Memo | None = None) -> "Scenario":
        """A copy with other values, checked afresh."""
        data, spec, notes = _checked(self.label, self.game_definition, self.data, overrides, option, memo, self.roster)
        return Scenario(self.label, self.game, data, spec, (*self.overrides, *overrides), notes, self.roster)


ScenarioLike = Scenario | str | os.PathLike[str]


@public
def load(scenario: ScenarioLike, *, set: Overrides | None = None) -> Scenario:
    """Read and check a scenario: a file, a built-in `GAME/NAME`, or a bare `GAME`.

    `set` overrides values, as `{"rules.turns": 8}` or `["rules.turns=8"]`.
    """
    overrides = parse_overrides(set)
    if isinstance(scenario, Scenario):
        loaded, known = scenario.varied(overrides) if overrides else scenario, scenario.warnings
    else:
        loaded, known = _from_file(locate(scenario), overrides), ()
    warn([note for note in loaded.warnings if note not in known])
    return loaded


def warn(notes: Sequence[str]) -> None:
    for note in notes:
        warnings.warn(respelled(note), InputWarning, stacklevel=4)


def spec_of(game: Game[Any], data: Data, overrides: Sequence[Override], memo: Memo) -> Spec:
    """The quick way to a variant that `Scenario.varied` has already accepted."""
    spec: Spec = game.spec.model_validate(expand(overridden(game, data, overrides))[0], context=memo)
    return spec


def accepted(game: Game[Any], data: Data, overrides: Sequence[Override], memo: Memo) -> Spec | None:
    """A variant that a study has made up, if it passes every check."""
    spec, _ = validation.build(game, overridden(game, data, overrides), memo)
    return spec if spec is not None and all(problem.warning for problem in game.review(spec)) else None


def overridden(game: Game[Any], data: Data, overrides: Sequence[Override]) -> Data:
    for path, value in overrides:
        data = apply(data, game.spec, path, value)
    return data


@contextlib.contextmanager
def _garbage_collection_paused() -> Iterator[None]:
    """A long roster makes many objects that all stay in use. Scanning them repeatedly takes more than linear time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_garbage_collection_paused()
def _from_file(source: Source, overrides: Sequence[Override]) -> Scenario:
    data, problems = read_scenario(source)
    if errors := [problem for problem in problems if not problem.warning] or _header_problems(data):
        raise InputError.listing(source.label, errors)
    game = games.find(data["game"])
    roster_file, defaults = find_roster(source, data, overrides), game.defaults()
    data = {key: value for key, value in data.items() if key not in ROSTER_KEYS}
    notes, roster = [f"{source.label}: {problem}" for problem in problems], None
    if roster_file:
        roster = read_roster(roster_file, game, data)
        defaults, data = merged(defaults, {"units": roster.units}), roster.scenario
    others = [override for override in overrides if override[0][0] not in ROSTER_KEYS]
    data, spec, found = _checked(source.label, game, merged(defaults, data), others, "--set", roster=roster)
    if roster:
        notes += roster.labelled([*default_warnings(roster, data, spec), *roster.warnings])
    return Scenario(source.label, game.name, data, spec, tuple(overrides), (*notes, *found), roster)


def format_problems(data: Data) -> list[Problem]:
    found = data.get("format", FORMAT)
    if type(found) is int and found > FORMAT:
        return [Problem(("format",), f"found {found}, but this version reads format {FORMAT}; upgrade wargame-sim")]
    if type(found) is not int or found != FORMAT:
        return [Problem(("format",), f"found {brief(found)}, but it must be {FORMAT}")]
    return []


def _header_problems(data: Data) -> list[Problem]:
    """Nothing else can be checked until the format and the game are known."""
    problems, game = format_problems(data), data.get("game")
    if "study" in data and game is None:
        problems.append(Problem((), "this is an experiment file; run it with `sim study`"))
    elif game is None:
        problems.append(Problem(("game",), f"is missing; {hint('', games.names())}"))
    elif not (isinstance(game, str) and games.exists(game)):
        problems.append(Problem(("game",), f"there is no game {brief(game)}; {hint(str(game), games.names())}"))
    return problems


def _checked(
    label: str,
    game: Game[Any],
    data: Data,
    overrides: Sequence[Override],
    option: str,
    memo: Memo | None = None,
    roster: Roster | None = None,
) -> tuple[Data, Spec, tuple[str, ...]]:
    errors = []
    for path, value in overrides:
        try:
            _refuse_a_part_of_a_path(game, data, path)
            data = apply(data, game.spec, path, value)
        except PathError as error:
            errors.append(f"{label}: {option} {dotted(path)}: {error}")
    spec, problems = validation.check(game, data, memo)

    def messages(found: Sequence[Problem]) -> list[str]:
        lines, in_sheet = [], []
        for problem in found:
            if any(problem.path[: len(path)] == path for path, _ in overrides):
                lines.append(f"{label}: {option} {problem}")
            elif roster and roster.covers(problem.path):
                in_sheet.append(problem)
            else:
                lines.append(f"{label}: {problem}")
        return lines + (roster.messages(in_sheet) if roster else [])

    errors += messages([problem for problem in problems if not problem.warning])
    if errors or spec is None:
        causes = roster.labelled(roster.row_warnings) if roster else []  # a unit may be skipped, or its name misread
        raise InputError("\n".join(dict.fromkeys([*errors, *causes])))
    return data, spec, tuple(messages(problems))


def _refuse_a_part_of_a_path(game: Game[Any], data: Data, path: KeyPath) -> None:
    """People type `cards` for `sides.allies.cards`, which is also how a result's sentences name it."""
    spec = None if path[0] in game.spec.model_fields else validation.build(game, data)[0]
    if spec and (whole := [dotted(each) for each in completions(spec, path)]):
        some = whole if len(whole) <= _MOST_SUGGESTED else [*whole[:_MOST_SUGGESTED], "the like"]
        raise PathError(f"this is only part of a path; did you mean {listed(some, 'or')}?")


def side_index(sides: Sequence[str], name: str | None) -> int:
    """The side that `--side` names: by default the first."""
    if name is not None and name not in sides:
        raise InputError(f"--side: there is no side {shown(name)}; {hint(str(name), sides)}")
    return 0 if name is None else sides.index(name)
