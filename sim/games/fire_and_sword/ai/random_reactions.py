"""The random player's choices in the middle of a rule."""

from sim.engine.players import pick_any
from sim.engine.state import NOBODY
from sim.games.fire_and_sword.ai.point_spending import available_points
from sim.games.fire_and_sword.enums import HOLD_FIRE, FireMode, Step
from sim.games.fire_and_sword.rules.arcs_and_targets import Aim, aim_at
from sim.games.fire_and_sword.rules.constants import MAX_BOOST
from sim.games.fire_and_sword.rules.fire_modes import may_use, range_in, reach_of
from sim.games.fire_and_sword.state import Battle, Unit, enemy_of, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON

_MODES = len(FireMode)


@inline
def flip_coin(battle: Battle) -> bool:
    return pick_any(battle.core, 2) == 1


@kernel
def random_boost(battle: Battle, unit: Unit) -> int:
    return pick_any(battle.core, min(available_points(battle, unit), MAX_BOOST) + 1)


@inline
def random_target(battle: Battle, unit: Unit, nearest: Aim) -> Aim:
    theirs = enemy_of(battle, unit)
    enemy = unit_at(battle, theirs.first + pick_any(battle.core, theirs.end - theirs.first))
    can_pay = enemy.is_present and available_points(battle, unit) > 0
    aim = aim_at(battle, unit, enemy, reach_of(unit)) if can_pay else nearest
    return nearest if aim.target == NOBODY else aim


@inline
def random_mode(battle: Battle, unit: Unit, aim: Aim, step: Step) -> int:
    mode = pick_any(battle.core, _MODES + 1) - 1
    mode = mode if mode == HOLD_FIRE or may_use(battle, unit, aim, mode, step) else FireMode.ONE_RANK.value
    return mode if range_in(unit, aim, mode) <= unit.weapon.maximum + EPSILON else HOLD_FIRE
