"""The events of a battle, in words."""

from sim.combat.range_bands import TICKS
from sim.engine.game import Narration
from sim.engine.state import Event
from sim.engine.tallies import Schema
from sim.games.custom.enums import EventKind
from sim.games.custom.scenario.schema import Spec
from sim.words import counted


def narrate(spec: Spec, schema: Schema, event: Event) -> Narration:
    kind, side = EventKind(event.kind), schema.sides[event.side]
    first, second, third, fourth = (int(event.values[index]) for index in range(4))
    unit, target = schema.name_of(event.unit), schema.name_of(event.target)
    facts: dict[str, object]
    match kind:
        case EventKind.INITIATIVE:
            text, facts = f"{side} wins the {'re-roll' if first else 'initiative'}.", {"attempt": first + 1}
        case EventKind.REROLL:
            text, facts = f"{side} spends a re-roll, and has {first} left.", {"rerolls_left": first}
        case EventKind.MOVE:
            moved, gap = first / TICKS, second / TICKS
            place = f"to {_length(gap)} from {target}" if gap else f"into contact with {target}"
            text, facts = f"{unit} advances {_length(moved)}, {place}.", {"moved": moved, "range": gap}
        case EventKind.ATTACK:
            wounds = spec.units[schema.units[event.target].type].wounds
            text = f"{unit} attacks {target}: {_effect(first, second, third, fourth, wounds)}."
            facts = {"wounds": first, "kills": second, "models_left": third}
        case EventKind.OVERKILL:
            text, facts = f"{unit} had picked {target}, which is already destroyed.", {}
        case EventKind.STAND | EventKind.FLEE:
            verdict = "fails its morale test and flees" if kind == EventKind.FLEE else "passes its morale test"
            text, facts = f"{unit}, down to {counted(first, 'model')}, {verdict}.", {"models_left": first}
    return Narration(kind.name.lower(), text, facts)


def _length(length: float) -> str:
    return f"{round(length, 2) or length:g}"


def _effect(taken: int, kills: int, left: int, hurt: int, wounds: int) -> str:
    if not taken:
        return "no effect"
    parts = [counted(taken, "wound")] if wounds > 1 else []
    if kills:
        parts.append(f"{kills} killed")
    if not left:
        return ", ".join([*parts, "and the unit is destroyed"])
    return ", ".join([*parts, f"{left} left" + (f" (one on {wounds - hurt} of {wounds} wounds)" if hurt else "")])
