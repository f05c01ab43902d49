"""`napoleon`: a musket-era miniatures game, with its published rules for command."""

from collections.abc import Mapping

from sim.engine.game import Attack, Data, Odds
from sim.engine.modular import ModularGame
from sim.games.napoleon.rules import army_requirements, odds
from sim.games.napoleon.scenario.schema import BASE, DATA, Spec
from sim.games.napoleon.view import render, summary
from sim.tabletop.shots import has_position


class Napoleon(ModularGame[Spec]):
    name = "napoleon"
    title = "Napoleon"
    rules_version = 1
    spec = Spec
    scenarios = DATA / "scenarios"
    default_scenario = "meeting"
    lengths = "cm"
    counter_labels = summary.COUNTER_LABELS
    house_rules = staticmethod(summary.house_rules)
    muster = staticmethod(army_requirements.muster)
    set_up_picture = staticmethod(render.set_up_picture)

    def defaults(self) -> Data:
        return {key: BASE[key] for key in ("terrain", "units")}

    def conditions(self, spec: Spec) -> Mapping[str, str]:
        return odds.CONDITIONS

    def odds(self, spec: Spec, attack: Attack) -> Odds:
        if not has_position(attack.target):
            return odds.odds(spec, attack)
        from sim.games.napoleon import placed_odds  # it imports Numba

        return odds.odds(spec, attack, placed_odds.shots(spec, attack))


GAME = Napoleon()
