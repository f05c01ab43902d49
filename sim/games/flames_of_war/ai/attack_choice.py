"""Which objective the attacker of a withdrawal goes for, once he has seen the defender's set-up.

An objective's difficulty is what attacking it takes off his log-odds of winning: a sum of terms, each times the weight
of its name. `experiments/benchmarks/flames_objectives.py` fits those weights.
"""

import functools
import math

from sim.games.flames_of_war.ai.table_view import Boxes, TableView, crosses_any, share_covered
from sim.games.flames_of_war.enums import Duty, Status
from sim.games.flames_of_war.scenario.forces import Group
from sim.games.flames_of_war.scenario.schema import ATTACKER, DEFENDER, Spec
from sim.shapes import Point

_APPROACH_WIDTH = 16.0  # of the ground over which an attack on an objective advances
_SITE = 5.0  # how far round an objective its guards stand
_WAY_IN = 2.0, 8.0, 14.0  # how far short of an objective the way is checked for anti-tank fire
_MOST_MINED = 0.1  # the share of the way beyond which more mines make no difference
_LEAST_ODDS = 0.03  # against the easiest objective, below which one is not attacked

Terms = dict[str, float]


def chosen_objective(spec: Spec, side: int) -> int | None:
    """The objective that the attacker's tactics fix, if they do."""
    tactics, objectives = spec.side(side).tactics, list(spec.objectives.values())
    if not spec.plays(side, ATTACKER):
        return None
    if tactics.objective is not None:
        return list(spec.objectives).index(tactics.objective)
    if tactics.go_for not in ("nearest", "lasting"):
        return None
    is_lasting = tactics.go_for == "lasting"
    ranks = [(is_lasting and each.placed_by != DEFENDER, spec.seen_by(side, each)[1]) for each in objectives]
    return ranks.index(min(ranks))


def _nearness(distance: float, radius: float, sharpness: int) -> float:
    """From 1 to 0, and a half at the radius. It has no step, so a small change never turns an attack."""
    return 1 / (1 + (distance / radius) ** sharpness) if radius else 0.0


def _is_lasting(spec: Spec, index: int) -> bool:
    return list(spec.objectives.values())[index].placed_by == DEFENDER


def tank_share(groups: list[Group]) -> float:
    return sum(group.strength for group in groups if group.main.kind == "tank") / (1 + sum(g.strength for g in groups))


def ground_terms(spec: Spec, view: TableView, index: int, tanks: float) -> Terms:
    """Those of an objective that are the same whatever the defender does. `tanks` is their share of the attack."""
    (right, ahead), line = view.objectives[index], spec.side(view.side).deployment_depth - spec.table.depth / 2
    approach = right - _APPROACH_WIDTH / 2, right + _APPROACH_WIDTH / 2, line, ahead
    site = right - _SITE, right + _SITE, ahead - _SITE, ahead + _SITE
    return {
        "deploy_attack_lasting": _is_lasting(spec, index),
        "deploy_attack_distance": ahead,
        "deploy_attack_rough": share_covered(view.rough, approach),
        "deploy_attack_blind": tanks * share_covered(view.opaque, approach),
        "deploy_attack_hidden": tanks * share_covered(view.concealing, site),
        "deploy_attack_mines": min(share_covered(view.mines, approach), _MOST_MINED),
    }


@functools.lru_cache(maxsize=4096)
def _share_under_fire(screens: Boxes, guns: Point, reach: float, objective: Point) -> float:
    """Of the last stretch of the way to an objective."""
    way_in = [(objective[0], objective[1] - short) for short in _WAY_IN]
    seen = (place for place in way_in if not crosses_any(screens, guns, place))
    return sum(_nearness(math.dist(guns, place), reach, 6) for place in seen) / len(way_in)


def guard_terms(spec: Spec, view: TableView, index: int, tanks: float, enemies: list[Group]) -> Terms:
    """Those that depend on the defender's set-up. Each platoon counts by its share of his points."""
    objective, forward, weights = view.objectives[index], 1 - 2 * view.side, view.weights
    points = [enemy.team_value[view.side] * len(enemy.teams) for enemy in enemies]
    total, near = sum(points) or 1.0, dict.fromkeys(Duty, 0.0)
    guard = commander = anti_tank = ambush = 0.0
    for enemy, worth in zip(enemies, points, strict=True):
        ambush += worth * (enemy.status == Status.IN_AMBUSH and enemy.duty == Duty.ARMOUR)
        if enemy.at:
            distance = math.dist(place := (forward * enemy.at.x, forward * enemy.at.y), objective)
            nearness = _nearness(distance, weights.deploy_guard_radius, 4)
            near[enemy.duty] += nearness * worth / total
            guard += worth * (distance <= weights.deploy_guard_radius)
            commander = max(commander, nearness * (enemy.duty == Duty.COMMAND))
            if tanks and enemy.main.kind == "gun" and enemy.main.anti_tank > weights.deploy_anti_tank:
                anti_tank += worth * _share_under_fire(view.screens, place, enemy.main.range, objective)
    return {
        "deploy_attack_points": math.log(weights.deploy_attack_base + guard),
        "deploy_attack_infantry": near[Duty.INFANTRY] * (1 - tanks),
        "deploy_attack_infantry_tanks": near[Duty.INFANTRY] * tanks,
        "deploy_attack_guns": near[Duty.SUPPORT] + near[Duty.BATTERY],
        "deploy_attack_commander": commander,
        "deploy_attack_anti_tank": anti_tank / total * tanks,
        "deploy_attack_ambush": ambush / total * _is_lasting(spec, index),
    }


def _difficulty(view: TableView, terms: Terms) -> float:
    return sum(getattr(view.weights, name) * term for name, term in terms.items())


def _odds(view: TableView, difficulties: list[float]) -> list[float]:
    """Of attacking each objective, if those of the easiest are 1. Two that are nearly as hard are nearly as likely."""
    least, doubt = min(difficulties), view.weights.deploy_attack_doubt * view.varies
    if not doubt:
        return [float(index == difficulties.index(least)) for index in range(len(difficulties))]
    return [max(math.exp((least - each) / doubt) - _LEAST_ODDS, 0.0) / (1 - _LEAST_ODDS) for each in difficulties]


def plan_attacks(
    spec: Spec, view: TableView, groups: list[Group], defences: list[list[Group]]
) -> tuple[list[int | None], list[list[float]]]:
    """The objective of each of his set-ups, and the odds of each set-up against each of the defender's.

    He has as many as the defender. The first is his best reply to the first. None stands for all the objectives.
    """
    chosen, count, indexes = chosen_objective(spec, view.side), len(defences), range(len(spec.objectives))
    if chosen is not None or spec.side(view.side).tactics.go_for == "spread":
        return [chosen] * count, [[1.0] * count] * count
    tanks = tank_share(groups)
    ground = [ground_terms(spec, view, index, tanks) for index in indexes]
    odds = [
        _odds(view, [_difficulty(view, ground[at] | guard_terms(spec, view, at, tanks, enemies)) for at in indexes])
        for enemies in defences
    ]
    wanted = [index for index in indexes if any(row[index] for row in odds)]
    wanted.sort(key=lambda index: (odds[0][index] < 1, -max(row[index] for row in odds)))
    aims = [wanted[plan % len(wanted)] for plan in range(count)]
    return [*aims], [[row[aim] / aims.count(aim) for aim in aims] for row in odds]
