"""What is wrong with a scenario whose values are each fine."""

import itertools
from collections.abc import Iterator, Sequence

from sim.engine.fielding import Troops
from sim.engine.scenario import Fielded
from sim.errors import KeyPath, Problem, shown
from sim.games.napoleon.enums import FACES, GUARD_RANKS, MAX_DICE, MAX_GUARDS, RANK, Arm
from sim.games.napoleon.rules.army_requirements import composition_of
from sim.games.napoleon.scenario.deployment import deployment, placed_block, placed_troops
from sim.games.napoleon.scenario.position import position_problems
from sim.games.napoleon.scenario.schema import SMALL_COMMAND, STAFF, PlacedUnit, Spec, Unit
from sim.games.napoleon.scenario.troops import Troop, paid_armies, price_of_command
from sim.games.napoleon.scenario.warnings import find_warnings
from sim.tabletop.validation import validate_areas, validate_placements, validate_zone
from sim.words import listed, spoken

_ONLY_FOR = {"march": ("infantry",), "guard": ("infantry",), "range": ("infantry", "artillery")} | dict.fromkeys(
    ("dice", "canister_range", "canister_dice"), ("artillery",)
)


def review(spec: Spec) -> Iterator[Problem]:
    """Each group of checks runs only if those that it depends on have passed."""
    profiles = [problem for name, unit in spec.units.items() for problem in _profile_problems(("units", name), unit)]
    rules, names = [*_rule_problems(spec)], [*validate_areas(spec.table, spec.terrain), *_command_unit_problems(spec)]
    lists = [problem for side in range(2) for problem in _army_problems(spec, side)]
    yield from (*rules, *profiles, *names, *lists)
    if names or profiles:
        return
    troops, paid = zip(*paid_armies(spec), strict=True)
    places = [*_place_problems(spec, troops), *(_unpaid(spec, side) for side in range(2) if not paid[side])]
    yield from (*places, *position_problems(spec, troops))
    if lists or rules:
        return
    deployments = [deployment(spec, troops, side) for side in range(2)]
    for name, found in zip(spec.side_names, deployments, strict=True):
        if found is None:
            yield Problem(("sides", name, "army"), "there is no room for it on its half of the table")
        elif found.depth > spec.rules.deployment_depth:
            message = f"does not fit its zone, and deploys {found.depth:g} deep; raise rules.deployment_depth to agree"
            yield Problem(("sides", name, "army"), message, warning=True)
    if all(deployments) and not places:
        yield from find_warnings(spec, troops, list(filter(None, deployments)))


def legal_armies(spec: Spec, known: Troops[Troop]) -> Sequence[list[Troop]] | None:
    """The part of `review` that depends on the sides, for a scenario that has passed with others. None if it fails.

    Whether they have room to deploy is still to be seen.
    """
    if any(itertools.chain(_command_unit_problems(spec), _army_problems(spec, 0), _army_problems(spec, 1))):
        return None
    troops, paid = zip(*paid_armies(spec, known), strict=True)
    if not all(paid) or any(_place_problems(spec, troops)) or any(position_problems(spec, troops)):
        return None
    return troops


def _rule_problems(spec: Spec) -> Iterator[Problem]:
    rules = spec.rules
    if len(rules.ranks_firing) != FACES:
        message = f"found {shown(rules.ranks_firing)}, but it needs a number for each of the die's {FACES} faces"
        yield Problem(("rules", "ranks_firing"), message)
    yield from validate_zone(spec.table, ("rules", "deployment_depth"), rules.deployment_depth)


def _profile_problems(path: KeyPath, unit: Unit) -> Iterator[Problem]:
    for key, arms in _ONLY_FOR.items():
        if getattr(unit, key) and unit.arm not in arms:
            yield Problem((*path, key), f"is only for {listed(arms)}, and this is {unit.arm}; leave it out")
    if unit.guard and unit.models > GUARD_RANKS * RANK:
        yield Problem((*path, "models"), f"found {unit.models}, but a guard has two ranks of {RANK} at most")
    if unit.arm == "artillery" and unit.canister_range > unit.range:
        yield Problem((*path, "canister_range"), f"found {unit.canister_range:g}, but its range is {unit.range:g}")
    if unit.arm == "artillery" and bool(unit.canister_range) != bool(unit.canister_dice):
        yield Problem((*path, "canister_dice"), "canister needs both canister_range and canister_dice, or neither")
    if unit.arm == "artillery" and unit.range > unit.canister_range and not unit.dice:
        yield Problem((*path, "dice"), f"a gun needs dice to shoot to its range of {unit.range:g}")
    if (dice := unit.combat_pool(unit.models)) > MAX_DICE:
        yield Problem((*path, "models"), f"its front rank would roll {dice} dice, but the limit is {MAX_DICE}")
    if unit.arm == "command" and unit.points:
        message = "a command unit's cost is rules.staff_price or rules.small_command_price; leave its points at 0"
        yield Problem((*path, "points"), message)


def _command_unit_problems(spec: Spec) -> Iterator[Problem]:
    for name in {side.command_unit: None for side in spec.sides.values()}:
        if name and (name not in spec.units or spec.units[name].arm != "command"):
            yield Problem(("units", name), 'a side\'s command needs this unit, with arm = "command"')


def _army_problems(spec: Spec, index: int) -> Iterator[Problem]:
    side, path = spec.side(index), ("sides", spec.side_names[index])
    if side.units or any(spec.units[name].arm == "command" for name in side.army):
        for unit in [unit for unit in spec.fielded() if unit.side == index][: -1 if side.command_unit else None]:
            yield from _unit_problems(spec, unit)
    held = composition_of(spec, [*side.army.items(), *[(unit.type, 1) for unit in side.units.values()]])
    if (command := side.command_unit) and not side.points_lost and not held.qualifies(command):
        message = f"for a {spoken(command)} the army needs {listed(list(held.missing_units(command)))}"
        yield Problem((*path, "command"), message + "; guards do not count" * bool(held.guards))
    if held.guards > MAX_GUARDS:
        yield Problem(path, f"has {held.guards} guard detachments, but the limit is {MAX_GUARDS}")
    elif held.guards > (wards := held.guards_allowed(bool(command))):
        message = f"each guard protects a command unit or a gun of its own, and it has {wards} for {held.guards}"
        yield Problem(path, message + "; add a gun, or drop a guard")
    for key, used in vars(side.spent).items():
        if used > (allowed := spec.rules.rerolls if key == "rerolls" else spec.rules.double_actions):
            yield Problem((*path, "spent", key), f"found {used}, but a side has only {allowed}")


def _unit_problems(spec: Spec, unit: Fielded) -> Iterator[Problem]:
    path, profile = spec.path_of(unit), spec.units[unit.type]
    if profile.arm == "command":
        yield Problem(path, 'a command unit is not part of the army: set the side\'s command, as in command = "staff"')
    elif unit.id in (STAFF, SMALL_COMMAND):
        yield Problem(path, "this id is kept for the command unit; choose another")
    if isinstance(placed := unit.placed, PlacedUnit):
        if (placed.models_left or 0) > profile.models:
            yield Problem((*path, "models_left"), f"found {placed.models_left}, but {unit.type} has {profile.models}")
        if placed.formation == "march" and not profile.march:
            yield Problem((*path, "formation"), f"{unit.type} has no march formation")


def _place_problems(spec: Spec, troops: Sequence[list[Troop]]) -> Iterator[Problem]:
    placed, command_paths = {}, {}
    for troop in placed_troops(troops):
        if block := placed_block(spec, troop):
            placed[path := spec.path_of(troop.fielded)] = block
            if troop.arm == Arm.COMMAND:
                command_paths[(*path, "position")] = (*path[:2], "command_position")
    for problem in validate_placements(spec.table, placed, spec.table.impassable_areas(spec.terrain)) if placed else ():
        yield Problem(command_paths.get(problem.path, problem.path), problem.message)


def _unpaid(spec: Spec, side: int) -> Problem:
    key = "staff_price" if spec.side(side).command == "staff" else "small_command_price"
    price, name = price_of_command(spec, spec.side(side).command_unit), spec.side_names[side]
    message = f"found {price:g}, but the infantry in the army of {name} cannot pay that and keep a rank each"
    return Problem(("rules", key), message)
