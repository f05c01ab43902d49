"""The log, in words."""

from typing import Any

from sim.dice.rolls import showing
from sim.engine.game import Narration
from sim.engine.state import Event
from sim.engine.tallies import Schema
from sim.games.memoir44.enums import EventKind, Face
from sim.games.memoir44.rules.cards import Card, title
from sim.games.memoir44.rules.hexes import CENTRE, LEFT, POSITION_OF, named
from sim.games.memoir44.rules.orders import is_strike
from sim.games.memoir44.scenario.schema import DAYLIGHT, Spec
from sim.words import counted

Sentence = tuple[str, dict[str, Any]]

_AT_A_HEX = {
    EventKind.ORDER: "is ordered, at",
    EventKind.CLEAR_WIRE: "clears the wire at",
    EventKind.DIG_IN: "digs in at",
    EventKind.LIFT_MINES: "lifts the mines at",
}
_WITH_A_CARD = {
    EventKind.DRAW: "draws {}",
    EventKind.DISCARD: "discards {}",
    EventKind.COMMISSAR: "puts {} under its commissar",
    EventKind.LOSE_CARD: "loses {} from its hand",
}
_MOVES = {EventKind.MOVE: "moves", EventKind.TAKE_GROUND: "takes ground", EventKind.OVERRUN_MOVE: "moves on"}


def narrate(spec: Spec, schema: Schema, event: Event) -> Narration:
    kind, side, unit = EventKind(event.kind), schema.sides[event.side], schema.name_of(event.unit)
    first, second, third, fourth = (int(event.values[index]) for index in range(4))
    sentence: Sentence
    match kind:
        case EventKind.DRAW | EventKind.DISCARD | EventKind.COMMISSAR | EventKind.LOSE_CARD:
            sentence = f"{side} {_WITH_A_CARD[kind].format(title(first))}.", {"card": _card(first)}
        case EventKind.SHUFFLE:
            sentence = "The discards are shuffled into the deck.", {}
        case EventKind.CARD:
            sentence = _card_played(side, side == spec.board.top, first, second, third, fourth)
        case EventKind.ORDER | EventKind.CLEAR_WIRE | EventKind.DIG_IN | EventKind.LIFT_MINES:
            sentence = f"{unit} {_AT_A_HEX[kind]} {_hex(first)}.", {"hex": _at(first)}
        case EventKind.MOVE | EventKind.TAKE_GROUND | EventKind.OVERRUN_MOVE:
            verb = _MOVES[kind]
            sentence = f"{unit} {verb} from {_hex(first)} to {_hex(second)}.", {"from": _at(first), "to": _at(second)}
        case EventKind.EXIT | EventKind.DESTROYED:
            scorer = side if kind == EventKind.EXIT else schema.sides[1 - event.side]
            text = f"{unit} {'leaves the board' if kind == EventKind.EXIT else 'is destroyed'} at {_hex(first)}"
            sentence = f"{text}: {scorer} has {counted(third, 'medal')}.", {"hex": _at(first), "medals": second}
        case EventKind.ATTACK | EventKind.AMBUSH | EventKind.STRIKE | EventKind.STRIKE_BACK:
            sentence = _attack(kind, unit or side, schema.name_of(event.target), first, second, third, fourth)
        case EventKind.RETREAT:
            sentence = _retreat(unit, first, second, third, fourth)
        case EventKind.HEAL:
            text = f"{unit} rolls {', '.join(_faces(first))}, and regains {counted(second, 'figure')}."
            sentence = text, {"roll": _faces(first), "restored": second, "models_left": third}
        case EventKind.FINEST_HOUR:
            sentence = f"{side} rolls {', '.join(_faces(first))}.", {"roll": _faces(first)}
        case EventKind.OBJECTIVE:
            name = list(spec.objectives)[first]
            text = (
                f"{side} {'loses' if second < 0 else 'gains'} the objective {name}, and has {counted(third, 'medal')}."
            )
            sentence = text, {"objective": name, "medals": second}
        case EventKind.PARADROP:
            text = f"{unit} {'lands' if second else 'is lost in landing'} at {_hex(first)}."
            sentence = text, {"hex": _at(first), "landed": bool(second)}
        case EventKind.HAZARD | EventKind.MINES:
            sentence = _accident(kind, unit, first, second, third, fourth)
        case EventKind.REROLL:
            text = f"The hits on {unit} were rolled again, and only grenades stand: {', '.join(_faces(first))}."
            sentence = text, {"roll": _faces(first)}
        case EventKind.REGAIN_CARD:
            sentence = f"{side} retakes its headquarters at {_hex(first)}, and so regains a card.", {"hex": _at(first)}
        case EventKind.VISIBILITY:
            light = "it is day" if second == DAYLIGHT else f"units can see {second} {'hexes' if second > 1 else 'hex'}"
            text = f"{side} rolls {', '.join(_faces(first))} for the light: {light}."
            sentence = text, {"roll": _faces(first), "visibility": second}
    return Narration(kind.name.lower(), *sentence)


def _at(cell: int) -> list[int]:
    return list(POSITION_OF[cell])


def _hex(cell: int) -> str:
    return named(POSITION_OF[cell])


def _card(card: int) -> str:
    return Card(card).name.lower()


def _faces(roll: int) -> list[str]:
    return [face.name.lower() for face in Face for _ in range(showing(roll, face))]


def _card_played(side: str, is_on_top: bool, card: int, repeated: int, effect: int, section: int) -> Sentence:
    text, facts = f"{side} plays {title(card)}", {"card": _card(card), "effect": _card(effect)}
    if repeated != card:
        text += ", with nothing to repeat" if repeated == Card.NOTHING else f", to repeat {title(repeated)}"
    if effect != repeated:
        lack = ", but it is dark, and it" if is_strike(repeated) else ", but has no such unit and"
        text += ", as Air Power" if effect == Card.AIR_POWER else f"{lack} orders any one"
    if effect == Card.INFANTRY_ASSAULT:
        facts["section"] = "centre" if section == CENTRE else "left" if (section == LEFT) != is_on_top else "right"
        text += f", in its {facts['section']} section"
    return f"{text}.", facts


def _attack(kind: EventKind, attacker: str, target: str, roll: int, hits: int, left: int, gap: int) -> Sentence:
    action = {
        EventKind.ATTACK: f"attacks {target} at range {gap}",
        EventKind.AMBUSH: f"plays Ambush on {target}",
        EventKind.STRIKE: f"strikes {target}",
        EventKind.STRIKE_BACK: f"strikes back at {target}",
    }[kind]
    result = f"the target loses {counted(hits, 'figure')}, and has {left or 'none'} left" if hits else "no hit"
    facts = {"roll": _faces(roll), "kills": hits, "models_left": left} | ({"range": gap} if gap else {})
    return f"{attacker} {action} and rolls {', '.join(_faces(roll))}: {result}.", facts


def _accident(kind: EventKind, unit: str, roll: int, hits: int, left: int, cell: int) -> Sentence:
    facts = {"hex": _at(cell), "roll": _faces(roll), "lost": hits, "models_left": left}
    if not roll:
        return f"{unit} finds that the minefield at {_hex(cell)} is a decoy.", facts
    action = "sets off mines at" if kind == EventKind.MINES else "risks the crossing at"
    result = f"it loses {counted(hits, 'figure')}, and has {left or 'none'} left" if hits else "no loss"
    return f"{unit} {action} {_hex(cell)} and rolls {', '.join(_faces(roll))}: {result}.", facts


def _retreat(unit: str, start: int, end: int, flags: int, lost: int) -> Sentence:
    if start != end:
        text = f"retreats from {_hex(start)} to {_hex(end)}" + ", can go no farther" * bool(lost)
    else:
        text = "cannot retreat" if lost else "ignores the flag" + "s" * (flags > 1)
    text += f", and loses {counted(lost, 'figure')}" if lost else ""
    return f"{unit} {text}.", {"from": _at(start), "to": _at(end), "flags": flags, "lost": lost}
