"""The base class of the built-in games that are played on a measured table."""

from collections.abc import Mapping, Sequence
from typing import cast

from sim.engine.game import Attack, Odds, SpecT
from sim.engine.standard_layout import StandardLayoutGame
from sim.shapes import Picture
from sim.tabletop.shots import has_position


class TabletopGame(StandardLayoutGame[SpecT]):
    def conditions(self, spec: SpecT) -> Mapping[str, str]:
        return cast(Mapping[str, str], self._part("rules.odds").CONDITIONS)

    def odds(self, spec: SpecT, attack: Attack) -> Odds:
        """If the target has a position, `placed_odds` measures each attacker's shot. Only that needs Numba."""
        shots = self._part("placed_odds").shots(spec, attack) if has_position(attack.target) else ()
        return cast(Odds, self._part("rules.odds").odds(spec, attack, shots))

    def house_rules(self, spec: SpecT) -> Sequence[str]:
        return cast(Sequence[str], self._part("view.summary").house_rules(spec))

    def set_up_picture(self, spec: SpecT) -> Picture:
        return cast(Picture, self._part("view.render").set_up_picture(spec))
