"""The saved scenario that questions are asked of, and the other files that they may name."""

import contextlib
from dataclasses import dataclass
from functools import cached_property

from sim.batch.folder import Folder
from sim.errors import InputError
from sim.loading.scenario import Scenario
from sim.web.ask.variables import Variables
from sim.web.drafts import Draft
from sim.web.start.contents import Contents, contents_of, suffix_of
from sim.web.workspace import Workspace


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
    def other_scenarios(self) -> dict[str, str]:
        """Those of the same game, each with its label."""
        game = self.scenario.game_definition
        return {
            each.name: each.name + " (without its unsaved changes)" * each.is_unsaved
            for each in self._contents.scenarios
            if each.name != self.name and (each.game == game.name or suffix_of(each.name) in game.readers)
        }

    @property
    def other_sheets(self) -> list[str]:
        """Those that are no scenario's roster."""
        return self._contents.unused_sheets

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
    def _contents(self) -> Contents:
        return contents_of(self.workspace)
