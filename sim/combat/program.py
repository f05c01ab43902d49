"""A procedure whose dice interact, with the values that are known so far put into its expressions.

Equal parts are one object, so that whatever is worked out from them is cached by what they really read.
"""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from sim.combat.expressions import Expression, parse
from sim.combat.procedure import Procedure, path_of
from sim.combat.schema import DamageLine, Step
from sim.combat.simplify import Bindings, rolled, simplified
from sim.errors import KeyPath

AMOUNTS = ("weapon.attacks", "weapon.damage")
"""The values that are expressions themselves."""

Known = Mapping[str, tuple[str, Any, type]]
"""Bindings by their names."""


@dataclass(frozen=True, eq=False)
class Part:
    """The expressions of a step, or the one of another key."""

    path: KeyPath
    formulas: dict[str, Expression]
    of_step: Step | None = None

    @property
    def step(self) -> Step:
        return cast(Step, self.of_step)

    @functools.cached_property
    def read_by_the_die(self) -> frozenset[str]:
        return frozenset(name for key, formula in self.formulas.items() if key != "dice" for name in formula.names)

    @functools.cached_property
    def names(self) -> frozenset[str]:
        return frozenset(name for formula in self.formulas.values() for name in formula.names)

    @functools.cached_property
    def _inputs(self) -> tuple[str, ...]:
        return _inputs(self.names)

    def path_of(self, key: str) -> KeyPath:
        return *self.path, *key.split(".", 1)

    def given(self, known: Known) -> "Part":
        bindings = tuple(filter(None, map(known.get, self._inputs)))
        return _given(self, bindings) if bindings else self


class Program(NamedTuple):
    """`steps` match the procedure's. `times` and `each` have a part for each line of damage."""

    procedure: Procedure
    attacks: Part
    steps: tuple[Part, ...]
    times: tuple[Part, ...]
    each: tuple[Part, ...]

    def parts(self) -> Iterator[Part]:
        yield self.attacks
        yield from (*self.steps, *self.times, *self.each)

    def given(self, known: Known) -> "Program":
        steps, times, each = (tuple([part.given(known) for part in parts]) for parts in self[2:])
        return Program(self.procedure, self.attacks.given(known), steps, times, each)


@functools.lru_cache(maxsize=4096)
def program_of(procedure: Procedure) -> Program:
    """With nothing known yet. A path of one key is the weapon's own."""

    def part(path: KeyPath, key: str, formula: Expression | None, weapons_key: str = "") -> Part:
        if formula is None and weapons_key:
            return Part((), {weapons_key: parse(f"roll(weapon.{weapons_key})")})
        return Part(path, {key: formula} if formula else {})

    paths = [procedure.path_of_line(index) for index in range(len(procedure.damage))] or [("rules", "damage")]
    lines = list(zip(paths, lines_of(procedure), strict=True))
    return Program(
        procedure,
        part(("rules",), "attacks", procedure.attacks, "attacks"),
        tuple(Part(path_of(step), step.formulas(), step) for step in procedure.steps),
        tuple(part(path, "times", line.times) for path, line in lines),
        tuple(part(path, "each", line.each, "damage") for path, line in lines),
    )


def lines_of(procedure: Procedure) -> tuple[DamageLine, ...]:
    return procedure.damage or (DamageLine(),)


def by_name(bindings: Bindings) -> dict[str, tuple[str, Any, type]]:
    return {binding[0]: binding for binding in bindings}


def given(formula: Expression, known: Known) -> Expression:
    return simplified(formula, tuple(filter(None, map(known.get, _inputs(formula.names)))))


@functools.lru_cache(maxsize=4096)
def _inputs(names: frozenset[str]) -> tuple[str, ...]:
    return *sorted(names), *(rolled(name) for name in AMOUNTS if name in names)


@functools.lru_cache(maxsize=65_536)
def _given(part: Part, bindings: Bindings) -> Part:
    known, formulas = by_name(bindings), part.formulas
    if "when" in formulas:
        when = given(formulas["when"], known).tree
        if when.kind == "value" and when.detail == 0:  # it is not rolled, so its other keys are never read
            formulas = {key: formulas[key] for key in ("when", "dice") if key in formulas}
    items = ((key, given(formula, known) if formula.names else formula) for key, formula in formulas.items())
    return _shared(part.path, tuple(items), part.of_step, tuple(formula.source for formula in formulas.values()))


@functools.lru_cache(maxsize=65_536)
def _shared(path: KeyPath, formulas: tuple[tuple[str, Expression], ...], step: Step | None, _: tuple[Any, ...]) -> Part:
    """The expressions as written are in the key too, because messages quote them."""
    return Part(path, dict(formulas), step)
