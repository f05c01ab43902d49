"""The log, in words."""

from sim.engine.game import Narration
from sim.engine.state import Event
from sim.engine.tallies import Schema
from sim.games.napoleon.enums import LOG_SCALE, Arm, EventKind
from sim.games.napoleon.scenario.schema import Spec


def narrate(spec: Spec, schema: Schema, event: Event) -> Narration:
    kind, side = EventKind(event.kind), schema.sides[event.side]
    first, second, third, fourth = (int(event.values[index]) for index in range(4))
    unit, target = schema.name_of(event.unit), schema.name_of(event.target)
    facts: dict[str, object] = {}
    match kind:
        case EventKind.INITIATIVE:
            text = f"{side} wins the {'re-roll' if third else 'initiative'}, {first} to {second}."
            facts = {"attempt": third + 1}
        case EventKind.REROLL:
            text, facts = f"{side} spends a re-roll, and has {first} left.", {"rerolls_left": first}
        case EventKind.DOUBLE_ACTION:
            arm = Arm(first).name.lower()
            text = f"{unit} is given a double action" + ("." if second else f", the last for the {arm}.")
            facts = {"arm": arm, "double_actions_left": second}
        case EventKind.CONTEST:
            text = f"{side} contests it, {first} to {second}: it {'stands' if third else 'is cancelled'}."
            facts = {"cancelled": not third}
        case EventKind.FORFEIT:
            text = f"{unit} loses its action."
        case EventKind.MOVE | EventKind.CHARGE:
            moved = _length(first)
            x, y = (round(part, 1) for part in spec.table.position(second / LOG_SCALE, third / LOG_SCALE))
            words = f"{'marches' if fourth else 'moves'} {moved:g} to [{x:g}, {y:g}]" if moved else "turns"
            text = f"{unit} charges {target} from {moved:g}." if target else f"{unit} {words}."
            facts = {"moved": moved, "x": x, "y": y}
        case EventKind.FORMATION:
            formation = "march" if fourth else "line"
            text, facts = f"{unit} changes to {formation} formation.", {"formation": formation}
        case EventKind.MERGE:
            text = f"{unit} gives {first} of its men to {target}, which then has {third}, and keeps {second}."
            facts = {"men": first, "giver_left": second, "models_left": third}
        case EventKind.VOLLEY:
            dice = "1 die" if first == 1 else f"{first} dice"
            text = (
                f"{unit} fires {dice} at {target}, range {_length(second):g}: {_losses('the target', third, fourth)}."
            )
            facts = {"dice": first, "range": _length(second), "kills": third, "models_left": fourth}
        case EventKind.CLOSE_COMBAT:
            text = f"{unit} fights {target}: {_losses(target, first, second)}; {_losses(unit, third, fourth)}."
            facts = {"kills": first, "models_left": second, "losses": third, "own_models_left": fourth}
        case EventKind.STAND | EventKind.FLEE:
            verdict = "flees" if kind == EventKind.FLEE else "stands"
            text, facts = f"{unit}, down to {second} of its men, rolls {first} and {verdict}.", {"models_left": second}
        case EventKind.COMMAND_LOST:
            text = f"{side} has lost its command unit, and with it all orders."
        case EventKind.NEW_WARD:
            text = (
                f"{unit} now protects {target}." if target else f"{unit} has nobody to protect, and holds its ground."
            )
    return Narration(kind.name.lower(), text, facts)


def _length(logged: int) -> float:
    return round(logged / LOG_SCALE, 1)


def _losses(unit: str, dead: int, left: int) -> str:
    men = "1 man" if dead == 1 else f"{dead} men"
    return f"{unit} loses {men}, and has {left or 'none'} left" if dead else f"{unit} loses nobody"
