"""Where the player sets up an `army`: each unit in turn takes the best free hex for its arm."""

import functools
import random
from collections.abc import Collection, Mapping, Sequence

from sim.games.memoir44.rules.hexes import COLUMNS, ROWS, Position, distance, neighbours, sections
from sim.games.memoir44.rules.terrain import Sites
from sim.games.memoir44.scenario.areas import areas_of
from sim.games.memoir44.scenario.piece_schema import ArmName
from sim.games.memoir44.scenario.schema import Spec

SET_UPS = 8
_USUAL_ROWS = 2  # an army goes farther forward only where these have no room
_MIDDLE_ROW, _MIDDLE_COLUMN = ROWS // 2, COLUMNS // 2
_TURN_TO_CHOOSE = {"artillery": 0, "armor": 1, "infantry": 2}  # the arms that fewer hexes suit come first


class Planner:
    """For one side. It sees the units that the scenario places, but not the enemy's army."""

    def __init__(self, spec: Spec, sites: Sites, side: int, zone: list[Position], placed: Mapping[Position, int]):
        self._name, self._sites, self._zone = spec.side_names[side], sites, zone
        self._weights, self._areas = spec.sides[self._name].weights, areas_of(spec, sites)
        self._edge = 0 if self._name == spec.board.top else ROWS - 1
        self._friends = [at for at, whose in placed.items() if whose == side]
        objectives = spec.objectives.values()
        self._goals = [at for at, whose in placed.items() if whose != side]
        self._goals += [at for objective in objectives for at in objective.hexes]
        self._scoring = {at for objective in objectives if objective.is_for(self._name) for at in objective.hexes}
        self._merits = functools.cache(self._merits_for)

    def set_ups(self, arms: Sequence[ArmName], count: int) -> list[list[Position | None]]:
        """A hex for each unit, in each of so many set-ups. The first is the best, and chance varies the others.

        A bunker belongs to the side that starts in it, so all set-ups have the same garrisons.
        """
        first = self._set_up(arms, {}, self._zone, 0)
        if count == 1 or None in first:
            return [first]
        owned = {at for at in self._zone if any(layer.protects == "garrison" for layer in self._sites[at].layers)}
        garrisons = {index: at for index, at in enumerate(first) if at and at in owned}
        rest = [at for at in self._zone if at not in owned]
        others = (self._set_up(arms, garrisons, rest, number) for number in range(1, count))
        return [first, *(other for other in others if None not in other)]

    def _set_up(
        self, arms: Sequence[ArmName], fixed: dict[int, Position], zone: list[Position], number: int
    ) -> list[Position | None]:
        chance, places = random.Random(number), dict(fixed)
        free = {at: self._weights.deploy_noise * chance.random() * (number > 0) for at in zone}
        for at in (*self._friends, *fixed.values()):
            self._allow_for(at, free)
        for _, index in sorted((_TURN_TO_CHOOSE[arm], index) for index, arm in enumerate(arms) if index not in fixed):
            merits = self._merits(arms[index])
            if options := [(rank, merit + free[at], at) for at, (rank, merit) in merits.items() if at in free]:
                *_, places[index] = max(options)
                del free[places[index]]
                self._allow_for(places[index], free)
        return [places.get(index) for index in range(len(arms))]

    def _allow_for(self, friend: Position, free: dict[Position, float]) -> None:
        """Cards order units by section, so they should be spread out; and a unit needs room to retreat."""
        blocking: Collection[Position] = [at for _, at in neighbours(friend) if at[0] != friend[0]]
        its_sections = sections(friend)
        for at in free:
            shared = (sections(at) & its_sections).bit_count() / sections(at).bit_count() / its_sections.bit_count()
            free[at] -= self._weights.deploy_crowd * shared + self._weights.deploy_blocked * (at in blocking)

    def _merits_for(self, arm: ArmName) -> dict[Position, tuple[tuple[int, ...], float]]:
        return {at: (self._rank(arm, at), self._merit(arm, at)) for at in self._zone if self._sites[at].may_start(arm)}

    def _rank(self, arm: ArmName, at: Position) -> tuple[int, ...]:
        """What comes before any merit: not to start on its own objective, too far forward, or shut in."""
        area = self._areas[arm][at]
        is_free = arm == "artillery" or any(row == _MIDDLE_ROW for row, _ in area)
        return at not in self._scoring, -max(abs(at[0] - self._edge) + 1, _USUAL_ROWS), is_free

    def _merit(self, arm: ArmName, at: Position) -> float:
        weights, site = self._weights, self._sites[at]
        centring = weights.deploy_centre + weights.deploy_gun_centre * (arm == "artillery")
        return (
            weights.deploy_forward * abs(at[0] - self._edge)
            - weights.deploy_goal * min((distance(at, goal) for goal in self._goals), default=0)
            + weights.deploy_cover * (site.cover(self._name, "infantry") - site.penalty(arm))
            + weights.deploy_two_sections * (sections(at).bit_count() - 1)
            - centring * abs(at[1] - _MIDDLE_COLUMN) / 2
        )
