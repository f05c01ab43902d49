"""The part of the referee that follows one activation: the move, the shot, the charge, the melee and morale."""

import math
from collections import deque

from sim.combat.range_bands import TICKS
from sim.engine.tallies import Fate
from sim.games.custom_table.enums import NO_ACTION, Flag
from sim.games.custom_table.enums import EventKind as Kind
from tests.games.custom_table.measuring import SLACK, chance_to_fail, results
from tests.games.custom_table.referee_table import RefereeTable


class ActivationReferee(RefereeTable):
    def __init__(self, spec, layout, events, record):
        super().__init__(spec, layout)
        self.log, self.record, self.sides = deque(events), record, list(spec.sides.values())
        self.round, self.waiting, self.routed = 0, set(), set()

    def comes(self, *kinds):
        return bool(self.log) and self.log[0].kind in kinds

    def take(self, kind, piece=None, target=None, values=()):
        assert self.comes(kind), f"expected {kind.name}, found {self.log and Kind(self.log[0].kind).name}"
        event = self.log.popleft()
        assert event.turn == self.round or kind == Kind.SCOUT
        assert piece is None or (event.unit, event.side) == (piece.number, piece.side)
        assert target is None or event.target == target.number
        assert tuple(event.values[: len(values)]) == values, kind.name
        self.record.kinds[kind] += 1
        return event

    def end_of(self, event):
        return self.layout.width / 2 + event.values[1] / TICKS, self.layout.depth / 2 + event.values[2] / TICKS

    def must_recover(self, piece):
        return piece.shaken and not self.rules.morale.shaken_acts

    def activation(self, side):
        event = self.take(Kind.ACTIVATE)
        self.waiting.remove(piece := self.pieces[event.unit])
        assert (piece.side, piece.stands) == (side, True)
        action = None if event.values[0] == NO_ACTION else list(self.rules.actions.values())[event.values[0]]
        piece.has_struck_back, piece.recovers = False, piece.shaken
        if self.must_recover(piece):
            assert not action, "a shaken unit acts"
            self.recover(piece)
            return
        if action:
            assert self.value(action.when, piece)
            assert action.falls_back == bool(piece.foes)
            if self.comes(Kind.MOVE):
                assert self.rules.reserve_moves or not piece.has_arrived
                self.move(self.take(Kind.MOVE, piece), action.move)
        if piece.foes:
            first = self.log[0]
            (enemy,) = {self.pieces[first.unit], self.pieces[first.target]} - {piece}
            assert enemy in piece.foes
            self.melee(piece, enemy, False)
        elif action and piece.stands and not self.must_recover(piece):
            self.shooting(piece, action)
            self.charge(piece, action)
        if piece.recovers and piece.stands and self.rules.morale.tested != "each_round":
            self.recover(piece)

    def allowances(self, piece, formula, is_slowed):
        rolls = results(formula, unit=self.unit(piece))
        return [min(roll, self.value(self.rules.difficult, piece, move=roll)) for roll in rolls] if is_slowed else rolls

    def move(self, event, formula, target=None):
        piece, end, allowed = self.pieces[event.unit], self.end_of(event), event.values[3] / TICKS
        is_slowed, is_risky = self.touches("difficult", piece, end), self.touches("dangerous", piece, end)
        assert allowed in self.allowances(piece, formula, is_slowed and target), "not a distance that it could roll"
        if is_slowed and not target:
            allowed = min(allowed, self.value(self.rules.difficult, piece, move=allowed))
        assert abs(math.dist(piece.place, end) - event.values[0] / TICKS) < SLACK
        assert math.dist(piece.place, end) <= allowed + 2 * SLACK, "too far"
        self.check_path(piece, end, target)
        self.release(piece)
        piece.place = end
        if is_risky:
            event, chance = self.take(Kind.DANGER, piece), chance_to_fail(self.rules.dangerous, unit=self.unit(piece))
            assert event.values[0] <= piece.models
            self.record.roll("dangerous ground", chance, event.values[0], piece.models)
            self.wound(piece, event)
            self.after_attack(piece)

    def wound(self, piece, event):
        before, piece.wounds = piece.models, piece.wounds - event.values[0]
        assert piece.wounds >= 0
        assert tuple(event.values[1:3]) == (before - piece.models, piece.models)
        if not piece.wounds:
            self.remove(piece, Fate.DESTROYED)
        return before - piece.models

    def attack(self, kind, piece, target, cover, unseen=False, charged=False):
        holds = {Flag.COVER: cover, Flag.UNSEEN: unseen, Flag.CHARGED: charged, Flag.ATTACKER_FATIGUED: piece.fatigued}
        holds |= {Flag.ATTACKER_SHAKEN: piece.shaken, Flag.TARGET_SHAKEN: target.shaken}
        event = self.take(kind, piece, target)
        assert event.values[3] == sum(bool(is_so) << flag for flag, is_so in holds.items()), "the flags"
        piece.kills += self.wound(target, event)
        return event.values[0]

    def shooting(self, piece, action):
        """The random player never holds its fire."""
        if self.comes(Kind.SHOOT):
            target = self.pieces[self.log[0].target]
            assert target in self.standing(1 - piece.side)
            assert self.may_shoot(piece, target, action), "a shot that is not allowed"
            self.attack(Kind.SHOOT, piece, target, self.has_cover(target, piece), not self.sees(piece, target))
            self.after_attack(target)
        elif self.sides[piece.side].player == "random":
            assert not any(self.may_shoot(piece, each, action) for each in self.standing(1 - piece.side)), "no shot"

    def charge(self, piece, action):
        if not self.comes(Kind.CHARGE, Kind.FAILED_CHARGE):
            return
        target, start = self.pieces[self.log[0].target], piece.place
        assert target in self.standing(1 - piece.side)
        if self.comes(Kind.FAILED_CHARGE):
            needed, _, _, allowed = self.take(Kind.FAILED_CHARGE, piece).values / TICKS
            rolls = self.allowances(piece, action.charge, False) + self.allowances(piece, action.charge, True)
            assert max(allowed, 0) in [max(roll, 0) for roll in rolls]
            to_its_flank = math.hypot(math.dist(start, target.place), piece.radius + target.radius)
            assert max(allowed, piece.gap(target) - SLACK) < needed < to_its_flank + SLACK
            return
        self.move(self.take(Kind.CHARGE, piece), action.charge, target)
        assert abs(piece.gap(target)) < SLACK, "not in contact"
        if piece.stands:
            self.lock(piece, target)
            self.melee(piece, target, True)
        if piece.stands and self.rules.melee.after == "separate" and self.comes(Kind.SEPARATE):
            contact, piece.place = piece.place, self.end_of(self.take(Kind.SEPARATE, piece))
            assert math.dist(contact, piece.place) <= max(self.rules.spacing, math.dist(start, contact)) + SLACK

    def melee(self, piece, enemy, charged):
        rule, dealt = self.rules.melee, {piece: 0, enemy: 0}
        quick = [each for each in (piece, enemy) if self.value(rule.strikes_first, each)]
        order = [enemy, piece] if quick == [enemy] else [piece, enemy]
        if rule.strikes_back == "once" and enemy.has_struck_back:
            order.remove(enemy)
        enemy.has_struck_back, together = True, rule.order == "together" and len(quick) != 1
        for striker in order:
            target = enemy if striker is piece else piece
            if (together or (striker.stands and target.stands)) and any(w.range == 0 for w in self.weapons(striker)):
                has_charged = charged and striker is piece
                dealt[striker] = self.attack(
                    Kind.STRIKE, striker, target, self.is_in_cover(target), charged=has_charged
                )
                striker.fatigued = True
        scores = {piece: piece.stands, enemy: enemy.stands}
        if piece.stands and enemy.stands:
            for each, wounds in dealt.items():
                scores[each] = self.value(rule.result, each, wounds=wounds, charged=charged and each is piece)
            self.take(Kind.MELEE_RESULT, piece, enemy, (scores[piece] * TICKS, scores[enemy] * TICKS))
        loser, winner = sorted(scores, key=scores.get)
        if not (self.rules.morale and rule.loser_tests):
            self.after_attack(loser)
            self.after_attack(winner)
            return
        if scores[loser] < scores[winner]:
            self.morale(loser, melee=True)
        if self.rules.morale.tested == "after_attack":
            piece.level_when_tested, enemy.level_when_tested = piece.level, enemy.level

    def after_attack(self, piece):
        if self.rules.morale and self.rules.morale.tested == "after_attack":
            self.morale(piece)

    def morale(self, piece, melee=False):
        rule, card = self.rules.morale, piece.card
        lost, piece.level_when_tested = piece.level_when_tested - piece.level, piece.level
        strength = piece.level / (card.models if card.models > 1 else card.wounds)
        is_weak = strength < rule.below or (rule.or_equal and strength == rule.below < 1)
        if not (piece.stands and (melee or (is_weak and (lost or rule.tested == "each_round")))):
            return
        names = {"unit": self.unit(piece), "lost": lost, "melee": melee, "strength": strength}
        failure = Kind.FLEE if results(rule.on_fail, **names) == ["flee"] else Kind.SHAKEN
        fails = not self.comes(Kind.STAND)
        is_saved = self.take(failure if fails else Kind.STAND, piece, values=(piece.models, melee)).values[2]
        self.record.roll("morale", chance_to_fail(rule, **names), fails or is_saved)
        if fails or is_saved:
            has_second = rule.second_chance and self.value(rule.second_chance.when, piece)
            chance = 1 - chance_to_fail(rule.second_chance, **names) if has_second else 0
            self.record.roll("second chance", chance, is_saved)
        if fails and failure == Kind.FLEE:
            self.remove(piece, Fate.FLED)
            self.routed.add(piece.side)
        elif fails:
            piece.shaken, piece.recovers = True, False

    def recover(self, piece):
        if piece.shaken:
            piece.shaken = False
            self.take(Kind.RECOVER, piece)
