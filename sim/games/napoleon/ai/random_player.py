"""The `random` player, which may take any legal action."""

from sim.engine.players import keep_in_reservoir, pick_any
from sim.engine.state import NOBODY, Core
from sim.games.napoleon.enums import MOST_MEN, Phase
from sim.games.napoleon.rules.close_combat import member_of
from sim.games.napoleon.rules.double_actions import may_be_ordered
from sim.games.napoleon.rules.line_of_sight import can_hit
from sim.games.napoleon.rules.movement import may_charge, pace, plot_contact, plot_formation, plot_move
from sim.games.napoleon.rules.shooting import is_in_range, may_shoot, range_to
from sim.games.napoleon.state import Battle, Deed, Unit, in_line, may_be_within, on_the_table, side_at, unit_at
from sim.jit import kernel
from sim.tabletop.geometry import block_of, direction, faced

_GRAIN = 1000
_ORDER_ONE_IN = 12  # so that the uses last into the shooting and the fighting


@kernel
def _between(core: Core, low: float, high: float) -> float:
    return low + (high - low) * (pick_any(core, _GRAIN) + 0.5) / _GRAIN


@kernel
def _any_direction(core: Core, ahead: float) -> tuple[float, float]:
    """`ahead` is 1 or -1 by the side, so that the two sides' chances are mirror images."""
    ux, uy, _ = direction(_between(core, -ahead, ahead), _between(core, -ahead, ahead))
    return ux, uy


@kernel
def _any_move(battle: Battle, unit: Unit, is_ordered: bool) -> None:
    """It stays if what it tries turns out not to be legal."""
    core, here, ahead = battle.core, block_of(unit.at), 1.0 - 2 * unit.side
    kind = pick_any(core, 8)
    dx, dy = _any_direction(core, ahead)
    if kind == 0:
        plot_formation(battle, unit)
    elif kind <= 3:
        ux, uy = _any_direction(core, ahead)
        plot_move(battle, unit, faced(here, dx, dy), ux, uy, 0.0, _between(core, 0.0, pace(unit)))
    elif kind <= 6:
        choice, options = NOBODY, 0
        for place in range(on_the_table(battle)):
            other = in_line(battle, place)
            is_allowed = other.number != unit.number if other.side == unit.side else may_charge(unit, is_ordered)
            if is_allowed and may_be_within(unit, other, pace(unit)):
                options += 1
                choice = other.number if keep_in_reservoir(core, options) else choice
        if choice != NOBODY:
            other = unit_at(battle, choice)
            ux, uy, _ = direction(other.at.x - here.x, other.at.y - here.y)
            plot_contact(battle, unit, faced(here, ux, uy) if pick_any(core, 2) else here, ux, uy, other)
            battle.action.partner = choice
            battle.action.transfer = pick_any(core, 2 * MOST_MEN + 1) - MOST_MEN


@kernel
def _any_target(battle: Battle, unit: Unit, is_ordered: bool) -> int:
    """An enemy to shoot at, or in the close-combat phase a combat to fight; NOBODY if it has none."""
    choice, options, enemies = NOBODY, 0, side_at(battle, 1 - unit.side)
    is_shooting = battle.phase == Phase.SHOOTING
    for index in range(enemies.last - enemies.first if is_shooting else battle.combat_count):
        if is_shooting:
            enemy = in_line(battle, enemies.first + index)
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
def any_unit(battle: Battle, side: int, is_ordered: bool, first: int) -> int:
    """One that could act, by its own action or by an order; NOBODY if there is none."""
    ours, choice, options = side_at(battle, side), NOBODY, 0
    for place in range(ours.first, ours.last):
        unit = in_line(battle, place)
        if may_be_ordered(battle, unit, first) if is_ordered else not unit.has_acted:
            is_moving = battle.phase == Phase.MOVEMENT
            if not unit.combats if is_moving else _any_target(battle, unit, is_ordered) != NOBODY:
                options += 1
                choice = unit.number if keep_in_reservoir(battle.core, options) else choice
    return choice


@kernel
def any_action(battle: Battle, side: int, is_ordered: bool, first: int) -> bool:
    action = battle.action
    if is_ordered and pick_any(battle.core, _ORDER_ONE_IN):
        return False
    action.unit = any_unit(battle, side, is_ordered, first)
    if action.unit == NOBODY:
        return False
    unit = unit_at(battle, action.unit)
    if battle.phase == Phase.MOVEMENT:
        _any_move(battle, unit, is_ordered)
    elif battle.phase == Phase.CLOSE_COMBAT or pick_any(battle.core, 8):  # now and then it holds its fire
        action.deed = Deed.SHOOT if battle.phase == Phase.SHOOTING else Deed.FIGHT
        action.target = _any_target(battle, unit, is_ordered)
    return True
