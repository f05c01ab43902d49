"""`sim list`, `sim check` and `sim new`: what is built in, and what a scenario holds."""

import os
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sim import games
from sim.errors import InputError, KeyPath, dotted, hint, shown
from sim.files import write_atomically
from sim.loading.argument_checks import public
from sim.loading.commented_copy import commented_copy, commented_weights
from sim.loading.files import built_in
from sim.loading.rosters.roster import error_with_causes
from sim.loading.rosters.sheets import first_few
from sim.loading.scenario import Scenario, ScenarioLike, load
from sim.loading.set_syntax import Overrides, parse_path
from sim.loading.settings import Setting, settings
from sim.loading.weights_files import WEIGHTS_SUFFIX
from sim.report import profiles, rosters
from sim.report.document import Chart, Column, Document, Pictures, Table
from sim.report.settings_overview import overview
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
        unprinted: Sequence[str] = (),
    ) -> None:
        """Each list of records among the facts becomes a table, and `tables` follow those. Some may be `unprinted`."""
        self._title, self._headline, self._facts, self._notes = title, headline, facts, notes
        self._charts, self._tables, self._unprinted = charts, tables, unprinted

    def to_dict(self) -> dict[str, Any]:
        return self._facts

    def _build_document(self) -> Document:
        tables = [
            Table(name, name.capitalize(), [_column(key, records) for key in records[0]], name not in self._unprinted)
            for name, records in self._facts.items()
            if isinstance(records, list) and records and isinstance(records[0], dict)
        ]
        return Document(
            self._title, self._headline, tables=[*tables, *self._tables], charts=self._charts, notes=self._notes
        )


def _column(key: str, records: Records) -> Column:
    values = [record[key] for record in records]
    if key == "value":
        return Column(key, values, "Value", formatter=shown)
    is_text = any(isinstance(value, str) for value in values)
    return Column(key, values, key.capitalize(), "text" if is_text else "count")


@public
def list_(
    scenario: ScenarioLike | None = None, prefix: str | None = None, *, set: Overrides | None = None, all: bool = False
) -> Listing:
    """The built-in scenarios; or one scenario's units, conditions, and every path that `set` takes.

    Printed, it shows the main settings unless `all` is true. Its table `settings` has them all either way.
    A `prefix`, such as "units.infantry", keeps only the settings whose paths start with it.
    """
    if scenario is None:
        if set or prefix:
            raise InputError(f"{'--set' if set else 'prefix'} needs a scenario")
        return _built_in()
    loaded = load(scenario, set=set)
    spec, game = loaded.spec, loaded.game_definition
    units = [
        {"name": name, "points": _int_if_whole(unit.points), "base": unit.base} for name, unit in spec.units.items()
    ]
    conditions = [{"name": name, "meaning": meaning} for name, meaning in game.conditions(spec).items()]
    chosen = settings(spec) if prefix is None else _settings_under(loaded, parse_path(prefix.rstrip("."), "prefix"))
    paths = [{"path": dotted(path), "value": value, "meaning": meaning} for path, value, meaning in chosen]
    facts = {"game": loaded.game, "name": loaded.name, "units": units, "conditions": conditions, "settings": paths}
    headline, notes = spec.description or game.title, ["Change any with --set PATH=VALUE."]
    if prefix or all:
        return Listing(loaded.name, headline, facts, notes, unprinted=("units", "conditions") if prefix else ())
    tables, left_out = overview(loaded)
    example = dotted(("units", *list(spec.units)[:1]))
    more = f"To see some, add the start of their path, such as {example}. --all shows all {len(paths):,} settings."
    return Listing(loaded.name, headline, facts, [left_out, more, *notes], tables=tables, unprinted=["settings"])


def _settings_under(scenario: Scenario, prefix: KeyPath) -> list[Setting]:
    found = list(settings(scenario.spec))
    for depth, key in enumerate(prefix):
        keys = dict.fromkeys(each.path[depth] for each in found if len(each.path) > depth)
        if key not in keys:
            advice = hint(key, keys) if keys else f"{dotted(prefix[:depth])} has no keys"
            message = f"{scenario.label}: no setting's path starts with {dotted(prefix[: depth + 1])}; {advice}"
            raise error_with_causes(scenario.roster, message)
        found = [each for each in found if each.path[depth : depth + 1] == (key,)]
    return found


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
    """Write a commented copy of a scenario. No file is ever overwritten.

    A .csv or .xlsx file gets its units instead, and a name that ends in .weights.toml its first side's weights.
    """
    path = Path(os.path.expanduser(file))  # noqa: PTH111 - Path.expanduser raises on an unknown user
    if (suffix := path.suffix.lower()) not in (".toml", *rosters.SUFFIXES):
        raise InputError(f"{file}: a scenario file's name ends in .toml, and a roster's in .csv or .xlsx")
    if isinstance(scenario, Scenario):
        raise InputError("new copies a file or a built-in scenario, not one that is already loaded")
    loaded = load(scenario)
    if path.name.lower().endswith(WEIGHTS_SUFFIX):
        content = commented_weights(loaded).encode()
    else:
        content = commented_copy(loaded, path.parent).encode() if suffix == ".toml" else rosters.starter(loaded, suffix)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as stream:
            stream.write(content)
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise InputError(f"{file}: this already exists, or a file is in its way; choose another name") from None
    return path
