from typing import Annotated

from sim.dice.streams import derive, die
from sim.dice.tables import Shelf
from sim.engine.kernels import Kernels
from sim.engine.loop import battle_loop
from sim.engine.match import Match
from sim.engine.players import pick_any, plays_at_random
from sim.engine.recording import count, end_battle, note, tally_kills, tally_unit, track
from sim.engine.state import NOBODY, State
from sim.engine.tallies import CASUALTIES, DRAWN, SURVIVORS, Fate, Schema, UnitEntry, standard_series
from sim.jit import Array, Int, Record, entry, kernel, new
from volley import MOST_UNITS, models_of

ENDINGS, (WIPED_OUT, TURN_LIMIT) = ("wiped_out", "turn_limit"), range(2)
COUNTERS, WASTED_HITS = ("wasted_hits",), 0
TARGETS, (FIRST, LARGEST, DEADLIEST) = ("first", "largest", "deadliest"), range(3)


class Unit(Record):
    side: Int
    hit: Int
    models: Int
    losses: Int


class Battle(State):
    last_turn: Int
    opener: Int
    targeting: Annotated[Array[Int], 2]
    units: Annotated[Array[Unit], 2 * MOST_UNITS]  # those not in use have no models
    unit_count: Int


@kernel
def strength(battle, side):
    """The models that a side has left, and those that it has lost."""
    left = lost = 0
    for index in range(battle.unit_count):
        unit = battle.units[index]
        if unit.side == side:
            left, lost = left + unit.models, lost + unit.losses
    return left, lost


@kernel
def report(battle, tables, side):
    left, lost = strength(battle, side)
    track(battle.core, tables, CASUALTIES, side, lost)
    track(battle.core, tables, SURVIVORS, side, left)


@kernel
def is_target(battle, index):
    return battle.units[index].side != battle.core.side and battle.units[index].models > 0


@kernel
def shortlist(battle, tables):
    """The player's own choice, and then every target."""
    options = 1
    for index in range(battle.unit_count):
        options += is_target(battle, index)
    return options


@kernel
def chosen_target(battle, tables, option):
    core = battle.core
    if option == 0 and plays_at_random(core, core.side):
        option = 1 + pick_any(core, shortlist(battle, tables) - 1)
    best, most, number = NOBODY, -1, 0
    for index in range(battle.unit_count):
        if is_target(battle, index):
            number += 1
            if number == option:
                return index
            unit = battle.units[index]
            appeal = (0, unit.models, 7 - unit.hit)[battle.targeting[core.side]]
            if appeal > most:
                best, most = index, appeal
    return best


@kernel
def fire(battle, tables, target):
    core, victim, before = battle.core, battle.units[target], battle.units[target].models
    for index in range(battle.unit_count):
        unit, key = battle.units[index], derive(derive(core.dice, core.turn), index)
        if unit.side == core.side:
            hits = 0
            for model in range(unit.models):
                hits += die(derive(key, model), 6) >= unit.hit
            kills = min(hits, victim.models)
            victim.models, victim.losses = victim.models - kills, victim.losses + kills
            tally_kills(core, tables, index, kills)
            count(core, tables, WASTED_HITS, core.side, hits - kills)
    note(core, tables, 0, core.side, NOBODY, target, (before - victim.models, 0, 0, 0))
    report(battle, tables, victim.side)


@kernel
def set_up(battle, tables):
    core, first_turn = battle.core, battle.core.turn
    core.side = battle.opener = die(derive(core.dice, 0), 2) - 1
    core.turn = 0  # what is tracked in turn 0 is the start
    for side in range(2):
        report(battle, tables, side)
    core.turn = first_turn


@kernel
def play(battle, tables, option):
    core = battle.core
    fire(battle, tables, chosen_target(battle, tables, option))
    if strength(battle, 1 - core.side)[0] == 0:
        end_battle(core, core.side, WIPED_OUT)
    elif core.side != battle.opener and core.turn == battle.last_turn:
        end_battle(core, DRAWN, TURN_LIMIT)
    else:
        core.turn += core.side != battle.opener
        core.side = 1 - core.side


@kernel
def redeal(battle, tables, side):
    """Nothing is hidden in this game."""


@kernel
def value(battle, tables, side):
    ours, theirs = strength(battle, side)[0], strength(battle, 1 - side)[0]
    return ours / (ours + theirs)


@kernel
def finish(battle, tables):
    for index in range(battle.unit_count):
        unit = battle.units[index]
        fate = Fate.SURVIVED if unit.models else Fate.DESTROYED
        tally_unit(battle.core, tables, index, fate.value, unit.losses, unit.models, 1)


KERNELS = Kernels(set_up, shortlist, play, redeal, value, finish, rollouts=64, horizon=12)
_play_trials = battle_loop(KERNELS)


@entry
def play_trials(states, tables, trials):
    _play_trials(states, tables, trials)


def prepare(spec):
    start, entries = new(Battle), []
    battle = start[0]
    for unit, record in zip(spec.fielded(), battle.units, strict=False):
        record.side, record.hit, record.models = unit.side, spec.units[unit.type].hit, models_of(spec, unit)
        entries.append(UnitEntry(unit.side, unit.id, unit.type, models_of(spec, unit)))
    battle.unit_count, battle.core.turn, battle.last_turn = len(entries), spec.rules.start_turn, spec.rules.turns
    battle.targeting = [TARGETS.index(side.tactics.target) for side in spec.sides.values()]
    units, turns = tuple(entries), (spec.rules.start_turn, spec.rules.turns)
    schema = Schema(spec.side_names, *turns, ENDINGS, COUNTERS, standard_series(units), units)
    return Match(play_trials, spec, schema, start, Shelf().words())
