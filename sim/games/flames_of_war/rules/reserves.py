"""Rolling for reserves, and bringing them on."""

from sim.engine.state import Tables
from sim.games.flames_of_war.enums import EventKind, Status
from sim.games.flames_of_war.rules.events import log_platoon, tenths
from sim.games.flames_of_war.rules.platoon_index import set_status
from sim.games.flames_of_war.rules.platoons import place_platoon
from sim.games.flames_of_war.rules.rolls import Purpose, company_roll
from sim.games.flames_of_war.state import Battle, platoon_at, team_at, team_range
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import kernel

_ARRIVES, _DICE_FOR_ONE_ARRIVAL = 5, 3


@kernel
def reserves_due(battle: Battle) -> int:
    """One die on the first turn that they are rolled for, and one more on each turn after."""
    dice, due = battle.core.turn - battle.settings.reserves_from + 1, 0
    for index in range(dice):
        due += company_roll(battle, Purpose.RESERVES, index) >= _ARRIVES
    return max(due, int(dice >= _DICE_FOR_ONE_ARRIVAL))


@kernel
def arrive(battle: Battle, tables: Tables, platoon: Platoon, x: float) -> None:
    """It stands on its own edge with its observers, to move on from there. It counts as having moved."""
    side = battle.sides[platoon.side]
    edge = -side.forward * battle.terrain.half_depth
    widest = max(battle.terrain.half_width - platoon.box.half_width, 0.0)
    for number in range(platoon.number, side.end):
        group = platoon_at(battle, number)
        if group.unit == platoon.unit:
            place_platoon(battle, group, min(max(x, -widest), widest), 2 * edge)  # each team is clamped to the edge
            set_status(battle, group, Status.ON_TABLE)
            for index in team_range(group):
                team_at(battle, index).has_moved = True
    log_platoon(battle, tables, EventKind.ARRIVE, platoon, tenths(platoon.x), tenths(platoon.y))
