"""A scenario for a sheet of units that has none: the rules that its headings fit, and two armies."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sim import games
from sim.combat import rule_sets
from sim.combat import schema as combat
from sim.engine.game import Data
from sim.engine.scenario import Army
from sim.errors import KeyPath
from sim.loading import pipeline
from sim.loading.commented_copy import commented_copy
from sim.loading.files import Source, built_in, read_toml
from sim.loading.inspection import Inspection, headings_of, tables_in
from sim.loading.key_paths import merged, table
from sim.loading.rosters.files import PREFER_ROSTER
from sim.loading.rosters.headings import Headings
from sim.loading.rosters.key_editing import with_column, without_preference
from sim.loading.scenario import load_source
from sim.loading.toml_editing import with_value
from sim.studies.catalogue.starters import rule_set_scenario
from sim.studies.catalogue.starting_armies import starting_armies


class Proposal(NamedTuple):
    text: str
    """Of a scenario file that stands beside the sheet."""
    inspection: Inspection
    armies: Mapping[str, Army]
    """By side. It is empty if the sheet cannot be read."""


@dataclass
class SheetStart:
    sheet: Path
    rules: str
    """A rule set, or a game, whose default scenario gives all but the units and armies."""
    on_table: bool = False
    columns: dict[str, str] = field(default_factory=dict)
    has_single_models: bool = False

    def proposal(self) -> Proposal:
        text = self._text()
        inspection = Inspection.of_data(_scenario_beside(self.sheet), tomllib.loads(text))
        if not (roster := inspection.loaded.roster) or inspection.sheet_error:
            return Proposal(text, inspection, {})
        if roster.origin.is_preferred:
            text = without_preference(text, roster)
            inspection = Inspection.of_data(_scenario_beside(self.sheet), tomllib.loads(text))
        armies, changes, inspection = _with_armies(inspection)
        for path, value in changes.items():
            text = with_value(text, path, value)
        return Proposal(text, inspection, armies)

    def _text(self) -> str:
        if self.rules in rule_sets.files():
            text = rule_set_scenario(self.rules, self.sheet.name, self.on_table)
        else:
            text = _game_scenario(self.rules, self.sheet)
        for heading, key in self.columns.items():
            text = with_column(text, heading, key)
        return with_value(text, ("rules", "defaults", "unit", "models"), 1) if self.has_single_models else text


def best_rules(sheet: Path) -> str:
    """The rule set or game that knows the most of the sheet's headings, and among equals finds the fewest mistakes."""
    words = {text for tab in tables_in(Source(sheet.as_posix(), sheet)) for text in headings_of(tab).values()}
    known = {}
    for rules in (*rule_sets.files(), *games.names()):
        headings = _headings_known_to(rules, sheet)
        known[rules] = sum(not headings.is_unknown(headings.meaning(word)) for word in words)
    best = [rules for rules, count in known.items() if count == max(known.values())]
    return min(best, key=lambda rules: SheetStart(sheet, rules).proposal().inspection.mistakes) if best[1:] else best[0]


def _headings_known_to(rules: str, sheet: Path) -> Headings:
    if rules in rule_sets.files():
        source, data = _scenario_beside(sheet), tomllib.loads(rule_set_scenario(rules, sheet.name, on_table=False))
    else:
        data = read_toml(source := _default_scenario(rules))
    loaded, file, _ = pipeline.with_includes(source, data, [(("roster",), sheet.as_posix())], Path())
    return Headings(file.columns if file else {}, loaded.game, merged(loaded.game.defaults(), loaded.data))


def _default_scenario(name: str) -> Source:
    game = games.find(name)
    return Source(f"{name}/{game.default_scenario}", built_in(game)[game.default_scenario])


def _scenario_beside(sheet: Path) -> Source:
    return Source("The new scenario", sheet.with_suffix(".toml"))


def _game_scenario(game: str, sheet: Path) -> str:
    """A game whose rules are data has no need of its example's units. Another may, for its officers."""
    scenario = load_source(_default_scenario(game))
    changes: dict[KeyPath, object] = {("name",): sheet.stem, ("description",): None, ("roster",): {"file": sheet.name}}
    if issubclass(scenario.game_definition.spec, combat.Spec):
        changes |= {("units",): None, ("armies",): None, (PREFER_ROSTER,): None}
    text = f"# Adapted from the built-in scenario of {game}, with the units of a sheet and other armies.\n"
    text += commented_copy(scenario, sheet.parent)
    for path, value in changes.items():
        text = with_value(text, path, value)
    return text


def _with_armies(inspection: Inspection) -> tuple[dict[str, Army], dict[KeyPath, object], Inspection]:
    """The best pair of armies that the game accepts, or else the best; the keys that field them; and the outcome."""
    game, data, roster = inspection.loaded.game, inspection.loaded.data, inspection.loaded.roster
    units = {name: table(table(inspection.expanded, "units"), name) for name in (roster.rows if roster else ())}
    first = None
    for pair in starting_armies(units):
        armies, sides = dict(zip(data["sides"], pair, strict=True)), dict[str, Data]()
        for index, (side, army) in enumerate(armies.items()):
            sides[side] = (inspection.spec and game.muster(inspection.spec, index, army)) or {"army": army, "units": {}}
        tried = inspection.with_data(data | {"sides": {side: data["sides"][side] | sides[side] for side in sides}})
        changes: dict[KeyPath, object] = {
            ("sides", side, key): None if new == {} else new for side in sides for key, new in sides[side].items()
        }
        first = first or (armies, changes, tried)
        if tried.spec:
            return armies, changes, tried
        if any(problem.path[:1] == ("units",) for problem in tried.problems):
            break
    return first or ({}, {}, inspection)
