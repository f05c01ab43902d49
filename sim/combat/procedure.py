"""The designer's dice procedure, worked out for one weapon in one situation."""

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from sim.combat.expressions import Expression, ExpressionError, MissingValueError, Names
from sim.combat.schema import RollTest, Rules, Step
from sim.errors import KeyPath, brief

MAX_DICE = 2000
MAX_DAMAGE = 1000
_MAX_NUMBER = 1e100


class RuleError(Exception):
    """A rule that has no answer in some situation. A path of one key is the weapon's own."""

    def __init__(self, path: KeyPath, message: str, missing: str | None = None) -> None:
        super().__init__(message)
        self.path, self.message, self.missing = path, message, missing
        self.weapon = ""
        self.situation = ""


class Roll(NamedTuple):
    """What one step does to one die: the chances that it stops, goes on, or goes on as a critical."""

    stops: float
    goes_on: float
    critical: float = 0.0
    extra: int = 0
    skips: int = 0


NOT_ROLLED = Roll(0.0, 1.0)


class Shot(NamedTuple):
    """One model's use of one weapon, reduced to chances. Equal shots share their distributions."""

    attacks: tuple[tuple[int, float], ...]
    rolls: tuple[Roll, ...]
    damage: tuple[tuple[int, float], ...]
    damage_rolls: tuple[Roll, ...]

    @property
    def most_dice(self) -> int:
        """The most dice that a model can come to roll in one step, extras included."""
        most = [1] * (len(self.rolls) + 1)  # for a die that enters each step
        for index, roll in reversed(list(enumerate(self.rolls))):
            skipped_to = min(index + 1 + roll.skips, len(self.rolls))
            most[index] = max(most[index + 1], most[skipped_to] + roll.extra * most[index + 1])
        return self.attacks[-1][0] * most[0]

    @property
    def most_damage(self) -> int:
        """Of one success."""
        return self.damage[-1][0]

    @property
    def can_hurt(self) -> bool:
        if not (self.attacks[-1][0] and self.most_damage and all(roll.goes_on for roll in self.damage_rolls)):
            return False
        reached = {0}  # the steps that a die can come to
        for index, roll in enumerate(self.rolls):
            if index in reached:
                if roll.goes_on or roll.extra:
                    reached.add(index + 1)
                if roll.critical:
                    reached.add(index + 1 + roll.skips)
        return max(reached) >= len(self.rolls)


@dataclass(frozen=True, eq=False)
class Procedure:
    """`procedure_of` gives one object for equal rules, so it is quick to compare."""

    steps: tuple[Step, ...]
    spill: bool
    names: frozenset[str]

    def shot(self, attacks: Expression, damage: Expression, names: Names) -> Shot:
        return Shot(
            _amounts(attacks, "attacks", names, MAX_DICE),
            tuple(roll_of(step, names) for step in self.steps if not step.per_damage),
            _amounts(damage, "damage", names, MAX_DAMAGE),
            tuple(roll_of(step, names) for step in self.steps if step.per_damage),
        )


_latest: tuple[Rules, Procedure] | None = None


def procedure_of(rules: Rules) -> Procedure:
    global _latest  # hashing the steps is slow, and a sweep asks for the same rules again and again
    latest = _latest
    if latest is None or latest[0] is not rules:
        latest = _latest = rules, _procedure(tuple(rules.attack), rules.spill)
    return latest[1]


@functools.lru_cache(maxsize=4096)
def _procedure(steps: tuple[Step, ...], spill: bool) -> Procedure:
    names = frozenset(name for step in steps for formula in step.formulas().values() for name in formula.names)
    return Procedure(steps, spill, names)


def target_number(test: RollTest, path: KeyPath, names: Names) -> Any:
    """The number that a roll has to reach, or to stay within."""
    return _value(test.threshold, (*path, test.threshold_key), names)


def passes(test: RollTest, face: int, number: Any) -> bool:
    return bool(face <= number if test.at_least is None else face >= number)


def path_of(step: Step) -> KeyPath:
    return "rules", "attack", step.name


def _results(expression: Expression, path: KeyPath, names: Names) -> Mapping[Any, float]:
    try:
        results = expression.results(names)
    except MissingValueError as error:
        raise RuleError(path, str(error), missing=error.name) from None
    except ExpressionError as error:
        raise RuleError(path, f"{brief(expression.source)} {error}") from None
    except RecursionError:
        raise RuleError(path, f"{brief(expression.source)} is nested too deeply") from None
    for value in results:
        if isinstance(value, str):
            raise RuleError(path, f"gives the text {brief(value)}, but it must give a number, true or false")
        if _MAX_NUMBER < abs(value) < math.inf:
            raise RuleError(path, f"gives a number beyond the limit of {_MAX_NUMBER:.0e}")
    return results


def _value(expression: Expression, path: KeyPath, names: Names) -> Any:
    (value,) = _results(expression, path, names)
    return value


def _whole(value: Any, path: KeyPath) -> int:
    if abs(value) == math.inf or Fraction(value).denominator != 1:
        raise RuleError(path, f"gives {float(value):g}, but it must give a whole number: use floor, ceil or //")
    return int(value)


def _amounts(expression: Expression, key: str, names: Names, most: int) -> tuple[tuple[int, float], ...]:
    amounts: dict[int, float] = {}
    for value, chance in _results(expression, (key,), names).items():
        amount = _whole(max(value, 0), (key,))
        if amount > most:
            raise RuleError((key,), f"can give {amount:,}, but the limit is {most:,}")
        amounts[amount] = amounts.get(amount, 0.0) + chance
    return tuple(sorted(amounts.items()))


def roll_of(step: Step, names: Names) -> Roll:
    path = path_of(step)

    def value(key: str) -> Any:
        return _value(getattr(step, key), (*path, key), names)

    def face(key: str) -> int | None:
        if (named := value(key)) is True:
            raise RuleError((*path, key), 'gives true, but it must give a face or false, as in "6 if FLAG else false"')
        return None if named is False else _whole(named, (*path, key))

    def whole_from_zero(key: str) -> int:
        if not 0 <= (number := _whole(value(key), (*path, key))) <= MAX_DICE:
            raise RuleError((*path, key), f"gives {number:,}, but it must be from 0 to {MAX_DICE:,}")
        return number

    if not value("when"):
        return NOT_ROLLED
    number, critical_face = target_number(step, path, names), face("critical")
    always_pass, always_fail, reroll_face = face("always_pass"), face("always_fail"), face("reroll_face")
    reroll_failed = value("reroll_failed")
    if critical_face is not None and all(
        rolled != critical_face and passes(step, rolled, critical_face) for rolled, _ in step.die.faces
    ):
        message = f"gives {critical_face}, which makes every face critical; write false for no criticals"
        raise RuleError((*path, "critical"), message)

    passed = critical = failed = rolled_again = 0.0
    for rolled, chance in step.die.faces:
        if rolled != always_fail and critical_face is not None and passes(step, rolled, critical_face):
            critical += chance
        elif rolled != always_fail and (rolled == always_pass or passes(step, rolled, number)):
            passed += chance
        elif reroll_failed or rolled == reroll_face:
            rolled_again += chance
        else:
            failed += chance
    total = passed + critical + failed + rolled_again  # 1 but for rounding; dividing keeps a certainty exact
    failed = (failed + rolled_again * (failed + rolled_again)) / total
    passed, critical = (chance * (1 + rolled_again) / total for chance in (passed, critical))
    if step.save:
        return Roll(passed, failed)
    if not critical:
        return Roll(failed, passed)
    return Roll(failed, passed, critical, whole_from_zero("critical_extra"), whole_from_zero("critical_skips"))
