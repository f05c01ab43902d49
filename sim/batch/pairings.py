"""The variants that a study generates, as matches. Most are pairings: they give the sides other armies.

For those, the scenario is validated once, and the game prepares once what does not depend on the armies.
"""

import functools
import pickle
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, Strict, TypeAdapter, ValidationError, create_model

from sim import games
from sim.batch.job import Variant
from sim.engine.fielding import Pairing
from sim.engine.game import Data, ManyPairings
from sim.engine.scenario import MAX_UNITS, Army, Memo, Model, Side, Spec
from sim.loading.pipeline import accepted

if TYPE_CHECKING:
    from sim.engine.match import Match

_MAX_TEMPLATES = 64


class GeneratedVariants:
    """Of one scenario. It is not thread-safe."""

    def __init__(self, game: str, data: Data) -> None:
        self._game, self._data = games.find(game), data
        self._memo: Memo = {}
        self._templates: dict[bytes, Spec | None] = {}

    @functools.cached_property
    def _spec(self) -> Spec | None:
        return accepted(self._game, self._data, (), self._memo)

    @functools.cached_property
    def _prepare_pairings(self) -> ManyPairings[Spec] | None:
        return self._game._prepare_many_pairings(self._spec) if self._spec else None

    def matches(self, variants: Sequence[Variant]) -> list["Match[Any] | None"]:
        """None for each that the game refuses. Only their battles' winners can be relied on."""
        pairings = list(map(self._pairing, variants))
        found = list(filter(None, pairings))
        quick = iter(self._prepare_pairings(found) if found and self._prepare_pairings else ())
        return [next(quick) if pairing else self._in_full(one) for one, pairing in zip(variants, pairings, strict=True)]

    def _in_full(self, variant: Variant) -> "Match[Any] | None":
        spec = accepted(self._game, self._data, variant, self._memo)
        return None if spec is None else self._game.prepare(spec)

    def _pairing(self, variant: Variant) -> Pairing[Spec] | None:
        """None if it is no pairing, or if anything is amiss. Loading the variant in full then finds out what."""
        given, others = _armies_and_others(variant)
        if not (given and (template := self._template(others))):
            return None
        armies = []
        for name, side in template.sides.items():
            try:
                armies.append(army := _army_check(type(side))(given.pop(name, side.army)))
            except ValidationError:
                return None
            if not (0 < sum(army.values()) + len(side.units) <= MAX_UNITS and army.keys() <= template.units.keys()):
                return None
        return None if given else Pairing(template, armies)

    def _template(self, overrides: Variant) -> Spec | None:
        if (key := pickle.dumps(overrides)) not in self._templates:
            if len(self._templates) >= _MAX_TEMPLATES:
                self._templates.clear()
            self._templates[key] = _with_sides(self._spec, overrides) if self._spec and self._prepare_pairings else None
        return self._templates[key]


def generated_variants(game: str, data: Data) -> GeneratedVariants:
    """The stages of a study that have the same scenario get the same object."""
    return _generated_variants(game, pickle.dumps(data))


@functools.lru_cache(maxsize=2)
def _generated_variants(game: str, data: bytes) -> GeneratedVariants:
    return GeneratedVariants(game, pickle.loads(data))


def is_pairing(variant: Variant) -> bool:
    return bool(_armies_and_others(variant)[0])


def _armies_and_others(variant: Variant) -> tuple[Data, Variant]:
    """A pairing's armies by side, and its other changes to the sides. There are no armies if it is something else."""
    armies, others = {}, []
    for path, value in variant:
        if len(path) != 3 or path[0] != "sides" or value is None:
            return {}, ()
        if path[2] == "army":
            armies[path[1]] = value
        else:
            others.append((path, value))
    return armies, others


def _with_sides(spec: Spec, overrides: Variant) -> Spec | None:
    """None unless each new value is valid."""
    sides = dict(spec.sides)
    for (_, name, key), value in overrides:
        if name not in sides or (model := _model_of(type(sides[name]), key)) is None:
            return None
        try:
            sides[name] = sides[name].model_copy(update=vars(model.model_validate({key: value})))
        except ValidationError:
            return None
    placed = (unit for side in sides.values() for unit in side.units.values())
    return spec.model_copy(update={"sides": sides}) if all(unit.type in spec.units for unit in placed) else None


@functools.cache
def _army_check(side: type[Side]) -> Callable[[Any], Army]:
    field = side.model_fields["army"]
    kind: Any = Annotated[field.annotation, Strict(), *field.metadata]
    return TypeAdapter(kind, config={"strict": True}).validator.validate_python


@functools.lru_cache(maxsize=64)
def _model_of(side: type[Side], key: str) -> type[BaseModel] | None:
    """A model with just this field of a side."""
    if (field := side.model_fields.get(key)) is None:
        return None
    fields: dict[str, Any] = {key: (field.annotation, field)}
    return create_model(side.__name__, __config__=Model.model_config, **fields)
