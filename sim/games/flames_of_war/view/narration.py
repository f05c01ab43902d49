"""The log, in words."""

from typing import Any

from sim.engine.game import Narration
from sim.engine.state import Event
from sim.engine.tallies import Schema
from sim.games.flames_of_war.enums import IN_PLACE, TENTHS, EventKind, split_kind
from sim.games.flames_of_war.rules.artillery import REPEAT
from sim.games.flames_of_war.scenario.schema import Spec
from sim.words import counted, listed

Sentence = tuple[str, dict[str, Any]]

_PLAIN = {
    EventKind.TURN: "{side} begins its turn.",
    EventKind.DAWN: "Dawn breaks.",
    EventKind.PIN: "{unit} is pinned down.",
    EventKind.WIPED_OUT: "{unit} is wiped out.",
    EventKind.COMMANDER_LOST: "{side} loses its company commander.",
    EventKind.TANK_TERROR: "{unit} dares not charge {target}.",
    EventKind.CHARGE: "{unit} charges {target}.",
    EventKind.COUNTERATTACK: "{unit} counterattacks.",
    EventKind.WIN_ASSAULT: "{unit} wins the assault.",
}
_TESTS = {  # what a platoon does if it fails, and if it passes
    EventKind.RALLY: ("fails to rally", "rallies"),
    EventKind.DIG_IN: ("fails to dig in", "digs in"),
    EventKind.MORALE: ("is below half strength, and breaks", "is below half strength, and fights on"),
    EventKind.LONE_SURVIVOR: ("is down to one team, which flees", "is down to one team, which fights on"),
}
_FAILED_CHARGES = (  # by whether it had made contact, and then by whether it moves back
    ("cannot get to grips", "cannot get to grips, and falls back"),
    ("is stopped by the defenders' fire", "is thrown back"),
)
_PLACES = {
    EventKind.AMBUSH: "springs its ambush at",
    EventKind.ARRIVE: "arrives from reserve at",
    EventKind.PIVOT: "turns to face",
}


def narrate(spec: Spec, schema: Schema, event: Event) -> Narration:
    (kind, by_observer, at_observer), side = split_kind(event.kind), schema.sides[event.side]
    unit = schema.name_of(event.unit) + "'s observer" * bool(by_observer)
    target = schema.name_of(event.target) + "'s observer" * bool(at_observer)
    first, second, third, fourth = (int(event.values[index]) for index in range(4))
    position = [round(part, 1) for part in spec.table.position(first / TENTHS, second / TENTHS)]
    at = f"[{position[0]:g}, {position[1]:g}]"
    sentence: Sentence
    match kind:
        case _ if kind in _PLAIN:
            sentence = _PLAIN[kind].format(side=side, unit=unit, target=target), {}
        case _ if kind in _TESTS:
            helped = ", after the commander's re-roll" * bool(second)
            sentence = f"{unit} {_TESTS[kind][first]}{helped}.", {"passed": bool(first)}
        case _ if kind in _PLACES:
            sentence = f"{unit} {_PLACES[kind]} {at}.", {"position": position}
        case EventKind.OBSTACLE:
            obstacle = "minefield" if third else "wire"
            sentence = f"{side} lays {'a ' * third}{obstacle} at {at}.", {"obstacle": obstacle, "position": position}
        case EventKind.TAKE_OBJECTIVE | EventKind.REMOVE_OBJECTIVE | EventKind.SNATCH:
            sentence = _objective(kind, side, list(spec.objectives)[first], bool(second))
        case EventKind.COMPANY_MORALE:
            result = "holds" if first else "breaks" if second else "breaks for lack of a commander"
            sentence = f"The company of {side} is below half strength, and {result}.", {"passed": bool(first)}
        case EventKind.WITHDRAW:
            sentence = _withdrawal(unit, first, bool(second), bool(third), fourth)
        case EventKind.DELAY:
            counters = counted(first, "delay counter")
            text = f"{side} has {counted(second, 'platoon')}, withdraws none, and now has {counters}."
            sentence = text, {"delay_counters": first}
        case EventKind.REMOUNT | EventKind.FREE:
            verb, condition = ("remounts", "bailed out") if kind == EventKind.REMOUNT else ("frees", "bogged down")
            sentence = f"{unit} {verb} {first} of {second} {condition}.", {"teams": first}
        case EventKind.MOVE:
            sentence = _move(unit, at, position, third, *divmod(fourth, 256))
        case EventKind.GAP:
            sentence = f"{unit} {'lifts' if second else 'makes a gap in'} {'a minefield' if first else 'the wire'}.", {}
        case EventKind.MINES:
            text = f"{unit} strikes mines, and takes {counted(first, 'hit')}" + f", losing {second}" * bool(second)
            sentence = f"{text}.", {"hits": first, "lost": second}
        case EventKind.SHOOT | EventKind.DEFENSIVE_FIRE | EventKind.STRIKE:
            sentence = _attack(kind, unit, target, first, second, third, fourth)
        case EventKind.BOMBARD:
            sentence = _bombardment(unit, target, first, second, third, fourth)
        case EventKind.THROWN_BACK:
            sentence = f"{unit} {_FAILED_CHARGES[first][second]}.", {}
        case _:
            losses = f", and loses {counted(first, 'team')}" * bool(first)
            sentence = f"{unit} {'breaks off' if second else 'cannot get away'}{losses}.", {"lost": first}
    return Narration(kind.name.lower(), *sentence)


def _objective(kind: EventKind, side: str, name: str, is_held: bool) -> Sentence:
    text = {
        EventKind.TAKE_OBJECTIVE: f"{side} holds the objective {name}.",
        EventKind.REMOVE_OBJECTIVE: f"{side} removes the objective {name}" + ", which the enemy holds" * is_held + ".",
        EventKind.SNATCH: f"{side} would now have won by the objective {name}, but it is gone.",
    }[kind]
    return text, {"objective": name}


def _withdrawal(unit: str, teams: int, was_tested: bool, routs: bool, counters: int) -> Sentence:
    text = f"{unit} withdraws with {counted(teams, 'team')}"
    if was_tested:
        text += ", fails its Skill test and counts as destroyed" if routs else ", and passes its Skill test"
    text += f"; the side discards {counted(counters, 'delay counter')}" * bool(counters)
    return f"{text}.", {"models_left": teams, "tested": was_tested, "routed": routs}


def _move(unit: str, at: str, position: list[float], how: int, bogged: int, stopped: int) -> Sentence:
    doubles = bool(how % IN_PLACE)
    text = f"{unit} is held up at {at}" if how >= IN_PLACE else f"{unit} moves{' at the double' * doubles} to {at}"
    text += f"; obstacles stop {counted(stopped, 'team')}" * bool(stopped) + f"; {bogged} bogged down" * bool(bogged)
    return f"{text}.", {"position": position, "doubled": doubles}


def _attack(kind: EventKind, unit: str, target: str, dice: int, hits: int, kills: int, bailed: int) -> Sentence:
    verb = {
        EventKind.SHOOT: "fires at",
        EventKind.DEFENSIVE_FIRE: "fires in defence at",
        EventKind.STRIKE: "strikes at",
    }[kind]
    result = counted(hits, "hit") + _losses(kills, bailed)
    text = f"{unit} {verb} {target} with {'1 die' if dice == 1 else f'{dice} dice'}: {result}."
    return text, {"dice": dice, "hits": hits, "kills": kills}


def _losses(kills: int, bailed: int, who: str = "the target") -> str:
    effects = [f"loses {counted(kills, 'team')}"] * (kills > 0) + [f"has {bailed} bailed out"] * (bailed > 0)
    return f"; {who} {listed(effects)}" if effects else ""


def _bombardment(unit: str, target: str, attempt: int, under: int, hits: int, kills: int) -> Sentence:
    facts = {"hits": hits, "kills": kills}
    if not attempt:
        return f"{unit} fails to range in on {target}.", facts
    how = "repeats its bombardment of" if attempt == REPEAT else f"ranges in at try {attempt} on"
    result = f"{counted(under, 'team')} under the template, {hits} hit" + _losses(kills, 0, "the enemy")
    return f"{unit} {how} {target}: {result}.", facts
