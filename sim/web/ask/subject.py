"""The saved scenario that questions are asked of, and the other files that they may name."""

import contextlib
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from sim.batch.folder import Folder
from sim.errors import InputError
from sim.loading.files import Source, read_text
from sim.loading.scenario import Scenario
from sim.web.ask.variables import Variables
from sim.web.drafts import Draft
from sim.web.workspace import Workspace

_SHEETS = (".csv", ".xlsx", ".ods", ".xls")


@dataclass(frozen=True)
class Subject:
    """Each part is found when a form first needs it, so that a change of choices reads no file again."""

    workspace: Workspace
    name: str
    scenario: Scenario

    @cached_property
    def variables(self) -> Variables:
        return Variables(self.scenario)

    @cached_property
    def original(self) -> str | None:
        return Draft(self.workspace, self.name).original

    @cached_property
    def other_scenarios(self) -> list[str]:
        """Those of the same game."""
        return [name for name in self._files if name != self.name and self._is_of_this_game(name)]

    @cached_property
    def other_sheets(self) -> list[str]:
        """Without the scenario's own roster."""
        roster = self.scenario.roster
        sources = (roster.origin.source, roster.origin.weapons) if roster else ()
        own = {source.file.resolve() for source in sources if source}
        sheets = (name for name in self._files if name.lower().endswith(_SHEETS))
        return [name for name in sheets if self.workspace.path(name).resolve() not in own]

    @cached_property
    def price_results(self) -> list[str]:
        found = []
        for name in self.workspace.result_folders():
            with contextlib.suppress(InputError):
                manifest = Folder(self.workspace.path(name)).manifest()
                if manifest and manifest.study == "price" and manifest.game == self.scenario.game:
                    found.append(name)
        return sorted(found)

    @cached_property
    def _files(self) -> list[str]:
        """Those whose names can be given to a command."""
        found = []
        for name in self.workspace.files():
            with contextlib.suppress(InputError):
                self.workspace.path(name)
                found.append(name)
        return found

    def _is_of_this_game(self, name: str) -> bool:
        if (suffix := PurePosixPath(name).suffix.lower()) != ".toml":
            return suffix in self.scenario.game_definition.readers
        try:
            data = tomllib.loads(read_text(Source(name, self.workspace.path(name))))
        except (InputError, ValueError, RecursionError):
            return False
        return data.get("game") == self.scenario.game
