"""Warnings for keys that can have no effect."""

from collections.abc import Iterable, Iterator

from sim.engine.scenario import Model, Side
from sim.errors import KeyPath, Problem


def changed(model: Model, keys: Iterable[str]) -> Iterator[str]:
    """Those of the keys that the file gives a value other than their default."""
    given = model.model_fields_set
    for key in keys:
        if key in given and getattr(model, key) != type(model).model_fields[key].get_default(call_default_factory=True):
            yield key


def idle_keys(path: KeyPath, model: Model, keys: Iterable[str], reason: str) -> Iterator[Problem]:
    """`reason` completes "has no effect, since"."""
    return (Problem((*path, key), f"has no effect, since {reason}", warning=True) for key in changed(model, keys))


def idle_deployment(name: str, side: Side) -> Iterator[Problem]:
    """For a side whose player has nothing left to choose before the battle."""
    return idle_keys(("sides", name, "tactics"), side.tactics, ["deployment"], "all the side's units are placed")
