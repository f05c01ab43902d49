"""The variants that a study generates, as matches. Most are pairings: they give the sides other armies.

For those, the scenario is validated once, and the game prepares once what does not depend on the armies.
"""

import functools
import pickle
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ValidationError, create_model

from sim import games
from sim.batch.job import Variant
from sim.engine.game import Data
from sim.engine.scenario import MAX_UNITS, Memo, Model, Side, Spec
from sim.loading.pipeline import accepted

if TYPE_CHECKING:
    from sim.engine.match import Match


class GeneratedVariants:
    """Of one scenario. It is not thread-safe."""

    def __init__(self, game: str, data: Data) -> None:
        self._game, self._data = games.find(game), data
        self._memo: Memo = {}

    @functools.cached_property
    def _spec(self) -> Spec | None:
        return accepted(self._game, self._data, (), self._memo)

    @functools.cached_property
    def _prepare_pairing(self) -> Any:
        return self._spec and self._game.prepare_pairings(self._spec)

    def match(self, variant: Variant) -> "Match[Any] | None":
        """None if the game refuses the variant."""
        changes = _side_changes(variant)
        if changes and self._spec and self._prepare_pairing and (pairing := _with_sides(self._spec, changes)):
            match: Match[Any] | None = self._prepare_pairing(pairing)
            return match
        spec = accepted(self._game, self._data, variant, self._memo)
        return None if spec is None else self._game.prepare(spec)


def generated_variants(game: str, data: Data) -> GeneratedVariants:
    """The stages of a study that have the same scenario get the same object."""
    return _generated_variants(game, pickle.dumps(data))


@functools.lru_cache(maxsize=2)
def _generated_variants(game: str, data: bytes) -> GeneratedVariants:
    return GeneratedVariants(game, pickle.loads(data))


def _side_changes(variant: Variant) -> dict[str, Data] | None:
    """By side, the keys that a pairing replaces. None if the variant is something else."""
    changes: dict[str, Data] = {}
    for path, value in variant:
        if len(path) != 3 or path[0] != "sides" or value is None:
            return None
        changes.setdefault(path[1], {})[path[2]] = value
    return changes if all("army" in keys for keys in changes.values()) else None


def _with_sides(spec: Spec, changes: dict[str, Data]) -> Spec | None:
    """None if anything is amiss. Loading the variant in full then finds out what."""
    sides = dict(spec.sides)
    for name, keys in changes.items():
        if name not in sides or (model := _model_of(type(sides[name]), tuple(keys))) is None:
            return None
        try:
            side = sides[name] = sides[name].model_copy(update=vars(model.model_validate(keys)))
        except ValidationError:
            return None
        kinds = [*side.army, *[unit.type for unit in side.units.values()]]
        if not (0 < sum(side.army.values()) + len(side.units) <= MAX_UNITS and spec.units.keys() >= set(kinds)):
            return None
    return spec.model_copy(update={"sides": sides})


@functools.lru_cache(maxsize=64)
def _model_of(side: type[Side], keys: tuple[str, ...]) -> type[BaseModel] | None:
    """A model with just these fields of a side."""
    if not side.model_fields.keys() >= set(keys):
        return None
    fields: dict[str, Any] = {key: (side.model_fields[key].annotation, side.model_fields[key]) for key in keys}
    return create_model(side.__name__, __config__=Model.model_config, **fields)
