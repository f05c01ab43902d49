"""How the viewer shows each event, and why a battle ended."""

from sim.engine.endings import by_losses, by_survival, winner_first
from sim.engine.state import Event
from sim.engine.tallies import DRAWN, Fate
from sim.games.custom_table.enums import AtLimit, Ending, EventKind
from sim.games.custom_table.scenario.schema import Spec
from sim.games.custom_table.state import Battle
from sim.scenes.cue import Cue, Role
from sim.words import counted

_ACTIONS = {
    EventKind.SCOUT: "scouts",
    EventKind.ARRIVE: "arrives",
    EventKind.MOVE: "",
    EventKind.CHARGE: "charges",
    EventKind.FAILED_CHARGE: "falls short",
    EventKind.SEPARATE: "",
    EventKind.STAND: "holds",
    EventKind.SHAKEN: "shaken",
    EventKind.FLEE: "flees",
}


def cue(spec: Spec, event: Event) -> Cue:
    unit = int(event.unit)
    match kind := EventKind(event.kind):
        case EventKind.ACTIVATE:
            return Cue(Role.LEAD, unit)
        case EventKind.SHOOT | EventKind.STRIKE:
            wounds = int(event.values[0])
            return Cue(Role.ACTION, unit, int(event.target), effect=counted(wounds, "wound") if wounds else "no loss")
        case EventKind.RECOVER:
            return Cue(unit=unit, remark="recovers")
        case EventKind.OBJECTIVE:
            return Cue(Role.TOGETHER)
        case _:
            return Cue(Role.ACTION, unit, remark=_ACTIONS[kind], moves=True) if kind in _ACTIONS else Cue()


def why_it_ended(spec: Spec, battle: Battle) -> str:
    winner = battle.core.winner
    if battle.core.ending != Ending.TURN_LIMIT:
        return by_survival(winner == DRAWN)
    if battle.settings.at_limit == AtLimit.OBJECTIVES:
        ours, theirs = (int(battle.sides[side].points) for side in winner_first(winner))
        return f"at the turn limit, with {counted(ours, 'victory point')} to {theirs} from the objectives"
    if battle.settings.at_limit == AtLimit.LOSSES:
        return f"at the turn limit, {by_losses(winner, _shares_lost(battle))}"
    return "as both sides still stand at the turn limit"


def _shares_lost(battle: Battle) -> list[float]:
    shares = [0.0, 0.0]
    for unit in (battle.units[number] for number in range(battle.settings.unit_count)):
        left = 0 if unit.fate == Fate.FLED else unit.models_left
        shares[unit.side] += unit.share_per_model * (unit.full_models - left)
    return shares
