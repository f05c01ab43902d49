"""The referee's part for the expansions. It notes what a rule makes due, and objects if the log passes that by."""

from collections import Counter

from sim.dice.rolls import FACE_BITS
from sim.games.memoir44.enums import EventKind, Face
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.hexes import POSITION_OF
from tests.games.memoir44.referee_board import HALTS, RefereeBoard, gap

# What may come between a step and the roll that it makes due
ON_THE_WAY = {"OBJECTIVE", "HAZARD", "CLEAR_WIRE", "LOSE_CARD", "DRAW", "SHUFFLE", "MINES", "LIFT_MINES", "DESTROYED"}
ON_THE_WAY |= {"REGAIN_CARD"}


def faces(roll):
    return Counter({face.name.lower(): roll >> FACE_BITS * face & 255 for face in Face})


class ExpansionReferee(RefereeBoard):
    def reset(self):
        super().reset()
        self.visibility, self.has_rolled_light = self.spec.rules.visibility, False
        self.tokens, self.strengths = Counter(self.spec.rules.mines), {}
        self.chosen, self.lost, self.has_lost = [None, None], [0, 0], [False, False]
        self.on_ice = self.in_mines = self.strikes_back = self.loses_card = self.reroll = None
        self.blocked, self.taken = 0, []

    def check_debts(self, kind):
        assert (kind == EventKind.REROLL) == bool(self.reroll)
        assert kind.name in ON_THE_WAY or not (self.on_ice or self.in_mines)
        assert kind.name in ("RETREAT", "STRIKE_BACK", "REROLL") or not self.strikes_back
        assert kind.name in ("OBJECTIVE", "LOSE_CARD") or self.loses_card is None
        self.blocked *= kind.name in ON_THE_WAY

    def check_card(self, side, card):
        rules, name = self.spec.rules, self.spec.side_names[side]
        is_changing = self.visibility != {"dawn": 6, "dusk": 1}.get(rules.light, self.visibility)
        assert self.has_rolled_light or not (is_changing and name == rules.light_side)
        self.has_rolled_light = False
        if self.spec.sides[name].commissar and self.hand > 1:
            assert self.chosen[side] is not None or self.has_lost[side] or self.spec.sides[name].starting_cards == 1
            assert self.chosen[side] in (card, None) or card <= Card.RECON_RIGHT or card == Card.COUNTER_ATTACK
        if self.chosen[side] == card:
            self.chosen[side] = None

    def check_attack(self, piece, target):
        away, is_in_wadi = gap(piece.at, target.at), ["wadi" in self.land[each.at] for each in (piece, target)]
        assert self.visibility == 6 or away <= self.visibility
        assert away == 1 or piece.arm == "artillery" or is_in_wadi[0] == is_in_wadi[1]
        assert not (piece.is_engineer and self.is_mined(piece) and not piece.attacks)

    def check_hits(self, piece, rolled, taken):
        if "tiger" in piece.type and rolled:
            self.reroll = piece, rolled, taken, piece.figures
        else:
            assert taken == min(rolled, piece.figures)

    def on_reroll(self, side, piece, roll, *_):
        roll, had = faces(roll), self.reroll[-1]
        assert self.reroll == (piece, roll.total(), min(roll["grenade"], had), had)
        self.reroll = None

    @staticmethod
    def has_stars(piece, target, moved):
        is_ready = not moved or "early" in piece.type or "heavy" in piece.type
        return piece.is_sniper or ("anti_tank" in piece.type and target.arm == "armor" and is_ready)

    @staticmethod
    def hits_on(piece, roll):
        return roll["grenade"] + roll[piece.arm] * (not piece.is_sniper)

    def is_mined(self, piece):
        return "mines" in self.land[piece.at] and self.mined_by[piece.at] != self.spec.side_names[piece.side]

    def cross(self, piece):
        if "frozen_river" in self.land[piece.at] and self.spec.terrain["frozen_river"].hazard_dice:
            self.on_ice = piece

    def arrive(self, piece, is_raid, may_battle):
        self.cross(piece)
        if self.is_mined(piece) and piece.is_engineer and may_battle:
            self.in_mines = piece, "lift"
        elif self.is_mined(piece) and not is_raid:
            self.in_mines = piece, "roll"

    def advance(self, piece, there):
        piece.is_bogged = piece.arm == "armor" and "marsh" in self.land[piece.at] | self.land[there]
        self.put(piece, there)
        is_raid = self.card == "BEHIND_ENEMY_LINES"
        piece.moved, piece.is_halted = piece.moved + 1, bool(self.land[there] & HALTS) and not is_raid
        self.arrive(piece, is_raid, False)

    def owe_strike_back(self, piece, target):
        land = self.land[target.at]
        may_fight = "ocean" not in land and not (target.arm == "armor" and "trench" in land)
        may_fight &= not (target.is_sniper and piece.arm == "armor")
        if target.army.strike_back and may_fight and gap(piece.at, target.at) == 1:
            is_likely = target.figures == 1 or (target.figures and self.flags)  # its retreat will tell
            self.strikes_back = (target, piece) if is_likely else None

    def owe_card(self, side, least):
        hand = self.spec.sides[self.spec.side_names[side]].cards - self.lost[side]
        if least and hand > least and self.hands[side].total() > 1:
            self.loses_card = side

    def on_hazard(self, side, piece, roll, hits, left, cell):
        roll, at = faces(roll), POSITION_OF[cell]
        assert ("frozen_river" in self.land[at], roll.total()) == (True, 2)
        assert (hits, left) == (min(roll["star"], had := piece.figures + self.blocked), had - hits)
        self.blocked = min(self.blocked, left)
        piece.figures = left - self.blocked
        if at == piece.at or not left:
            self.on_ice = None
        if not left:
            self.in_mines = None
            self.put(piece, at)

    def on_mines(self, side, piece, roll, hits, left, cell):
        roll, at = faces(roll), POSITION_OF[cell]
        assert (self.in_mines, piece.at) == ((piece, "roll"), at)
        if at not in self.strengths:
            assert self.tokens[roll.total()] > 0
            self.tokens = self.tokens - Counter([roll.total()]) or Counter(self.spec.rules.mines)
        assert self.strengths.setdefault(at, roll.total()) == roll.total()
        self.check_hits(piece, self.hits_on(piece, roll), hits)
        piece.figures, self.in_mines = piece.figures - hits, None
        if not roll.total():
            self.land[at].remove("mines")

    def on_lift_mines(self, side, piece, *_):
        assert self.in_mines in ((piece, "lift"), None)
        assert (piece.is_engineer, self.is_mined(piece), self.may_battle(piece)) == (True, True, True)
        self.land[piece.at].remove("mines")
        piece.attacks, self.in_mines = piece.attacks + 1, None

    def on_strike_back(self, side, piece, target, roll, hits, *_):
        assert (self.strikes_back, piece.figures) == ((piece, target), 1)
        self.strikes_back = None
        self.hit(side, target, roll, hits, 1, self.has_stars(piece, target, 0))
        target.is_marked |= "big_guns" in piece.type and hits > 0

    def on_overrun_move(self, side, piece, start, end, *_):
        there = POSITION_OF[end]
        assert (piece.army.overrun_move, piece.may_overrun, piece.attacks, self.advanced) == (True, True, 1, piece)
        assert (gap(piece.at, there), self.may_step(piece, piece.at, there)) == (1, True)
        assert not self.must_stop(piece, piece.at)
        assert "hedgerow" not in self.land[there] or self.card == "BEHIND_ENEMY_LINES"
        self.advance(piece, there)

    def on_visibility(self, side, roll, visibility, *_):
        rules, roll = self.spec.rules, faces(roll)
        assert (self.spec.side_names[side], roll.total(), self.has_rolled_light) == (rules.light_side, 4, False)
        change = {"dawn": 1, "dusk": -1}[rules.light] * roll["star"]
        assert visibility == min(max(self.visibility + change, 1), 6)
        self.visibility, self.has_rolled_light = visibility, True

    def on_commissar(self, side, card, *_):
        assert (self.chosen[side], self.hands[side][card] > 0) == (None, True)
        self.chosen[side] = card

    def on_lose_card(self, side, card, *_):
        """For a unit, or else for a headquarters."""
        assert self.hands[side][card] > (self.chosen[side] == card)
        if self.loses_card is None:
            assert self.spec.board.hexes[f"{self.spec.side_names[side]}_hq"]
            self.taken.append(side)
        self.on_discard(side, card)
        self.lost[side] += 1
        self.has_lost[side], self.loses_card = True, None

    def on_regain_card(self, side, cell, *_):
        assert f"{self.spec.side_names[side]}_hq" in self.land[POSITION_OF[cell]]
        self.taken.remove(side)
        self.lost[side] -= 1
