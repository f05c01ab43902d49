"""What units that were placed by hand bring to `sim odds`: their ranges, sight and cover as the battle starts."""

import math
from collections.abc import Sequence

from sim.engine.game import Attack
from sim.engine.scenario import Fielded
from sim.engine.state import START
from sim.games.flames_of_war.rules.line_of_sight import concealment, find_valid_targets, is_ahead, is_concealed
from sim.games.flames_of_war.rules.odds import Volley
from sim.games.flames_of_war.scenario.build_state import prepare
from sim.games.flames_of_war.scenario.schema import Spec
from sim.games.flames_of_war.state import Battle, team_range
from sim.games.flames_of_war.troop_state import Platoon, Team
from sim.games.flames_of_war.turn import set_up
from sim.tabletop.geometry import INF
from sim.tabletop.shots import is_measured


def shots(spec: Spec, attack: Attack) -> list[Volley]:
    match, fielded = prepare(spec), list(spec.fielded())
    battle = match.states()[START]
    set_up(battle, match.tables())

    def platoon_of(unit: Fielded) -> Platoon:
        platoons = (battle.platoons[number] for number in range(battle.sides[1].end))
        return next(platoon for platoon in platoons if platoon.unit == fielded.index(unit))

    target = platoon_of(attack.target)
    for team in (enemies := _teams(battle, target)):
        team.has_moved = True  # stationary infantry is concealed only if the question says so
    from_terrain = {
        "concealed": _half([is_concealed(battle, team) for team in enemies]),
        "dug_in": not target.is_armoured and _half([team.is_dug_in or team.in_cover for team in enemies]),
    }
    return [
        _measured(battle, platoon_of(unit), target, from_terrain)
        if is_measured(attack, unit)
        else Volley(_true(from_terrain))
        for unit in attack.attackers
    ]


def _measured(battle: Battle, platoon: Platoon, target: Platoon, from_terrain: dict[str, bool]) -> Volley:
    ours, theirs = _teams(battle, platoon), _teams(battle, target)
    nearest = round(min(math.hypot(one.x - other.x, one.y - other.y) for one in ours for other in theirs), 4)
    if not (valid := find_valid_targets(battle, platoon, target, INF, INF)):
        return Volley(_true(from_terrain), nearest, (math.inf,) * len(ours))
    seen = [team for place, team in enumerate(theirs) if valid >> place & 1]
    lines = [not is_ahead(enemy.dx, enemy.dy, enemy, team) for team in ours if team.targets for enemy in seen]
    has_a_front = target.is_armoured or any(battle.profiles[team.profile].shield for team in seen)
    found = {"concealed": concealment(battle, target, valid)[0], "side_armour": has_a_front and _half(lines)}
    ranges = tuple(round(float(team.nearest), 4) if team.targets else math.inf for team in ours)
    return Volley(_true(from_terrain | found), min(ranges), ranges, len(seen))


def _teams(battle: Battle, platoon: Platoon) -> list[Team]:
    return [battle.teams[index] for index in team_range(platoon)]


def _half(facts: Sequence[bool]) -> bool:
    return 2 * sum(facts) >= len(facts)


def _true(conditions: dict[str, bool]) -> frozenset[str]:
    return frozenset(name for name, holds in conditions.items() if holds)
