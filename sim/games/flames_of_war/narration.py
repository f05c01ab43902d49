"""The log, in words."""

from typing import Any

from sim.engine.game import Narration
from sim.engine.state import Event
from sim.engine.tallies import Schema
from sim.games.flames_of_war.artillery import REPEAT
from sim.games.flames_of_war.scenario import Spec
from sim.games.flames_of_war.terms import AT_OBSERVER, BY_OBSERVER, TENTHS, Happening
from sim.words import counted

Told = tuple[str, dict[str, Any]]

_PLAIN = {
    Happening.TURN: "{side} begins its turn.",
    Happening.DAWN: "Dawn breaks.",
    Happening.PIN: "{unit} is pinned down.",
    Happening.WIPED_OUT: "{unit} is wiped out.",
    Happening.COMMANDER_LOST: "{side} loses its company commander.",
    Happening.TANK_TERROR: "{unit} dares not charge {target}.",
    Happening.CHARGE: "{unit} charges {target}.",
    Happening.COUNTERATTACK: "{unit} counterattacks.",
    Happening.WIN_ASSAULT: "{unit} wins the assault.",
}
_TESTS = {  # what a platoon does if it fails, and if it passes
    Happening.RALLY: ("fails to rally", "rallies"),
    Happening.DIG_IN: ("fails to dig in", "digs in"),
    Happening.MORALE: ("is below half strength, and breaks", "is below half strength, and fights on"),
    Happening.LONE_SURVIVOR: ("is down to one team, which flees", "is down to one team, which fights on"),
}
_PLACES = {
    Happening.AMBUSH: "springs its ambush at",
    Happening.ARRIVE: "arrives from reserve at",
    Happening.PIVOT: "turns to face",
}


def narrate(spec: Spec, schema: Schema, event: Event) -> Narration:
    kind, side = Happening(event.kind % BY_OBSERVER), schema.sides[event.side]
    unit = schema.name_of(event.unit) + "'s observer" * bool(event.kind & BY_OBSERVER)
    target = schema.name_of(event.target) + "'s observer" * bool(event.kind & AT_OBSERVER)
    first, second, third, fourth = (int(event.values[index]) for index in range(4))
    position = [round(part, 1) for part in spec.table.position(first / TENTHS, second / TENTHS)]
    at = f"[{position[0]:g}, {position[1]:g}]"
    told: Told
    match kind:
        case _ if kind in _PLAIN:
            told = _PLAIN[kind].format(side=side, unit=unit, target=target), {}
        case _ if kind in _TESTS:
            helped = ", after the commander's re-roll" * bool(second)
            told = f"{unit} {_TESTS[kind][first]}{helped}.", {"passed": bool(first)}
        case _ if kind in _PLACES:
            told = f"{unit} {_PLACES[kind]} {at}.", {"position": position}
        case Happening.OBSTACLE:
            obstacle = "minefield" if third else "wire"
            told = f"{side} lays {'a ' * third}{obstacle} at {at}.", {"obstacle": obstacle, "position": position}
        case Happening.TAKE_OBJECTIVE | Happening.REMOVE_OBJECTIVE | Happening.SNATCH:
            told = _objective(kind, side, list(spec.objectives)[first], bool(second))
        case Happening.COMPANY_MORALE:
            result = "holds" if first else "breaks" if second else "breaks for lack of a commander"
            told = f"The company of {side} is below half strength, and {result}.", {"passed": bool(first)}
        case Happening.WITHDRAW:
            told = _withdrawal(unit, first, bool(second), bool(third), fourth)
        case Happening.DELAY:
            counters = counted(first, "delay counter")
            text = f"{side} has {counted(second, 'platoon')}, withdraws none, and now has {counters}."
            told = text, {"delay_counters": first}
        case Happening.REMOUNT | Happening.FREE:
            verb, plight = ("remounts", "bailed out") if kind == Happening.REMOUNT else ("frees", "bogged down")
            told = f"{unit} {verb} {first} of {second} {plight}.", {"teams": first}
        case Happening.MOVE:
            told = _move(unit, at, position, bool(third), *divmod(fourth, 256))
        case Happening.GAP:
            told = f"{unit} {'lifts' if second else 'makes a gap in'} {'a minefield' if first else 'the wire'}.", {}
        case Happening.MINES:
            text = f"{unit} strikes mines, and takes {counted(first, 'hit')}" + f", losing {second}" * bool(second)
            told = f"{text}.", {"hits": first, "lost": second}
        case Happening.SHOOT | Happening.DEFENSIVE_FIRE | Happening.STRIKE:
            told = _attack(kind, unit, target, first, second, third, fourth)
        case Happening.BOMBARD:
            told = _bombardment(unit, target, first, second, third, fourth)
        case Happening.THROWN_BACK:
            told = f"{unit} {'is thrown back' if first else 'cannot get to grips, and falls back'}.", {}
        case _:
            losses = f", and loses {counted(first, 'team')}" * bool(first)
            told = f"{unit} breaks off{losses}.", {"lost": first}
    return Narration(kind.name.lower(), *told)


def _objective(kind: Happening, side: str, name: str, is_held: bool) -> Told:
    text = {
        Happening.TAKE_OBJECTIVE: f"{side} holds the objective {name}.",
        Happening.REMOVE_OBJECTIVE: f"{side} removes the objective {name}" + ", which the enemy holds" * is_held + ".",
        Happening.SNATCH: f"{side} would now have won by the objective {name}, but it is gone.",
    }[kind]
    return text, {"objective": name}


def _withdrawal(unit: str, teams: int, was_tested: bool, routs: bool, counters: int) -> Told:
    text = f"{unit} withdraws with {counted(teams, 'team')}"
    if was_tested:
        text += ", fails its Skill test and counts as destroyed" if routs else ", and passes its Skill test"
    text += f"; the side discards {counted(counters, 'delay counter')}" * bool(counters)
    return f"{text}.", {"models_left": teams, "tested": was_tested, "routed": routs}


def _move(unit: str, at: str, position: list[float], doubles: bool, bogged: int, stopped: int) -> Told:
    text = f"{unit} moves{' at the double' * doubles} to {at}"
    text += f"; obstacles stop {counted(stopped, 'team')}" * bool(stopped) + f"; {bogged} bogged down" * bool(bogged)
    return f"{text}.", {"position": position, "doubled": doubles}


def _attack(kind: Happening, unit: str, target: str, dice: int, hits: int, kills: int, bailed: int) -> Told:
    verb = {
        Happening.SHOOT: "fires at",
        Happening.DEFENSIVE_FIRE: "fires in defence at",
        Happening.STRIKE: "strikes at",
    }[kind]
    result = counted(hits, "hit") + f", destroying {kills}" * bool(kills) + f", bailing out {bailed}" * bool(bailed)
    text = f"{unit} {verb} {target} with {'1 die' if dice == 1 else f'{dice} dice'}: {result}."
    return text, {"dice": dice, "hits": hits, "kills": kills}


def _bombardment(unit: str, target: str, attempt: int, under: int, hits: int, kills: int) -> Told:
    facts = {"hits": hits, "kills": kills}
    if not attempt:
        return f"{unit} fails to range in on {target}.", facts
    how = "repeats its bombardment of" if attempt == REPEAT else f"ranges in at try {attempt} on"
    result = f"{counted(under, 'team')} under the template, {hits} hit" + f", destroying {kills}" * bool(kills)
    return f"{unit} {how} {target}: {result}.", facts
