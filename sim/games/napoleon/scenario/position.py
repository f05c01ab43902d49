"""A position: an initiative that has just been rolled, and the units that are already gone."""

from collections.abc import Iterator, Sequence
from typing import Any

from sim.engine.positions import unknown_sides
from sim.errors import Problem
from sim.games.napoleon.enums import SHARE_TOLERANCE, Decision
from sim.games.napoleon.scenario.schema import Spec
from sim.games.napoleon.scenario.troops import Troop, shares_per_man


def _share_present(spec: Spec, side: int, troops: Sequence[Troop]) -> float:
    """The share of the side's whole army that its units on the table made up."""
    points, lost = sum(troop.points_per_man * troop.size for troop in troops), spec.side(side).points_lost
    return points / (points + lost) if lost else 1.0


def position_problems(spec: Spec, armies: Sequence[list[Troop]]) -> Iterator[Problem]:
    yield from unknown_sides(spec, "to_move", "initiative")
    for side, (name, troops) in enumerate(zip(spec.sides, armies, strict=True)):
        if spec.side(side).points_lost:
            left = sum(troop.men * share for troop, share in zip(troops, shares_per_man(troops), strict=True))
            if (lost := 1 - left * _share_present(spec, side, troops)) >= spec.rules.break_at - SHARE_TOLERANCE:
                message = f"the side has then lost {lost:.0%} of its points, and is broken at {spec.rules.break_at:.0%}"
                yield Problem(("sides", name, "points_lost"), message)


def shares_of_whole(spec: Spec, side: int, troops: Sequence[Troop]) -> list[float]:
    """`shares_per_man`, of an army that may already have lost some units."""
    shares = shares_per_man(troops)
    return [share * _share_present(spec, side, troops) for share in shares] if spec.side(side).points_lost else shares


def apply_position(spec: Spec, start: Any) -> None:
    if spec.rules.initiative is not None:
        winner = spec.side_names.index(spec.rules.initiative)
        take_initiative(start[0], winner, is_settled=spec.rules.to_move == spec.rules.initiative)


def take_initiative(battle: Any, winner: int, is_settled: bool) -> None:
    """The loser of the roll decides on a re-roll, if it has one. Otherwise the roll stands, and the sides plan."""
    is_open = battle["sides"][1 - winner]["rerolls"] > 0 and not is_settled
    battle["is_initiative_given"], battle["initiative"] = True, winner
    battle["decision"] = Decision.REROLL if is_open else Decision.LATE_PLAN
    battle["sides"]["has_rerolled"], battle["sides"]["accepts_roll"] = 0, not is_open
