"""The command that repeats a result. Pages are sent to other people, so it holds no absolute path."""

import os
import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sim.errors import dotted
from sim.loading.files import named_file
from sim.loading.scenario import Scenario
from sim.loading.set_syntax import typed
from sim.loading.weights_files import map_files


def shell_join(words: Iterable[str]) -> str:
    """Quoted for this platform's shell, which on Windows is Command Prompt."""
    if sys.platform == "win32":
        import mslex

        return mslex.join(list(words))
    return shlex.join(words)


def command_for(verb: str, scenario: Scenario, *more: str) -> str:
    sets = []
    for path, value in scenario.overrides:
        given = _relative_roster(value) if path[0] == "roster" else value
        given = map_files(path, given, lambda _, name: relative_file(named_file(scenario.folder, name)))
        sets += ["--set", f"{dotted(path)}={typed(given)}"]
    return shell_join(["sim", verb, relative_path(scenario.label), *sets, *map(relative_path, more)])


def replay_command(run_command: str, trial: int, seed: int) -> str:
    """One battle of a run. The scenario and its overrides keep their quoting, which may be another platform's."""
    pattern = r"sim run (.*) (?:-n|--precision) \S+ --seed \d+.*"
    return re.sub(pattern, rf"sim replay \1 --trial {trial} --seed {seed}", run_command)


def without_absolute_paths(stored_command: str) -> str:
    """For folders of earlier versions, which stored paths as they were given, and always quoted for POSIX."""
    try:
        words = shlex.split(stored_command)
    except ValueError:  # quoted for Windows, and so already relative
        return stored_command
    relative = list(map(_relative_word, words))
    return stored_command if relative == words else shell_join(relative)


def _relative_word(word: str) -> str:
    if roster := re.fullmatch(r'roster=("?)(.+)\1', word):
        name = relative_path(roster[2])
        return word if name == roster[2] else f"roster={typed(name)}"
    return relative_path(word)


def relative_path(name: str) -> str:
    """An absolute path, as seen from the working folder. Any other text is returned as it is.

    Where that would spell out the home folder it starts from `~`, and where it would spell out the whole path it is
    the file's name alone.
    """
    if not Path(name).is_absolute():
        return name
    path, here, home = (Path(os.path.realpath(each)) for each in (Path(name).parent, ".", os.path.expanduser("~")))  # noqa: PTH111
    path /= Path(name).name
    if path.is_relative_to(home) and not here.is_relative_to(home):
        return f"~/{path.relative_to(home).as_posix()}"
    if path.parts[:2] != here.parts[:2]:
        return path.name
    return Path(os.path.relpath(path, here)).as_posix()


def relative_file(file: Path) -> str:
    return relative_path(Path(os.path.normpath(file)).as_posix())


def _relative_roster(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _relative_roster(item) for key, item in value.items()}
    return relative_path(os.fspath(value)) if isinstance(value, str | os.PathLike) else value
