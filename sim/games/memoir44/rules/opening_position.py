"""Sight and retreat as the units stand at the start, for `odds`.

The kernels have the same rules, but need Numba, which is slow to import. The tests check that the two agree.
"""

import math

from sim.engine.scenario import Fielded
from sim.games.memoir44.rules.adjacency import are_joined, edge
from sim.games.memoir44.rules.hexes import Position, between, distance, named, neighbours
from sim.games.memoir44.rules.terrain import hill_groups, retreat_direction, sites_of
from sim.games.memoir44.scenario.fixed_places import fixed_places, placed_at
from sim.games.memoir44.scenario.piece_schema import Unit
from sim.games.memoir44.scenario.schema import Spec
from sim.words import listed


class OpeningPosition:
    def __init__(self, spec: Spec) -> None:
        self._spec, self._sites = spec, sites_of(spec)
        self._side_at = fixed_places(spec, self._sites)
        self._hill_groups = hill_groups(self._sites)

    def line_of_fire(self, attacker: Fielded, target: Fielded) -> tuple[int, str]:
        """The range, and what forbids the attack, if anything does. Unless both are placed, they are adjacent."""
        start, end = placed_at(attacker), placed_at(target)
        if not (start and end) or attacker.side == target.side or (gap := distance(start, end)) == 1:
            return 1, ""
        if any(self._side_at.get(beside) == target.side for _, beside in neighbours(start)):
            return gap, "it is next to another enemy, so it cannot fire at range"
        unit = self._spec.units[attacker.type]
        hill_group = (
            self._hill_groups.get(start) if self._hill_groups.get(start) == self._hill_groups.get(end) else None
        )
        lakes = []
        for pair in between(end[0] - start[0], end[1] - start[1]):
            passed = [(start[0] + rows, start[1] + columns) for rows, columns in dict.fromkeys(pair)]
            if all(self._blocks(unit, position, hill_group) for position in passed):
                return gap, f"no line of sight, past {listed([named(at) for at in passed if at in self._sites])}"
            if all(at in self._sites and self._sites[at].any("half_blocks_sight") for at in passed):
                lakes.append(named(passed[0]))
        return gap, f"no line of sight, past {listed(lakes)}" if len(lakes) > 1 and unit.needs_sight else ""

    def are_on_separate_heights(self, attacker: Fielded, target: Fielded) -> bool:
        groups = {self._hill_groups.get(at) for unit in (attacker, target) if (at := placed_at(unit))}
        return len(groups - {None}) == 2

    def _blocks(self, unit: Unit, position: Position, hill_group: int | None) -> bool:
        if position not in self._sites:
            return unit.needs_sight
        layers, is_shared_hill = self._sites[position].layers, self._hill_groups.get(position) == hill_group
        hides = position in self._side_at or any(x.blocks_sight and not (x.hill and is_shared_hill) for x in layers)
        return (hides and unit.needs_sight) or any(unit.arm in layer.blocks_fire for layer in layers)

    def room_to_retreat(self, unit: Fielded) -> float:
        """How many hexes it can go back. One that is not placed has no limit."""
        if not (start := placed_at(unit)):
            return math.inf
        spec, sites, row = self._spec, self._sites, {start}
        back, arm = retreat_direction(spec, spec.side_names[unit.side]), spec.units[unit.type].arm
        steps = -1
        while row:
            steps += 1
            row = {
                there
                for here in row
                for direction, there in neighbours(here)
                if direction in (back, back + 1) and there not in self._side_at
                if edge(sites[here], sites[there], arm).retreat and are_joined(sites, spec.board, here, there)
            }
        return steps
