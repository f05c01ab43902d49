"""`napoleon`: a musket-era miniatures game, with its published rules for command."""

from collections.abc import Mapping, Sequence

from sim.engine.game import Attack, Data, Odds
from sim.engine.modular import ModularGame
from sim.engine.scenario import Army
from sim.games.napoleon.rules import odds
from sim.games.napoleon.scenario import troops
from sim.games.napoleon.scenario.schema import DATA, Spec, defaults
from sim.games.napoleon.view import render, summary
from sim.shapes import Picture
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

    def defaults(self) -> Data:
        return defaults()

    def house_rules(self, spec: Spec) -> Sequence[str]:
        return summary.house_rules(spec)

    def muster(self, spec: Spec, side: int, army: Army) -> Data | None:
        return troops.muster(spec, side, army)

    def conditions(self, spec: Spec) -> Mapping[str, str]:
        return odds.CONDITIONS

    def odds(self, spec: Spec, attack: Attack) -> Odds:
        if not has_position(attack.target):
            return odds.odds(spec, attack)
        from sim.games.napoleon import placed_odds  # it imports Numba

        return odds.odds(spec, attack, placed_odds.shots(spec, attack))

    def set_up_picture(self, spec: Spec) -> Picture:
        return render.set_up_picture(spec)


GAME = Napoleon()
