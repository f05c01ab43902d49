"""The include step: the built-in rule sets and the files that a scenario builds on.

They are read once, and their values go into the scenario's data. So workers and result folders never need them.
"""

import os
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sim import games
from sim.combat import rule_sets
from sim.combat import schema as combat
from sim.engine.game import Data, Game
from sim.errors import InputError, KeyPath, brief, hint, near_miss, shown
from sim.loading.files import Source, named_file, read_toml, relative_path
from sim.loading.key_paths import children, table
from sim.loading.layer_merging import merged_layer
from sim.loading.set_syntax import Override
from sim.loading.validation import format_problems, header_problems
from sim.loading.weights_files import read_files
from sim.words import listed

INCLUDE = "include"
MAX_DEPTH = 8
MAX_FILES = 64

_BY_GAME = "games"
_ROSTER_FILES = ("file", "weapons")


class Layer(NamedTuple):
    """One file's own values."""

    source: Source
    data: Data
    is_rule_set: bool = False


class Layers(tuple[Layer, ...]):
    """Those of a scenario, in the order of merging. The last is the scenario's own file."""

    def origin(self, path: KeyPath) -> Layer | None:
        """The included file in which to mend a value: the last that has the most of its path. None for the scenario."""
        layer = max(reversed(self), key=lambda layer: _depth_found(layer.data, path), default=None)
        return None if not path or not layer or layer is self[-1] else layer


class Included(NamedTuple):
    game: Game[Any]
    data: Data  # the layers merged, with the values of their weights files in place
    layers: Layers
    overrides: Sequence[Override]  # those that are left for later steps

    @property
    def has_include(self) -> bool:
        return len(self.layers) > 1


def read_includes(source: Source, data: Data, overrides: Sequence[Override], set_folder: Path) -> Included:
    """Files that a scenario names are relative to it, and those of `--set include=...` to `set_folder`."""
    layers: list[Layer] = []
    if not has_own_include(data):
        names, folder, where = data.get(INCLUDE), source.file.parent, f"{source.label}: {INCLUDE}"
        for path, value in overrides:
            if path == (INCLUDE,):
                names, folder, where = value, set_folder, f"{source.label}: --set {INCLUDE}"
        overrides = [override for override in overrides if override[0] != (INCLUDE,)]
        _gather(names, folder, where, [source], layers)
        if len(named := [shown(layer.source.label) for layer in layers if layer.is_rule_set]) > 1:
            raise InputError(f"{where}: {listed(named)} are the rules of different games; keep one")
        data = {key: value for key, value in data.items() if key != INCLUDE}
    layers.append(Layer(source, data))

    header: Data = {
        key: layer.data[key] for layer in layers for key in ("format", "game", "study") if key in layer.data
    }
    if errors := header_problems(header):
        raise InputError.listing(source.label, errors)
    game, merged = games.find(header["game"]), dict[str, Any]()
    layers[:-1] = [_for_game(layer, game, source) for layer in layers[:-1]]
    for layer in layers:
        label, folder = layer.source.label, layer.source.file.parent
        own = {key: read_files(game, (key,), value, folder, f"{label}:") for key, value in layer.data.items()}
        merged = merged_layer(merged, own, label) if len(layers) > 1 else own
    return Included(game, merged, Layers(layers), overrides)


def has_own_include(data: Data) -> bool:
    """Whether the file's game, being from outside, gives `include` a meaning of its own."""
    name = data.get("game")
    return isinstance(name, str) and games.exists(name) and INCLUDE in games.find(name).spec.model_fields


def names_in(value: Any, where: str) -> list[str]:
    names = [] if value is None else value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(name, str | os.PathLike) and name and "\0" not in str(name) for name in names):
        wanted = 'a list of rule sets and files, such as ["one-page-rules", "units.toml"]'
        raise InputError(f"{where}: found {brief(value)}, but it must be {wanted}")
    return [str(name) for name in names]


def _gather(value: Any, folder: Path, where: str, chain: list[Source], layers: list[Layer]) -> None:
    """Each file comes after those that it includes, and only once, lest a second copy undo changes to the first."""
    for name in names_in(value, where):
        source = _located(name, folder, where)
        if any(earlier.file.exists() and source.file.samefile(earlier.file) for earlier in chain):
            loop = " -> ".join(each.label for each in (*chain, source))
            raise InputError(f"{where}: these files include each other: {loop}")
        if any(source.file.samefile(layer.source.file) for layer in layers):
            continue
        if len(chain) > MAX_DEPTH:
            way = " -> ".join(each.label for each in (*chain, source))
            raise InputError(f"{where}: files are included more than {MAX_DEPTH} deep, which is the limit: {way}")
        data = read_toml(source)
        _gather(data.pop(INCLUDE, None), source.file.parent, f"{source.label}: {INCLUDE}", [*chain, source], layers)
        layers.append(Layer(source, data, name in rule_sets.files()))
        if len(layers) > MAX_FILES:
            raise InputError(f"{where}: more files are included than the limit of {MAX_FILES}")


def built_in_file(name: str) -> Path | None:
    """A rule set, or one of a game's own files to include, such as "memoir44/expansions"."""
    game, _, stem = name.partition("/")
    if stem.isidentifier() and game in games.names():
        file = games.find(game).scenarios.parent / "includes" / f"{stem}.toml"
        return file if os.path.isfile(file) else None  # noqa: PTH113
    return rule_sets.files().get(name)


def advice_to_include(game: Game[Any], name: str) -> str | None:
    """For an unknown name, if one of the game's own files to include has a unit or a terrain that is so called."""
    for file in sorted((game.scenarios.parent / "includes").glob("*.toml")):
        data = tomllib.loads(file.read_text("utf-8"))
        if any(name in data.get(key, {}) for key in ("units", "terrain")):
            return f"--set {INCLUDE}={game.name}/{file.stem} adds it"
    return None


def _located(name: str, folder: Path, where: str) -> Source:
    built_in, file = rule_sets.files(), named_file(folder, name)
    if own := built_in_file(name):
        return Source(name, own)
    if file.suffix.lower() in (".csv", ".xlsx", ".xls", ".ods"):
        raise InputError(f"{where}: {shown(name)} is a spreadsheet; name it as roster = {shown(name)}")
    if os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises on a name too long
        return Source(os.path.normpath(file), file)
    nearby = [other.name for other in file.parent.glob("*.toml")] if os.path.isdir(file.parent) else []  # noqa: PTH112
    if file.suffix.lower() == ".toml":
        meant = near_miss(file.stem, [*(Path(other).stem for other in nearby), *built_in])
        advice = f"; did you mean {shown(meant if meant in built_in else f'{meant}.toml')}?" if meant else ""
        raise InputError(f"{where}: there is no file {shown(os.path.normpath(file))}{advice}")
    advice = hint(name, [*built_in, *nearby]) if near_miss(name, nearby) else hint(name, built_in)
    raise InputError(f"{where}: there is no rule set or file {brief(name)}; {advice}")


def _for_game(layer: Layer, game: Game[Any], scenario: Source) -> Layer:
    """An included file's values, with those under `[games.NAME]` for this game in place."""
    label, data = layer.source.label, dict(layer.data)
    if problems := format_problems(data):
        raise InputError.listing(label, problems)
    if data.get("game", game.name) != game.name:
        raise InputError(f"{label}: game: found {brief(data['game'])}, but {scenario.label} is of {shown(game.name)}")
    if layer.is_rule_set:
        if not issubclass(game.spec, combat.Spec):
            reason = f'{shown(label)} gives the dice for game = "custom", but {game.name} has rules of its own'
            raise InputError(f"{scenario.label}: {INCLUDE}: {reason}")
        del data["name"], data["description"]  # these are for `sim list`
    if _BY_GAME not in game.spec.model_fields:
        by_game = data.pop(_BY_GAME, {})
        if not (isinstance(by_game, dict) and all(isinstance(own, dict) for own in by_game.values())):
            raise InputError(f"{label}: {_BY_GAME}: found {brief(by_game)}, but it must hold a table for each game")
        if unknown := next((name for name in by_game if not games.exists(name)), None):
            raise InputError(f"{label}: {_BY_GAME}: there is no game {shown(unknown)}; {hint(unknown, games.names())}")
        data = merged_layer(data, table(by_game, game.name), label) if game.name in by_game else data
    if "roster" in data:
        data["roster"] = dict(_moved_roster(data["roster"], layer.source.file.parent, scenario.file.parent))
    return layer._replace(data=data)


def _moved_roster(roster: Any, folder: Path, to: Path) -> Iterator[tuple[str, Any]]:
    """The long form of an included file's `roster`, with its files as the scenario would name them."""
    for key, value in roster.items() if isinstance(roster, dict) else [("file", roster)]:
        is_file = key in _ROSTER_FILES and isinstance(value, str) and value and "\0" not in value
        yield key, relative_path(named_file(folder, value), to) if is_file else value


def _depth_found(node: Any, path: KeyPath) -> int:
    for depth, key in enumerate(path):
        if key not in (items := children(node)):
            return depth
        node = items[key]
    return len(path)
