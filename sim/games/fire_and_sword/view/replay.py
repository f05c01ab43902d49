"""How the viewer shows each event, and why a battle ended."""

from sim.engine.endings import winner_first
from sim.engine.state import NOBODY, Event
from sim.engine.tallies import DRAWN
from sim.games.fire_and_sword.enums import IN_PLACE, Ending, EventKind, MoraleState, Order
from sim.games.fire_and_sword.scenario.schema import Spec
from sim.games.fire_and_sword.state import Battle
from sim.games.fire_and_sword.view.narration import unpack_fields
from sim.scenes.cue import Cue, Role
from sim.words import counted

_MOVES = {
    EventKind.MOVE: "",
    EventKind.CHARGE: "charges",
    EventKind.EVADE: "evades",
    EventKind.FALL_BACK: "falls back",
    EventKind.PURSUE: "pursues",
    EventKind.FLEE: "flees",
}
_RESULTS = {EventKind.PANIC: "panics", EventKind.CHARGE_STOPPED: "stopped"}


def cue(spec: Spec, event: Event) -> Cue:
    unit = None if event.unit == NOBODY else int(event.unit)
    first, second, _, fourth = (int(event.values[index]) for index in range(4))
    match kind := EventKind(event.kind % IN_PLACE):
        case EventKind.FIRE | EventKind.STRIKE:
            wounds = unpack_fields(second)[3]
            return Cue(Role.ACTION, unit, int(event.target), effect=counted(wounds, "wound") if wounds else "no loss")
        case EventKind.ORDER:
            return Cue(Role.TOGETHER, unit, remark=Order(first).name.capitalize())
        case EventKind.MORALE:
            return Cue(Role.ACTION, unit, remark=("holds", "disorganised", "breaks")[fourth])
        case EventKind.RALLY:
            return Cue(Role.ACTION, unit, remark="rallies" if fourth == MoraleState.GOOD_ORDER else "fails to rally")
        case EventKind.MANOEUVRE | EventKind.PUT_OFF:
            return Cue(Role.ACTION, unit, remark="waits" * (kind == EventKind.PUT_OFF))
        case EventKind.MELEE_LOST:
            return Cue(Role.LEAD, unit)
        case EventKind.LEAVE:
            return Cue(Role.ACTION, unit, remark="has fled") if first else Cue(Role.RESULT, unit)
        case _ if kind in _MOVES:
            return Cue(Role.ACTION, unit, remark="stays" if event.kind >= IN_PLACE else _MOVES[kind], moves=True)
        case _:
            return Cue(Role.RESULT, unit, remark=_RESULTS.get(kind, ""))


def why_it_ended(spec: Spec, battle: Battle) -> str:
    if battle.core.ending == Ending.NO_UNITS_LEFT:
        return f"as {'neither side has a' if battle.core.winner == DRAWN else 'the enemy has no'} fighting unit left"
    ours, theirs = (int(battle.sides[side].victory_points) for side in winner_first(battle.core.winner))
    return f"at the turn limit, with {counted(ours, 'victory point')} to {theirs}"
