"""How the viewer shows each event, and why a battle ended."""

from sim.engine.state import NOBODY, Event
from sim.engine.tallies import DRAWN
from sim.games.flames_of_war.enums import Ending, EventKind, split_kind
from sim.games.flames_of_war.rules.victory import holds
from sim.games.flames_of_war.scenario.schema import Spec
from sim.games.flames_of_war.state import Battle
from sim.games.flames_of_war.view.render import piece_number
from sim.scenes.cue import Cue, Role
from sim.words import spoken

_ACTIONS = {
    EventKind.MOVE: "",
    EventKind.PIVOT: "turns",
    EventKind.AMBUSH: "ambush",
    EventKind.ARRIVE: "arrives",
    EventKind.TANK_TERROR: "dares not charge",
    EventKind.WIN_ASSAULT: "wins",
    EventKind.REMOVE_OBJECTIVE: "",
}
_RETREATS = {  # if no team moves, and if any does
    EventKind.THROWN_BACK: ("stopped", "thrown back"),
    EventKind.BREAK_OFF: ("cut off", "breaks off"),
}
_RESULTS = {EventKind.PIN: "pinned", EventKind.MINES: "mines"}
_TESTS = {EventKind.RALLY: ("still pinned", "rallies"), EventKind.DIG_IN: ("fails to dig in", "digs in")}


def cue(spec: Spec, event: Event) -> Cue:
    kind, by_observer, at_observer = split_kind(event.kind)
    unit = None if event.unit == NOBODY else piece_number(int(event.unit), by_observer)
    target = piece_number(int(event.target), at_observer)
    first, second, _, fourth = (int(event.values[index]) for index in range(4))
    match kind:
        case EventKind.SHOOT | EventKind.DEFENSIVE_FIRE | EventKind.STRIKE:
            return Cue(Role.ACTION, unit, target, effect=f"{fourth} bailed out" if fourth else "no loss")
        case EventKind.BOMBARD:
            return Cue(Role.ACTION, unit, target, effect="no loss" if first else "not ranged in")
        case EventKind.CHARGE:
            return Cue(Role.ACTION, unit, target, "charges", effect="", moves=True)
        case EventKind.COUNTERATTACK:
            return Cue(Role.LEAD, unit, remark="counterattacks", moves=True)
        case EventKind.GAP:  # in the course of its move
            return Cue(Role.LEAD, unit, remark="clears a way")
        case EventKind.MORALE | EventKind.LONE_SURVIVOR:
            return Cue(Role.ACTION, unit, remark="fights on" if first else "flees", is_early=True, leaves=not first)
        case EventKind.WITHDRAW:
            return Cue(Role.ACTION, unit, remark="withdraws", is_early=True, leaves=True)
        case _ if kind in _TESTS:
            return Cue(Role.TOGETHER, unit, remark=_TESTS[kind][first])
        case _ if kind in _RETREATS:
            return Cue(Role.ACTION, unit, remark=_RETREATS[kind][second > 0], moves=second > 0)
        case _ if kind in _ACTIONS:
            return Cue(Role.ACTION, unit, remark=_ACTIONS[kind], moves=kind != EventKind.PIVOT)
        case _:
            return Cue(Role.RESULT, unit, remark=_RESULTS.get(kind, ""))


def why_it_ended(spec: Spec, battle: Battle) -> str:
    winner = battle.core.winner
    if battle.core.ending == Ending.COMPANY_MORALE:
        return "as the enemy's company is below half strength, and breaks"
    if battle.core.ending == Ending.TURN_LIMIT:
        return (
            "as neither side has taken an objective by the turn limit"
            if winner == DRAWN
            else "by holding out until the turn limit"
        )
    objectives = ((name, battle.objectives[index]) for index, name in enumerate(spec.objectives))
    taken = (name for name, at in objectives if at.takers >> winner & 1 and at.is_present and holds(battle, winner, at))
    return f"by holding the objective {spoken(next(taken))}"
