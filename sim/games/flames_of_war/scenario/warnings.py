"""Warnings about a scenario that can be played, but probably not as its author meant."""

import itertools
import math
from collections.abc import Iterator, Sequence

from sim.engine.no_effect_warnings import changed, idle_deployment, idle_keys
from sim.errors import Problem, dotted
from sim.games.flames_of_war.ai.attack_choice import chosen_objective
from sim.games.flames_of_war.enums import Role, Status
from sim.games.flames_of_war.rules.distances import CHARGE, HOLDING_DISTANCE, OBJECTIVE_SIZE
from sim.games.flames_of_war.scenario.forces import Group
from sim.games.flames_of_war.scenario.roster import MASSED_TEAMS, Team
from sim.games.flames_of_war.scenario.schema import ATTACKER, Objective, Spec, placement
from sim.words import counted

_SAME_SPOT = 0.9  # less than the depth of any platoon
_MAIN_WEAPON = "rof", "moving_rof", "pinned_rof", "anti_tank", "firepower", "no_he", "breakthrough"


def find_warnings(spec: Spec, armies: Sequence[list[Group]]) -> Iterator[Problem]:
    groups = [group for army in armies for group in army]
    for name in dict.fromkeys(name for group in groups for name in group.names):
        if not spec.teams[name].range:
            yield from idle_keys(("teams", name), spec.teams[name], _MAIN_WEAPON, "the team has no range")
    for name, group in {group.fielded.type: group for group in groups if group.role == Role.PLATOON}.items():
        if not any(map(_can_attack, group.teams)):
            message = "can never attack: none of its teams has a range, a bombardment or a machine-gun, or can assault"
            yield Problem(("units", name), message, warning=True)
        if group.unit.massed and len(group.teams) + group.lost < MASSED_TEAMS:
            yield from idle_keys(("units", name), group.unit, ["massed"], f"it has fewer than {MASSED_TEAMS} teams")
    for side, (name, given) in enumerate(spec.sides.items()):
        if not _has_set_up_choices(spec, side, armies[side]):
            yield from idle_deployment(name, given)
    yield from _stacked_platoons(spec, groups)
    yield from _unused_rules(spec, groups)
    yield from _objective_warnings(spec, armies)


def _has_set_up_choices(spec: Spec, side: int, army: list[Group]) -> bool:
    """Besides its platoons' places, deployment chooses those of observers and obstacles, and what to attack."""
    has_free_groups = any(group.role == Role.OBSERVER or not placement(group.fielded).position for group in army)
    chooses_objective = spec.plays(side, ATTACKER) and chosen_objective(spec, side) is None
    return has_free_groups or chooses_objective or bool(spec.side(side).wire + spec.side(side).minefields)


def _stacked_platoons(spec: Spec, groups: list[Group]) -> Iterator[Problem]:
    """Teams are points, so platoons may mingle. But two that are placed by hand on one spot are probably a slip."""
    platoons = [(group.fielded, placement(group.fielded).position) for group in groups if group.role == Role.PLATOON]
    placed = [(unit, position) for unit, position in platoons if position]
    for (first, here), (second, there) in itertools.combinations(placed, 2):
        if math.dist(here, there) < _SAME_SPOT:
            message = f"stands on top of {dotted(spec.path_of(first))}, so one template covers both; move one of them"
            yield Problem((*spec.path_of(second), "position"), message, warning=True)


def _can_attack(team: Team) -> bool:
    can_assault = team.move > 0 and team.kind != "gun"
    return bool(team.range or team.bombardment or team.machine_guns or team.heavy_machine_guns or can_assault)


def _unused_rules(spec: Spec, groups: list[Group]) -> Iterator[Problem]:
    rules, sides, statuses = spec.rules, spec.sides.values(), {group.status for group in groups}
    by_hand = {piece.type for side in sides for piece in side.fortifications.values()}
    has_wire = "wire" in by_hand or any(side.wire for side in sides)
    has_mines = "minefield" in by_hand or any(side.minefields for side in sides)
    for keys, matters, reason in (
        (["over_the_wire"], has_wire or has_mines, "neither side has wire or minefields"),
        (["wire_distance"], rules.over_the_wire, "over_the_wire is false"),
        (["wire_bog"], has_wire, "neither side has wire"),
        (["mine_anti_tank"], has_mines, "neither side has a minefield"),
        (["night_move", "night_sight"], rules.light != "day", "it is day"),
        (["reserves_from"], Status.IN_RESERVE in statuses, "no unit starts in reserve"),
        (["patrol"], any(side.reserves == "patrol" for side in sides), 'neither side has reserves = "patrol"'),
        (["ambush_dug_in"], Status.IN_AMBUSH in statuses, "no unit starts in ambush"),
        (["withdraw_from"], rules.withdraw_from < rules.turns, "the battle ends before any platoon would withdraw"),
    ):
        if not matters:
            yield from idle_keys(("rules",), rules, keys, reason)
    if Status.IN_RESERVE in statuses and rules.reserves_from > rules.turns:
        message = f"found {rules.reserves_from}, so reserves never arrive: the last turn is {rules.turns}"
        yield Problem(("rules", "reserves_from"), message, warning=True)
    if any(changed(rules, ["remove_objectives_on"])):
        removable = sum(objective.placed_by == ATTACKER for objective in spec.objectives.values())
        if (due := len(rules.remove_objectives_on)) > removable:
            message = f"names {counted(due, 'turn')}, but the attacker placed {counted(removable, 'objective')}"
            yield Problem(("rules", "remove_objectives_on"), message, warning=True)
        if late := [turn for turn in rules.remove_objectives_on if not rules.start_turn <= turn < rules.turns]:
            message = f"turn {late[0]} has no effect, since the defender does not play it"
            yield Problem(("rules", "remove_objectives_on"), message, warning=True)


def _objective_warnings(spec: Spec, armies: Sequence[list[Group]]) -> Iterator[Problem]:
    rules = spec.rules
    if rules.win_from > rules.turns:
        message = f"found {rules.win_from}, so holding an objective never wins: the last turn is {rules.turns}"
        yield Problem(("rules", "win_from"), message, warning=True)
        return
    for side, (name, army) in enumerate(zip(spec.side_names, armies, strict=True)):
        wanted = {key: objective for key, objective in spec.objectives.items() if spec.can_take(side, objective)}
        if not wanted and not spec.is_withdrawal:
            yield Problem(("objectives",), f"{name} placed none, so it cannot win by holding one", warning=True)
        for key, objective in wanted.items():
            if not any(_may_reach(spec, group, objective) for group in army):
                message = f"no unit of {name} can reach it in time to hold it; move it nearer, or raise rules.turns"
                yield Problem(("objectives", key), message, warning=True)


def _may_reach(spec: Spec, group: Group, objective: Objective) -> bool:
    """An upper bound on its speed. An objective is held as a turn begins, so the last turn's move does not count."""
    side, (x, y), position = group.fielded.side, objective.position, placement(group.fielded).position
    if position and group.role != Role.OBSERVER:
        distance = math.dist(position, (x, y)) - math.hypot(*group.size) / 2
    else:
        distance = (spec.table.depth - y if side else y) - max(spec.side(side).deployment_depth, group.size[1])
    speed = max(
        max(team.double_move or 2 * team.move, team.move + 2 * CHARGE) * (team.move > 0) for team in group.teams
    )
    return (
        distance
        <= speed * (spec.rules.turns - spec.rules.start_turn) + HOLDING_DISTANCE + math.hypot(*OBJECTIVE_SIZE) / 2
    )
