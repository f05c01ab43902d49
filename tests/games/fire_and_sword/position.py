"""A position set up by hand, on which the kernels run as plain Python with the dice handed in.

Red is at the bottom of a table of 100 by 100 cm, and has the initiative. Neither side spends a point unasked.
"""

import contextlib
from unittest import mock

import pytest

from sim.engine.state import START, Event
from sim.games.fire_and_sword import GAME, turn
from sim.games.fire_and_sword.enums import Counter, FireMode, Modifier, Order, Step
from sim.games.fire_and_sword.rules import (
    arcs_and_targets,
    fire_modes,
    fire_modifiers,
    movement,
    order_points,
    rolls,
    shooting,
    special_manoeuvres,
)
from sim.jit import new
from sim.loading import pipeline
from sim.loading.key_paths import merged
from sim.tabletop.blocks import bearing


def at(kind, x, y, **values):
    return {"type": kind, "position": [x, y]} | values


def area(kind, x, y, width, depth):
    return {"type": kind, "position": [x, y], "size": [width, depth]}


def near(*values):
    return pytest.approx(values, abs=0.01)


@contextlib.contextmanager
def dice(*faces):
    """All of them must be rolled, and no more. An attack rolls its hits, and then a save for each hit."""

    def one_by_one(words, key, count, needed):
        return sum(die() <= needed for _ in range(count))

    with (
        mock.patch.object(rolls, "nth_die", side_effect=faces) as die,
        mock.patch.object(rolls, "count_passes", one_by_one),
    ):
        yield
    assert die.call_count == len(faces)


class Position:
    """Units are its attributes, by their ids. A side that is given none has pikemen in a far corner."""

    def __init__(self, red=None, blue=None, areas=(), more=None, **rules):
        red, blue = red or {"red": at("pikemen", 96, 4)}, blue or {"blue": at("pikemen", 96, 96)}
        sides = {name: {"units": u, "tactics": {"keep_for": "nothing"}} for name, u in (("red", red), ("blue", blue))}
        table = {"areas": {f"area_{number}": each for number, each in enumerate(areas)}}
        data = {"format": 1, "game": GAME.name, "rules": rules, "table": table, "sides": sides}
        self.spec, problems = pipeline.check(GAME, merged(merged(GAME.defaults(), data), more or {}))
        assert self.spec, problems
        self.match = GAME.prepare(self.spec)
        self.tallies = self.match.no_tallies()
        self.battle, self.tables = self.match.states()[START], self.match.tables(self.tallies, new(Event, 500))
        self.ids = [unit.id for unit in self.match.schema.units]
        self.do(turn.set_up)
        self.battle.core.turn = self.spec.rules.start_turn
        self.new_turn()

    def __getattr__(self, name):
        return self.battle.units[self.ids.index(name)]

    def new_turn(self):
        for name in self.ids:
            movement.reset_turn_flags(getattr(self, name))
            movement.begin_move(getattr(self, name))

    def do(self, kernel, *arguments):
        return kernel(self.battle, self.tables, *arguments)

    def where(self, unit):
        return self.spec.table.position(unit.at.x, unit.at.y)

    def facing(self, unit):
        return bearing(unit.at.dx, unit.at.dy)

    def points(self, side=0):
        ours = self.battle.sides[side]
        return [ours.officers[place].points for place in range(ours.officer_count)]

    def counted(self, counter, side=0):
        return self.tallies.counters[Counter[counter.upper()], side]

    def events(self, kind):
        log = (self.tables.log[index] for index in range(self.battle.core.logged))
        told = (GAME.narrate(self.spec, self.match.schema, event) for event in log)
        return [each.facts for each in told if each.kind == kind]

    def order(self, unit, order, officer=0):
        is_given = self.do(order_points.give_order, officer, unit, Order[order.upper()].value)
        movement.begin_move(unit)
        return is_given

    def advance(self, unit, distance, through=False):
        """How far it went."""
        before = self.where(unit)
        self.do(movement.advance, unit, float(distance), through)
        return round(abs(complex(*self.where(unit)) - complex(*before)), 3)

    def drill(self, unit, kind, number=0, facing=(0.0, 1.0)):
        return self.do(
            special_manoeuvres.manoeuvre, unit, special_manoeuvres.ManoeuvreAction(kind.value, number, *facing)
        )

    def aim(self, unit):
        return arcs_and_targets.nearest_aim(self.battle, unit, fire_modes.reach_of(unit))

    def target(self, unit):
        aim = self.aim(unit)
        return self.ids[aim.target] if aim.target >= 0 else None

    def volley(self, unit, mode=FireMode.ONE_RANK, step=Step.MOVING_FIRE):
        """The dice, Skill and modifiers of a shot at the nearest enemy; None if it cannot be fired in that way."""
        aim = self.aim(unit)
        if aim.target < 0 or not fire_modes.may_use(self.battle, unit, aim, mode.value, step):
            return None
        volley = fire_modifiers.volley_of(self.battle, unit, aim, mode.value, step)
        return volley.dice, volley.skill, {each.name.lower() for each in Modifier if volley.modifiers & each}

    def steps(self, unit):
        """Those in which it could fire as things stand, from 1."""
        return [step + 1 for step in Step if fire_modes.may_fire(self.battle, unit, step)]

    def fire(self, step):
        self.do(shooting.exchange_fire, step)
        self.do(turn.apply_losses_and_routs)
