"""A position: whose turn it is, and the states that platoons are in."""

from collections.abc import Iterator, Sequence
from typing import Any

from sim.engine.positions import unknown_sides
from sim.errors import Problem
from sim.games.flames_of_war.enums import Role
from sim.games.flames_of_war.scenario.forces import Group
from sim.games.flames_of_war.scenario.schema import ATTACKER, Spec, placement
from sim.words import counted


def _tanks(group: Group) -> list[int]:
    """Their places in the platoon, the leader last."""
    return [place for place, team in enumerate(group.teams) if team.kind == "tank"][::-1]


def position_problems(spec: Spec, armies: Sequence[Sequence[Group]]) -> Iterator[Problem]:
    yield from unknown_sides(spec, "to_move")
    for group in (group for army in armies for group in army if group.role != Role.OBSERVER):
        placed, path = placement(group.fielded), spec.path_of(group.fielded)
        given = [key for key in ("bailed_out", "bogged_down", "last_turn") if getattr(placed, key)]
        if given and placed.starts != "table":
            yield Problem((*path, given[0]), f"it starts in {placed.starts}, and not on the table")
        elif (stuck := placed.bailed_out + placed.bogged_down) > (tanks := len(_tanks(group))):
            yield Problem((*path, given[0]), f"{stuck} would be stuck, but the platoon has {counted(tanks, 'tank')}")
        elif {"doubled", "fired"} <= set(placed.last_turn):
            yield Problem((*path, "last_turn"), "a platoon that goes at the double cannot fire")


def apply_position(spec: Spec, groups: Sequence[Group], battle: Any) -> None:
    """Where the sides would roll off for the first turn, the side to move has it."""
    if (to_move := spec.rules.to_move) is not None:
        first = ATTACKER if spec.is_withdrawal else spec.rules.first or to_move
        battle["first_side"], battle["is_turn_half_played"] = spec.side_names.index(first), first != to_move
    for number, group in enumerate(groups):
        placed = placement(group.fielded)
        if (placed.bailed_out or placed.bogged_down or placed.last_turn) and group.role != Role.OBSERVER:
            platoon, tanks, did = battle["platoons"][number], _tanks(group), placed.last_turn
            teams = battle["teams"][platoon["first"] : platoon["end"]]
            teams["is_bailed_out"][tanks[: placed.bailed_out]] = True
            teams["is_bogged"][tanks[placed.bailed_out :][: placed.bogged_down]] = True
            teams["has_moved"], teams["has_fired"] = "moved" in did or "doubled" in did, "fired" in did
            platoon["has_doubled"] = "doubled" in did
