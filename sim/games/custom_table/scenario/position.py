"""A position: a round that has begun, the units' states, and the objectives and points so far."""

from collections.abc import Iterator
from typing import Any

from sim.engine.positions import unknown_side, unknown_sides
from sim.engine.scenario import Fielded
from sim.errors import Problem
from sim.games.custom_table.scenario.schema import ROLL, PlacedUnit, Spec

_OF_THE_ROUND = "activated", "fatigued"


def _is(unit: Fielded, state: str) -> bool:
    return isinstance(unit.placed, PlacedUnit) and getattr(unit.placed, state)


def _opener(spec: Spec, mover: int) -> int:
    """Unless `first` says, the side to move started the round, or else the one that has activated more units."""
    if spec.rules.first != ROLL:
        return spec.side_names.index(spec.rules.first)
    done = [unit.side for unit in spec.fielded() if _is(unit, "activated")]
    if spec.rules.activation == "sides":
        return 1 - mover if 1 - mover in done else mover
    return 1 - mover if done.count(1 - mover) > done.count(mover) else mover


def position_problems(spec: Spec) -> Iterator[Problem]:
    """The rest of the scenario has no error."""
    yield from _score_problems(spec)
    for unit in spec.fielded():
        for state in ("shaken", *_OF_THE_ROUND):
            if _is(unit, state) and (fault := _state_fault(spec, unit, state)):
                yield Problem((*spec.path_of(unit), state), fault)
    if unknown := unknown_sides(spec, "to_move"):
        yield from unknown
    elif name := spec.rules.to_move:
        mover = spec.side_names.index(name)
        done = [unit for unit in spec.fielded() if _is(unit, "activated") and unit.side != mover]
        if spec.rules.activation == "sides" and done and _opener(spec, mover) == mover:
            message = f"{name} is first, and moves all its units before any of the enemy's, yet {done[0].id} has acted"
            yield Problem(("rules", "to_move"), message)


def _state_fault(spec: Spec, unit: Fielded, state: str) -> str | None:
    if isinstance(unit.placed, PlacedUnit) and unit.placed.position is None:
        return "only a unit with a position can start so"
    if state == "shaken":
        return None if spec.rules.morale else "no unit is ever shaken without [rules.morale]"
    return None if spec.rules.to_move else "the round has begun, so say who acts next with rules.to_move"


def _score_problems(spec: Spec) -> Iterator[Problem]:
    for name, objective in spec.table.objectives.items():
        yield from unknown_side(spec, ("table", "objectives", name, "holder"), objective.holder)
    for name, side in spec.sides.items():
        if side.starting_points and not (spec.table.objective_count and spec.rules.at_limit == "objectives"):
            message = 'victory points count only on a table with objectives, and with at_limit = "objectives"'
            yield Problem(("sides", name, "starting_points"), message)


def mover_problems(spec: Spec, on_table: list[Fielded]) -> Iterator[Problem]:
    name = spec.rules.to_move
    if name in spec.sides and all(_is(unit, "activated") for unit in on_table if spec.side_names[unit.side] == name):
        yield Problem(("rules", "to_move"), f"{name} has no unit on the table that is still to act in this round")


def apply_position(spec: Spec, battle: Any) -> None:
    holders = [objective.holder for objective in spec.table.objectives.values()]
    for side, (name, given) in enumerate(spec.sides.items()):
        if given.starting_points or name in holders:
            battle["sides"][side]["points"] = given.starting_points
            battle["position"]["held"][side] = sum((holder == name) << at for at, holder in enumerate(holders))
    if any(side.units for side in spec.sides.values()):
        shaken = [_is(unit, "shaken") for unit in spec.fielded()]
        battle["units"]["shaken"][: len(shaken)] = shaken
    if spec.rules.to_move is not None:
        _begin_round(spec, battle, spec.side_names.index(spec.rules.to_move))


def _begin_round(spec: Spec, battle: Any, mover: int) -> None:
    units, position = list(spec.fielded()), battle["position"]
    opener = battle["settings"]["first_side"] = _opener(spec, mover)
    position["is_round_begun"], position["to_move"], battle["units"]["scout"] = True, mover, 0.0
    for state in _OF_THE_ROUND:
        position[state] = sum(_is(unit, state) << number for number, unit in enumerate(units))
    if spec.rules.activation == "sides" and opener != mover:  # the opener's whole turn is over
        position["activated"] |= sum((unit.side == opener) << number for number, unit in enumerate(units))
