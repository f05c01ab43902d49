"""The events of a battle, in words."""

from sim.combat.range_bands import TICKS
from sim.engine.game import Narration
from sim.engine.state import NOBODY, Event
from sim.engine.tallies import Schema
from sim.games.custom_table.enums import FLAG_NAMES, NO_ACTION, EventKind
from sim.games.custom_table.scenario.schema import Spec
from sim.words import counted

_VERBS = {
    EventKind.DEPLOY: "deploys",
    EventKind.SCOUT: "scouts ahead",
    EventKind.ARRIVE: "arrives",
    EventKind.MOVE: "moves",
    EventKind.CHARGE: "charges",
    EventKind.SEPARATE: "steps back",
    EventKind.SHOOT: "shoots at",
    EventKind.STRIKE: "strikes",
    EventKind.DANGER: "crosses dangerous ground",
    EventKind.STAND: "passes its morale test",
    EventKind.SHAKEN: "fails its morale test and is shaken",
    EventKind.FLEE: "fails its morale test and flees",
}


def narrate(spec: Spec, schema: Schema, event: Event) -> Narration:
    kind, side = EventKind(event.kind), schema.sides[event.side]
    first, second, third, fourth = (int(event.values[index]) for index in range(4))
    unit, target = schema.name_of(event.unit), schema.name_of(event.target)
    deed = " ".join(filter(None, (unit, _VERBS.get(kind), target)))
    facts: dict[str, object] = {}
    match kind:
        case EventKind.LAYOUT:
            text, facts = f"The table has layout {first + 1}.", {"layout": first + 1}
        case EventKind.INITIATIVE:
            text = f"{side} wins the {'re-roll' if first else 'initiative'}."
        case EventKind.REROLL:
            text = f"{side} spends a re-roll, and has {first} left."
        case EventKind.ACTIVATE:
            action = None if first == NO_ACTION else list(spec.rules.actions)[first]
            text, facts = f"{unit} is activated{f': {action}' if action else ''}.", {"action": action}
        case EventKind.RECOVER:
            text = f"{unit} is no longer shaken."
        case EventKind.SHOOT | EventKind.STRIKE | EventKind.DANGER:
            flags = ", ".join(name for bit, name in enumerate(FLAG_NAMES) if fourth >> bit & 1)
            text = f"{deed}{f' ({flags})' * bool(flags)}: {counted(first, 'wound')}, {second} killed, {third} left."
            facts = {"wounds": first, "kills": second, "models_left": third}
        case EventKind.FAILED_CHARGE:
            text = f"{unit} fails to charge {target}: it needs {first / TICKS:.1f}, and has {fourth / TICKS:g}."
        case EventKind.MELEE_RESULT:
            text = f"The melee's result is {first / TICKS:g} for {unit}, and {second / TICKS:g} for {target}."
        case EventKind.STAND | EventKind.SHAKEN | EventKind.FLEE:
            text, facts = f"{deed}{' at its second chance' * third}.", {"models_left": first}
        case EventKind.OBJECTIVE:
            holder = "nobody" if second == NOBODY else side
            text = f"Objective {first + 1} is {'contested, and ' * third}held by {holder}."
        case EventKind.SCORE:
            text, facts = f"{side} scores {first}, and has {second}.", {"points": second}
        case _:
            x, y = spec.table.position(second / TICKS, third / TICKS)
            text, facts = f"{deed}{f' {first / TICKS:.1f}' * bool(first)}, at ({x:.1f}, {y:.1f}).", {"position": [x, y]}
    return Narration(kind.name.lower(), text, facts)
