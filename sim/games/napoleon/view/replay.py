"""How the viewer shows each event, and why a battle ended."""

from sim.engine.endings import by_losses
from sim.engine.state import NOBODY, Event
from sim.engine.tallies import DRAWN
from sim.games.napoleon.enums import Ending, EventKind
from sim.games.napoleon.scenario.schema import Spec
from sim.games.napoleon.state import Battle
from sim.scenes.cue import Cue, Role


def cue(spec: Spec, event: Event) -> Cue:
    kind, unit = EventKind(event.kind), None if event.unit == NOBODY else int(event.unit)
    match kind:
        case EventKind.VOLLEY | EventKind.CLOSE_COMBAT:
            return Cue(Role.ACTION, unit, int(event.target), is_early=True)
        case EventKind.FORMATION | EventKind.MERGE:
            return Cue(Role.ACTION, unit)
        case EventKind.MOVE | EventKind.CHARGE:
            return Cue(Role.ACTION, unit, remark="charges" * (kind == EventKind.CHARGE), moves=True)
        case EventKind.DOUBLE_ACTION:
            return Cue(Role.LEAD, unit, is_early=True)
        case EventKind.STAND:
            return Cue(Role.ACTION, unit, remark="stands", is_early=True)
        case EventKind.FLEE:
            return Cue(Role.ACTION, unit, remark="flees", is_early=True, leaves=True)
        case EventKind.INITIATIVE | EventKind.REROLL | EventKind.NEW_WARD:
            return Cue()
        case _:
            return Cue(unit=unit)


def why_it_ended(spec: Spec, battle: Battle) -> str:
    shares = [battle.sides[side].share_lost for side in range(2)]
    when = "as both armies break" if battle.core.winner == DRAWN else "as the enemy's army breaks"
    when = when if battle.core.ending == Ending.ARMY_BROKEN else "at the turn limit"
    return f"{when}, {by_losses(battle.core.winner, shares)}"
