"""A unit's battle, step by step: its attack, the defender's Ambush card, and an armor overrun."""

from sim.engine.players import uncover
from sim.engine.recording import count
from sim.engine.state import Tables
from sim.games.memoir44.ai import reactions
from sim.games.memoir44.enums import Arm, Counter
from sim.games.memoir44.rules.attack_dice import ambush_dice, attack_dice, may_overrun_from
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.commissar import holds_ambush
from sim.games.memoir44.rules.deck import discard
from sim.games.memoir44.rules.desert import move_before_overrun
from sim.games.memoir44.rules.hits_and_flags import apply_roll
from sim.games.memoir44.rules.minefields import lift_mines
from sim.games.memoir44.rules.orders import set_order
from sim.games.memoir44.rules.rolls import roll_dice
from sim.games.memoir44.rules.special_troops import must_lift_mines
from sim.games.memoir44.rules.strike_back import strike_back
from sim.games.memoir44.rules.taking_ground import may_take_ground, take_ground
from sim.games.memoir44.rules.victory import is_over
from sim.games.memoir44.rules.wire_and_sandbags import clear_wire, may_clear_wire
from sim.games.memoir44.state import CLEAR_WIRE, Battle, Unit, cell_distance, hex_at
from sim.jit import kernel

_AMBUSH = int(Card.AMBUSH)


@kernel
def roll_attack(battle: Battle, tables: Tables, unit: Unit, target: Unit, dice: int, card: int) -> None:
    """Armor that had retreated into wire crushes it when it fights from there, and engineers cut it."""
    if (unit.arm == Arm.ARMOR or unit.cuts_wire) and hex_at(battle, unit.hex).wire:
        clear_wire(battle, tables, unit)
    apply_roll(battle, tables, target, roll_dice(battle, dice), unit.number, card)


@kernel
def attack(battle: Battle, tables: Tables, unit: Unit, target: Unit) -> None:
    """Against a close assault the defender may play Ambush. An attacker that dies or retreats does not roll."""
    start, ground, theirs = unit.hex, target.hex, battle.sides[target.side]
    uncover(battle.core)
    if holds_ambush(theirs) and cell_distance(start, ground) == 1:
        dice = ambush_dice(battle, target, unit)
        if dice and reactions.plays_ambush(battle, tables, target, unit, dice):
            discard(battle, target.side, _AMBUSH)
            battle.command.was_ambushed = True
            count(battle.core, tables, Counter.AMBUSHES, target.side, 1)
            roll_attack(battle, tables, target, unit, dice, _AMBUSH)
    if unit.hex == start:
        roll_attack(battle, tables, unit, target, attack_dice(battle, unit, target), battle.command.card)
        if theirs.strike_back and target.hex == ground and cell_distance(start, ground) == 1:
            strike_back(battle, tables, target, unit)


@kernel
def fight(battle: Battle, tables: Tables, unit: Unit) -> None:
    """One battle of a unit that may fight, and all that follows from it."""
    if must_lift_mines(battle, unit, unit.hex, unit.moved):
        lift_mines(battle, tables, unit)
        return
    for overrun in range(2):
        choice = reactions.choose_target(battle, tables, unit, not overrun and may_clear_wire(battle, unit))
        if choice == CLEAR_WIRE:
            clear_wire(battle, tables, unit)
        if choice < 0:
            return
        start, ground = unit.hex, battle.units[choice].hex
        count(battle.core, tables, Counter.OVERRUNS, unit.side, overrun)
        attack(battle, tables, unit, battle.units[choice])
        if is_over(battle) or unit.hex != start or not may_take_ground(battle, unit, ground):
            return
        if battle.command.card == Card.CLOSE_ASSAULT:
            set_order(unit, Card.ANY_ONE_UNIT.value)  # its overrun is an ordinary attack
        may_overrun = unit.overruns and not overrun and may_overrun_from(battle, unit, ground)
        if not reactions.takes_ground(battle, tables, unit, ground, may_overrun):
            return
        take_ground(battle, tables, unit, ground)
        if is_over(battle) or unit.figures == 0 or not may_overrun:
            return
        if battle.sides[unit.side].overrun_move and not move_before_overrun(battle, tables, unit, start):
            return
