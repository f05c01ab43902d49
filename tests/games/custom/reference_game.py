"""The whole game die by die, in fractions, written from the rules. It shares no code with the product.

Expressions go to Python's `eval`, which is fine for the tests' own scenarios.
"""

import functools
import math
import random
import re
from collections import Counter
from fractions import Fraction
from types import SimpleNamespace

import icepool

from tests.combat import icepool_reference as reference

FUNCTIONS = {"floor": math.floor, "ceil": math.ceil, "true": True, "false": False}
PLAIN_KEYS = ("name", "die", "save", "per_damage")


@functools.cache
def compiled(text):
    return compile(re.sub(r"\b(\d*)d(\d+)\b", r'roll("\1d\2")', " ".join(text.split())), "", "eval")


def value(expression, names):
    return eval(compiled(expression), FUNCTIONS | names) if isinstance(expression, str) else expression


def view(values):
    return SimpleNamespace(**{k: Fraction(str(v)) if isinstance(v, float) else v for k, v in values.items()})


class Unit:
    def __init__(self, side, name, sheet, conditions, models_left=None):
        self.side, self.name, self.sheet, self.conditions = side, name, sheet, conditions
        self.start = models_left or sheet["models"]
        self.wounds_left, self.fled, self.advance, self.moved, self.kills = (
            self.start * sheet["wounds"],
            False,
            0,
            False,
            0,
        )

    @property
    def models(self):
        return math.ceil(self.wounds_left / self.sheet["wounds"])

    @property
    def stands(self):
        return self.wounds_left > 0 and not self.fled


class ReferenceGame:
    def __init__(self, scenario, seed=0):
        self.data = scenario.spec.model_dump(mode="json")
        self.rules, self.sides = self.data["rules"], list(self.data["sides"].values())
        self.random = random.Random(seed)
        self.known = {}

    def roll(self, die):
        if isinstance(die, str):
            count, sides = die.split("d")
            return sum(self.roll(int(sides)) for _ in range(int(count or 1)))
        return self.random.randint(1, die) if isinstance(die, int) else self.random.choice(die)

    def play(self):
        """One battle, as a Counter of all its figures."""
        self.figures, self.units = Counter(), []
        for index, side in enumerate(self.sides):
            for name, count in side["army"].items():
                self.units += [Unit(index, name, self.data["units"][name], side["conditions"]) for _ in range(count)]
            for placed in side["units"].values():
                sheet, conditions = self.data["units"][placed["type"]], side["conditions"] + placed["conditions"]
                self.units.append(Unit(index, placed["type"], sheet, conditions, placed["models_left"]))
        self.rerolls, winner = [side["rerolls"] for side in self.sides], None
        for turn in range(self.rules["start_turn"], self.rules["turns"] + 1):
            if winner is None:
                self.turn()
                winner, self.figures["turns"] = self.winner(turn), turn
            for unit in self.units:
                self.figures["casualties", unit.side, turn] += unit.start - unit.models
        self.figures["outcome", winner] = 1
        for index, unit in enumerate(self.units):
            self.figures.update({("kills", index): unit.kills, ("losses", index): unit.start - unit.models})
            self.figures.update({("survival", index): int(unit.stands), ("fled", index): int(unit.fled)})
        return self.figures

    def standing(self, side):
        return [unit for unit in self.units if unit.side == side and unit.stands]

    def turn(self):
        before = [unit.models for unit in self.units]
        first = self.initiative() if self.rules["strikes"] == "initiative" else None
        self.move()
        if first is None:
            self.fire(self.aim(0) + self.aim(1))
        else:
            self.fire(self.aim(first))
            self.fire(self.aim(1 - first))
        if morale := self.rules["morale"]:
            for unit, had in zip(self.units, before, strict=True):
                if unit.stands and unit.models < min(had, Fraction(str(morale["below"])) * unit.sheet["models"]):
                    self.figures["morale_tests", unit.side] += 1
                    names = {"unit": view(unit.sheet | {"models_left": unit.models}), "lost": had - unit.models}
                    test = {key: value(morale[key], names) for key in ("at_least", "at_most")}
                    unit.fled = not reference.passes(test, self.roll(morale["die"]))

    def winner(self, turn):
        left = [bool(self.standing(side)) for side in range(2)]
        if not all(left):
            return left.index(True) if any(left) else 2
        if turn < self.rules["turns"]:
            return None
        shares = [self.share_lost(side) for side in range(2)]
        return 2 if self.rules["at_limit"] == "draw" or shares[0] == shares[1] else shares.index(min(shares))

    def share_lost(self, side):
        units = [(unit, view(unit.sheet)) for unit in self.units if unit.side == side]
        left = sum(sheet.points * unit.models * unit.stands / sheet.models for unit, sheet in units)
        return 1 - left / sum(sheet.points for _, sheet in units)

    def initiative(self):
        spent = set()
        while True:
            rolls = [self.roll(self.rules["initiative_die"]) + side["initiative"] for side in self.sides]
            if rolls[0] == rolls[1]:
                continue
            loser = rolls.index(min(rolls))
            if loser in spent or not self.rerolls[loser]:
                self.figures["initiative_won", 1 - loser] += 1
                return 1 - loser
            spent.add(loser)
            self.rerolls[loser] -= 1
            self.figures["rerolls_spent", loser] += 1

    def gap(self, unit, enemy):
        return Fraction(str(self.rules["distance"])) - unit.advance - enemy.advance

    def nearest(self, unit):
        return min(self.standing(1 - unit.side), key=lambda enemy: self.gap(unit, enemy))

    def wanted_range(self, unit):
        stance = self.sides[unit.side]["tactics"]["stance"]
        if stance != "best_range":
            return 0 if stance == "advance" else math.inf
        ranges = range(int(self.rules["distance"]), -1, -1)  # the tests' weapons change only at whole ranges
        enemy = self.nearest(unit)
        if (key := (unit.name, unit.models, enemy.name, enemy.wounds_left, *enemy.conditions)) not in self.known:
            self.known[key] = max(ranges, key=lambda distance: self.removed(unit, enemy, distance, False).mean())
        return self.known[key]

    def move(self):
        closing = {unit: self.wanted_range(unit) for unit in self.units if unit.stands and unit.sheet["move"]}
        for unit in self.units:
            unit.moved = False
        time_left = 1
        while time_left and (closing := {u: r for u, r in closing.items() if self.gap(u, self.nearest(u)) > r}):
            speed = {unit: Fraction(str(unit.sheet["move"])) * (unit in closing) for unit in self.units}
            meetings = [
                (self.gap(unit, enemy) - wanted) / (speed[unit] + speed[enemy])
                for unit, wanted in closing.items()
                for enemy in self.standing(1 - unit.side)
            ]
            time = min(time_left, *meetings)
            for unit in closing:
                unit.advance, unit.moved = unit.advance + time * speed[unit], True
            time_left -= time

    def shots(self, unit, strength, enemy, distance, moved):
        """For each weapon that is used: its values, the names that expressions see, its steps and its carriers."""
        key = unit.name, strength, enemy.name, enemy.models, tuple(enemy.conditions), distance, moved
        if key not in self.known:
            ready = []
            for weapon in unit.sheet["weapons"].values():
                weapon = weapon | {"range": math.inf} if weapon["range"] is None else weapon
                carriers = min(strength, strength if weapon["count"] is None else weapon["count"])
                if carriers and weapon["min_range"] <= distance <= weapon["range"]:
                    names = {name: name in enemy.conditions for name in self.rules["conditions"]}
                    names |= {
                        "range": distance,
                        "moved": moved,
                        "attacker": view(unit.sheet | {"models_left": strength}),
                    }
                    names |= {"target": view(enemy.sheet | {"models_left": enemy.models})}
                    names["weapon"] = view(weapon) if weapon["range"] < math.inf else SimpleNamespace(**weapon)
                    steps = [
                        {k: v if k in PLAIN_KEYS else value(v, names) for k, v in step.items()}
                        if value(step["when"], names)
                        else {"when": False, "per_damage": step["per_damage"]}
                        for step in self.rules["attack"]
                    ]
                    ready.append((weapon, names, steps, carriers))

            def worth(shot):
                removed, most = self.exactly([shot], enemy, 0), enemy.sheet["models"] * enemy.sheet["wounds"]
                return removed.map(lambda wounds: min(wounds, most)).mean(), removed.mean()

            def best_of(group):
                return max((shot for shot in ready if shot[0]["group"] == group), key=worth)

            self.known[key] = [shot for shot in ready if shot[0]["group"] is None or shot is best_of(shot[0]["group"])]
        return self.known[key]

    def exactly(self, shots, enemy, hurt):
        """The wounds that shots would remove, as an Icepool die."""
        plain = []
        for weapon, names, steps, carriers in shots:
            dice = [value(weapon[key], names | {"roll": reference.die_of}) for key in ("attacks", "damage")]
            amounts = [icepool.Die([die]).map(lambda amount: max(int(amount), 0)) for die in dice]
            plain.append((steps, *amounts, carriers))
        key = repr((plain, enemy.sheet["wounds"], hurt))
        if key not in self.known:
            state = reference.fresh(hurt)
            for shot in plain:
                state = reference.after_a_weapon(state, *shot, enemy.sheet["wounds"], self.rules["spill"])
                state = state.map(lambda _, removed: (0, removed), star=True)
            self.known[key] = state.marginals[1] - hurt
        return self.known[key]

    def removed(self, unit, enemy, distance, moved):
        shots, hurt = self.shots(unit, unit.models, enemy, distance, moved), -enemy.wounds_left % enemy.sheet["wounds"]
        if (id(shots), hurt) not in self.known:
            die = self.exactly(shots, enemy, hurt)
            chances, mean = reference.as_list(die), die.mean()
            self.known[id(shots), hurt] = SimpleNamespace(chances=chances, mean=lambda: mean)
        return self.known[id(shots), hurt]

    def aim(self, side):
        attacks, claimed = [], Counter()
        for unit in self.standing(side):

            def volley(enemy, unit=unit):
                return self.removed(unit, enemy, self.gap(unit, enemy), unit.moved)

            def points_destroyed(enemy):
                left, sheet = max(enemy.wounds_left - claimed[enemy], 0), enemy.sheet
                wounds = sum(chance * min(amount, left) for amount, chance in enumerate(volley(enemy).chances))
                return round(wounds * sheet["points"] / (sheet["models"] * sheet["wounds"]), 9)

            enemies = [
                e for e in self.standing(1 - side) if self.shots(unit, unit.models, e, self.gap(unit, e), unit.moved)
            ]
            if not enemies:
                continue
            match self.sides[side]["tactics"]["target"]:
                case "best":
                    target = max(enemies, key=points_destroyed)
                    claimed[target] += float(volley(target).mean())
                case "weakest":
                    target = min(enemies, key=lambda enemy: enemy.wounds_left)
                case "nearest":
                    target = max(enemies, key=lambda enemy: enemy.advance)
                case "random":
                    target = self.random.choice(enemies)
            attacks.append((unit, unit.models, target))
        return attacks

    def fire(self, attacks):
        for unit, strength, target in attacks:
            if not (before := target.models):
                continue
            self.figures["attacks", unit.side] += 1
            for weapon, names, steps, carriers in self.shots(
                unit, strength, target, self.gap(unit, target), unit.moved
            ):
                names = names | {"roll": self.roll}
                dice = sum(max(int(value(weapon["attacks"], names)), 0) for _ in range(carriers))
                ordinary = [step for step in steps if not step["per_damage"]]
                for _ in range(sum(self.successes(ordinary) for _ in range(dice))):
                    points = max(int(value(weapon["damage"], names)), 0)
                    damage = sum(self.successes(steps[len(ordinary) :]) for _ in range(points))
                    if not self.rules["spill"]:
                        damage = min(damage, (target.wounds_left - 1) % target.sheet["wounds"] + 1)
                    self.figures["wounds_dealt", unit.side] += min(damage, target.wounds_left)
                    target.wounds_left = max(target.wounds_left - damage, 0)
            unit.kills += before - target.models

    def successes(self, steps):
        """Of one die that enters these steps."""
        if not steps:
            return 1
        step, later = steps[0], steps[1:]
        if not step["when"]:
            return self.successes(later)
        face = self.roll(step["die"])
        if reference.is_rolled_again(step, face):
            face = self.roll(step["die"])
        if (effect := reference.effect(step, face)) == reference.CRITICAL:
            extras = sum(self.successes(later) for _ in range(step["critical_extra"]))
            return extras + self.successes(later[step["critical_skips"] :])
        return self.successes(later) if effect == reference.GOES_ON else 0
