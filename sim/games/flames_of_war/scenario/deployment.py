"""Setting up: each side's groups, who starts off the table, and where the rest and the obstacles stand."""

from sim.games.flames_of_war.ai.deployment_choice import Box, best_place, deployment_order, give_first_tasks, hold_back
from sim.games.flames_of_war.ai.obstacle_choice import Piece, obstacles_of
from sim.games.flames_of_war.enums import Role, Status
from sim.games.flames_of_war.scenario.forces import Group, unit_groups
from sim.games.flames_of_war.scenario.schema import ATTACKER, Spec, placement
from sim.tabletop.blocks import Block, bounds


def deploy(spec: Spec) -> tuple[list[list[Group]], list[Piece]]:
    """Each side's groups, and the obstacles. In a withdrawal the attacker sees how the defender has deployed."""
    pieces = [*obstacles_of(spec, 0), *obstacles_of(spec, 1)]
    armies = [groups_of(spec, 0), groups_of(spec, 1)]
    for side in sorted(range(2), key=lambda side: spec.side_names[side] == ATTACKER):
        give_first_tasks(spec, side, armies[side], armies[1 - side])
        _place_army(spec, side, armies[side], pieces)
    return armies, pieces


def groups_of(spec: Spec, side: int) -> list[Group]:
    """In the order in which they act, each battery followed by its observers."""
    units = [unit_groups(spec, number, unit) for number, unit in enumerate(spec.fielded()) if unit.side == side]
    units.sort(key=lambda groups: (groups[0].duty, groups[0].fielded.id))
    hold_back(spec, side, [groups[0] for groups in units if groups[0].role == Role.PLATOON])
    for platoon, *observers in units:
        for observer in observers:
            observer.status = Status.IN_RESERVE if platoon.status == Status.IN_RESERVE else Status.ON_TABLE
    return [group for groups in units for group in groups]


def _place_army(spec: Spec, side: int, groups: list[Group], pieces: list[Piece]) -> None:
    """Teams are points, so an army that is too large for its zone may overlap itself."""
    table, forward = spec.table, 1.0 - 2 * side
    areas = [(_box(table.footprint(area), forward), spec.terrain[area.type]) for area in table.areas.values()]
    taken = [_box(piece.at, forward) for piece in pieces]
    mines = [box for box, piece in zip(taken, pieces, strict=True) if piece.type == "minefield"]
    rough = [box for box, terrain in areas if terrain.going in ("difficult", "very_difficult")]
    opaque = [box for box, terrain in areas if terrain.blocks_sight]
    present = [group for group in groups if group.status == Status.ON_TABLE]
    for group in present:
        placed = placement(group.fielded)
        if placed.position and group.role != Role.OBSERVER:
            group.at = table.block(placed.position, 180 * side if placed.facing is None else placed.facing, group.size)
            taken.append(_box(group.at, forward))
    for group in sorted(present, key=deployment_order):
        if group.at is None:
            right, ahead = best_place(spec, side, group, taken, rough, opaque, mines)
            group.at = Block(forward * right, forward * ahead, 0.0, forward, group.size[0] / 2, group.size[1] / 2)
            taken.append(_box(group.at, forward))


def _box(block: Block, forward: float) -> Box:
    left, right, back, front = (round(limit, 9) for limit in bounds(block, Block(0.0, 0.0, 0.0, forward, 0.0, 0.0)))
    return left, right, back, front
