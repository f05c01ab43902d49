"""The Commonwealth's rule: a unit that holds its hex with one figure against a close assault strikes back."""

from sim.engine.state import Tables
from sim.games.memoir44.rules.attack_dice import terrain_allows_battle
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.hits_and_flags import apply_roll
from sim.games.memoir44.rules.rolls import roll_dice
from sim.games.memoir44.state import Battle, Unit
from sim.jit import kernel


@kernel
def strike_back(battle: Battle, tables: Tables, defender: Unit, attacker: Unit) -> None:
    """For a defender that was not driven back. Cover plays no part."""
    may_fight = defender.may_attack[attacker.arm] and terrain_allows_battle(battle, defender, defender.hex, 0)
    if defender.figures == 1 and may_fight:
        roll = roll_dice(battle, battle.sides[defender.side].strike_back)
        apply_roll(battle, tables, attacker, roll, defender.number, Card.STRIKE_BACK.value)
