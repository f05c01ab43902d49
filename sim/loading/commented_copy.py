"""What `sim new` writes: a scenario, or a side's weights, as a commented file to edit."""

import re
import tempfile
import textwrap
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sim.engine.game import Data
from sim.errors import InputError, KeyPath, dotted, shown
from sim.loading.error_messages import NO_WEIGHTS
from sim.loading.files import Source, locate, named_file, read_bytes, read_scenario, read_text, relative_path
from sim.loading.includes import INCLUDE, built_in_file, names_in
from sim.loading.key_paths import children, value_at
from sim.loading.rosters.files import PREFER_ROSTER
from sim.loading.scenario import Scenario, load
from sim.loading.settings import Setting, general_settings
from sim.loading.table_conversion import LINE_GAME, converted
from sim.loading.toml_text import entry, with_side_keys
from sim.loading.weights_files import map_files, weights_model
from sim.words import printable

_DEFAULTS = "# Settings left at their defaults. To change one, add its last key to the table that its path names."
_PLACED = (
    "# Each unit stands where deployment put it in one set-up. Every battle of this file starts from that set-up.\n"
)


def commented_copy(scenario: Scenario, folder: Path, placed: bool = False) -> str:
    """The file with its own comments, and after it every rule and tactic that it leaves at the default."""
    source = locate(scenario.label)
    is_foreign = source.file.suffix.lower() in scenario.game_definition.readers
    text = _with_file_keys(_converted(source, scenario) if is_foreign else read_text(source), scenario, source, folder)
    if placed:
        text, scenario = with_units_placed(text, scenario)
    lines = []
    for path, value, meaning in _left_at_default(scenario):
        lines.append(f"#   {dotted(path)}" if value is None else f"#   {dotted(path)} = {shown(value)}")
        lines += textwrap.wrap(meaning, 100, initial_indent="#       ", subsequent_indent="#       ")
    if not lines or _DEFAULTS in text:
        return text
    return "\n".join([text.rstrip(), "", _DEFAULTS, "# `sim list FILE --all` shows those of units too.", *lines, ""])


def copy_on_table(scenario: Scenario, folder: Path, placed: bool) -> tuple[str, list[str]]:
    """`commented_copy` of a `custom` scenario as one of `custom-table`, and remarks on what has changed.

    The converted text is first loaded from a temporary folder, so that a file which does not work is never written.
    """
    if scenario.game != LINE_GAME:
        reason = f'it converts a scenario of game = "{LINE_GAME}", but this one is of {shown(scenario.game)}'
        raise InputError(f"{scenario.label}: --on-table: {reason}; without this option you get a plain copy")
    source = locate(scenario.label)
    with tempfile.TemporaryDirectory() as temporary:
        draft = Path(temporary) / source.file.name
        text = _with_file_keys(read_text(source), scenario, source, draft.parent)
        text, remarks = converted(re.sub(rf"{re.escape(_DEFAULTS)}\r?\n(#.*\n)*", "", text), scenario)
        draft.write_bytes(text.encode())
        try:
            return commented_copy(load(draft), folder, placed), remarks
        except InputError as error:
            message = str(error).replace(str(draft), f"{scenario.label}, on a table")
            raise InputError(message) from None


def commented_weights(scenario: Scenario) -> str:
    """The first side's weights, each below its meaning and its range."""
    if not (model := weights_model(scenario.game_definition)):
        raise InputError(f"{scenario.label}: {NO_WEIGHTS} that a file could give")
    lines = _comment(f"Weights for the player of {scenario.game}. Name this file as a side's `weights`.")
    lines += _comment(f"A weight that you delete keeps its value in the built-in set {model.default}.")
    fields = model.model_json_schema()["properties"]
    for key, value in scenario.spec.sides[scenario.sides[0]].model_dump()["weights"].items():
        about, bounds = fields[key], ""
        if {"minimum", "maximum"} <= about.keys():
            bounds = f" (from {about['minimum']:g} to {about['maximum']:g})"
        lines += ["", *_comment(about.get("description", "") + bounds), f"{dotted((key,))} = {shown(value)}"]
    return "\n".join([*lines, ""])


def with_units_placed(text: str, scenario: Scenario) -> tuple[str, Scenario]:
    """The new text, and the scenario that it holds. The game checks that before anything is written."""
    if (changes := scenario.game_definition.placed_sides(scenario.spec)) is None:
        reason = f"the game {scenario.game} has no deployment to write out"
        raise InputError(f"{scenario.label}: --placed: {reason}; without this option you get a plain copy")
    text = _PLACED * (_PLACED not in text) + with_side_keys(text, changes)
    sides = tomllib.loads(text)["sides"]
    written = [(("sides", side, key), sides[side][key]) for side, keys in changes.items() for key in keys]
    return text, scenario.varied(written, "--placed")


def without_units_placed(text: str, scenario: Scenario, side: str) -> tuple[str, Scenario]:
    """The side's placed units go back into its army, and lose their other values."""
    own = scenario.spec.sides[side]
    army = Counter(own.army) + Counter(unit.type for unit in own.units.values() if unit.models_left != 0)
    changes = {"army": dict(army), "units": {}}
    scenario = scenario.varied([(("sides", side, key), value) for key, value in changes.items()])
    return with_side_keys(text.replace(_PLACED, ""), {side: changes}), scenario


def _left_at_default(scenario: Scenario) -> Iterator[Setting]:
    for setting in general_settings(scenario.spec, scenario.data):
        path = setting.path
        is_listed = path[0] == "sides" or (path[0] == "rules" and len(path) <= 3)
        is_written = value_at(scenario.data, path) is not None or isinstance(value_at(scenario.data, path[:-1]), str)
        if is_listed and not is_written:
            yield setting


def _with_file_keys(text: str, scenario: Scenario, source: Source, folder: Path) -> str:
    """The copy finds the files that it names from its own folder. A roster added later overrides its units."""
    import tomlkit  # it keeps a file's comments and layout

    try:
        document: Any = tomlkit.parse(text.removesuffix("\n") + "\n")  # a key may be added after the last line
    except tomlkit.exceptions.TOMLKitError as error:
        raise InputError(f"{scenario.label}: cannot be copied: {error}") from None

    def move_weights(path: KeyPath, name: str) -> None:
        document["sides"][path[1]]["weights"] = relative_path(named_file(source.file.parent, name), folder)

    if weights_model(scenario.game_definition):
        map_files(("sides",), document.unwrap().get("sides"), move_weights)
    if len(scenario.layers) > 1:
        names = names_in(document.unwrap()[INCLUDE], scenario.label)
        files = {name: named_file(source.file.parent, name) for name in names if not built_in_file(name)}
        if files:
            document[INCLUDE] = [relative_path(files[name], folder) if name in files else name for name in names]
    written = document.get("roster", {})
    if scenario.roster and (isinstance(written, str) or "file" in written):
        owner, key = (document, "roster") if isinstance(document["roster"], str) else (document["roster"], "file")
        owner[key] = relative_path(scenario.roster.origin.source.file, folder)
    elif not scenario.roster and "units" in document and PREFER_ROSTER not in document:
        document[PREFER_ROSTER] = tomlkit.item(True).comment("if you add a roster, its cells override the units below")
    weapons = scenario.roster and scenario.roster.origin.weapons
    if weapons and "weapons" in children(document.unwrap().get("roster")):
        document["roster"]["weapons"] = relative_path(weapons.file, folder)
    return tomlkit.dumps(document)


def _converted(source: Source, scenario: Scenario) -> str:
    """A file of the game's own kind as TOML. What is not scenario data follows as comments."""
    data, warnings = read_scenario(source)
    head = _comment(f"Converted from {source.file.name}.")
    head += [line for warning in warnings for line in _comment(f"Warning: {warning}")]
    rest = [line for remark in scenario.game_definition.commentary(read_bytes(source)) for line in _comment(remark)]
    tail = ["", "# The rest of the original, which play does not use.", "#", *rest] if rest else []
    return "\n".join([*head, *_tables((), data), *tail, ""]).encode(errors="replace").decode()


def _comment(text: str) -> list[str]:
    """A paragraph's later lines are indented."""
    paragraphs = (printable(line.expandtabs()) for line in text.splitlines())
    lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, 110, break_long_words=False)]
    return [f"#{'   ' if place else ' '}{line}" for place, line in enumerate(lines)]


def _tables(path: KeyPath, table: Data) -> Iterator[str]:
    """Tables deeper than a side's units are written on one line."""
    given = {key: value for key, value in table.items() if value not in ({}, [])}
    below = {key: value for key, value in given.items() if isinstance(value, dict) and len(path) < 3}
    if path and len(below) < len(given):
        yield from ("", f"[{dotted(path)}]")
    for key, value in given.items():
        if key not in below:
            yield entry(key, value)
    for key, value in below.items():
        yield from _tables((*path, key), value)
