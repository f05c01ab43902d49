"""The steps from a file to a checked scenario, in order: read, include, roster, override, expand, validate.

`load_file` runs them all. A variant, such as a cell of a sweep, needs only the last three: `apply_overrides`.
"""

import contextlib
import functools
import gc
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast

from pydantic import BaseModel

from sim.engine.game import Data, Game
from sim.engine.scenario import Memo, Spec
from sim.errors import InputError, KeyPath, Problem, dotted
from sim.loading.army_lists import list_problems
from sim.loading.expansion import expand
from sim.loading.files import Source, read_scenario
from sim.loading.glossary import KEYWORDS, with_own_keys
from sim.loading.includes import INCLUDE, Layers, read_includes
from sim.loading.key_paths import is_collection, is_within, merged, table, type_at, without
from sim.loading.overrides import PathError, apply, with_own_spellings
from sim.loading.rosters.empty_cells import default_warnings
from sim.loading.rosters.files import ROSTER_KEYS, RosterFile, either_reading, find_roster
from sim.loading.rosters.reading import read_roster
from sim.loading.rosters.roster import Roster, error_with_causes
from sim.loading.rosters.variants import variant_warnings
from sim.loading.rosters.weapon_profiles import profile_warnings
from sim.loading.set_syntax import Override
from sim.loading.settings import completions
from sim.loading.tags import hidden_keywords
from sim.loading.validation import as_spec, format_problems, validate
from sim.loading.weights_files import read_files
from sim.words import listed

_MAX_SUGGESTED = 4
_MAX_RETRIES = 8
_MAX_TABLES = 5000


class Loaded(NamedTuple):
    label: str
    game: Game[Any]
    data: Data  # as it was written, with the files that it names and the overrides in place; not expanded
    roster: Roster | None
    layers: Layers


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
def load_file(source: Source, overrides: Sequence[Override], folder: Path) -> tuple[Loaded, Spec, list[str]]:
    """The data, its `Spec` and the warnings. Includes and weights files in `overrides` are relative to `folder`."""
    # Read
    data, problems = read_scenario(source)
    if errors := [problem for problem in problems if not problem.warning] or format_problems(data):
        raise InputError.listing(source.label, errors)
    warnings = [f"{source.label}: {problem}" for problem in problems]

    # Include and roster
    loaded, roster_file, overrides = with_includes(source, data, overrides, folder)
    loaded, spec, found = either_reading(roster_file, functools.partial(_finished, loaded, overrides, folder))
    return loaded, spec, warnings + found


def with_includes(
    source: Source, data: Data, overrides: Sequence[Override], folder: Path
) -> tuple[Loaded, RosterFile | None, Sequence[Override]]:
    """The merged data, the roster that it names, and the overrides that are left for later steps."""
    included = read_includes(source, data, overrides, folder)
    game, data, overrides = included.game, with_own_keys(included.data), included.overrides
    roster_file = find_roster(source, data, overrides, included.has_include)
    data = {key: value for key, value in data.items() if key not in ROSTER_KEYS}
    overrides = [override for override in overrides if override[0][0] not in ROSTER_KEYS]
    return Loaded(source.label, game, data, None, included.layers), roster_file, overrides


def with_roster(loaded: Loaded, roster_file: RosterFile | None) -> Loaded:
    """With the sheet's units, and the game's own tables, beneath the scenario's."""
    defaults, data, roster = loaded.game.defaults(), loaded.data, None
    if roster_file:
        roster = read_roster(roster_file, loaded.game, data)
        defaults, data = merged(defaults, {"units": roster.units}), roster.scenario
    return loaded._replace(data=merged(defaults, data), roster=roster)


def _finished(
    loaded: Loaded, overrides: Sequence[Override], folder: Path, roster_file: RosterFile | None
) -> tuple[Loaded, Spec, list[str]]:
    loaded = with_roster(loaded, roster_file)

    # Override, expand and validate
    warnings = _messages(loaded, list(hidden_keywords(loaded.data)), (), "")
    loaded, spec, found = apply_overrides(loaded, overrides, "--set", folder=folder)
    if roster := loaded.roster:
        expanded = expand(loaded.data)[0]
        roster.warnings[:0] = [
            *default_warnings(roster, expanded, spec),
            *profile_warnings(roster, spec),
            *variant_warnings(roster, spec, table(loaded.data, "units"), table(expanded, "units")),
        ]
        warnings += roster.labelled(roster.warnings)
    return loaded, spec, warnings + found


def apply_overrides(
    loaded: Loaded, overrides: Sequence[Override], option: str, memo: Memo | None = None, folder: Path | None = None
) -> tuple[Loaded, Spec, list[str]]:
    """The last three steps, with all their errors at once. No file is read unless there is a `folder`."""
    label, game, data, roster, _ = loaded
    errors = []
    for path, value in overrides:
        try:
            given = read_files(game, path, value, folder, f"{label}: {option}") if folder else value
            data = _applied(game, data, path, given, memo)
        except PathError as error:
            errors.append(f"{label}: {option} {dotted(path)}: {error}")
    spec, problems = check(game, data, memo)
    errors += _messages(loaded, [problem for problem in problems if not problem.warning], overrides, option)
    if errors or spec is None:
        raise error_with_causes(roster, *errors)
    return loaded._replace(data=data), spec, _messages(loaded, problems, overrides, option)


def _applied(game: Game[Any], data: Data, path: KeyPath, value: Any, memo: dict[Any, Any] | None) -> Data:
    """Neighbouring cells begin with the same overrides. With a memo they share the tables that those give."""
    tables = {} if memo is None else memo.setdefault(_applied, {})  # apart, so as not to crowd out the models
    change = path, type(value), value if type(value) in (int, float, str) else id(value)
    if (latest := tables.get(path)) is None or latest[0] != (id(data), change):
        _refuse_a_partial_path(game, data, path)
        changed = apply(data, game.spec, path, value)
        if len(tables) > _MAX_TABLES:
            tables.clear()
        if path[0] == "units" and len(path) > 2:
            _share_unit(data, changed, change, value, tables)
        latest = tables[path] = (id(data), change), changed, data, value  # holding these keeps their ids their own
    return cast(Data, latest[1])


def _share_unit(before: Data, after: Data, change: tuple[Any, ...], value: Any, tables: dict[Any, Any]) -> None:
    """Cells that change a unit in the same way get the same table for it, so that it is validated only once."""
    name, units = change[0][1], table(after, "units")
    if (old := table(before, "units").get(name)) is not None and name in units:
        shared, *_ = tables.setdefault((id(old), change), (units[name], old, value))
        if shared == units[name]:
            units[name] = shared


def check(game: Game[Any], data: Data, memo: Memo | None = None) -> tuple[Spec | None, list[Problem]]:
    """Expand, validate, and have the game review the whole. The `Spec` is None if any problem is an error."""
    spec, problems = _build(game, data, memo)
    if spec is None:
        return None, problems + _review_without_bad_values(game, data, problems)
    problems = [*game.review(spec), *list_problems(game, spec)]
    return (spec if all(problem.warning for problem in problems) else None), problems


def _build(game: Game[Any], data: Data, memo: Memo | None = None) -> tuple[Spec | None, list[Problem]]:
    return validate(game, *expand(data), memo)


# Shorter ways through the last three steps, for workers.


def overridden(game: Game[Any], data: Data, overrides: Sequence[Override], memo: Memo | None = None) -> Data:
    for path, value in overrides:
        data = _applied(game, data, path, value, memo)
    return data


def spec_of(game: Game[Any], data: Data, overrides: Sequence[Override], memo: Memo) -> Spec:
    """A variant that `apply_overrides` has already accepted. The empty path gives a whole other scenario."""
    if overrides and not overrides[0][0]:
        return spec_of(game, overrides[0][1], overrides[1:], {})
    return as_spec(game, expand(overridden(game, data, overrides, memo))[0], memo)


def accepted(game: Game[Any], data: Data, overrides: Sequence[Override], memo: Memo) -> Spec | None:
    """A variant that a study has generated, if it passes every check."""
    spec, _ = _build(game, overridden(game, data, overrides, memo), memo)
    return spec if spec is not None and all(problem.warning for problem in game.review(spec)) else None


# Explaining what is wrong.


def _messages(loaded: Loaded, problems: Sequence[Problem], overrides: Sequence[Override], option: str) -> list[str]:
    """Each problem with the place to mend it: an option, a cell of the roster, an included file, or the scenario.

    A built-in rule set has rules that a given roster does not use, so warnings about it are left out.
    """
    if not problems:
        return []
    lines, in_sheet = [], []
    paths = [with_own_spellings(loaded.data, path) for path, _ in overrides]
    for problem in problems:
        if is_within(problem.path, paths):
            lines.append(f"{loaded.label}: {option} {problem}")
        elif loaded.roster and loaded.roster.covers(problem.path):
            in_sheet.append(problem)
        elif not (layer := loaded.layers.origin(problem.path)):
            lines.append(f"{loaded.label}: {problem}")
        elif not layer.is_rule_set:
            lines.append(f"{layer.source.label}: {problem}")
        elif not problem.warning:
            lines.append(f"{loaded.label}: with {layer.source.label}, {problem}")
    return lines + (loaded.roster.messages(in_sheet) if loaded.roster else [])


def _refuse_a_partial_path(game: Game[Any], data: Data, path: KeyPath) -> None:
    """People type `cards` for `sides.allies.cards`, which is also how a result's sentences name it."""
    spec = None if path[0] in game.spec.model_fields or path[0] in (INCLUDE, KEYWORDS) else _build(game, data)[0]
    if spec and (whole := [dotted(each) for each in completions(spec, path)]):
        some = whole if len(whole) <= _MAX_SUGGESTED else [*whole[:_MAX_SUGGESTED], "the like"]
        raise PathError(f"this is only part of a path; did you mean {listed(some, 'or')}?")


def _review_without_bad_values(game: Game[Any], data: Data, problems: list[Problem]) -> list[Problem]:
    """The errors that the game's review finds once the bad values are removed, so that all errors come at once.

    Those about a table that lost a value are left out, since the removal may have caused them.
    """
    removed = set[KeyPath]()
    model: type[BaseModel] = game.spec
    for _ in range(_MAX_RETRIES):
        removed |= {problem.path for problem in problems}
        if any(len(path) == 1 and is_collection(type_at(model, path)) for path in removed):
            break  # without a whole table of names, such as `terrain`, every use of one would seem wrong
        data = without(data, (problem.path for problem in problems))
        spec, problems = _build(game, data)
        if spec is not None:
            tables = {path[:depth] for path in removed for depth in range(1, len(path) + 1)}
            return [p for p in game.review(spec) if not p.warning and p.path not in tables]
    return []
