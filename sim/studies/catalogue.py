"""`sim list`, `sim check` and `sim new`: what is built in, and what a scenario holds."""

import os
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sim import games
from sim.errors import InputError, dotted, shown
from sim.files import write_atomically
from sim.loading.argument_checks import public
from sim.loading.commented_copy import commented_copy
from sim.loading.files import built_in
from sim.loading.rosters.sheets import first_few
from sim.loading.scenario import Scenario, ScenarioLike, load
from sim.loading.set_syntax import Overrides
from sim.loading.settings import settings
from sim.report import profiles, rosters
from sim.report.document import Chart, Column, Document, Pictures, Table
from sim.studies.common.manifests import assumptions_of
from sim.studies.common.result import Result
from sim.words import counted

Records = list[dict[str, Any]]


class Listing(Result):
    """Tables of plain facts."""

    def __init__(
        self,
        title: str,
        headline: str,
        facts: dict[str, Any],
        notes: Sequence[str] = (),
        charts: Sequence[Chart] = (),
        tables: Sequence[Table] = (),
    ) -> None:
        """Each list of records among the facts becomes a table, and `tables` follow those."""
        self._title, self._headline, self._facts, self._notes = title, headline, facts, notes
        self._charts, self._tables = charts, tables

    def to_dict(self) -> dict[str, Any]:
        return self._facts

    def _describe(self) -> Document:
        tables = [
            Table(name, name.capitalize(), [_column(key, records) for key in records[0]])
            for name, records in self._facts.items()
            if isinstance(records, list) and records and isinstance(records[0], dict)
        ]
        return Document(
            self._title, self._headline, tables=[*tables, *self._tables], charts=self._charts, notes=self._notes
        )


def _column(key: str, records: Records) -> Column:
    values = [record[key] for record in records]
    if key == "value":
        return Column(key, values, "Value", reading=shown)
    is_text = any(isinstance(value, str) for value in values)
    return Column(key, values, key.capitalize(), "text" if is_text else "count")


@public
def list_(scenario: ScenarioLike | None = None, *, set: Overrides | None = None) -> Listing:
    """The built-in scenarios; or one scenario's units, conditions, and every path that `set` takes."""
    if scenario is None:
        if set:
            raise InputError("--set needs a scenario")
        return _built_in()
    loaded = load(scenario, set=set)
    spec = loaded.spec
    units = [
        {"name": name, "points": _int_if_whole(unit.points), "base": unit.base} for name, unit in spec.units.items()
    ]
    conditions = [
        {"name": name, "meaning": meaning} for name, meaning in loaded.game_definition.conditions(spec).items()
    ]
    paths = [{"path": dotted(path), "value": value, "meaning": meaning} for path, value, meaning in settings(spec)]
    facts = {"game": loaded.game, "name": loaded.name, "units": units, "conditions": conditions, "settings": paths}
    return Listing(
        loaded.name, spec.description or loaded.game_definition.title, facts, ["Change any with --set PATH=VALUE."]
    )


def _built_in() -> Listing:
    scenarios: Records = []
    for game in map(games.find, games.names()):
        for name, file in built_in(game).items():
            data = tomllib.loads(file.read_text("utf-8"))
            scenarios.append({"scenario": f"{game.name}/{name}", "description": data.get("description", "")})
    titles = [{"game": g.name, "title": g.title, "default": g.default_scenario} for g in map(games.find, games.names())]
    advice = "`sim run SCENARIO` plays one, and `sim new SCENARIO FILE` gives you a copy to edit."
    return Listing("Built in", advice, {"games": titles, "scenarios": scenarios})


@public
def check(
    scenario: ScenarioLike, *, set: Overrides | None = None, draw: str | os.PathLike[str] | None = None
) -> Listing:
    """What was read from a valid scenario. An invalid one raises `InputError`.

    In a game with a board, the result's `plot()` shows it, and `draw` names a .png file to draw it in.
    """
    loaded = load(scenario, set=set)
    spec = loaded.spec
    units: Records = [
        {
            "side": loaded.sides[unit.side],
            "id": unit.id,
            "type": unit.type,
            "points": _int_if_whole(spec.units[unit.type].points),
        }
        for unit in spec.fielded()
    ]
    sides = []
    for name, side in spec.sides.items():
        points = [unit["points"] for unit in units if unit["side"] == name]
        tactics = ", ".join(f"{key} = {value}" for key, value in side.tactics.model_dump().items())
        total = None if None in points else _int_if_whole(round(sum(points), 6))
        sides.append({"side": name, "units": len(points), "points": total, "tactics": tactics})
    facts = {"valid": True, "game": loaded.game, "name": loaded.name, "sides": sides, "units": units}
    headline = f"It is valid: a scenario of {loaded.game}, which ends after turn {spec.rules.turns}."
    if loaded.warnings:
        headline += f" It has {counted(len(loaded.warnings), 'warning')}."
    warnings = [warning.removeprefix(f"{loaded.label}: ") for warning in loaded.warnings]
    read = (
        [f"Its roster has {counted(len(roster.rows), 'unit')}: {first_few(list(roster.rows), profiles.MOST_SHOWN)}."]
        if (roster := loaded.roster)
        else []
    )
    profile_of = profiles.profiles_of(spec)
    table, cut = profiles.profile_table(loaded, profile_of)
    notes = [*cut, *read, *loaded.game_definition.outline(spec), *assumptions_of(loaded)]
    board = loaded.game_definition.set_up_picture(spec)
    charts = [Pictures("board", loaded.name, [("", board)])] if board else []
    if draw is not None:
        _draw(charts, loaded.game, draw)
    return Listing(
        loaded.name, headline, facts | {"profiles": profile_of, "warnings": warnings}, notes, charts, [table]
    )


def _draw(charts: Sequence[Chart], game: str, file: str | os.PathLike[str]) -> None:
    path = Path(os.path.expanduser(file))  # noqa: PTH111 - Path.expanduser raises on an unknown user
    if not charts:
        raise InputError(f"--draw: {game} has no board to draw")
    if path.suffix.lower() != ".png":
        raise InputError(f"--draw: found {shown(os.fspath(file))}, but the picture's name must end in .png")
    from sim.report import figures

    image = figures.png(figures.draw(charts))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, image)
    except OSError as error:
        raise InputError(f"--draw: {file} cannot be written: {error.strerror}") from None


def _int_if_whole(number: float | None) -> float | None:
    return int(number) if number is not None and float(number).is_integer() else number


@public
def new(scenario: str | os.PathLike[str], file: str | os.PathLike[str]) -> Path:
    """Write a commented copy of a scenario; or to a .csv or .xlsx file, its units. No file is ever overwritten."""
    path = Path(os.path.expanduser(file))  # noqa: PTH111 - Path.expanduser raises on an unknown user
    if (suffix := path.suffix.lower()) not in (".toml", *rosters.SUFFIXES):
        raise InputError(f"{file}: a scenario file's name ends in .toml, and a roster's in .csv or .xlsx")
    if isinstance(scenario, Scenario):
        raise InputError("new copies a file or a built-in scenario, not one that is already loaded")
    loaded = load(scenario)
    content = commented_copy(loaded, path.parent).encode() if suffix == ".toml" else rosters.starter(loaded, suffix)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as stream:
            stream.write(content)
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise InputError(f"{file}: this already exists, or a file is in its way; choose another name") from None
    return path
