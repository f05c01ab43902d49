"""The random player, which makes any legal choice."""

import math

from sim.engine.players import keep_in_reservoir, pick_any
from sim.engine.state import NOBODY
from sim.games.flames_of_war.enums import Action
from sim.games.flames_of_war.rules.ambush import may_ambush_at
from sim.games.flames_of_war.rules.distances import CHARGE
from sim.games.flames_of_war.rules.line_of_sight import may_be_targeted
from sim.games.flames_of_war.rules.platoons import is_on_table, is_present, is_within
from sim.games.flames_of_war.rules.withdrawal import may_remove
from sim.games.flames_of_war.state import Battle, Obstacle, platoon_at, platoon_range, team_count
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import inline, kernel
from sim.tabletop.aabb import box_gap
from sim.tabletop.geometry import INF

_ACTIONS = len(Action)
_STEPS = 1000  # the resolution of a random number
_AMBUSH_TRIES = 10


@kernel
def flip_coin(battle: Battle) -> bool:
    return pick_any(battle.core, 2) == 0


@inline
def any_score(battle: Battle) -> float:
    return float(pick_any(battle.core, _STEPS))


@inline
def any_team(battle: Battle, platoon: Platoon) -> int:
    return platoon.first + pick_any(battle.core, team_count(platoon))


@kernel
def uniform(battle: Battle, least: float, most: float) -> float:
    return least + (most - least) * pick_any(battle.core, _STEPS + 1) / _STEPS


@kernel
def lay_obstacle(battle: Battle, obstacle: Obstacle) -> None:
    settings, forward = battle.settings, battle.sides[obstacle.side].forward
    widest = battle.terrain.half_width - obstacle.at.half_width
    obstacle.at.x = uniform(battle, -widest, widest)
    obstacle.at.y = forward * uniform(battle, settings.obstacles_from, settings.obstacles_to)


@kernel
def choose_withdrawal(battle: Battle, side: int) -> int:
    choice, least = NOBODY, INF
    for number in platoon_range(battle, side):
        score = uniform(battle, 0.0, 1.0) if is_present(platoon_at(battle, number)) else INF
        if score < least:
            choice, least = number, score
    return choice


@kernel
def choose_removal(battle: Battle) -> int:
    choice, best = NOBODY, -INF
    for index in range(battle.settings.objective_count):
        score = uniform(battle, 0.0, 1.0)
        if score > best and may_remove(battle.objectives[index]):
            choice, best = index, score
    return choice


@kernel
def choose_ambush(battle: Battle, platoon: Platoon) -> tuple[bool, float, float]:
    side, terrain = battle.sides[platoon.side], battle.terrain
    for _ in range(_AMBUSH_TRIES if flip_coin(battle) else 0):
        x = uniform(battle, -terrain.half_width, terrain.half_width)
        y = side.forward * uniform(battle, -terrain.half_depth, side.deployment_line)
        if may_ambush_at(battle, platoon, x, y):
            return True, x, y
    return False, 0.0, 0.0


@kernel
def give_order(battle: Battle, platoon: Platoon) -> None:
    """Any action, towards a point up to two moves away, with any facing and frontage."""
    core, order = battle.core, platoon.order
    order.action = pick_any(core, _ACTIONS)  # type: ignore[assignment]
    reach, angle = platoon.max_move * pick_any(core, 201) / 100, math.tau * pick_any(core, 360) / 360
    order.x, order.y = platoon.x + reach * math.sin(angle), platoon.y + reach * math.cos(angle)
    order.face_x, order.face_y = platoon.x + pick_any(core, 41) - 20, platoon.y + pick_any(core, 41) - 20
    order.spread, order.clears = (1 + pick_any(core, 4)) / 4, flip_coin(battle)


@kernel
def choose_charge_target(battle: Battle, platoon: Platoon) -> int:
    choice, found = NOBODY, 1  # not charging is the first candidate
    for number in platoon_range(battle, 1 - platoon.side):
        other = platoon_at(battle, number)
        if is_on_table(other) and is_within(battle, platoon, other, CHARGE, True):
            found += 1
            choice = number if keep_in_reservoir(battle.core, found) else choice
    return choice


@kernel
def choose_target(battle: Battle, platoon: Platoon, excluded: int) -> int:
    choice, found = NOBODY, 1  # holding fire is the first candidate
    for number in platoon_range(battle, 1 - platoon.side):
        target = platoon_at(battle, number)
        is_in_range = not excluded >> target.place & 1 and box_gap(platoon.box, target.box) <= platoon.reach
        if is_in_range and may_be_targeted(battle, target):
            found += 1
            choice = number if keep_in_reservoir(battle.core, found) else choice
    return choice
