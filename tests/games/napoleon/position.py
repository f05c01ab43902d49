"""A position set up by hand, on which the kernels run as plain Python with dice and choices handed in.

The French are at the bottom of a table 200 square. The rest of what a command requires waits far off at each edge.
"""

import contextlib
from collections import deque
from unittest import mock

from sim.engine.state import NOBODY, START, Event
from sim.games.napoleon import GAME, turn
from sim.games.napoleon.ai import heuristic
from sim.games.napoleon.enums import ActionKind, Counter, Phase
from sim.games.napoleon.rules import casualties, double_actions, morale, movement, rolls, shooting
from sim.jit import new
from sim.loading import pipeline
from sim.loading.key_paths import merged
from sim.tabletop.geometry import block_of, direction, faced, gap

FRENCH, AUSTRIAN = 0, 1
MOVEMENT, SHOOTING, CLOSE_COMBAT = Phase
RESERVE = {"line_infantry": 3, "hussars": 3, "gun": 3}


def at(kind, x, y, men=None, **keys):
    """A placed unit. A `kind` of "line" is line infantry."""
    unit = {"type": "line_infantry" if kind == "line" else kind, "position": [x, y]} | keys
    return unit | ({"models_left": men} if men else {})


def side(command="none", **units):
    return {"command": command, "units": units, "army": RESERVE if command != "none" or not units else {}}


def scenario(french, austrian, more=None, **rules):
    data = {
        "format": 1,
        "game": "napoleon",
        "rules": rules,
        "table": {"width": 200, "depth": 200},
        "sides": {"french": french, "austrian": austrian},
    }
    return merged(merged(GAME.defaults(), data), more or {})


class Position:
    def __init__(self, *arguments, **rules):
        self.spec, problems = pipeline.check(GAME, scenario(*arguments, **rules))
        assert self.spec, problems
        self.match = GAME.prepare(self.spec)
        self.battle, self.tallies = self.match.states()[START], self.match.no_tallies()
        self.tables = self.match.tables(self.tallies, new(Event, 2000))
        self.ids = [unit.id for unit in self.match.schema.units]
        turn.set_up(self.battle, self.tables)
        turn.begin_round(self.battle)

    def __getitem__(self, name):
        """The French unit of that id, if both sides have one."""
        return self.battle.units[self.ids.index(name)]

    def men(self, *names):
        return [self[name].men for name in names]

    def gap(self, one, other):
        return gap(block_of(self[one].at), block_of(self[other].at))

    def counted(self, counter):
        return self.tallies.counters[Counter[counter.upper()]].tolist()

    def uses(self, side):
        """The double actions left to its infantry, cavalry and artillery."""
        return self.battle.sides[side].double_actions[:3].tolist()

    def log(self):
        events = self.tables.log[: self.battle.core.logged]
        return [GAME.narrate(self.spec, self.match.schema, event) for event in events]

    def call(self, kernel, *arguments, dice=()):
        """Units go by their ids. The kernel must roll all of the dice, and no more."""
        with rolling(dice):
            return kernel(self.battle, self.tables, *(self[a] if isinstance(a, str) else a for a in arguments))

    def kill(self, name, dead):
        self.call(casualties.kill, self.battle.units[0], name, dead)

    def go(self, name, ux, uy, distance=1000.0):
        """Move a unit as far as it may in a direction, without turning. False if the rules refuse."""
        unit = self[name]
        is_legal = movement.try_move(self.battle, unit, block_of(unit.at), ux, uy, 0.0, float(distance))
        return self._apply(unit, is_legal)

    def meet(self, name, other):
        """Move a unit into contact with another. False if the rules refuse."""
        unit, goal = self[name], self[other]
        ux, uy, _ = direction(goal.at.x - unit.at.x, goal.at.y - unit.at.y)
        turned = faced(block_of(unit.at), ux, uy) if goal.side != unit.side else block_of(unit.at)
        return self._apply(unit, movement.try_contact(self.battle, unit, turned, ux, uy, goal))

    def change_formation(self, name):
        return self._apply(self[name], movement.try_formation_change(self.battle, self[name]))

    def stay(self, name):
        self.battle.action.kind = ActionKind.NOTHING
        self._apply(self[name], True)

    def _apply(self, unit, is_legal):
        if is_legal:
            self.battle.phase, self.battle.action.partner = MOVEMENT, NOBODY
            turn.apply_action(self.battle, self.tables, unit, False)
        return is_legal

    def play(self, french, austrian, dice=(), initiative=FRENCH):
        """A movement phase in which each side steps aside with the units named, by an order where one has a "!".

        An order that the rules do not allow is passed over. It gives the units that did move, in turn.
        """
        scripts, done = (deque(french.split()), deque(austrian.split())), len(self.log())

        def choose_action(battle, tables, side, is_ordered, first):
            script = scripts[side]
            while script and not is_ordered and (script[0][-1] == "!" or self[script[0]].has_acted):
                script.popleft()
            if not script or (script[0][-1] == "!") != is_ordered:
                return False
            unit = self[script.popleft().rstrip("!")]
            battle.action.unit, battle.action.partner = unit.number, NOBODY
            if is_ordered and not double_actions.may_be_ordered(battle, unit, first):
                return False
            return movement.try_move(battle, unit, block_of(unit.at), 1.0, 0.0, 0.0, 0.1)

        self.battle.initiative = initiative
        with mock.patch.object(heuristic, "choose_action", choose_action):
            self.call(turn.play_phase, MOVEMENT, dice=dice)
        events = zip(self.tables.log[done:], self.log()[done:], strict=False)
        return " ".join(self.ids[event.unit] for event, told in events if told.kind == "move")


@contextlib.contextmanager
def rolling(dice):
    left = deque(map(int, dice.split()) if isinstance(dice, str) else dice)

    def roll(key):
        return left.popleft()

    with contextlib.ExitStack() as stack:
        for module in rolls, shooting, morale:
            stack.enter_context(mock.patch.object(module, "d6", roll))
        stack.enter_context(mock.patch("sim.dice.rolls.pick", lambda key, sides: roll(key) - 1))
        yield
    assert not left, "some dice were not rolled"
