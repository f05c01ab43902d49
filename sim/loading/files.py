"""Finding the file that a command names, and reading it as people really save it."""

import contextlib
import os
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sim import games
from sim.combat import rule_sets
from sim.engine.game import Data, Game
from sim.errors import InputError, Problem, hint, near_miss, shown
from sim.loading.confinement import refuse_outside
from sim.loading.option_values import refusal

MAX_BYTES = 2 * 1024 * 1024
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")


class Source(NamedTuple):
    label: str  # as the user named it
    file: Path


def user_path(name: str | os.PathLike[str]) -> Path:
    """With `~` expanded. Unlike `Path.expanduser`, it does not raise on an unknown user."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def named_file(folder: Path, name: str) -> Path:
    """A file that a scenario names, which may have been written on Windows."""
    file = folder / user_path(name.replace("\\", "/"))
    refuse_outside(file, name)
    return file


def relative_path(file: Path, folder: Path) -> str:
    """How a scenario in `folder` names the file."""
    try:
        return Path(os.path.relpath(file.parent.resolve() / file.name, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return file.resolve().as_posix()


def is_blocked(folder: Path) -> bool:
    """Whether a file stands where this folder, or one above it, would be."""
    return any(place.exists() and not place.is_dir() for place in (folder, *folder.parents))


def built_in(game: Game[Any]) -> dict[str, Path]:
    """A game's scenarios by name, the default first."""
    files = sorted(game.scenarios.glob("*.toml"), key=lambda file: (file.stem != game.default_scenario, file.stem))
    return {file.stem: file for file in files}


def locate(scenario: str | os.PathLike[str]) -> Source:
    """A file, a built-in `GAME/NAME`, or a bare `GAME`."""
    if not isinstance(scenario, str | os.PathLike):
        raise refusal(scenario, "scenario", "a file or a name such as custom/firefight")
    label = os.fspath(scenario)
    file = user_path(label)
    game_name, _, name = label.partition("/")
    if os.path.exists(file) and not file.is_dir():  # noqa: PTH110 - Path.exists raises on a name too long
        return Source(label, file)
    if games.exists(game_name):
        game = games.find(game_name)
        scenarios = built_in(game)
        if (name := name or game.default_scenario) not in scenarios:
            raise InputError(f"{label}: {game_name} has no scenario {shown(name)}; {hint(name, scenarios)}")
        return Source(label, scenarios[name])
    if os.path.isdir(file):  # noqa: PTH112
        raise InputError(f"{label}: this is a folder, but a scenario is a file")
    if label in rule_sets.files():
        raise InputError(f"{label}: this is a rule set, with no units; `sim new {label} FILE.toml` starts a scenario")
    known = [f"{game}/{name}" for game in games.names() for name in built_in(games.find(game))]
    nearby = [str(file.parent / other.name) for other in file.parent.glob("*.toml")] if len(label) < 200 else []
    meant = rule_sets.short_for(label) or near_miss(label, [*games.names(), *known, *rule_sets.files(), *nearby])
    advice = f"did you mean {shown(meant)}?" if meant else "`sim list` shows what is built in"
    raise InputError(f"{label}: there is no such file or built-in scenario; {advice}")


def read_scenario(source: Source) -> tuple[Data, list[Problem]]:
    """By its suffix a file is TOML, or of a kind that some game reads."""
    suffix = source.file.suffix.lower()
    if suffix in (".csv", ".xlsx", ".ods", ".xls"):
        remedy = f"name it in a scenario file, as roster = {shown(source.file.name)}"
        raise InputError(f"{source.label}: a spreadsheet holds only units; {remedy}")
    if suffix != ".toml":
        for game in map(games.find, games.names()):
            if suffix in game.readers:
                return game.readers[suffix](read_bytes(source))
    return read_toml(source), []


def read_bytes(source: Source, most: int = MAX_BYTES) -> bytes:
    refuse_outside(source.file, source.label)
    try:
        with source.file.open("rb") as stream:
            content = stream.read(most + 1)
    except OSError as error:
        raise InputError(f"{source.label}: cannot be read: {error.strerror}") from None
    if len(content) > most:
        raise InputError(f"{source.label}: the file is larger than the limit of {most >> 20} MB")
    return content


def detect_encoding(content: bytes, code_pages: Sequence[str] = ()) -> str | None:
    """The likeliest of Unicode's encodings and these code pages, or None if none of them fits."""
    with contextlib.suppress(UnicodeDecodeError):  # most files are plain UTF-8, and chardet is slow to start
        if "\0" not in (text := content.decode()) and not text.startswith("\ufeff"):
            return "utf-8"
    import chardet

    return chardet.detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=(*UNICODE, *code_pages),
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]


def read_text(source: Source) -> str:
    """A TOML file must be Unicode, since it has no way to state another encoding."""
    content = read_bytes(source)
    try:
        text = content.decode(detect_encoding(content) or "utf-8")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{source.label}: line {line} is not UTF-8 text; save the file as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{source.label}: this is not UTF-8 text; save the file as UTF-8")
    return re.sub(r"\r\n?", "\n", text)


def read_toml(source: Source) -> Data:
    text = read_text(source)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{source.label}: {_explained(str(error), text)}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{source.label}: a value is nested too deeply, or is too long a number") from None


_LIKELY_CAUSES = (
    (r"[\u2018\u2019\u201c-\u201e]", 'it has curly quotes, but TOML takes only straight ones (")'),
    (r"[\u00a0\u200b\u202f\ufeff]", "it has a non-breaking or invisible space; type the line again"),
    (r"[\u2212\u2013]\s*\d", "it has a dash in place of a minus sign (-)"),
    (r"=\s*\d+,\d", "write a number with a decimal point, and no comma"),
    (r"=\s*(True|False|TRUE|FALSE)\b", "write true and false in lower case"),
    (r"=\s*(?!true\b|false\b)(\d*[^\W\d]|\d+\+)", "text, dice and expressions need quotes"),
    (r"^[^\"'=]*[^\x00-\x7f]", "a name with letters beyond a to z needs quotes"),
)


def _explained(message: str, text: str) -> str:
    """The parser's complaint, with the line that it means and the likeliest cause."""
    place = re.search(r" \(at line (\d+), column \d+\)", message)
    if not place:
        return f"not valid TOML: {message}"
    line, complaint = text.split("\n")[int(place[1]) - 1].strip(" \t"), message[: place.start()]
    cause = next((f"; {cause}" for pattern, cause in _LIKELY_CAUSES if re.search(pattern, line)), "")
    if complaint.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        cause = "; the key is given twice"
    return f"line {place[1]}: not valid TOML ({complaint}) in `{line[:80]}`{cause}"
