"""The events of a replay, in words."""

import math
from typing import Any

from sim.engine.game import Narration
from sim.engine.state import Event
from sim.engine.tallies import Schema
from sim.games.fire_and_sword.enums import (
    FIELD_BITS,
    IN_PLACE,
    LOG_SCALE,
    Counter,
    EventKind,
    Manoeuvre,
    Modifier,
    MoraleState,
    Order,
)
from sim.games.fire_and_sword.rules.constants import MAX_NEEDED
from sim.games.fire_and_sword.scenario.schema import Spec
from sim.tabletop.blocks import bearing
from sim.words import counted, spoken

Sentence = tuple[str, dict[str, Any]]

_MOVES = {
    EventKind.MOVE: "moves to",
    EventKind.CHARGE: "charges at {target}, to",
    EventKind.EVADE: "evades {target}, to",
    EventKind.FALL_BACK: "falls back to",
    EventKind.PURSUE: "pursues {target}, and catches it at",
    EventKind.FLEE: "flees to",
}
_MOVES_IN_PLACE = {
    EventKind.MOVE: "stays at",
    EventKind.CHARGE: "charges at {target}, but gains no ground from",
    EventKind.EVADE: "tries to evade {target}, but has no room, and stays at",
    EventKind.FALL_BACK: "has no room to fall back, and stays at",
    EventKind.PURSUE: "keeps in contact with {target}, at",
    EventKind.FLEE: "turns to flee, at",
}
_VOLLEYS = {
    Counter.STANDING_VOLLEYS: ("standing", "fires"),
    Counter.MOVING_VOLLEYS: ("moving", "fires on the move"),
    Counter.DEFENSIVE_VOLLEYS: ("defensive", "fires in defence"),
    Counter.CHARGING_VOLLEYS: ("charging", "fires as it charges"),
    Counter.SALVOS: ("salvo", "fires a salvo"),
    Counter.COUNTERMARCHES: ("countermarch", "fires by countermarch"),
    Counter.CARACOLES: ("caracole", "caracoles"),
}
_MANOEUVRES = {
    Manoeuvre.TURN: "turns to its {edge}",
    Manoeuvre.TURN_PART: "turns part of its bases to the {edge}",
    Manoeuvre.CHANGE_FRONTAGE: "changes its frontage to {number}",
    Manoeuvre.REFORM: "re-forms, with a frontage of {number}",
    Manoeuvre.MOUNT: "mounts",
    Manoeuvre.DISMOUNT: "dismounts",
    Manoeuvre.LIMBER: "limbers up",
    Manoeuvre.UNLIMBER: "unlimbers",
    Manoeuvre.SET_OBSTACLES: "sets its obstacles",
    Manoeuvre.CLEAR_OBSTACLES: "clears its obstacles",
    Manoeuvre.RESUPPLY: "resupplies from a wagon",
    Manoeuvre.GATHER: "gathers ammunition from its fallen, and has {rounds}",
    Manoeuvre.SHARE: "takes a share of a friend's ammunition, and has {rounds}",
}
_EDGES = "front", "right", "rear", "left"


def narrate(spec: Spec, schema: Schema, event: Event) -> Narration:
    kind, unit, target = EventKind(event.kind % IN_PLACE), schema.name_of(event.unit), schema.name_of(event.target)
    values = first, second, third, fourth = tuple(int(event.values[index]) for index in range(4))
    sentence: Sentence
    match kind:
        case EventKind.INITIATIVE:
            sentence = _initiative(schema, event.side, values)
        case EventKind.HAND_OVER:
            text = f"{unit} hands {counted(first, 'order point')} to {target}, at a cost of {second}."
            sentence = text, {"points": first, "cost": second}
        case EventKind.ORDER:
            name, giver = Order(first).name.lower(), f" from {target}" if target else ""
            text = f"{unit} is given {name.capitalize()}{giver}, for {counted(second, 'order point')}."
            sentence = text, {"order": name, "cost": second}
        case EventKind.RALLY | EventKind.MORALE:
            sentence = _morale_test(unit, kind == EventKind.RALLY, *values)
        case EventKind.PANIC:
            sentence = f"{unit} panics, and is disorganised.", {}
        case EventKind.PASS_THROUGH:
            friend = schema.units[first].id
            sentence = f"{unit} passes through {schema.name_of(first)}, which loses its shot.", {"friend": friend}
        case EventKind.MANOEUVRE:
            action = _MANOEUVRES[Manoeuvre(first)].format(edge=_EDGES[second % 4], number=second, rounds=third)
            sentence = f"{unit} {action}.", {"manoeuvre": Manoeuvre(first).name.lower()}
        case EventKind.CONTACT:
            where = " in the flank or rear" if first else ", which is charging too" if second else ""
            sentence = f"{unit} reaches {target}{where}.", {"flank": bool(first)}
        case EventKind.CHARGE_STOPPED:
            sentence = f"The charge of {unit} is stopped.", {}
        case EventKind.PUT_OFF:
            sentence = (
                f"{unit} {'puts off its shot, for 1 order point' if first else 'holds its fire'}.",
                {"cost": first},
            )
        case EventKind.FIRE:
            sentence = _volley(unit, target, *values)
        case EventKind.STRIKE:
            text, facts = _attack(second, third, first, [])
            sentence = f"{unit} strikes {target}: {text}", facts
        case EventKind.MELEE_LOST:
            sentence = f"{unit} loses the round by {first}.", {"margin": first}
        case EventKind.LEAVE:
            sentence = f"{unit} {'has fled the field' if first else 'is destroyed'}.", {"models_left": first}
        case EventKind.SCORE:
            text = f"Victory points: {schema.sides[0]} {first}, {schema.sides[1]} {second}."
            sentence = text, {"victory_points": [first, second]}
        case _:
            x, y = (round(length, 1) for length in spec.table.position(first / LOG_SCALE, second / LOG_SCALE))
            facing = bearing(third, fourth)
            deed = (_MOVES_IN_PLACE if event.kind >= IN_PLACE else _MOVES)[kind]
            text = f"{unit} {deed.format(target=target)} [{x:g}, {y:g}], facing {facing}."
            sentence = text, {"position": [x, y], "facing": facing}
    return Narration(kind.name.lower(), *sentence)


def unpack_fields(value: int) -> list[int]:
    return [value >> FIELD_BITS * place & (1 << FIELD_BITS) - 1 for place in range(4)]


def _initiative(schema: Schema, winner: int, values: tuple[int, ...]) -> Sentence:
    rolls, bids = values[::2], values[1::2]
    totals = (f"{side} rolls {roll} and bids {bid}" for side, roll, bid in zip(schema.sides, rolls, bids, strict=True))
    return f"{', '.join(totals)}: {schema.sides[winner]} has the initiative.", {
        "rolls": list(rolls),
        "bids": list(bids),
    }


def _morale_test(unit: str, is_rally: bool, die: int, needed: int, boost: int, morale_state: int) -> Sentence:
    """A passed test is logged with `morale_state` as good order, whatever the unit's state is."""
    is_passed, needed = morale_state == MoraleState.GOOD_ORDER, min(max(needed, 1), MAX_NEEDED)
    if is_rally:
        action, outcome = "tries to rally", "it is in good order" if is_passed else "it fails"
    else:
        action, outcome = "tests Morale", ("it holds", "it is disorganised", "it breaks")[morale_state]
    text = f"{unit} {action}, needing {needed}{f' with a boost of {boost}' * (boost > 0)}, and rolls {die}: {outcome}."
    return text, {"roll": die, "needed": needed, "boost": boost, "passed": is_passed}


def _volley(unit: str, target: str, how: int, rolled: int, outcome: int, distance: int) -> Sentence:
    """A unit that is not under Defence fires as if it had moved, even if it has not."""
    counter, modifiers, boost, has_moved = unpack_fields(how)
    (mode, verb), names = _VOLLEYS[Counter(counter)], [each.name.lower() for each in Modifier if modifiers & each]
    remarks = ["not under Defence" if name == "moved" and not has_moved else spoken(name) for name in names]
    verb = "fires" if counter == Counter.MOVING_VOLLEYS and not has_moved else verb
    text, facts = _attack(rolled, outcome, boost, remarks)
    shown = math.ceil(10 * distance / LOG_SCALE) / 10  # rounded up, so that it is in the band that was applied
    facts = {"mode": mode, "range": distance / LOG_SCALE, "modifiers": names} | facts
    return f"{unit} {verb} at {target}, {shown:g} cm away: {text}", facts


def _attack(rolled: int, outcome: int, boost: int, modifiers: list[str]) -> Sentence:
    (dice, needed, hits, wounds), (lost, left, _, _) = unpack_fields(rolled), unpack_fields(outcome)
    remarks = [*modifiers, *[f"one die boosted by {boost}"] * (boost > 0)]
    text = f"{dice} {'die' if dice == 1 else 'dice'} at {needed}"
    text += f" ({', '.join(remarks)}), " if remarks else ", "
    text += f"{counted(hits, 'hit')}, {counted(wounds, 'wound')}" if hits else "no hit"
    text += f"; the target loses {counted(lost, 'base')}, and has {left} left." if lost else "."
    facts = {"dice": dice, "needed": needed, "boost": boost, "hits": hits, "wounds": wounds}
    return text, facts | {"kills": lost, "models_left": left}
