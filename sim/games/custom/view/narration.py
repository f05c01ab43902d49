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
            deed = f"advances {_length(moved)}, {place}" if moved else f"stays {_length(gap)} from {target}"
            text, facts = f"{unit} {deed}.", {"moved": moved, "range": gap}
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
    harm = [f"takes {counted(taken, 'wound')}"] * (wounds > 1) + [f"loses {counted(kills, 'model')}"] * (kills > 0)
    rest = f"has {left} left" + f" (one on {wounds - hurt} of {wounds} wounds)" * (hurt > 0) if left else "is destroyed"
    return f"the target {', '.join(harm)}, and {rest}"
