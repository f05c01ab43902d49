"""A position set up by hand, on which the kernels run as plain Python with the dice handed in.

The attacker's edge is the bottom one, and it is his turn 1. Nobody starts dug in, and the table is bare.
"""

import contextlib
import warnings
from collections import deque
from unittest import mock

import sim
from sim.engine.state import START, UNDECIDED, Event
from sim.games.flames_of_war import GAME, turn
from sim.games.flames_of_war.enums import Action, Ending, Status
from sim.games.flames_of_war.rules import line_of_sight, rolls, shooting
from sim.games.flames_of_war.rules.movement import carry_out_order
from sim.games.flames_of_war.rules.platoons import update_platoon
from sim.jit import new
from sim.tabletop.geometry import INF

ATTACKER, DEFENDER = 0, 1
OBJECTIVES = {"farm": (10, 40), "depot": (62, 40), "bridge": (36, 46)}
TEAMS = {
    "post": {"kind": "infantry", "move": 0},  # it can neither move nor fire
    "walker": {"kind": "infantry"},
    "hulk": {"kind": "tank", "move": 0, "armour": {"front": 6, "side": 3, "top": 1}},
}


def unit(teams, x, y, **keys):
    """`teams` is a unit of the roster, or words such as "3 rifle, bazooka" for a Confident Trained platoon."""
    return {"type": teams, "position": [x, y]} | keys


def scenario(attacker, defender, rules=None, areas=None, **settings):
    units, sides = dict(GAME.defaults()["units"]), {}
    for side, placed in (("attacker", attacker), ("defender", defender)):
        sides[side] = {"units": {}, "deployment_depth": 24}
        for name, given in placed.items():
            keys = dict(given)
            own = {key: keys.pop(key) for key in ("skill", "motivation", "headquarters", "massed") if key in keys}
            if keys["type"] not in units:
                words = (part.split() for part in keys["type"].split(","))
                teams = {word[-1]: int(word[0]) if len(word) > 1 else 1 for word in words}
                units[name], keys["type"] = {"skill": "trained", "motivation": "confident", "teams": teams} | own, name
            sides[side]["units"][name] = keys
    whole = {"units": units, "sides": sides, "table": {"areas": areas or {}}}
    whole |= {"rules": {"prepared_positions": False} | (rules or {})}
    whole |= {f"teams.{name}": team for name, team in TEAMS.items()}
    whole |= {f"objectives.{name}.position": list(position) for name, position in OBJECTIVES.items()}
    with warnings.catch_warnings(action="ignore", category=sim.InputWarning):
        return sim.load("flames-of-war", set=whole | {key.replace("__", "."): v for key, v in settings.items()})


def area(kind, x, y, width, depth):
    return {kind: {"type": kind, "position": [x, y], "size": [width, depth]}}


class Position:
    def __init__(self, attacker, defender, rules=None, areas=None, **settings):
        self.spec = scenario(attacker, defender, rules, areas, **settings).spec
        match = GAME.prepare(self.spec)
        self.schema, self.tallies = match.schema, match.no_tallies()
        self.battle, self.tables = match.states()[START], match.tables(self.tallies, new(Event, 500))
        turn.set_up(self.battle, self.tables)
        self.battle.core.turn += 1

    def __getitem__(self, name):
        """A platoon, or with a quote after its name its first observer."""
        number = [unit.id for unit in self.schema.units].index(name.rstrip("'"))
        groups = [group for group in self.battle.platoons[: self.battle.sides[1].end] if group.unit == number]
        return groups[name.count("'")]

    def teams(self, name):
        return list(self.battle.teams[self[name].first : self[name].end])

    def left(self, name):
        return len(self.teams(name))

    def status(self, name):
        return Status(self[name].status)

    def place(self, name):
        return tuple(round(part, 1) for part in self.spec.table.position(self[name].x, self[name].y))

    def mark(self, name, count=None, **flags):
        """Set flags of a platoon's last teams, or of them all."""
        for team in self.teams(name)[-count if count else 0 :]:
            for flag, value in flags.items():
                team[flag] = value
        update_platoon(self.battle, self[name])
        return self

    def counter(self, name, side):
        return self.tallies.counters[self.schema.counters.index(name), side]

    @property
    def result(self):
        core = self.battle.core
        return None if core.winner == UNDECIDED else (core.winner, Ending(core.ending).name.lower())

    def _narrations(self):
        return [GAME.narrate(self.spec, self.schema, event) for event in self.tables.log[: self.battle.core.logged]]

    def kinds(self):
        return [each.kind for each in self._narrations()]

    def texts(self, kind):
        return [each.text for each in self._narrations() if each.kind == kind]

    def facts(self, kind):
        """The facts of each event of a kind so far."""
        return [dict(each.facts) for each in self._narrations() if each.kind == kind]

    @contextlib.contextmanager
    def dice(self, faces):
        """Exactly these dice must be rolled, in this order. Spaces are for the reader."""
        waiting = deque(int(face) for face in faces.replace(" ", ""))

        def die(*_):
            assert waiting, "another die was rolled"
            return waiting.popleft()

        with mock.patch.object(rolls, "nth_die", die):
            yield
        assert not waiting, "some dice were not rolled"

    def do(self, kernel, *arguments, dice=""):
        """Call a kernel that takes the battle and the tables. Names stand for platoons."""
        with self.dice(dice):
            return kernel(self.battle, self.tables, *(self[a] if isinstance(a, str) else a for a in arguments))

    def start(self, side, number, dice=""):
        """Play a side's Starting step in a turn."""
        self.battle.core.side, self.battle.core.turn = side, number
        with self.dice(dice):
            turn.begin_turn(self.battle, self.tables, side)
            if self.result is None:
                turn.starting_step(self.battle, self.tables, side)
        return self

    def move(self, name, x, y, dice="", action=Action.MOVE, clears=False):
        order = self[name].order
        order.action, order.clears = action, clears
        order.x, order.y = self.spec.table.centred((x, y))
        order.face_x, order.face_y = order.x, order.y + 100
        self.do(carry_out_order, name, dice=dice)
        return self.place(name)

    def valid(self, name, target, vision=INF):
        return line_of_sight.find_valid_targets(self.battle, self[name], self[target], INF, vision)

    def fire(self, name, target, dice, on_the_move=False, main_guns=True):
        self.do(shooting.shoot, name, target, self.valid(name, target), on_the_move, main_guns, dice=dice)
        return self

    def volley(self, name, target, face=1, **keywords):
        """The dice and the hits, if every die shows one face. It changes nothing."""
        battle, before = self.battle, self.battle.copy()
        with mock.patch.object(rolls, "nth_die", return_value=face), mock.patch.object(shooting, "_hit"):
            arguments = self.valid(name, target), keywords.get("on_the_move", False), keywords.get("main_guns", True)
            shooting.shoot(battle, self.tables, self[name], self[target], *arguments)
        fired = self._narrations()[-1].facts if battle.core.logged > before.core.logged else {"dice": 0, "hits": 0}
        for field in battle.dtype.names:
            battle[field] = before[field]
        return fired["dice"], fired["hits"]

    def needs(self, name, target):
        """The score to hit, or 7 if there is none."""
        return next((face for face in range(1, 7) if self.volley(name, target, face)[1]), 7)
