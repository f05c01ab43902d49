"""Battles: hits, flags, taking ground, overruns and the Ambush card."""

from sim.dice.rolls import showing
from sim.engine.players import uncover
from sim.engine.recording import count, count_at, note
from sim.engine.state import NOBODY, Tables
from sim.engine.tallies import Fate
from sim.games.memoir44 import player
from sim.games.memoir44.cards import Card
from sim.games.memoir44.deck import discard
from sim.games.memoir44.hexes import PLACE
from sim.games.memoir44.luck import note_luck
from sim.games.memoir44.movement import abandon_sandbags, arrive, clear_wire, follow_path, leave_board, step
from sim.games.memoir44.orders import brief
from sim.games.memoir44.retreat import find_retreats
from sim.games.memoir44.rolls import chance_of, roll_dice, showing_any
from sim.games.memoir44.state import Battle, Unit, distance, hex_at
from sim.games.memoir44.targets import (
    ambush_dice,
    attack_dice,
    may_clear_wire,
    may_take_ground,
    terrain_allows_battle,
)
from sim.games.memoir44.terms import UNITS_LOST, Arm, Counter, Face, Happening
from sim.games.memoir44.victory import is_over
from sim.jit import kernel

_AMBUSH = int(Card.AMBUSH)


@kernel
def remove_figures(battle: Battle, tables: Tables, unit: Unit, figures: int) -> None:
    if figures == 0:
        return
    core, ours, enemy = battle.core, battle.sides[unit.side], 1 - unit.side
    unit.figures -= figures
    ours.survivors -= figures
    ours.casualties += figures
    battle.thoughts.quiet_turns = 0
    if unit.figures == 0:
        unit.fate = Fate.DESTROYED
        count(core, tables, Counter.UNITS_DESTROYED, enemy, 1)
        count_at(core, tables, UNITS_LOST, unit.side, PLACE[unit.hex])
        score = min(battle.sides[enemy].medals + unit.medals, battle.sides[enemy].medals_needed)
        note(core, tables, Happening.DESTROYED, unit.side, unit.number, NOBODY, (unit.hex, unit.medals, score, 0))
        leave_board(battle, tables, unit, enemy, unit.medals)


@kernel
def fall_back(battle: Battle, tables: Tables, unit: Unit, flags: int, may_ignore: bool) -> None:
    core = battle.core
    steps, blocked = find_retreats(battle, unit, flags, may_ignore)
    end, lost = player.choose_retreat(battle, tables, unit, steps), min(blocked, unit.figures)
    note(core, tables, Happening.RETREAT, unit.side, unit.number, NOBODY, (unit.hex, end, flags, lost))
    count(core, tables, Counter.RETREATS_FORCED, 1 - unit.side, int(end != unit.hex))
    count(core, tables, Counter.FLAG_KILLS, 1 - unit.side, lost)
    follow_path(battle, tables, unit, end)
    remove_figures(battle, tables, unit, lost)


@kernel
def suffer(battle: Battle, tables: Tables, target: Unit, roll: int, attacker: int, card: int) -> None:
    """Apply a roll: hits first, then flags. `attacker` is NOBODY for Barrage and Air Power."""
    core, side, before = battle.core, 1 - target.side, target.figures
    battle.thoughts.is_mapped = False
    faces = target.hit_by | (card == Card.AIR_POWER) << Face.STAR
    dice, hits = showing_any(roll, -1), min(showing_any(roll, faces), target.figures)
    if core.in_rollout:
        note_luck(battle, target, dice, chance_of(faces), hits)
    kind = Happening.STRIKE if attacker == NOBODY else Happening.AMBUSH if card == Card.AMBUSH else Happening.ATTACK
    gap = 0 if attacker == NOBODY else distance(battle.units[attacker].hex, target.hex)
    note(core, tables, kind, side, attacker, target.number, (roll, hits, before - hits, gap))
    count(core, tables, Counter.ATTACKS, side, 1)
    count(core, tables, Counter.DICE_ROLLED, side, dice)
    count(core, tables, Counter.HITS, side, hits)
    remove_figures(battle, tables, target, hits)
    flags = showing(roll, Face.FLAG)
    if flags and target.figures:
        fall_back(battle, tables, target, flags, attacker != NOBODY)
    if attacker != NOBODY:
        battle.units[attacker].kills += before - target.figures


@kernel
def shoot(battle: Battle, tables: Tables, unit: Unit, target: Unit, dice: int, card: int) -> None:
    """Armor that had retreated into wire crushes it when it fights from there."""
    if unit.arm == Arm.ARMOR and hex_at(battle, unit.hex).wire:
        clear_wire(battle, tables, unit)
    suffer(battle, tables, target, roll_dice(battle, dice), unit.number, card)


@kernel
def attack(battle: Battle, tables: Tables, unit: Unit, target: Unit) -> None:
    """Against a close assault the defender may spring an Ambush. An attacker that dies or retreats does not roll."""
    start = unit.hex
    uncover(battle.core)
    if battle.sides[target.side].hand[_AMBUSH] and distance(start, target.hex) == 1:
        dice = ambush_dice(battle, target, unit)
        if dice and player.springs_ambush(battle, tables, target, unit, dice):
            discard(battle, target.side, _AMBUSH)
            battle.command.was_ambushed = True
            count(battle.core, tables, Counter.AMBUSHES, target.side, 1)
            shoot(battle, tables, target, unit, dice, _AMBUSH)
    if unit.hex == start:
        shoot(battle, tables, unit, target, attack_dice(battle, unit, target), battle.command.card)


@kernel
def take_ground(battle: Battle, tables: Tables, unit: Unit, cell: int) -> None:
    note(battle.core, tables, Happening.TAKE_GROUND, unit.side, unit.number, NOBODY, (unit.hex, cell, 0, 0))
    count(battle.core, tables, Counter.GROUND_TAKEN, unit.side, 1)
    abandon_sandbags(battle, unit)
    step(battle, tables, unit, cell)
    arrive(battle, tables, unit, 1)


@kernel
def fight(battle: Battle, tables: Tables, unit: Unit) -> None:
    """One battle of a unit that may fight, and all that follows from it."""
    for overrun in range(2):
        choice = player.choose_target(battle, tables, unit, not overrun and may_clear_wire(battle, unit))
        if choice == player.CLEAR_WIRE:
            clear_wire(battle, tables, unit)
        if choice < 0:
            return
        start, ground = unit.hex, battle.units[choice].hex
        count(battle.core, tables, Counter.OVERRUNS, unit.side, overrun)
        attack(battle, tables, unit, battle.units[choice])
        if is_over(battle) or unit.hex != start or not may_take_ground(battle, unit, ground):
            return
        if battle.command.card == Card.CLOSE_ASSAULT:
            brief(unit, Card.ANY_ONE_UNIT.value)  # its overrun is an ordinary attack
        may_overrun = unit.overruns and not overrun and terrain_allows_battle(battle, unit, ground, True)
        if not player.takes_ground(battle, tables, unit, ground, may_overrun):
            return
        take_ground(battle, tables, unit, ground)
        if is_over(battle) or not may_overrun:
            return
