"""A player's judgement as data: a record of named weights, which each side has its own copy of.

A game subclasses `Weights` in its `ai/weights.py`, with a bounded, described float for each preference and no defaults:

    class Weights(weights.Weights):
        folder = Path(__file__).parents[1] / "data" / "weights"
        first_search_weight = "value_slope"

        focus: float = up_to(10, "How much more a damaged target is worth")

Its side model has `weights: Weights = default_weights()`. The same class is a record of the state, as
`weights: Annotated[Array[Weights], 2]`, which `fill(start, "weights", packed_weights(spec))` fills. That field goes
last, among the `fixed_bytes` of the `Match`, so that search does not copy it.
"""

import functools
import struct
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import Field, model_validator

from sim.engine.scenario import Model
from sim.errors import brief, hint

DEFAULT = "v1"


class Weights(Model):
    """It is read from the name of a built-in set, or from a table. What a table leaves out is as in the default set."""

    folder: ClassVar[Path]
    """Holds the built-in sets, a TOML file each."""
    first_search_weight: ClassVar[str]
    """This field and all that follow it are read only by the `search` player."""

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
        if isinstance(data, str):
            return cls.built_in(data)
        return validate(cls._values(DEFAULT) | data if isinstance(data, dict) else data)

    @functools.cached_property
    def changes(self) -> dict[str, float]:
        """The weights that differ from the default set."""
        default = self._values(DEFAULT)
        return {name: value for name, value in self.model_dump().items() if value != default[name]}

    def changes_for_search(self) -> list[str]:
        names = list(type(self).model_fields) if self.changes else []
        return [name for name in self.changes if names.index(name) >= names.index(self.first_search_weight)]

    @functools.cached_property
    def packed(self) -> bytes:
        values = [getattr(self, name) for name in type(self).model_fields]
        return struct.pack(f"={len(values)}d", *values)


def up_to(most: float, description: str, least: float = 0) -> Any:
    """The field of one weight, with its bounds."""
    return Field(ge=least, le=most, description=description)


def default_weights() -> Any:
    """The field `weights` of a game's side."""
    return Field(
        default=DEFAULT, validate_default=True, description="The player's judgement: a built-in name or a file"
    )


def packed_weights(spec: Any) -> bytes:
    """The weights of both sides, as the bytes of an array of two records."""
    return b"".join(side.weights.packed for side in spec.sides.values())
