"""The field before the battle, as an editor needs it: which piece is which unit, and which position a point is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from sim.engine.game import Game
from sim.engine.scenario import Spec
from sim.engine.standard_layout import StandardLayoutGame
from sim.errors import KeyPath
from sim.scenes.compose import compose
from sim.scenes.scene import Scene
from sim.shapes import Picture, Point, Shape


class Coordinates(Protocol):
    """Converts between a unit's `position`, as files have it, and a point of the scene."""

    def point_of(self, position: Sequence[Any]) -> Point: ...

    def position_at(self, point: Point) -> list[Any]: ...

    def beside(self, position: Sequence[Any], right: int, down: int) -> list[Any]:
        """So many steps away, each a hex or a unit of length."""


@dataclass(frozen=True)
class SetUpView:
    scene: Scene
    """A piece's `number` is its unit's index in `Spec.fielded()`."""
    coordinates: Coordinates
    over: Sequence[Shape] = ()
    """Drawn over the pieces."""
    side_keys: Mapping[str, str] = field(default_factory=dict)
    """By id, for a unit that has no table of its own: the key of its side that holds its position."""
    layouts_at: KeyPath | None = None
    """If the scene is the first of several random layouts: the key that says how many there are."""
    progress_keys: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The keys that lay out a game in progress, such as `sides.*.hand`, each with any names to choose from."""

    def picture(self) -> Picture:
        return compose(self.scene, self.over)


def set_up_view(game: Game[Any], spec: Spec) -> SetUpView | None:
    """Only the built-in games with a board or a table have one."""
    if not isinstance(game, StandardLayoutGame):
        return None
    make = getattr(game._part("view.render"), "set_up_view", None)
    return make(spec) if make else None
