"""The table as the referee keeps it, and what the rules say of a position on it."""

import itertools
import math
from types import SimpleNamespace

from sim.combat.keywords import parse
from sim.engine.tallies import Fate
from tests.games.custom_table.measuring import SLACK, lies_between, nearest_approach, outside, results, to_segment


class Piece:
    def __init__(self, spec, fielded, number):
        self.number, self.side, self.card = number, fielded.side, spec.units[fielded.type]
        self.values = spec.rules.defaults.unit | dict(self.card)
        size = spec.rules.model_size * math.sqrt(self.card.models * self.card.wounds)
        self.radius, self.aura = self.values.get("diameter", size) / 2, parse(self.values.get("aura", ""))
        self.given_place, self.place = fielded.placed and fielded.placed.position, None
        self.wounds, self.kills, self.fate, self.foes = spec.wounds_at_start(fielded), 0, Fate.SURVIVED, set()
        self.shaken = self.fatigued = self.has_struck_back = self.has_arrived = self.recovers = False
        self.level_when_tested = self.level

    def __repr__(self):
        return f"unit {self.number} at {self.place}"

    @property
    def models(self):
        return math.ceil(self.wounds / self.card.wounds)

    @property
    def level(self):
        return self.models if self.card.models > 1 else self.wounds

    @property
    def stands(self):
        return self.place is not None and self.fate == Fate.SURVIVED

    def gap(self, other):
        return math.dist(self.place, other.place) - self.radius - other.radius


class RefereeTable:
    def __init__(self, spec, layout):
        self.spec, self.rules, self.layout = spec, spec.rules, layout
        self.pieces = [Piece(spec, fielded, number) for number, fielded in enumerate(spec.fielded())]

    def standing(self, side=None):
        return [piece for piece in self.pieces if piece.stands and side in (None, piece.side)]

    def in_reserve(self, side):
        return [piece for piece in self.pieces if piece.place is None and piece.side == side]

    def is_beaten(self, side):
        return not (self.standing(side) or self.in_reserve(side))

    def areas(self, effect):
        return [area for area in self.layout.areas.values() if getattr(self.spec.terrain[area.type], effect)]

    def with_auras(self, piece, values):
        bearers = (each for each in self.standing(piece.side) if each.aura and piece.stands)
        near = (each for each in bearers if each.gap(piece) <= self.rules.aura_range + SLACK)
        given = {keyword._replace(text="") for each in near for keyword in each.aura}
        gains = {
            key: values[key] + value if adds else values[key] or value for _, key, value, adds in given if key in values
        }
        return SimpleNamespace(**values | gains)

    def unit(self, piece):
        """What a rule reads as `unit`."""
        return self.with_auras(piece, piece.values | {"models_left": piece.models})

    def value(self, formula, piece, **names):
        (value,) = results(formula, unit=self.unit(piece), **names)
        return value

    def weapons(self, piece):
        carried = (weapon for weapon in piece.card.weapons.values() if weapon.count != 0)
        return [self.with_auras(piece, self.rules.defaults.weapon | dict(weapon)) for weapon in carried]

    def is_in_cover(self, piece):
        return any(outside(area, piece.place) <= 0 for area in self.areas("cover"))

    def has_cover(self, target, shooter):
        low = (area for area in self.areas("cover") if not self.spec.terrain[area.type].blocks_sight)
        return self.is_in_cover(target) or any(lies_between(area, shooter.place, target.place) for area in low)

    def sees(self, piece, other):
        return not any(lies_between(area, piece.place, other.place) for area in self.areas("blocks_sight"))

    def is_shielded(self, piece):
        near = (each for each in self.standing(piece.side) if each.gap(piece) <= self.rules.shield_range + SLACK)
        return self.value(self.rules.shielded, piece) and any(
            each.models > 1 and not self.value(self.rules.shielded, each) for each in near
        )

    def may_shoot(self, piece, target, action):
        if piece.foes or target.foes or self.is_shielded(target):
            return False
        distance, is_seen = piece.gap(target), self.sees(piece, target)
        return any(
            weapon.range != 0
            and weapon.min_range - SLACK <= distance <= (weapon.range or math.inf) + SLACK
            and self.value(action.shoot, piece, weapon=weapon)
            and (is_seen or not self.value(self.rules.needs_sight, piece, weapon=weapon))
            for weapon in self.weapons(piece)
        )

    def touches(self, effect, piece, end):
        """Whether a move to a point meets such terrain, and is affected by it."""
        is_met = any(nearest_approach(area, piece.place, end) < 0 for area in self.areas(effect))
        return is_met and not self.value(self.rules.ignores_terrain, piece)

    def check_path(self, piece, end, target=None):
        for enemy in self.standing(1 - piece.side):
            assert enemy is target or to_segment(enemy.place, piece.place, end) > enemy.radius - SLACK, "through enemy"
        for area in () if self.value(self.rules.ignores_terrain, piece) else self.areas("impassable"):
            assert nearest_approach(area, piece.place, end) > piece.radius - 2 * SLACK, "through impassable ground"

    def check_places(self):
        """What holds between activations."""
        for piece in self.standing():
            for at, length in zip(piece.place, (self.layout.width, self.layout.depth), strict=True):
                assert min(at, length - at) > piece.radius - 2 * SLACK, "off the table"
            for area in self.areas("impassable"):
                assert outside(area, piece.place) > piece.radius - 2 * SLACK, "in impassable ground"
        for one, other in itertools.combinations(self.standing(), 2):
            keeps_away = one.side != other.side and other not in one.foes
            assert one.gap(other) > self.rules.spacing * keeps_away - 2 * SLACK, f"{one} is too near {other}"

    def claim(self, side, marker):
        rule = self.rules.objectives
        near = [
            piece
            for piece in self.standing(side)
            if math.dist(piece.place, marker) - piece.radius <= rule.radius + SLACK and not piece.shaken
        ]
        return sum(self.value(rule.control, piece) for piece in near) if rule.control else int(bool(near))

    def share_lost(self, side):
        army = [piece for piece in self.pieces if piece.side == side]
        left = sum(each.card.points * each.models / each.card.models for each in army if each.fate != Fate.FLED)
        return round(1 - left / sum(each.card.points for each in army), 9)

    def lock(self, piece, target=None):
        for enemy in self.standing(1 - piece.side) if self.rules.melee.after == "locked" else ():
            if enemy is target or piece.gap(enemy) < self.rules.spacing - SLACK:
                piece.foes.add(enemy)
                enemy.foes.add(piece)

    def release(self, piece):
        while piece.foes:
            piece.foes.pop().foes.remove(piece)

    def remove(self, piece, fate):
        piece.fate = fate
        self.release(piece)
