"""The variants that a study generates, as matches. Most are pairings: they give the sides other armies.

For those, the scenario is validated once, and the game prepares once what does not depend on the armies.
"""

import functools
import pickle
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError, create_model

from sim import games
from sim.batch.job import Variant
from sim.engine.game import Data, ManyPairings
from sim.engine.scenario import MAX_UNITS, Memo, Model, Side, Spec
from sim.loading.pipeline import accepted

if TYPE_CHECKING:
    from sim.engine.match import Match

M = TypeVar("M", bound=Model)

_MAX_SIDES = 64


class GeneratedVariants:
    """Of one scenario. It is not thread-safe."""

    def __init__(self, game: str, data: Data) -> None:
        self._game, self._data = games.find(game), data
        self._memo: Memo = {}
        self._sides: dict[tuple[str, bytes], Side | None] = {}

    @functools.cached_property
    def _spec(self) -> Spec | None:
        return accepted(self._game, self._data, (), self._memo)

    @functools.cached_property
    def _prepare_pairings(self) -> ManyPairings[Spec] | None:
        return self._spec and self._game._prepare_many_pairings(self._spec)

    def matches(self, variants: Sequence[Variant]) -> list["Match[Any] | None"]:
        """None for each that the game refuses."""
        pairings = list(map(self._pairing, variants))
        found = list(filter(None, pairings))
        quick = iter(self._prepare_pairings(found) if found and self._prepare_pairings else ())
        return [next(quick) if pairing else self._in_full(one) for one, pairing in zip(variants, pairings, strict=True)]

    def _in_full(self, variant: Variant) -> "Match[Any] | None":
        spec = accepted(self._game, self._data, variant, self._memo)
        return None if spec is None else self._game.prepare(spec)

    def _pairing(self, variant: Variant) -> Spec | None:
        """None if it is no pairing, or if anything is amiss. Loading the variant in full then finds out what."""
        if not ((changes := _side_changes(variant)) and (spec := self._spec) and self._prepare_pairings):
            return None
        sides = dict(spec.sides)
        for name, keys in changes.items():
            army = {"army": keys.pop("army")}
            side = self._side_with(spec, name, keys)
            if side is None or (side := _changed(side, army)) is None:
                return None
            count = sum(side.army.values()) + len(side.units)
            if not (0 < count <= MAX_UNITS and side.army.keys() <= spec.units.keys()):
                return None
            sides[name] = side
        return _copy(spec, {"sides": sides})

    def _side_with(self, spec: Spec, name: str, keys: Data) -> Side | None:
        """A side with all of a pairing's changes but its army. Pairings share those values as the very same objects."""
        if (key := (name, pickle.dumps(keys))) not in self._sides:
            if len(self._sides) >= _MAX_SIDES:
                self._sides.clear()
            side = _changed(spec.sides[name], keys) if name in spec.sides else None
            self._sides[key] = side if side and all(unit.type in spec.units for unit in side.units.values()) else None
        return self._sides[key]


def generated_variants(game: str, data: Data) -> GeneratedVariants:
    """The stages of a study that have the same scenario get the same object."""
    return _generated_variants(game, pickle.dumps(data))


@functools.lru_cache(maxsize=2)
def _generated_variants(game: str, data: bytes) -> GeneratedVariants:
    return GeneratedVariants(game, pickle.loads(data))


def is_pairing(variant: Variant) -> bool:
    return bool(_side_changes(variant))


def _side_changes(variant: Variant) -> dict[str, Data] | None:
    """By side, the keys that a pairing replaces. None if the variant is something else."""
    changes: dict[str, Data] = {}
    for path, value in variant:
        if len(path) != 3 or path[0] != "sides" or value is None:
            return None
        changes.setdefault(path[1], {})[path[2]] = value
    return changes if all("army" in keys for keys in changes.values()) else None


def _changed(side: Side, keys: Data) -> Side | None:
    """None unless each key is valid."""
    if (model := _model_of(type(side), tuple(keys))) is None:
        return None
    try:
        return _copy(side, vars(model.model_validate(keys)))
    except ValidationError:
        return None


def _copy(model: M, values: Data) -> M:
    """As `model_copy`, but several times as fast."""
    copy, assign = object.__new__(type(model)), object.__setattr__
    assign(copy, "__dict__", vars(model) | values)
    assign(copy, "__pydantic_fields_set__", model.__pydantic_fields_set__.union(values))
    assign(copy, "__pydantic_extra__", model.__pydantic_extra__)
    assign(copy, "__pydantic_private__", model.__pydantic_private__)
    return copy


@functools.lru_cache(maxsize=64)
def _model_of(side: type[Side], keys: tuple[str, ...]) -> type[BaseModel] | None:
    """A model with just these fields of a side."""
    if not side.model_fields.keys() >= set(keys):
        return None
    fields: dict[str, Any] = {key: (side.model_fields[key].annotation, side.model_fields[key]) for key in keys}
    return create_model(side.__name__, __config__=Model.model_config, **fields)
