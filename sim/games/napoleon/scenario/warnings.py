"""Warnings about a scenario that can be played, but probably not as its author meant."""

import math
from collections.abc import Iterator, Sequence

from sim.engine.no_effect_warnings import idle_deployment, idle_keys
from sim.errors import Problem
from sim.games.napoleon.enums import MAX_GUARDS, Arm
from sim.games.napoleon.scenario.deployment import Deployment
from sim.games.napoleon.scenario.schema import Command, Spec
from sim.games.napoleon.scenario.troops import Troop
from sim.tabletop.blocks import EPSILON, Block, bounds
from sim.tabletop.reachability import Mover, validate_contact
from sim.words import spoken

_DOUBLE_ACTION_RULES = "double_actions", "skipped_go", "second_action", "contest_ties", "contest_cost", "cancelled_use"
# For each ability, the keys that only it reads: of the rules, of a side's tactics, and of what a side has spent.
_KEYS_OF: dict[Command, tuple[Sequence[str], ...]] = {
    "rerolls": (["rerolls"], ["reroll"], ["rerolls"]),
    "double_actions": (_DOUBLE_ACTION_RULES, ["double_for", "thrift"], ["infantry", "cavalry", "artillery"]),
    "merging": (["merge_floor"], ["merge_at"], []),
}


def find_warnings(spec: Spec, armies: Sequence[list[Troop]], deployments: Sequence[Deployment]) -> Iterator[Problem]:
    yield from _command_keys(spec)
    for (name, side), army in zip(spec.sides.items(), armies, strict=True):
        if all(troop.placed for troop in army):
            yield from idle_deployment(name, side)
    troops = [troop for army in armies for troop in army]
    yield from _guard_keys(spec)
    for army, deployment in zip(armies, deployments, strict=True):
        yield from _stray_guards(spec, army, deployment)
    for name, unit in {troop.fielded.type: troop.profile for troop in troops if troop.arm != Arm.COMMAND}.items():
        if unit.arm == "artillery" and not unit.range:
            yield Problem(("units", name), "can never attack: a gun cannot charge, and it has no range", warning=True)
        elif not (unit.range or unit.move):
            yield Problem(("units", name), "can never attack: it has neither a range nor a move", warning=True)
    for name in dict.fromkeys(area.type for area in spec.table.areas.values()):
        if spec.terrain[name].impassable:
            yield from idle_keys(("terrain", name), spec.terrain[name], ["cover"], "no unit can enter it")
    yield from validate_contact(*(_movers(spec, *each) for each in zip(armies, deployments, strict=True)))


def _command_keys(spec: Spec) -> Iterator[Problem]:
    sides = spec.sides.values()
    for ability, (rules, tactics, spent) in _KEYS_OF.items():
        lacking = {name: side for name, side in spec.sides.items() if not side.has(ability)}
        if len(lacking) == len(sides):
            yield from idle_keys(("rules",), spec.rules, rules, f"neither side's command gives {spoken(ability)}")
        for name, side in lacking.items():
            reason = f"the side's command does not give {spoken(ability)}"
            yield from idle_keys(("sides", name, "tactics"), side.tactics, tactics, reason)
            yield from idle_keys(("sides", name, "spent"), side.spent, spent, reason)
    for name, side in spec.sides.items():
        if side.command_unit is None:
            yield from idle_keys(("sides", name), side, ["command_position"], "the side has no command unit")
    if not any(side.command == "staff" for side in sides):
        yield from idle_keys(("rules",), spec.rules, ["staff_price"], "neither side has a general staff")
    if all(side.command in ("none", "staff") for side in sides):
        yield from idle_keys(("rules",), spec.rules, ["small_command_price"], "neither side has a small command")


def _guard_keys(spec: Spec) -> Iterator[Problem]:
    guards = sum(spec.units[unit.type].guard for unit in spec.fielded())
    if not guards:
        yield from idle_keys(("rules",), spec.rules, ["tether", "guards_per"], "neither side has a guard")
    elif guards <= MAX_GUARDS:
        reason = f"the armies have no more than {MAX_GUARDS} guards between them"
        yield from idle_keys(("rules",), spec.rules, ["guards_per"], reason)


def _stray_guards(spec: Spec, army: list[Troop], deployment: Deployment) -> Iterator[Problem]:
    """In a battle that starts in mid-game, a guard may well have been left behind."""
    for guard, ward in deployment.wards.items() if spec.rules.start_turn == 1 else ():
        gap, tether = _least_gap(deployment.blocks[guard], deployment.blocks[ward]), spec.rules.tether
        if gap > tether + EPSILON and (army[guard].placed or army[ward].placed):
            message = (
                f"{army[guard].fielded.id} starts about {gap:.3g} from {army[ward].fielded.id}, which it protects, "
                f"but its tether is {tether:g}, so it must first move back; place them nearer, or raise rules.tether"
            )
            yield Problem(spec.path_of(army[guard].fielded), message, warning=True)


def _least_gap(one: Block, other: Block) -> float:
    """From `one` to the box round `other` that is square to it. That is exact if they face the same way."""
    left, right, back, front = bounds(other, one)
    across, along = max(left, -right) - one.half_width, max(back, -front) - one.half_depth
    return math.hypot(max(across, 0.0), max(along, 0.0))


def _movers(spec: Spec, army: list[Troop], deployment: Deployment) -> list[Mover]:
    has_orders = spec.side(army[0].fielded.side).has("double_actions")
    moves = spec.rules.turns - spec.rules.start_turn + 1 + spec.rules.double_actions * has_orders
    return [
        Mover(block, moves * max(troop.profile.move, troop.profile.march), troop.profile.range)
        for troop, block in zip(army, deployment.blocks, strict=True)
    ]
