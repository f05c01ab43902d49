"""Command cards: which units a card can order, and what its order lets them do."""

import numpy as np

from sim.games.memoir44.enums import Arm
from sim.games.memoir44.rules.attack_dice import is_engaged
from sim.games.memoir44.rules.cards import AIR_POWER_TARGETS, ORDERS, Card
from sim.games.memoir44.rules.hexes import CENTRE, LEFT, RIGHT, SECTIONS
from sim.games.memoir44.rules.night import is_dark
from sim.games.memoir44.state import Battle, Command, Unit, cell_distance, hex_at, nth_unit
from sim.jit import inline, kernel, unsigned

# A card's orders lie in three pools, each a bit. A section card has one for each section, and a tactic
# card uses only the middle one. Their Finest Hour has one for infantry, one for any unit and one for armor.
_FOR_INFANTRY, _FOR_ANY, _FOR_ARMOR = LEFT, CENTRE, RIGHT

# `Command.orders_left` has a byte for each set of pools.
# These have a 1 in the byte of every set that holds the given pools.
_SETS_WITH = np.array([sum(1 << 8 * others for others in range(8) if others & pools == pools) for pools in range(8)])
_OVERDRAWN = ~(127 * int(_SETS_WITH[0]))  # the sign of each byte


@inline
def is_recon(card: int) -> bool:
    return card <= Card.RECON_RIGHT


@inline
def is_strike(card: int) -> bool:
    return card == Card.AIR_POWER or card == Card.BARRAGE


@inline
def is_section_card(card: int) -> bool:
    return card <= Card.GENERAL_ADVANCE


@kernel
def recon_section(battle: Battle, side: int, card: int) -> int:
    """As the bottom player sees it."""
    return RIGHT >> card if battle.sides[side].is_on_top else LEFT << card


@kernel
def card_repeated(battle: Battle, side: int, card: int) -> int:
    """The card itself, or for a Counter-Attack the enemy's last, with the enemy's left as our right."""
    if card != Card.COUNTER_ATTACK:
        return card
    last = battle.sides[1 - side].last_card
    return last + 2 - 2 * (last % 3) if last <= Card.ASSAULT_RIGHT else last


@kernel
def arm_ordered(card: int) -> int:
    """The one arm that a card is for, or -1."""
    if card == Card.MOVE_OUT or card == Card.INFANTRY_ASSAULT or card == Card.BEHIND_ENEMY_LINES or card == Card.DIG_IN:
        return Arm.INFANTRY.value
    if card == Card.ARMOR_ASSAULT:
        return Arm.ARMOR.value
    return Arm.ARTILLERY.value if card == Card.ARTILLERY_BOMBARD else -1


@kernel
def activate_card(battle: Battle, side: int, card: int, section: int) -> None:
    """Put a card into effect. It orders any one unit instead if the side lacks its arm, or it is a strike by night."""
    command, arm, extra = battle.command, arm_ordered(card), battle.sides[side].extra_orders
    has_arm = arm < 0
    for place in range(0 if has_arm else battle.sides[side].units_left):
        has_arm |= nth_unit(battle, side, place).arm == arm
    has_effect = has_arm and not (is_strike(card) and is_dark(battle))
    command.card, command.section, command.selected = card if has_effect else Card.ANY_ONE_UNIT.value, section, 0
    left, centre, right = ORDERS[command.card, 0], ORDERS[command.card, 1], ORDERS[command.card, 2]
    if battle.sides[side].is_on_top:
        left, right = right, left
    if command.card == Card.DIG_IN:
        centre, extra = min(centre + extra, max(battle.settings.sandbag_supply - battle.sandbags, 0)), 0
    fill_pools(command, left, centre, right)
    if extra:  # these may go to any of the card's pools
        any_of = (left > 0) * _SETS_WITH[LEFT] | (centre > 0) * _SETS_WITH[CENTRE] | (right > 0) * _SETS_WITH[RIGHT]
        command.orders_left += extra * any_of


@kernel
def fill_pools(command: Command, left: int, centre: int, right: int) -> None:
    """Set the number of orders that every set of pools has.

    A unit on the border of two sections need not say which it counts against: by Hall's theorem the
    units can be shared out as long as no set of pools has more units that depend on it than orders.
    """
    command.orders_left = left * _SETS_WITH[LEFT] + centre * _SETS_WITH[CENTRE] + right * _SETS_WITH[RIGHT]


@inline
def pools_for(battle: Battle, unit: Unit) -> int:
    """The pools that a unit could take its order from."""
    return int(SECTIONS[unsigned(unit.hex)]) if is_section_card(battle.command.card) else _tactic_pools(battle, unit)


@kernel
def _tactic_pools(battle: Battle, unit: Unit) -> int:
    card, ground = battle.command.card, hex_at(battle, unit.hex)
    if card == Card.THEIR_FINEST_HOUR:
        return _FOR_ANY | _FOR_INFANTRY * (unit.arm == Arm.INFANTRY) | _FOR_ARMOR * (unit.arm == Arm.ARMOR)
    arm = arm_ordered(card)
    qualifies = arm < 0 or unit.arm == arm
    if card == Card.INFANTRY_ASSAULT:
        qualifies &= SECTIONS[unit.hex] & battle.command.section != 0
    elif card == Card.CLOSE_ASSAULT:
        qualifies = unit.arm != Arm.ARTILLERY and is_engaged(battle, unit, unit.hex)
    elif card == Card.FIREFIGHT:
        qualifies = not is_engaged(battle, unit, unit.hex)
    elif card == Card.DIG_IN:
        qualifies &= ground.may_dig_in and not ground.sandbags
    elif card == Card.MEDICS_AND_MECHANICS:
        qualifies = unit.figures < unit.most_figures
    return _FOR_ANY * qualifies


@inline
def has_order_for(command: Command, pools: int) -> bool:
    return bool(command.orders_left - _SETS_WITH[unsigned(pools)] & _OVERDRAWN == 0)


@inline
def use_orders(command: Command, pools: int, orders: int) -> None:
    command.orders_left -= orders * _SETS_WITH[unsigned(pools)]


@kernel
def may_order(battle: Battle, unit: Unit) -> bool:
    return not unit.is_ordered and has_order_for(battle.command, pools_for(battle, unit))


@kernel
def select_unit(command: Command, unit: Unit) -> None:
    command.units[command.selected] = unit.number
    command.selected += 1


@kernel
def set_order(unit: Unit, card: int) -> None:
    """Set what a card would let a unit do."""
    order = unit.order
    order.move, order.move_and_battle = unit.move, unit.move_and_battle
    order.may_assault, order.may_fire = card != Card.FIREFIGHT, card != Card.CLOSE_ASSAULT
    order.ignores_terrain = card == Card.BEHIND_ENEMY_LINES
    order.far_bonus = card == Card.FIREFIGHT or card == Card.BEHIND_ENEMY_LINES or card == Card.THEIR_FINEST_HOUR
    order.close_bonus = order.far_bonus or card == Card.ARMOR_ASSAULT or card == Card.CLOSE_ASSAULT
    if card == Card.INFANTRY_ASSAULT:
        order.move, order.move_and_battle = max(unit.move, 3), max(unit.move_and_battle, 2)
    elif card == Card.BEHIND_ENEMY_LINES:
        order.move = order.move_and_battle = 3
    elif card == Card.ARTILLERY_BOMBARD:
        order.move, order.move_and_battle = 3, 0
    elif card == Card.CLOSE_ASSAULT or card == Card.FIREFIGHT:
        order.move = 0
    elif card == Card.DIG_IN:
        order.move, order.move_and_battle = 0, -1
    if unit.moves_or_battles:
        order.move_and_battle = min(order.move_and_battle, 0)


@kernel
def has_spotter(battle: Battle, side: int) -> bool:
    """Whether a side may play a Recon as Air Power."""
    if is_dark(battle) or battle.sides[side].air_strikes:
        return not is_dark(battle)
    for place in range(battle.sides[side].units_left):
        if hex_at(battle, nth_unit(battle, side, place).hex).is_spotter[side]:
            return True
    return False


@kernel
def may_strike(battle: Battle, enemy: Unit) -> bool:
    """Whether Air Power can add an enemy to its group. The first lies in the command's section."""
    command, touches = battle.command, False
    if command.selected == 0:
        return bool(SECTIONS[enemy.hex] & command.section != 0)
    for place in range(command.selected):
        gap = cell_distance(battle.units[command.units[place]].hex, enemy.hex)
        if gap == 0:
            return False
        touches |= gap == 1
    return touches and command.selected < AIR_POWER_TARGETS
