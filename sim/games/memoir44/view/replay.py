"""How the viewer shows each event, and why a battle ended."""

from sim.engine.endings import winner_first
from sim.engine.state import NOBODY, Event
from sim.games.memoir44.enums import Ending, EventKind
from sim.games.memoir44.scenario.schema import Spec
from sim.games.memoir44.state import Battle
from sim.scenes.cue import Cue, Role
from sim.words import counted

_ATTACKS = EventKind.ATTACK, EventKind.AMBUSH, EventKind.STRIKE, EventKind.STRIKE_BACK
_REMARKS = {EventKind.AMBUSH: "ambush", EventKind.STRIKE_BACK: "strikes back"}
_ACTIONS = {
    EventKind.MOVE: "",
    EventKind.TAKE_GROUND: "takes ground",
    EventKind.EXIT: "leaves",
    EventKind.CLEAR_WIRE: "clears wire",
    EventKind.OVERRUN_MOVE: "moves on",
    EventKind.LIFT_MINES: "lifts mines",
    EventKind.MINES: "mines",
    EventKind.HAZARD: "crosses",
}
_RESULTS = {EventKind.ORDER: "ordered", EventKind.DIG_IN: "digs in"}


def cue(spec: Spec, event: Event) -> Cue:
    kind, unit = EventKind(event.kind), None if event.unit == NOBODY else int(event.unit)
    if kind in _ATTACKS:
        return Cue(Role.ACTION, unit, int(event.target), _REMARKS.get(kind, ""), is_early=True)
    if kind == EventKind.RETREAT:
        start, end, _, lost = (int(event.values[index]) for index in range(4))
        return Cue(Role.ACTION, unit, remark="retreats" if start != end else "" if lost else "stands", is_early=True)
    if kind in _ACTIONS:
        return Cue(Role.ACTION, unit, remark=_ACTIONS[kind], is_early=True)
    return Cue(Role.ACTION if kind == EventKind.CARD else Role.RESULT, unit, remark=_RESULTS.get(kind, ""))


def why_it_ended(spec: Spec, battle: Battle) -> str:
    ours, theirs = (int(battle.sides[side].medals) for side in winner_first(battle.core.winner))
    score = f"{counted(ours, 'medal')} to {theirs}"
    return {
        Ending.MEDALS: f"by {score}",
        Ending.SUDDEN_DEATH: f"by holding a sudden-death objective, with {score}",
        Ending.DECK_RAN_OUT: f"as the deck has run out, with {score}",
        Ending.NO_UNITS_LEFT: f"as no enemy unit is left on the board, with {score}",
        Ending.TURN_LIMIT: f"as neither side has enough medals at the turn limit, with {score}",
    }[Ending(battle.core.ending)]
