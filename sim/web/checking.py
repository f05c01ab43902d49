"""Loading a scenario for a form, which must show as much as it can of one that has mistakes."""

import contextlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sim.errors import InputError, KeyPath, dotted
from sim.loading.files import Source
from sim.loading.rosters.precedence import OVERRIDES
from sim.loading.scenario import Scenario, load_source
from sim.loading.set_syntax import QUOTED, parse_path
from sim.web.plain_words import plain_message
from sim.web.workspace import Workspace

_KEY = rf"(?:[\w-]+|{QUOTED})"
_AT_A_PATH = re.compile(rf"(?:--set )?({_KEY}(?:\.{_KEY})*): (.*)")
_MAX_RETRIES = 5


@dataclass(frozen=True)
class Checked:
    """The messages are those of `sim check`."""

    name: str
    scenario: Scenario | None
    """If there are errors, this is the scenario without its bad values: to fill a form, and never to play."""
    errors: Sequence[str] = ()
    warnings: Sequence[str] = ()

    def valid(self) -> Scenario:
        if self.errors or self.scenario is None:
            raise InputError("\n".join(self.errors))
        return self.scenario

    @property
    def plain_errors(self) -> list[str]:
        return [plain_message(line, self.name) for line in self.errors]

    @property
    def plain_warnings(self) -> list[str]:
        """Without the one on values that override the sheet's, which the grid of units marks."""
        return [plain_message(line, self.name) for line in self.warnings if f": {OVERRIDES}: " not in line]

    def errors_at(self, path: KeyPath) -> list[str]:
        """Those about this value or a part of it, without the file's name and the path."""
        found = [(at[len(path) :], text) for at, text in by_path(self.name, self.errors) if at[: len(path)] == path]
        return [f"{dotted(part)}: {text}" if part else text for part, text in found]


def check(workspace: Workspace, name: str, draft: Path | None = None) -> Checked:
    """The saved file, or its draft."""
    try:
        source = Source(name, (draft or workspace.path(name)).relative_to(workspace.root))
    except InputError as error:
        return Checked(name, None, [str(error)])
    try:
        scenario = load_source(source)
    except InputError as error:
        errors = str(error).splitlines()
        return Checked(name, _without_bad_values(source, errors), errors)
    return Checked(name, scenario, warnings=scenario.warnings)


def _without_bad_values(source: Source, errors: Sequence[str]) -> Scenario | None:
    """Where taking a value out does not help, its table goes next."""
    removed: list[KeyPath] = []
    for _ in range(_MAX_RETRIES):
        paths = {path[:-1] if path in removed else path for path, _ in by_path(source.label, errors)} - {()}
        if not paths:
            break
        removed = [old for old in removed if not any(old[: len(path)] == path for path in paths)] + sorted(paths)[::-1]
        try:
            return load_source(source, [(path, None) for path in removed])
        except InputError as error:
            errors = str(error).splitlines()
    return None


def by_path(name: str, messages: Iterable[str]) -> Iterable[tuple[KeyPath, str]]:
    for message in messages:
        if message.startswith(f"{name}: ") and (found := _AT_A_PATH.fullmatch(message.removeprefix(f"{name}: "))):
            with contextlib.suppress(InputError):
                yield parse_path(found[1], ""), found[2]
