"""What the games' positions share: keys that name a side."""

from collections.abc import Iterator

from sim.engine.scenario import Spec
from sim.errors import KeyPath, Problem, hint, shown


def unknown_side(spec: Spec, path: KeyPath, name: str | None) -> Iterator[Problem]:
    if name is not None and name not in spec.sides:
        yield Problem(path, f"there is no side {shown(name)}; {hint(name, spec.sides)}")


def unknown_sides(spec: Spec, *keys: str) -> list[Problem]:
    """Among these keys of `[rules]`."""
    return [problem for key in keys for problem in unknown_side(spec, ("rules", key), getattr(spec.rules, key))]
