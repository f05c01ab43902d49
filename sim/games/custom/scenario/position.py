"""A position: who is advised, and who has won the first initiative."""

from collections.abc import Iterator
from typing import Any

from sim.engine.positions import unknown_sides
from sim.errors import Problem
from sim.games.custom.scenario.schema import Spec


def position_problems(spec: Spec) -> Iterator[Problem]:
    yield from unknown_sides(spec, "to_move", "initiative")
    if spec.rules.initiative is not None and spec.rules.strikes != "initiative":
        yield Problem(("rules", "initiative"), 'nobody rolls for it unless strikes = "initiative"')


def apply_position(spec: Spec, start: Any) -> None:
    if spec.rules.initiative is not None:
        start["is_initiative_given"], start["given_initiative"] = True, spec.side_names.index(spec.rules.initiative)
