"""A position set up by hand, on which the kernels run as plain Python with dice and choices handed in.

The table is 48 square, and positions are as in a file. Unless a test says otherwise, units are 2 across, every attack
wounds, and red starts every round.
"""

import math

import numpy as np

from sim.combat.range_bands import TICKS
from sim.dice.streams import trial_key
from sim.engine.state import NOBODY, START, Event
from sim.games.custom_table import GAME, turn
from sim.games.custom_table.enums import NO_ACTION, Counter, EventKind
from sim.games.custom_table.rules import activation, movement, shooting
from sim.games.custom_table.rules.attacks import NO_ATTACK
from sim.games.custom_table.state import Order, is_standing
from sim.jit import as_numpy, new
from sim.loading import pipeline
from sim.loading.key_paths import merged
from tests.support import ALWAYS

RED, BLUE = 0, 1
RIFLE, SWORD = {"range": 24}, {"range": 0}
TROOPS = {"points": 100, "models": 10, "move": 6, "diameter": 2, "weapons": {"rifle": RIFLE, "sword": SWORD}}
FAILS, PASSES = {"die": 6, "at_least": 7}, {"die": 6, "at_least": 1}
TERRAIN = {
    "hedge": {"cover": True},
    "mud": {"difficult": True},
    "mines": {"dangerous": True},
    "rock": {"impassable": True},
}


def at(x, y, left=None, **values):
    """A unit of TROOPS with these values changed, and with `left` of its models. An `x` of None gives it no place."""
    return x, y, left, values


def area(kind, x, y, radius=None, **keys):
    return {"type": kind, "position": [x, y]} | ({"radius": radius} if radius else {}) | keys


def scenario(red, blue, more=None, **rules):
    """`red` and `blue` hold their units by name."""
    data = {
        "format": 1,
        "game": "custom-table",
        "rules": {"attack": [ALWAYS], "turns": 4, "first": "red", "next_round": "same", "at_limit": "draw"} | rules,
        "terrain": TERRAIN,
        "units": {},
        "sides": {"red": {"units": {}}, "blue": {"units": {}}},
    }
    for side, units in (("red", red), ("blue", blue)):
        for name, (x, y, left, values) in units.items():
            keys = {"type": name, "position": None if x is None else [x, y], "models_left": left}
            data["units"][name] = TROOPS | values
            data["sides"][side]["units"][name] = {key: value for key, value in keys.items() if value}
    return merged(merged(GAME.defaults(), data), more or {})


def areas(*each):
    return {"table": {"areas": {f"area_{number}": one for number, one in enumerate(each)}}}


def problems(*arguments, **rules):
    """The errors and the warnings, each as a list of messages."""
    found = pipeline.check(GAME, scenario(*arguments, **rules))[1]
    return [str(each) for each in found if not each.warning], [str(each) for each in found if each.warning]


class Position:
    def __init__(self, *arguments, spec=None, **rules):
        if spec is None:
            spec, found = pipeline.check(GAME, scenario(*arguments, **rules))
            assert spec, found
        self.spec, self.match = spec, GAME.prepare(spec)
        self.ids = [unit.id for unit in self.match.schema.units]
        self.states, self.tallies = self.match.states(), self.match.no_tallies()
        self.battle, self.tables = self.states[START], self.match.tables(self.tallies, new(Event, 2000))
        turn.set_up(self.battle, self.tables)
        self.as_set_up = as_numpy(self.states).tobytes()

    def restart(self, trial):
        """Go back to the position as it was set up, with other dice to come."""
        as_numpy(self.states).view(np.uint8).data[:] = self.as_set_up
        self.battle.core.dice = trial_key(0, trial)
        return self

    def __getitem__(self, name):
        return self.battle.units[self.ids.index(name)]

    def call(self, kernel, *arguments):
        """Strings stand for units."""
        return kernel(self.battle, self.tables, *(self[each] if isinstance(each, str) else each for each in arguments))

    def where(self, name):
        return tuple(round(length, 3) for length in self.spec.table.position(self[name].x, self[name].y))

    def gap(self, one, other):
        return round(math.dist(self.where(one), self.where(other)) - self[one].radius - self[other].radius, 2)

    def stands(self, name):
        return is_standing(self.battle, self[name])

    def put(self, name, x, y):
        self.call(movement.place, name, *self.spec.table.centred((x, y)))

    def move(self, name, x, y, allowance=(6.0, 3.0)):
        self.call(movement.move_towards, name, *self.spec.table.centred((x, y)), allowance)
        return self.where(name)

    def aim(self, name, target, weapon_set=1):
        """The flags of the shot, or None if there is none."""
        table, flags = self.call(shooting.aim, name, target, weapon_set)
        return None if table == NO_ATTACK else flags

    def order(self, name, action=None, to=None, target=None):
        order = new(Order)[0]
        order.unit, order.target = self.ids.index(name), self.ids.index(target) if target else NOBODY
        order.action = list(self.spec.rules.actions).index(action) if action else NO_ACTION
        order.x, order.y = self.spec.table.centred(to or self.where(name))
        return order

    def act(self, *arguments, **keywords):
        """One activation, out of turn."""
        self.call(activation.activate, self.order(*arguments, **keywords))

    def play(self, *arguments, **keywords):
        """One activation in its turn, and all that follows until the next."""
        self.battle.options[0] = self.order(*arguments, **keywords)
        assert self.battle.sides[self.battle.core.side].waiting >> self.battle.options[0].unit & 1
        self.call(turn.play, 1)

    def idle(self, activations):
        """So many units do nothing. Returns their sides, as a string of r and b."""
        sides = ""
        for _ in range(activations):
            waiting = self.battle.sides[self.battle.core.side].waiting
            sides += "rb"[self.battle.core.side]
            self.play(self.ids[int(waiting).bit_length() - 1])
        return sides

    def next_round(self):
        self.call(turn.end_round)
        self.call(turn.begin_round)

    def events(self, *kinds):
        logged = (self.tables.log[index] for index in range(self.battle.core.logged))
        return [event for event in logged if event.kind in kinds]

    def strikes(self):
        """Who struck, and the wounds dealt."""
        return [(self.ids[event.unit], event.values[0]) for event in self.events(EventKind.STRIKE)]

    def allowed(self, kind):
        """The distance that the last such event was allowed."""
        return self.events(kind)[-1].values[3] / TICKS

    def count(self, counter: Counter, side):
        return self.tallies.counters[counter, side]
