"""When a platoon is pinned down."""

from sim.engine.state import Tables
from sim.games.flames_of_war.enums import Counter, EventKind, Kind
from sim.games.flames_of_war.rules.events import log_platoon, tally
from sim.games.flames_of_war.rules.platoons import is_on_table, kind_of
from sim.games.flames_of_war.scenario.roster import MASSED_TEAMS
from sim.games.flames_of_war.state import Battle, platoon_at, platoon_range, team_at
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import kernel

HITS_TO_PIN = 5


@kernel
def hits_to_pin(battle: Battle, platoon: Platoon) -> int:
    infantry = 0
    for index in range(platoon.first, platoon.end if platoon.is_massed else platoon.first):
        infantry += kind_of(battle, team_at(battle, index)) == Kind.INFANTRY
    return 2 * HITS_TO_PIN if infantry >= MASSED_TEAMS else HITS_TO_PIN


@kernel
def pin(battle: Battle, tables: Tables, platoon: Platoon) -> None:
    if is_on_table(platoon) and not (platoon.is_armoured or platoon.is_pinned):
        platoon.is_pinned = True
        tally(battle, tables, Counter.PLATOONS_PINNED, platoon.side, 1)
        log_platoon(battle, tables, EventKind.PIN, platoon, 0, 0)


@kernel
def pin_targets(battle: Battle, tables: Tables, side: int) -> None:
    """After all the shooting at a side. Saved hits count, and one from artillery is enough."""
    for number in platoon_range(battle, side):
        platoon = platoon_at(battle, number)
        if platoon.is_shelled or (platoon.hits and platoon.hits >= platoon.pins_at):
            pin(battle, tables, platoon)
        platoon.is_shelled = False
