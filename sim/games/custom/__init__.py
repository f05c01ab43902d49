"""`custom`: two armies on a line, with a dice procedure that the scenario file spells out."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.combat import roster
from sim.combat.name_checks import CHARGED, conditions_of
from sim.combat.stat_cards import stat_cards
from sim.engine.standard_layout import StandardLayoutGame
from sim.games.custom import exact
from sim.games.custom.scenario.schema import Spec
from sim.games.custom.view import summary

_NO_CHARGES = "No unit charges by itself: rules that need a charge count only where the condition charged is given."


class Custom(StandardLayoutGame[Spec]):
    name = "custom"
    title = "A game written as data"
    rules_version = 1
    spec = Spec
    scenarios = Path(__file__).parent / "data" / "scenarios"
    default_scenario = "skirmish"
    _speed = 4
    counter_labels = summary.COUNTER_LABELS
    roster_paths = staticmethod(roster.roster_paths)
    stat_cards = staticmethod(stat_cards)
    solve = staticmethod(exact.solve)

    def _prepare_many_pairings(self, spec: Spec) -> Any:
        return self._part("scenario.pairings").Pairings(spec)

    def conditions(self, spec: Spec) -> Mapping[str, str]:
        declared = dict.fromkeys(conditions_of(spec), "Declared in rules.conditions")
        declared |= {CHARGED: "The attacker charged"} if CHARGED in declared else {}
        return {"moved": "The attacker moved this turn"} | declared

    def house_rules(self, spec: Spec) -> Sequence[str]:
        return [_NO_CHARGES] if CHARGED in conditions_of(spec) else []


GAME = Custom()
