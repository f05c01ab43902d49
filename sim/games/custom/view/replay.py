"""How the viewer shows each event, and why a battle ended."""

from sim.engine.endings import by_losses, by_survival
from sim.engine.state import Event
from sim.engine.tallies import DRAWN
from sim.games.custom.enums import Ending, EventKind
from sim.games.custom.rules.victory import share_lost
from sim.games.custom.scenario.schema import Spec
from sim.games.custom.state import Battle
from sim.scenes.cue import Cue, Role
from sim.words import counted


def cue(spec: Spec, event: Event) -> Cue:
    unit = int(event.unit)
    match kind := EventKind(event.kind):
        case EventKind.MOVE:
            return Cue(Role.TOGETHER, unit, moves=True)
        case EventKind.ATTACK:
            wounds = int(event.values[0])
            return Cue(Role.ACTION, unit, int(event.target), effect=counted(wounds, "wound") if wounds else "no loss")
        case EventKind.STAND | EventKind.FLEE:
            return Cue(Role.ACTION, unit, remark="flees" if kind == EventKind.FLEE else "stands")
        case EventKind.INITIATIVE | EventKind.REROLL:
            return Cue()
        case _:
            return Cue(unit=unit)


def why_it_ended(spec: Spec, battle: Battle) -> str:
    if battle.core.ending != Ending.TURN_LIMIT:
        return by_survival(battle.core.winner == DRAWN)
    if not battle.settings.decide_by_losses:
        return "as both sides still stand at the turn limit"
    return f"at the turn limit, {by_losses(battle.core.winner, [share_lost(battle, side) for side in range(2)])}"
