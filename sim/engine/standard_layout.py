"""The base class of the built-in games. It finds a game's parts in the standard layout (see docs/architecture.md)."""

import functools
import importlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, cast

from sim.engine.attack_results import AttackResults
from sim.engine.game import Attack, Game, Narration, Odds, SpecT
from sim.engine.tallies import Schema
from sim.errors import Problem
from sim.scenes.compose import compose
from sim.scenes.cue import Cue
from sim.scenes.scene import Scene
from sim.shapes import Picture

if TYPE_CHECKING:
    from sim.engine.adviser import Adviser
    from sim.engine.match import Match
    from sim.engine.rerun import Rerun
    from sim.engine.state import Event


@functools.cache
def _module(package: str, name: str) -> Any:
    return importlib.import_module(f"{package}.{name}")


class StandardLayoutGame(Game[SpecT]):
    """Defined in the package's `__init__.py`. A module is imported when first needed, since some import Numba."""

    _replay_shows_secrets = True

    def _part(self, name: str) -> Any:
        return _module(type(self).__module__, name)

    def review(self, spec: SpecT) -> Iterable[Problem]:
        return cast(Iterable[Problem], self._part("scenario.validation").review(spec))

    def outline(self, spec: SpecT) -> Sequence[str]:
        return cast(Sequence[str], self._part("view.summary").outline(spec))

    def odds(self, spec: SpecT, attack: Attack) -> Odds:
        return cast(Odds, self._part("rules.odds").odds(spec, attack))

    def prepare(self, spec: SpecT) -> "Match[Any]":
        return cast("Match[Any]", self._part("scenario.build_state").prepare(spec))

    def _adviser(self, spec: SpecT) -> "Adviser[SpecT, Any]":
        adviser = self._part("advice").GameAdviser(self, spec, self.prepare(spec), cast(Any, spec.rules).to_move)
        return cast("Adviser[SpecT, Any]", adviser)

    def _attack_results(self, battle: "Rerun[Any]") -> AttackResults:
        return cast(AttackResults, self._part("view.luck").attack_results(battle))

    def narrate(self, spec: SpecT, schema: Schema, event: "Event") -> Narration:
        return cast(Narration, self._part("view.narration").narrate(spec, schema, event))

    def picture(self, spec: SpecT, schema: Schema, state: Any) -> Picture:
        return compose(self.replay_scene(spec, schema, state))

    def replay_scene(self, spec: SpecT, schema: Schema, state: Any) -> Scene:
        return cast(Scene, self._part("view.render").scene(spec, schema, state))

    def replay_cue(self, spec: SpecT, event: "Event") -> Cue:
        return cast(Cue, self._part("view.replay").cue(spec, event))

    def why_it_ended(self, spec: SpecT, schema: Schema, state: Any) -> str:
        return cast(str, self._part("view.replay").why_it_ended(spec, state))
