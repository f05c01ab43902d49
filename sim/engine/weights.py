"""A player's judgement as data: a record of named weights, which each side has its own copy of.

A game subclasses `Weights` in its `ai/weights.py`, with a bounded, described float for each preference and no defaults:

    class Weights(weights.Weights):
        folder = Path(__file__).parents[1] / "data" / "weights"
        first_search_weight = "value_slope"

        focus: float = up_to(10, "How much more a damaged target is worth")

Its side model has `weights: Weights = default_weights()`. The same class is a record of the state, as
`weights: Annotated[Array[Weights], 2]`, which `fill(start, "weights", packed_weights(spec))` fills. That field goes
last, among the `fixed_bytes` of the `Match`, so that search does not copy it.

A game whose `value` is fitted names its `features`, and has a `coefficient` called `value_x` for each feature `x`.
Kernels find those again, in the features' order, in the record's array `coefficients`.
"""

import functools
import itertools
import struct
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import Field, model_validator

from sim.engine.scenario import Model
from sim.errors import brief, hint

if TYPE_CHECKING:
    from sim.jit import Array

_NOT_TRAINED: dict[str, Any] = {"trained": False}
_MAX_COEFFICIENT = 1000
_DEFAULT_SET = object()


class Weights(Model):
    """It is read from the name of a built-in set, or from a table. What a table leaves out is as in the default set."""

    folder: ClassVar[Path]
    """Holds the built-in sets, a TOML file each."""
    default: ClassVar[str] = "v1"
    first_search_weight: ClassVar[str]
    """This field and all that follow it are read only by the `search` player."""
    features: ClassVar[Any] = None
    """The `NamedTuple` that the game's kernel `features` returns."""

    if TYPE_CHECKING:

        @property
        def coefficients(self) -> Array[float]: ...

    @classmethod
    def coefficient_names(cls) -> list[str]:
        return [f"value_{name}" for name in cls.features._fields] if cls.features else []

    @classmethod
    def trained_names(cls) -> list[str]:
        """The weights that self-play fits."""
        names = itertools.takewhile(lambda name: name != cls.first_search_weight, cls.model_fields)
        return [name for name in names if cls.model_fields[name].json_schema_extra != _NOT_TRAINED]

    @classmethod
    def names(cls) -> list[str]:
        return sorted(file.stem for file in cls.folder.glob("*.toml"))

    @classmethod
    @functools.cache
    def built_in(cls, name: str) -> Self:
        if name not in cls.names():
            raise ValueError(f"there are no built-in weights called {brief(name)}; {hint(name, cls.names())}")
        return cls.model_validate(cls._values(name))

    @classmethod
    @functools.cache
    def _values(cls, name: str) -> dict[str, Any]:
        return tomllib.loads((cls.folder / f"{name}.toml").read_text("utf-8"))

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, data: Any, validate: Callable[[Any], Self]) -> Self:
        if data is _DEFAULT_SET or isinstance(data, str):
            return cls.built_in(cls.default if data is _DEFAULT_SET else data)
        return validate(cls._values(cls.default) | data if isinstance(data, dict) else data)

    def changes_from(self, name: str) -> dict[str, float]:
        values = self._values(name)
        return {key: value for key, value in self.model_dump().items() if value != values[key]}

    @functools.cached_property
    def nearest_set(self) -> str:
        """The built-in set from which the fewest weights differ."""
        return min((self.default, *self.names()), key=lambda name: len(self.changes_from(name)))

    @functools.cached_property
    def changes(self) -> dict[str, float]:
        """The weights that differ from the nearest built-in set."""
        return self.changes_from(self.nearest_set)

    def changes_for_search(self) -> list[str]:
        names = list(type(self).model_fields) if self.changes else []
        return [name for name in self.changes if names.index(name) >= names.index(self.first_search_weight)]

    @functools.cached_property
    def packed(self) -> bytes:
        values = [getattr(self, name) for name in (*type(self).model_fields, *self.coefficient_names())]
        return struct.pack(f"={len(values)}d", *values)


def up_to(most: float, description: str, least: float = 0, trained: bool = True) -> Any:
    """The field of one weight, with its bounds. The trainer leaves it alone unless it is `trained`."""
    return Field(ge=least, le=most, description=description, json_schema_extra=None if trained else _NOT_TRAINED)


def coefficient(feature: str) -> Any:
    """The field for the log-odds of winning that one unit of a feature adds."""
    return up_to(_MAX_COEFFICIENT, f"The log-odds of winning for: {feature}", -_MAX_COEFFICIENT, trained=False)


def default_weights() -> Any:
    """The field `weights` of a game's side."""
    description = "The player's judgement: a built-in name or a file"
    return Field(default_factory=lambda: _DEFAULT_SET, validate_default=True, description=description)


def packed_weights(spec: Any) -> bytes:
    """The weights of both sides, as the bytes of an array of two records."""
    return b"".join(side.weights.packed for side in spec.sides.values())
