"""The events of a battle, in words. After the line that names the unit whose activation it is, that unit is "it"."""

from sim.combat.range_bands import TICKS
from sim.engine.game import Narration
from sim.engine.state import NOBODY, Event
from sim.engine.tallies import Schema
from sim.games.custom_table.enums import FLAG_NAMES, NO_ACTION, EventKind, Flag
from sim.games.custom_table.scenario.layouts import layouts_of
from sim.games.custom_table.scenario.profiles import rulebook_of
from sim.games.custom_table.scenario.schema import Spec
from sim.words import counted, listed, spoken

_Told = tuple[str, dict[str, object]]  # a sentence, and the same facts for programs

_MOVES = {
    EventKind.DEPLOY: "{unit} deploys at {place}.",
    EventKind.SCOUT: "{unit} makes a scout move of {distance}, to {place}.",
    EventKind.ARRIVE: "{unit} arrives from reserve, at {place}.",
    EventKind.MOVE: "It moves {distance}, to {place}.",
    EventKind.CHARGE: "It charges {distance} into {target}.",
    EventKind.SEPARATE: "{unit} steps back to {place}.",
}
_MOVES_IN_PLACE = {
    EventKind.SCOUT: "{unit} stays at {place}.",
    EventKind.MOVE: "It stays at {place}.",
    EventKind.CHARGE: "It charges {target}, which it already touches.",
    EventKind.SEPARATE: "{unit} has no room to step back from {place}.",
}
_CIRCUMSTANCES = {  # each is told only if a rule reads it
    EventKind.SHOOT: {Flag.COVER: "into cover", Flag.UNSEEN: "without sight", Flag.ATTACKER_SHAKEN: "while shaken"},
    EventKind.STRIKE: {
        Flag.CHARGED: "on the charge",
        Flag.ATTACKER_SHAKEN: "while shaken",
        Flag.ATTACKER_FATIGUED: "while fatigued",
    },
}
_MORALE = {EventKind.STAND: "holds", EventKind.SHAKEN: "is shaken", EventKind.FLEE: "flees"}


def narrate(spec: Spec, schema: Schema, event: Event) -> Narration:
    kind = EventKind(event.kind)
    if kind in _MOVES:
        text, facts = _move(spec, schema, event)
    elif kind in (EventKind.SHOOT, EventKind.STRIKE, EventKind.DANGER):
        text, facts = _attack(spec, schema, event)
    elif kind in _MORALE:
        text, facts = _morale_test(schema, event)
    elif event.unit == NOBODY:
        text, facts = _of_the_round(spec, schema, event)
    else:
        text, facts = _of_a_unit(spec, schema, event)
    return Narration(kind.name.lower(), text, facts)


def _values(event: Event) -> list[int]:
    return [int(event.values[index]) for index in range(4)]


def _move(spec: Spec, schema: Schema, event: Event) -> _Told:
    distance, across, along, _ = (value / TICKS for value in _values(event))
    x, y = spec.table.position(across, along)
    kind = EventKind(event.kind)
    text = (_MOVES if round(distance, 1) else _MOVES | _MOVES_IN_PLACE)[kind].format(
        unit=schema.name_of(event.unit),
        target=schema.name_of(event.target),
        distance=f"{distance:.1f}",
        place=f"({x:.1f}, {y:.1f})",
    )
    return text, {"distance": distance, "position": [x, y]}


def _attack(spec: Spec, schema: Schema, event: Event) -> _Told:
    wounds, kills, left, flags = _values(event)
    unit, target, victim = schema.name_of(event.unit), schema.name_of(event.target), event.target
    if event.kind == EventKind.DANGER:
        deed, victim = "It crosses dangerous ground", event.unit
    else:
        deed = f"It shoots at {target}" if event.kind == EventKind.SHOOT else f"{unit} strikes {target}"
    of_note, read = _CIRCUMSTANCES.get(EventKind(event.kind), {}), rulebook_of(spec).flags
    if how := [words for flag, words in of_note.items() if flags >> flag & 1 and flag in read]:
        deed += f", {listed(how)}"
    losses = [f"takes {counted(wounds, 'wound')}"] * (spec.units[schema.units[victim].type].wounds > 1)
    losses += [f"loses {counted(kills, 'model')}"] * (kills > 0)
    harm = f"{'it' if victim == event.unit else 'the target'} {', '.join(losses)}"
    harm += (f", and has {left} left" if left else ", and is destroyed") * (kills > 0)
    conditions = [name for bit, name in enumerate(FLAG_NAMES) if flags >> bit & 1]
    facts: dict[str, object] = {"wounds": wounds, "kills": kills, "models_left": left, "conditions": conditions}
    return f"{deed}: {harm if wounds else 'no harm done'}.", facts


def _morale_test(schema: Schema, event: Event) -> _Told:
    left, lost_a_melee, was_saved, _ = _values(event)
    roll = "passes its morale test" if event.kind == EventKind.STAND else "fails its morale test"
    roll = "fails its morale test but takes its second chance" if was_saved else roll
    cause = "has lost the melee. It " if lost_a_melee else ""
    return f"{schema.name_of(event.unit)} {cause}{roll}, and {_MORALE[EventKind(event.kind)]}.", {"models_left": left}


def _of_a_unit(spec: Spec, schema: Schema, event: Event) -> _Told:
    first, second, _, fourth = _values(event)
    unit, target = schema.name_of(event.unit), schema.name_of(event.target)
    match event.kind:
        case EventKind.ACTIVATE:
            action = None if first == NO_ACTION else list(spec.rules.actions)[first]
            return f"{unit} activates{f': {spoken(action)}' if action else ''}.", {"action": action}
        case EventKind.FAILED_CHARGE:
            return f"Its charge at {target} falls short: it needs {first / TICKS:.1f}, and has {fourth / TICKS:g}.", {}
        case EventKind.MELEE_RESULT:
            outcome = "is a tie" if first == second else f"goes to {unit if first > second else target}"
            return f"The melee {outcome}, {max(first, second) / TICKS:g} to {min(first, second) / TICKS:g}.", {}
        case _:
            return f"{unit} recovers, and is no longer shaken.", {}


def _of_the_round(spec: Spec, schema: Schema, event: Event) -> _Told:
    (first, second, third, _), side = _values(event), schema.sides[event.side]
    match event.kind:
        case EventKind.LAYOUT:
            count = len(layouts_of(spec))
            text = f"The table has layout {first + 1} of {count}." if count > 1 else "The table is laid out."
            return text, {"layout": first + 1}
        case EventKind.INITIATIVE:
            return f"{side} wins the {'re-roll' if first else 'roll to go first'}.", {}
        case EventKind.REROLL:
            return f"{side} spends a re-roll, and has {first} left.", {}
        case EventKind.OBJECTIVE:
            name, holder = list(layouts_of(spec)[0].objectives)[first], None if second == NOBODY else side
            if third:
                text = f"Both sides contest {spoken(name)}, and {holder or 'neither'} holds it."
            else:
                text = f"{side} seizes {spoken(name)}." if holder else f"Nobody holds {spoken(name)} now."
            return text, {"objective": name, "holder": holder}
        case _:
            total = f", and has {second} in all" * (second != first)
            return f"{side} scores {counted(first, 'victory point')}{total}.", {"points": second}
