"""A referee who follows a battle's log with a table of its own, and knows at each point which events may come next.

It takes only the dice and the players' choices from the log, and compares each snapshot with its own table.
"""

import math
from collections import Counter, defaultdict, deque

from sim.engine.state import NOBODY
from sim.engine.tallies import DRAWN
from sim.games.custom_table.enums import Ending
from sim.games.custom_table.enums import EventKind as Kind
from sim.games.custom_table.scenario.layouts import layouts_of
from tests.games.custom_table.measuring import SLACK
from tests.games.custom_table.referee_activation import ActivationReferee
from tests.support import SIGMAS


class Record:
    """What the referee has seen, over any number of battles."""

    def __init__(self):
        self.kinds, self.surprise, self.variance = Counter(), defaultdict(float), defaultdict(float)

    def roll(self, name, chance, times, tries=1):
        assert 0 < chance < 1 or times == chance * tries, name
        self.surprise[name] += times - tries * chance
        self.variance[name] += tries * chance * (1 - chance)

    def check_dice(self):
        for name, surprise in self.surprise.items():
            assert abs(surprise) <= SIGMAS * math.sqrt(self.variance[name]) + 1, name


class Referee(ActivationReferee):
    def __init__(self, spec, transcript, trial, record):
        self.layout_number = trial % len(layouts_of(spec))
        super().__init__(spec, layouts_of(spec)[self.layout_number], transcript.events, record)
        self.snapshots = deque(transcript.snapshots)
        self.holders, self.points = [NOBODY] * len(self.layout.objectives), [0, 0]
        self.rerolls, self.opener, self.finished_first = [side.rerolls for side in self.sides], None, None

    def follow(self):
        self.set_up()
        for number in range(self.rules.start_turn, self.rules.turns + 1):
            self.round = number
            self.begin_round()
            self.activations()
            self.end_round()
            if self.is_beaten(0) or self.is_beaten(1):
                break
        core = self.compare().core
        assert (core.winner, core.ending, core.turn) == (*self.verdict(), self.round)
        assert not self.log
        assert not self.snapshots

    def compare(self):
        self.check_places()
        battle = self.snapshots.popleft()
        for piece, unit in zip(self.pieces, battle.units, strict=False):
            theirs = unit.wounds_left, unit.models_left, unit.kills, unit.fate, unit.shaken, unit.engaged
            foes = sum(1 << foe.number for foe in piece.foes)
            assert theirs == (piece.wounds, piece.models, piece.kills, piece.fate, piece.shaken, foes), piece
            assert battle.sides[piece.side].standing >> piece.number & 1 == piece.stands
            assert not piece.stands or math.dist(piece.place, self.layout.position(unit.x, unit.y)) < SLACK
        assert [side.points for side in battle.sides] == self.points
        assert [each.holder for each in battle.objectives[: len(self.holders)]] == self.holders
        return battle

    def verdict(self):
        if beaten := {side for side in range(2) if self.is_beaten(side)}:
            ending = Ending.ROUTED if beaten & self.routed else Ending.WIPED_OUT
            return DRAWN if len(beaten) == 2 else 1 - beaten.pop(), ending
        scores = {"objectives": self.points, "losses": [-self.share_lost(0), -self.share_lost(1)], "draw": [0, 0]}
        first, second = scores[self.rules.at_limit]
        return DRAWN if first == second else int(second > first), Ending.TURN_LIMIT

    def set_up(self):
        self.take(Kind.LAYOUT, values=(self.layout_number,))
        for piece in [each for each in self.pieces if each.given_place or not self.value(self.rules.reserve, each)]:
            piece.place = self.end_of(self.take(Kind.DEPLOY, piece))
            if piece.given_place:
                assert math.dist(piece.place, piece.given_place) < SLACK
                self.lock(piece)
            else:
                from_edge = abs(piece.place[1] - piece.side * self.layout.depth) + piece.radius
                assert from_edge <= (self.layout.zone_depth or self.layout.depth / 4) + SLACK
        self.check_places()
        head_starts = {piece: self.value(self.rules.scout, piece) for piece in self.standing()}
        while self.comes(Kind.SCOUT):
            piece = self.pieces[self.log[0].unit]
            end = self.end_of(self.take(Kind.SCOUT, piece))
            assert math.dist(piece.place, end) <= head_starts.pop(piece) + SLACK
            self.check_path(piece, end)
            piece.place = end
            self.check_places()

    def begin_round(self):
        rules, is_first = self.rules, self.round == self.rules.start_turn
        if rules.activation == "bag":
            self.opener = None
        elif (rules.first if is_first else rules.next_round) == "roll":
            self.opener = self.roll_off()
        elif is_first or rules.next_round == "finished_first":
            self.opener = self.spec.side_names.index(rules.first) if is_first else self.finished_first
        self.routed, self.finished_first = set(), None
        for piece in self.pieces:
            piece.fatigued = piece.has_arrived = False
        if rules.morale and rules.morale.tested == "each_round":
            for piece in self.standing() if rules.morale.shaken_acts else ():
                self.recover(piece)
            for piece in self.standing():
                self.morale(piece)
        self.waiting = set(self.standing())
        self.arrivals({self.opener} if rules.activation == "sides" else {0, 1})

    def roll_off(self):
        winner, have_spent = self.take(Kind.INITIATIVE).side, set()
        while self.rerolls[1 - winner] and 1 - winner not in have_spent:
            have_spent.add(1 - winner)
            self.rerolls[1 - winner] -= 1
            assert self.take(Kind.REROLL).side == 1 - winner
            winner = self.take(Kind.INITIATIVE).side
        return winner

    def arrivals(self, sides):
        """The tables of these tests always have room."""
        due = {piece for side in sides for piece in self.in_reserve(side) if self.round >= self.rules.reserve_round}
        while due:
            event = self.take(Kind.ARRIVE)
            due.remove(piece := self.pieces[event.unit])
            piece.place, piece.has_arrived = self.end_of(event), True
            assert all(piece.gap(enemy) > self.rules.reserve_distance for enemy in self.standing(1 - piece.side))
            self.waiting.add(piece)

    def to_act(self, side):
        return sum(piece.stands and piece.side == side for piece in self.waiting)

    def activations(self):
        last, kind = None, self.rules.activation
        while not (self.is_beaten(0) or self.is_beaten(1)):
            if kind == "sides" and not self.to_act(self.opener):
                self.arrivals({1 - self.opener})
            counts = self.to_act(0), self.to_act(1)
            if self.finished_first is None and 0 in counts:
                self.finished_first = counts.index(0) if any(counts) else last
            if not any(counts):
                return
            last_side, last = last, self.compare().core.side
            if kind == "bag":
                self.record.roll("bag", counts[1] / sum(counts), last)
            else:
                side = self.opener if last_side is None or kind == "sides" else 1 - last_side
                assert last == (side if counts[side] else 1 - side), "out of turn"
            self.activation(last)

    def end_round(self):
        rule = self.rules.objectives
        for piece in self.standing() if self.rules.morale and self.rules.morale.tested == "end_of_round" else ():
            self.morale(piece)
        for number, objective in enumerate(self.layout.objectives.values()):
            claims, before = [self.claim(side, objective.position) for side in range(2)], self.holders[number]
            if any(claims) or not rule.sticky:
                self.holders[number] = NOBODY if claims[0] == claims[1] else claims.index(max(claims))
            if all(claims) or self.holders[number] != before:
                self.take(Kind.OBJECTIVE, values=(number, self.holders[number], all(claims)))
        if self.holders and self.round >= (self.rules.turns if rule.score == "end" else rule.from_round):
            for side in range(2):
                self.points[side] += self.holders.count(side)
                self.take(Kind.SCORE, values=(self.holders.count(side), self.points[side]))
