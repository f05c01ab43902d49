"""The errors of a scenario whose values are each valid, but do not fit together."""

from collections.abc import Iterator

from sim.engine.no_effect_warnings import changed
from sim.engine.scenario import Fielded
from sim.errors import KeyPath, Problem, hint, shown
from sim.games.flames_of_war.ai.obstacle_choice import kinds_to_lay, obstacles_of
from sim.games.flames_of_war.enums import Role, Status
from sim.games.flames_of_war.rules.distances import PIECE_SIZE
from sim.games.flames_of_war.rules.obstacle_zones import obstacle_zone
from sim.games.flames_of_war.scenario.deployment import Armies, armies_of
from sim.games.flames_of_war.scenario.forces import Group
from sim.games.flames_of_war.scenario.position import position_problems
from sim.games.flames_of_war.scenario.roster import MAX_TEAMS_IN_UNIT, Team, Unit, team_names
from sim.games.flames_of_war.scenario.schema import (
    ATTACKER,
    DEFENDER,
    MAX_GROUPS,
    MAX_OBSTACLES,
    MAX_PROFILES,
    MAX_TEAMS,
    PRIORITIES,
    Spec,
    placement,
)
from sim.games.flames_of_war.scenario.warnings import find_warnings
from sim.tabletop.blocks import EPSILON
from sim.tabletop.scenario import MAX_AREAS
from sim.tabletop.validation import fits_on_table, validate_areas, validate_zone
from sim.words import counted, listed

_ONLY_FOR = {
    "tank": ("armour", "machine_guns", "heavy_machine_guns", "hull_gun", "protected_ammo", "schuerzen", "wide_tracks"),
    "gun": ("man_packed", "shield"),
    "infantry": ("pioneer", "staff", "observer"),
}
_WITHDRAWAL_RULES = "withdraw_from", "withdraw_at", "delay_counters", "rout_distance", "remove_objectives_on"


def review(spec: Spec) -> Iterator[Problem]:
    """Later checks need the names and the units to be right, and the warnings need a scenario with no error."""
    names = [*_name_problems(spec), *validate_areas(spec.table, spec.terrain)]
    for name, team in spec.teams.items():
        names += _team_problems(("teams", name), team)
    units = [problem for name, unit in spec.units.items() for problem in _unit_problems(spec, name, unit)]
    problems = [*names, *units, *_rule_problems(spec)]
    armies = [] if units else armies_of(spec)
    for side, groups in enumerate(armies):
        problems += (*_army_problems(spec, side, groups), *_tactics_problems(spec, side))
    for side in () if names else range(2):
        problems += _fortification_problems(spec, side)
    problems += position_problems(spec, armies)
    yield from problems
    if all(problem.warning for problem in problems):
        yield from find_warnings(spec, armies)


def can_be_fielded(spec: Spec, armies: Armies) -> bool:
    """The part of `review` that depends on the sides, for a scenario that has passed it with other sides."""
    problems = [*_rule_problems(spec), *position_problems(spec, armies)]
    for side, groups in enumerate(armies):
        problems += _army_problems(spec, side, groups)
        problems += (*_tactics_problems(spec, side), *_fortification_problems(spec, side))
    return all(problem.warning for problem in problems)


def _name_problems(spec: Spec) -> Iterator[Problem]:
    for name in spec.sides if spec.is_withdrawal else ():
        if name not in (ATTACKER, DEFENDER):
            yield Problem(("sides", name), 'the sides of a fighting withdrawal are called "attacker" and "defender"')
    if not spec.objectives:
        yield Problem(("objectives",), "a mission needs at least one objective")
    for name, objective in spec.objectives.items():
        if objective.placed_by not in spec.sides:
            message = f"there is no side {shown(objective.placed_by)}; {hint(objective.placed_by, spec.sides)}"
            yield Problem(("objectives", name, "placed_by"), message)
        yield from _off_table(spec, ("objectives", name, "position"), objective.position)


def _off_table(spec: Spec, path: KeyPath, position: tuple[float, float]) -> Iterator[Problem]:
    table = spec.table
    if position[0] > table.width or position[1] > table.depth:
        yield Problem(path, f"{shown(position)} is off the table, which is {table.width:g} by {table.depth:g}")


def _team_problems(path: KeyPath, team: Team) -> Iterator[Problem]:
    for kind, keys in _ONLY_FOR.items():
        for key in changed(team, keys if kind != team.kind else ()):
            yield Problem((*path, key), f"is only for kind = {shown(kind)}; leave it out")
    if team.kind == "tank" and team.armour is None:
        yield Problem((*path, "armour"), "is missing; a tank needs { front = 6, side = 4, top = 1 } or the like")
    for key in ("moving_rof", "pinned_rof"):
        if (getattr(team, key) or 0) > team.rof:
            yield Problem((*path, key), f"found {getattr(team, key)}, but it cannot be above rof, which is {team.rof}")
    if (team.rough_move or 0) > team.move:
        yield Problem((*path, "rough_move"), f"found {team.rough_move:g}, but it cannot be above move, {team.move:g}")
    if team.double_move is not None and team.double_move < team.move:
        yield Problem((*path, "double_move"), f"found {team.double_move:g}, but it cannot be below move, {team.move:g}")
    if team.observer and team.bombardment:
        yield Problem((*path, "bombardment"), "an observer cannot bombard; give that to the battery's guns")


def _unit_problems(spec: Spec, name: str, unit: Unit) -> Iterator[Problem]:
    path = "units", name
    named: dict[KeyPath, str] = {("teams", team): team for team in unit.teams}
    named |= {} if unit.leader is None else {("leader",): unit.leader}
    if unknown := {key: team for key, team in named.items() if team not in spec.teams}:
        for key, team in unknown.items():
            advice = hint(team, spec.teams) if spec.teams else "define it under [teams]"
            yield Problem((*path, *key), f"there is no team called {shown(team)}; {advice}")
        return
    names, observers = team_names(unit, spec.teams)
    teams = [spec.teams[team] for team in dict.fromkeys(names)]
    bombardments = {team.bombardment for team in teams if team.bombardment}
    if not 1 <= len(names) <= MAX_TEAMS_IN_UNIT:
        yield Problem(
            (*path, "teams"),
            f"found {counted(len(names), 'team')} besides observers; 1 to {MAX_TEAMS_IN_UNIT} will do",
        )
    if len({team.kind == "tank" for team in teams}) > 1:
        yield Problem((*path, "teams"), "a unit is either all tanks or has none; make two units of it")
    if len(bombardments) > 1:
        yield Problem((*path, "teams"), "its teams have different bombardments; make a unit for each")
    if observers and (unit.headquarters or not bombardments):
        yield Problem((*path, "teams", observers[0]), "only a platoon that can bombard has observers")


def _rule_problems(spec: Spec) -> Iterator[Problem]:
    rules = spec.rules
    for key in changed(rules, ("first", "win_by") if spec.is_withdrawal else _WITHDRAWAL_RULES):
        yield Problem(("rules", key), f"has no meaning for mission = {shown(rules.mission)}; leave it out")
    if rules.first is not None and rules.first not in spec.sides:
        yield Problem(("rules", "first"), f"there is no side {shown(rules.first)}; {hint(rules.first, spec.sides)}")
    if sorted(rules.allocation) != sorted(PRIORITIES):
        yield Problem(("rules", "allocation"), f"must name each of {listed(list(map(shown, PRIORITIES)))} once")
    if len(spec.teams) > MAX_PROFILES:
        fielded = (spec.units[unit.type] for unit in spec.fielded())
        kinds = {name for unit in fielded for name in (unit.leader, *unit.teams) if name}
        if len(kinds) > MAX_PROFILES:
            yield Problem(("sides",), f"the armies have {len(kinds)} kinds of team, but the limit is {MAX_PROFILES}")


def _army_problems(spec: Spec, side: int, groups: list[Group]) -> Iterator[Problem]:
    path, given = ("sides", spec.side_names[side]), spec.side(side)
    if (teams := sum(len(group.teams) for group in groups)) > MAX_TEAMS:
        yield Problem(path, f"has {teams} teams, but the limit is {MAX_TEAMS}")
    if len(groups) > MAX_GROUPS:
        yield Problem(path, f"has {len(groups)} units and observers, but the limit is {MAX_GROUPS}")
    yield from validate_zone(spec.table, (*path, "deployment_depth"), given.deployment_depth)
    if (hidden := sum(group.status == Status.IN_AMBUSH for group in groups)) > given.ambushes:
        yield Problem((*path, "ambushes"), f"found {given.ambushes}, but {hidden} of its units start in ambush")
    if sum(group.role == Role.HEADQUARTERS for group in groups) > 1:
        yield Problem(path, "has several headquarters, and only the first by id has the commander", warning=True)
    for unit in spec.fielded():
        if unit.side == side and unit.placed:
            yield from _placing_problems(spec, unit)


def _placing_problems(spec: Spec, unit: Fielded) -> Iterator[Problem]:
    path, placed, kind = spec.path_of(unit), placement(unit), spec.units[unit.type]
    names, observers = team_names(kind, spec.teams)
    if (placed.models_left or 0) > len(names + observers):
        yield Problem(
            (*path, "models_left"),
            f"found {placed.models_left}, but {unit.type} has {counted(len(names + observers), 'team')}",
        )
    for key in changed(placed, ("position", "facing", "dug_in", "pinned") if placed.starts != "table" else ()):
        yield Problem((*path, key), f"has no meaning for a unit that starts in {placed.starts}; leave it out")
    if placed.starts != "table" and kind.headquarters:
        yield Problem((*path, "starts"), "a headquarters starts on the table")
    if placed.position:
        yield from _off_table(spec, (*path, "position"), placed.position)
    elif placed.facing is not None:
        yield Problem((*path, "facing"), "needs a position; a unit that is deployed faces the enemy")
    for key in ("dug_in", "pinned") if spec.teams[names[-1]].kind == "tank" else ():
        if getattr(placed, key):
            yield Problem((*path, key), "is only for infantry and guns; leave it out")


def unused_tactics(spec: Spec, side: int) -> list[str]:
    """Those that can make no difference to a side in this mission."""
    given = spec.side(side)
    idle = [] if spec.plays(side, DEFENDER) else ["withdraw", "withdraw_first", "give_up"]
    idle += [] if spec.plays(side, ATTACKER) else ["go_for"]
    idle += [] if spec.is_withdrawal else ["objective"]
    return idle + ["ambush_at"] * (not given.ambushes) + ["obstacles"] * (not given.wire + given.minefields)


def objectives_open_to(spec: Spec, side: int) -> list[str]:
    """Those that a side's tactics may name."""
    is_defender = spec.side_names[side] == DEFENDER
    return [name for name, each in spec.objectives.items() if not is_defender or each.placed_by == ATTACKER]


def _tactics_problems(spec: Spec, side: int) -> Iterator[Problem]:
    path, tactics = ("sides", spec.side_names[side], "tactics"), spec.side(side).tactics
    for key in changed(tactics, unused_tactics(spec, side)):
        yield Problem((*path, key), "has no effect for this side in this scenario", warning=True)
    is_defender, objectives = spec.side_names[side] == DEFENDER, objectives_open_to(spec, side)
    if tactics.objective is not None and tactics.objective not in objectives:
        wanted = "objective that it can give up" if is_defender else "objective"
        advice = hint(tactics.objective, objectives) if objectives else "it has none, so leave this out"
        yield Problem((*path, "objective"), f"{shown(tactics.objective)} is no {wanted}; {advice}")
    platoons = (unit for unit in spec.fielded() if unit.side == side and not spec.units[unit.type].headquarters)
    known = dict.fromkeys(name for unit in platoons for name in (unit.id, unit.type))
    for name in tactics.withdraw_first:
        if name not in known:
            advice = hint(name, known) if known else "it has only a headquarters, so leave this out"
            yield Problem((*path, "withdraw_first"), f"the side has no platoon {shown(name)}; {advice}")


def _fortification_problems(spec: Spec, side: int) -> Iterator[Problem]:
    path, given, table = ("sides", spec.side_names[side]), spec.side(side), spec.table
    for name, piece in given.fortifications.items():
        at, (least, most) = table.block(piece.position, 0, PIECE_SIZE), obstacle_zone(spec, side, piece.type)
        ys = sorted(table.depth / 2 + (1 - 2 * side) * limit for limit in (least, most))
        rule = "in its own deployment area" if piece.type == "trench" else "in its own half"
        if spec.rules.over_the_wire and piece.type != "trench":
            rule = f"in the enemy's half, {spec.rules.wire_distance:g} or more from the centre line (Over the Wire)"
        if not (fits_on_table(table, at) and least - EPSILON <= (1 - 2 * side) * at.y <= most + EPSILON):
            limits = (
                f"x from {PIECE_SIZE[0] / 2:g} to {table.width - PIECE_SIZE[0] / 2:g} and y from {ys[0]:g} to {ys[1]:g}"
            )
            message = f"found {shown(piece.position)}, but a side lays this wholly {rule}"
            message += f": {limits}" if least <= most else ""
            yield Problem((*path, "fortifications", name, "position"), message)
        if piece.type == "trench" and "trench" not in spec.terrain:
            yield Problem((*path, "fortifications", name), 'a trench needs the terrain "trench", which is missing')
    wanted = given.wire + given.minefields + sum(piece.type != "trench" for piece in given.fortifications.values())
    if wanted > MAX_OBSTACLES:
        yield Problem(path, f"has {wanted} obstacles, but the limit is {MAX_OBSTACLES}")
    elif kinds_to_lay(spec, side) and len(obstacles_of(spec, side)) < wanted:
        yield Problem(path, f"there is no room for its {counted(wanted, 'obstacle')} where the rules allow them")
    if side and len(spec.ground().areas) > MAX_AREAS:
        yield Problem(("table", "areas"), f"with the trenches there are more than {MAX_AREAS} areas")
