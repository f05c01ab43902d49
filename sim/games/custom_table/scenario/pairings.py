"""The matches of many pairs of armies from one roster, which share their troops, unit records and tables."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from sim.combat.procedure import RuleError
from sim.dice.tables import MAX_BYTES
from sim.engine.fielding import Pairing, Troops
from sim.engine.identity_cache import by_identity
from sim.engine.match import Match
from sim.games.custom_table.ai.estimates import Estimates
from sim.games.custom_table.scenario.build_state import Builder, Parts
from sim.games.custom_table.scenario.deployment import starting_places
from sim.games.custom_table.scenario.directory import Directory, Kinds
from sim.games.custom_table.scenario.forces import Forces, Troop
from sim.games.custom_table.scenario.schema import Spec
from sim.games.custom_table.scenario.validation import armies_are_sound, sides_are_sound
from sim.games.custom_table.state import Battle
from sim.shapes import Point


class _Shared(NamedTuple):
    """By the pairings that differ only in their armies."""

    troops: Troops[Troop | None]
    builder: Builder


class Pairings:
    def __init__(self, _: Spec) -> None:
        self._start_afresh()

    def __call__(self, pairings: Sequence[Pairing[Spec]]) -> list[Match[Battle] | None]:
        """Each step is taken for all that have passed the last, so that its code stays in the processor's caches."""
        if self._directory.most_bytes > MAX_BYTES // 2:
            self._start_afresh()
        shared = {at: found for at, each in enumerate(pairings) if (found := self._shared(each.template))}
        every = {at: Forces(pairings[at].spec(), shared[at].troops) for at in shared}
        forces = {at: each for at, each in every.items() if armies_are_sound(each)}
        kinds = {at: by_side for at in forces if (by_side := self._kinds(forces[at]))}
        places = {at: points for at in kinds if (points := _places(forces[at]))}
        parts = {at: Parts(forces[at], places[at], kinds[at], Estimates(forces[at])) for at in places}
        return [shared[at].builder.match(parts[at]) if at in parts else None for at in range(len(pairings))]

    def _start_afresh(self) -> None:
        directory = Directory()
        self._directory, self._shared = directory, by_identity(functools.partial(_shared, directory))

    def _kinds(self, forces: Forces) -> list[Kinds] | None:
        try:
            return self._directory.add(forces)
        except RuleError:
            return None


def _shared(directory: Directory, spec: Spec) -> _Shared | None:
    return _Shared(Troops(), Builder(spec, directory)) if sides_are_sound(spec) else None


def _places(forces: Forces) -> list[Point] | None:
    first, second = starting_places(forces, 0), starting_places(forces, 1)
    return first + second if first and second else None
