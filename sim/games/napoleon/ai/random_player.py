"""The `random` player, which may take any legal action."""

from sim.engine.players import keep_in_reservoir, pick_any
from sim.engine.state import NOBODY, Core
from sim.games.napoleon.enums import MAX_MEN, ActionKind, Phase
from sim.games.napoleon.rules.close_combat import member_of
from sim.games.napoleon.rules.double_actions import may_be_ordered
from sim.games.napoleon.rules.line_of_sight import can_hit
from sim.games.napoleon.rules.movement import may_charge, move_allowance, try_contact, try_formation_change, try_move
from sim.games.napoleon.rules.shooting import is_in_range, may_shoot, range_to
from sim.games.napoleon.state import Battle, Unit, may_be_within, nth_unit, side_at, standing_count, unit_at
from sim.jit import inline, kernel
from sim.tabletop.geometry import block_of, direction, faced

_STEPS = 1000  # the resolution of a random length
_ORDER_ONE_IN = 12  # so that double actions last into the shooting and the fighting
_HOLD_FIRE_ONE_IN = 8


@inline
def flip_coin(core: Core) -> bool:
    return pick_any(core, 2) == 0


@kernel
def _uniform(core: Core, low: float, high: float) -> float:
    return low + (high - low) * (pick_any(core, _STEPS) + 0.5) / _STEPS


@kernel
def _random_direction(core: Core, ahead: float) -> tuple[float, float]:
    """`ahead` is 1 or -1 by the side, so that the two sides' chances are mirror images."""
    return direction(_uniform(core, -ahead, ahead), _uniform(core, -ahead, ahead))[:2]


@kernel
def _random_move(battle: Battle, unit: Unit, is_ordered: bool) -> None:
    """Of 8 moves, 1 changes formation, 3 go anywhere, 3 go to another unit and 1 stays. It stays if one is illegal."""
    core, here, ahead = battle.core, block_of(unit.at), 1.0 - 2 * unit.side
    kind = pick_any(core, 8)
    dx, dy = _random_direction(core, ahead)
    if kind == 0:
        try_formation_change(battle, unit)
    elif kind <= 3:
        ux, uy = _random_direction(core, ahead)
        try_move(battle, unit, faced(here, dx, dy), ux, uy, 0.0, _uniform(core, 0.0, move_allowance(unit)))
    elif kind <= 6:
        choice, options = NOBODY, 0
        for place in range(standing_count(battle)):
            other = nth_unit(battle, place)
            is_allowed = other.number != unit.number if other.side == unit.side else may_charge(unit, is_ordered)
            if is_allowed and may_be_within(unit, other, move_allowance(unit)):
                options += 1
                choice = other.number if keep_in_reservoir(core, options) else choice
        if choice != NOBODY:
            other = unit_at(battle, choice)
            ux, uy, _ = direction(other.at.x - here.x, other.at.y - here.y)
            try_contact(battle, unit, faced(here, ux, uy) if pick_any(core, 2) else here, ux, uy, other)
            battle.action.partner = choice
            battle.action.transfer = pick_any(core, 2 * MAX_MEN + 1) - MAX_MEN


@kernel
def _random_target(battle: Battle, unit: Unit, is_ordered: bool) -> int:
    """An enemy to shoot at, or in the close-combat phase a combat to fight; NOBODY if it has none."""
    choice, options, enemies = NOBODY, 0, side_at(battle, 1 - unit.side)
    is_shooting = battle.phase == Phase.SHOOTING
    for index in range(enemies.end - enemies.first if is_shooting else battle.combat_count):
        if is_shooting:
            enemy = nth_unit(battle, enemies.first + index)
            is_near = may_shoot(unit, is_ordered) and is_in_range(unit, range_to(battle, unit, enemy))
            option, is_legal = enemy.number, is_near and can_hit(battle, unit, enemy)
        else:
            combat = battle.combats[index]
            is_in_it = member_of(battle, combat, unit.side).number == unit.number
            option, is_legal = index, is_in_it and (is_ordered or combat.is_due != 0)
        if is_legal:
            options += 1
            choice = option if keep_in_reservoir(battle.core, options) else choice
    return choice


@kernel
def random_unit(battle: Battle, side: int, is_ordered: bool, first: int) -> int:
    """A unit that could act, by its own action or by an order; NOBODY if there is none."""
    ours, choice, options = side_at(battle, side), NOBODY, 0
    for place in range(ours.first, ours.end):
        unit = nth_unit(battle, place)
        if may_be_ordered(battle, unit, first) if is_ordered else not unit.has_acted:
            is_moving = battle.phase == Phase.MOVEMENT
            if not unit.combats if is_moving else _random_target(battle, unit, is_ordered) != NOBODY:
                options += 1
                choice = unit.number if keep_in_reservoir(battle.core, options) else choice
    return choice


@kernel
def random_action(battle: Battle, side: int, is_ordered: bool, first: int) -> bool:
    action = battle.action
    if is_ordered and pick_any(battle.core, _ORDER_ONE_IN):
        return False
    action.unit = random_unit(battle, side, is_ordered, first)
    if action.unit == NOBODY:
        return False
    unit = unit_at(battle, action.unit)
    if battle.phase == Phase.MOVEMENT:
        _random_move(battle, unit, is_ordered)
    elif battle.phase == Phase.CLOSE_COMBAT or pick_any(battle.core, _HOLD_FIRE_ONE_IN):
        action.kind = ActionKind.SHOOT if battle.phase == Phase.SHOOTING else ActionKind.FIGHT
        action.target = _random_target(battle, unit, is_ordered)
    return True
