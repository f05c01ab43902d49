"""`Scenario`, which has been read and checked, and `load`, which gives one."""

import os
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sim import games
from sim.engine.game import Data, Game
from sim.engine.scenario import Memo, Spec
from sim.errors import InputError, InputWarning, KeyPath, hint, shown
from sim.loading import pipeline
from sim.loading.argument_checks import public
from sim.loading.files import Source, locate
from sim.loading.includes import Layers
from sim.loading.option_names import respelled
from sim.loading.rosters.roster import Roster
from sim.loading.set_syntax import Override, Overrides, parse_overrides
from sim.loading.validation import unused_search_settings
from sim.loading.vary_syntax import Axis, Vary, parse_axes
from sim.loading.weights_files import VARIED_FILES, read_varied_files

_ABOUT_AN_ARMY = re.compile(  # a whole side, its army or its units; or a tactic that only those units have no use for
    r"""(?::\ |--set\ )sides(?:\.(?:"[^"]*"|[^.:]+))?
    (?::|\.(?:army|units)\b|\.tactics\..*(?:the\ side's\ units|no\ unit\ of\ the\ side|enemy\ has\ only\ one\ unit))""",
    re.VERBOSE,
)


@dataclass(frozen=True, repr=False)
class Scenario:
    """A scenario that has been read and checked. `sim.load` returns one, and it can stand for a file in any study.

    Attributes
    ----------
    name : str
        Its title.
    game : str
        The name of its game, such as `"memoir44"`.
    sides : (str, str)
        The names of the two sides, in order.
    """

    label: str  # as the user named it
    game: str
    data: Data  # as it was written, with the files that it names and the overrides in place
    spec: Spec
    overrides: tuple[Override, ...] = ()
    load_warnings: tuple[str, ...] = ()
    roster: Roster | None = None
    varied_paths: tuple[KeyPath, ...] = ()  # those that its study will vary
    replaces_armies: bool = False  # whether its study builds armies, so that warnings about the written ones are moot
    folder: Path = Path()  # the weights files that an option names are relative to this
    layers: Layers = field(default_factory=Layers)  # the files that it was merged from

    @property
    def name(self) -> str:
        return self.spec.name or "Untitled scenario"

    @property
    def sides(self) -> tuple[str, str]:
        return self.spec.side_names

    @property
    def game_definition(self) -> Game[Any]:
        return games.find(self.game)

    @property
    def warnings(self) -> tuple[str, ...]:
        unused = unused_search_settings(self.spec, self.varied_paths)
        relevant = (line for line in self.load_warnings if not (self.replaces_armies and _ABOUT_AN_ARMY.search(line)))
        return *relevant, *(f"{self.label}: {problem}" for problem in unused)

    def __getstate__(self) -> dict[str, Any]:
        """A spec may hold compiled expressions, which do not pickle. So a copy validates its data again."""
        return vars(self) | {"spec": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, spec=pipeline.spec_of(games.find(state["game"]), state["data"], (), {}))

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r} of {self.game}: {self.sides[0]} against {self.sides[1]}>"

    def varied(
        self, overrides: Sequence[Override], option: str = "--set", memo: Memo | None = None, folder: Path | None = None
    ) -> "Scenario":
        """A copy with other values, checked afresh. Weights files are read only if there is a `folder`."""
        loaded = pipeline.Loaded(self.label, self.game_definition, self.data, self.roster, self.layers)
        loaded, spec, found = pipeline.apply_overrides(loaded, overrides, option, memo, folder)
        overrides = (*self.overrides, *overrides)
        return replace(self, data=loaded.data, spec=spec, overrides=overrides, load_warnings=tuple(found))


ScenarioLike = Scenario | str | os.PathLike[str]


@public
def load(scenario: ScenarioLike, *, set: Overrides | None = None) -> Scenario:
    """Read and check a scenario, to use in several studies.

    Parameters
    ----------
    scenario : str, path or Scenario
        A scenario file, a built-in `GAME/NAME`, a bare `GAME` for its default scenario, or what `sim.load` returned.
    set : dict or list of str, optional
        Values that override the scenario's, as `{"rules.turns": 8}` or `["rules.turns=8"]`.

    Returns
    -------
    Scenario
        With the overrides in place.

    Examples
    --------
    >>> scenario = sim.load("custom/firefight", set={"rules.turns": 8})
    >>> scenario.sides
    ('red', 'blue')
    """
    loaded = _load(scenario, set, Path())
    warn(_new_warnings(loaded, scenario))
    return loaded


def load_for_study(
    scenario: ScenarioLike,
    set: Overrides | None,
    varied: Sequence[KeyPath],
    folder: Path = Path(),
    replaces_armies: bool = False,
) -> Scenario:
    """`load`, for a study that will vary these paths. The weights files of its options are relative to `folder`."""
    loaded = replace(_load(scenario, set, folder), varied_paths=tuple(varied), replaces_armies=replaces_armies)
    warn(_new_warnings(loaded, scenario))
    return loaded


def load_with_axes(
    scenario: ScenarioLike, set: Overrides | None, vary: Vary | None, needs_vary: bool = True
) -> tuple[Scenario, list[Axis]]:
    """`load` and `parse_axes`. The scenario's data gains the values of the weights files that `vary` names."""
    loaded = _load(scenario, set, Path())
    axes = parse_axes(vary) if needs_vary or vary else []
    axes, files = read_varied_files(loaded.game_definition, axes, loaded.folder, f"{loaded.label}: --vary")
    loaded = replace(loaded, data=loaded.data | {VARIED_FILES: files}) if files else loaded
    loaded = replace(loaded, varied_paths=tuple(axis.path for axis in axes))
    warn(_new_warnings(loaded, scenario))
    return loaded, axes


def _load(scenario: ScenarioLike, set: Overrides | None, folder: Path) -> Scenario:
    overrides = parse_overrides(set)
    if isinstance(scenario, Scenario):
        return scenario.varied(overrides, folder=folder) if overrides else scenario
    return load_source(locate(scenario), overrides, folder)


def load_source(source: Source, overrides: Sequence[Override] = (), folder: Path = Path()) -> Scenario:
    """Its warnings are only kept in the result."""
    (label, game, data, roster, layers), spec, found = pipeline.load_file(source, overrides, folder)
    return Scenario(label, game.name, data, spec, tuple(overrides), tuple(found), roster, folder=folder, layers=layers)


def _new_warnings(loaded: Scenario, given: ScenarioLike) -> list[str]:
    known = given.warnings if isinstance(given, Scenario) else ()
    return [warning for warning in loaded.warnings if warning not in known]


def warn(messages: Sequence[str]) -> None:
    for message in messages:
        warnings.warn(respelled(message), InputWarning, stacklevel=4)


def side_index(sides: Sequence[str], name: str | None) -> int:
    """The side that `--side` names: by default the first."""
    if name is not None and name not in sides:
        raise InputError(f"--side: there is no side {shown(name)}; {hint(str(name), sides)}")
    return 0 if name is None else sides.index(name)
