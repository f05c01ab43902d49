"""Which of its prepared set-ups an army takes in this battle."""

from sim.dice.streams import pick
from sim.engine.scenario import MAX_UNITS
from sim.engine.state import Tables
from sim.games.memoir44.rules.placement import place_on_hex, remove_from_hex
from sim.games.memoir44.rules.rolls import Purpose, roll_key
from sim.games.memoir44.state import Battle, nth_unit
from sim.jit import kernel


@kernel
def take_places(battle: Battle, tables: Tables, side: int) -> None:
    """Move the army from the first set-up, in which it starts, to one that is drawn."""
    ours = battle.sides[side]
    first = ours.set_ups_at + ours.army_size * pick(roll_key(battle, Purpose.SET_UP, side, MAX_UNITS), ours.set_ups)
    for place in range(ours.army_size):
        remove_from_hex(battle, nth_unit(battle, side, place))
    for place in range(ours.army_size):
        place_on_hex(battle, nth_unit(battle, side, place), tables.words[first + place])
