"""The designer's dice procedure, and what its expressions and rolls come to for given values."""

import functools
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import Any, NamedTuple

from sim.combat.expressions import Expression, ExpressionError, MissingValueError, Names
from sim.combat.schema import DamageLine, RollTest, Rules, Step, WeaponUse
from sim.combat.shots import NOT_ROLLED, Amounts, Line, Roll, Shot
from sim.dice.notation import DICE
from sim.errors import KeyPath, brief

MAX_DICE = 2000
MAX_DAMAGE = 1000
_MAX_NUMBER = 1e100

COUNTS = ("dice", "passed", "critical", "failed")
"""What every step with a die counts, besides its scores."""

FACE = "face"
OWNERS = ("attacker", "target", "weapon")
TOTALS = "weapons"
GOES_ON, HAS_HURT = JOINT = "joint.goes_on", "joint.has_hurt"
"""Whether another unit follows in a joint attack, and whether the earlier ones have removed a wound."""


class RuleError(Exception):
    """A rule that has no answer in some situation. A path of one key is the weapon's own."""

    def __init__(self, path: KeyPath, message: str, missing: str | None = None) -> None:
        super().__init__(message)
        self.path, self.message, self.missing = path, message, missing
        self.weapon = ""
        self.situation = ""


class TooLargeError(RuleError):
    """It takes a while to find, and is likely in every matchup, so checks stop at the first."""


@dataclass(frozen=True, eq=False)
class Procedure:
    """`procedure_of` gives one object for equal rules, so it is quick to compare."""

    steps: tuple[Step, ...]
    spill: bool
    pool: str
    attacks: Expression | None
    damage: tuple[DamageLine, ...]
    weapon_use: WeaponUse | None

    @functools.cached_property
    def formulas(self) -> dict[KeyPath, Expression]:
        """Every expression, by its place in the file."""
        found: dict[KeyPath, Expression] = {("rules", "attacks"): self.attacks} if self.attacks else {}
        of_steps = {path_of(step, key): value for step in self.steps for key, value in step.formulas().items()}
        of_lines = {
            (*self.path_of_line(index), key): value
            for index, line in enumerate(self.damage)
            for key, value in line
            if isinstance(value, Expression)
        }
        return {**found, **of_steps, **of_lines}

    @functools.cached_property
    def names(self) -> frozenset[str]:
        return frozenset(name for formula in self.formulas.values() for name in formula.names)

    @functools.cached_property
    def counts(self) -> frozenset[str]:
        """The names whose values come from the dice."""
        return frozenset(name for step in self.steps for name in counts_of(step))

    @functools.cached_property
    def dice_interact(self) -> bool:
        """If not, each die goes through the steps alone, and `shot` works it out. If so, `pool_shots` does."""
        in_steps = any(step.dice or step.score or step.reroll for step in self.steps)
        return bool(in_steps or self.pool != "attack" or self.attacks or self.damage or self.names & self.counts)

    @functools.cached_property
    def reads_face(self) -> bool:
        return any(FACE in formula.names for path, formula in self.formulas.items() if self.sees_face(path))

    @functools.cached_property
    def totals(self) -> frozenset[str]:
        """The names that stand for a total over the unit's weapons."""
        return frozenset(name for name in self.names if self.pool == "unit" and name.startswith(f"{TOTALS}."))

    @functools.cached_property
    def pool_names(self) -> frozenset[str]:
        """The names that have a value only once the pool is gathered or rolled."""
        return self.counts.union(self.totals, [FACE] * self.reads_face)

    @functools.cached_property
    def values_read(self) -> frozenset[str]:
        """The names whose values come from the scenario or the situation. A total is given as `weapon.X`."""
        return (self.names - self.pool_names).union(name.replace(TOTALS, "weapon", 1) for name in self.totals)

    def sees_face(self, path: KeyPath) -> bool:
        """Whether the expression at a place is evaluated for each face of a die."""
        is_for_faces = path[1] == "attack" and path[3] in ("reroll", "score")
        return is_for_faces and any(step.name == path[2] and step.die.faces for step in self.steps)

    def path_of_line(self, index: int) -> KeyPath:
        return "rules", "damage", self.damage[index].name or str(index + 1)

    def shot(self, attacks: Expression, damage: Expression, names: Names) -> Shot:
        dice = amounts_of(attacks, ("attacks",), names, MAX_DICE)
        rolls = tuple(roll_of(step, names) for step in self.steps if not step.per_damage)
        each = amounts_of(damage, ("damage",), names, MAX_DAMAGE)
        damage_rolls = tuple(roll_of(step, names) for step in self.steps if step.per_damage)
        return Shot(dice, rolls, (Line(each, damage_rolls, self.spill),))


_latest: tuple[Rules, Procedure] | None = None


def procedure_of(rules: Rules) -> Procedure:
    global _latest  # hashing the steps is slow, and a sweep asks for the same rules again and again
    latest = _latest
    if latest is None or latest[0] is not rules:
        parts = tuple(rules.attack), rules.spill, rules.pool, rules.attacks, tuple(rules.damage), rules.weapon_use
        latest = _latest = rules, _procedure(*parts)
    return latest[1]


_procedure = functools.lru_cache(maxsize=4096)(Procedure)


def counts_of(step: Step) -> list[str]:
    """The names by which later expressions read a step. `target.X` stays the unit's, whatever a step is called."""
    keys = [*COUNTS, *step.score] if step.die.faces else step.score
    return [] if step.name in OWNERS else [f"{step.name}.{key}" for key in keys]


def target_number(test: RollTest, path: KeyPath, names: Names) -> Any:
    """The number that a roll has to reach, or to stay within."""
    return value_at(test.threshold, (*path, test.threshold_key), names)


def passes(test: RollTest, face: int, number: Any) -> bool:
    return bool(face <= number if test.at_least is None else face >= number)


def path_of(step: Step, key: str = "") -> KeyPath:
    """Of a step, or of one of its `formulas`."""
    return "rules", "attack", step.name, *(key.split(".", 1) if key else ())


def results_of(expression: Expression, path: KeyPath, names: Names) -> Mapping[Any, float]:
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
            advice = "; to roll it, write roll(...) around its name" if DICE.match(value) else ""
            raise RuleError(path, f"gives the text {brief(value)}, but it must give a number, true or false{advice}")
        if _MAX_NUMBER < abs(value) < math.inf:
            raise RuleError(path, f"gives a number beyond the limit of {_MAX_NUMBER:.0e}")
    return results


def value_at(expression: Expression, path: KeyPath, names: Names) -> Any:
    (value,) = results_of(expression, path, names)
    return value


def whole(value: Any, path: KeyPath) -> int:
    if not isinstance(value, int) and (abs(value) == math.inf or Fraction(value).denominator != 1):
        raise RuleError(path, f"gives {float(value):g}, but it must give a whole number: use floor, ceil or //")
    return int(value)


def whole_from_zero(value: Any, path: KeyPath) -> int:
    if not 0 <= (number := whole(value, path)) <= MAX_DICE:
        raise RuleError(path, f"gives {number:,}, but it must be from 0 to {MAX_DICE:,}")
    return number


def amounts_of(expression: Expression, path: KeyPath, names: Names, most: int) -> Amounts:
    """A result below 0 counts as 0."""
    amounts: dict[int, float] = {}
    for value, chance in results_of(expression, path, names).items():
        amount = whole(max(value, 0), path)
        if amount > most:
            raise RuleError(path, f"can give {amount:,}, but the limit is {most:,}")
        amounts[amount] = amounts.get(amount, 0.0) + chance
    return tuple(sorted(amounts.items()))


class Verdict(Enum):
    FAILED = auto()
    PASSED = auto()
    CRITICAL = auto()


class JudgedFace(NamedTuple):
    face: int
    chance: float
    verdict: Verdict
    again: bool  # by `reroll_failed` or `reroll_face`


def judged_faces(step: Step, value: Callable[[str], Any]) -> Iterator[JudgedFace]:
    """Each face of a step that has a threshold. `value` evaluates one of its keys."""

    def face(key: str) -> int | None:
        if (named := value(key)) is True:
            raise RuleError(
                path_of(step, key), 'gives true, but it must give a face or false, as in "6 if FLAG else false"'
            )
        return None if named is False else whole(named, path_of(step, key))

    number, critical_face = value(step.threshold_key), face("critical")
    always_pass, always_fail, reroll_face = face("always_pass"), face("always_fail"), face("reroll_face")
    reroll_failed = value("reroll_failed")
    if critical_face is not None and all(
        rolled != critical_face and passes(step, rolled, critical_face) for rolled, _ in step.die.faces
    ):
        message = f"gives {critical_face}, which makes every face critical; write false for no criticals"
        raise RuleError(path_of(step, "critical"), message)

    for rolled, chance in step.die.faces:
        if rolled != always_fail and critical_face is not None and passes(step, rolled, critical_face):
            yield JudgedFace(rolled, chance, Verdict.CRITICAL, False)
        elif rolled != always_fail and (rolled == always_pass or passes(step, rolled, number)):
            yield JudgedFace(rolled, chance, Verdict.PASSED, False)
        else:
            yield JudgedFace(rolled, chance, Verdict.FAILED, bool(reroll_failed or rolled == reroll_face))


def roll_of(step: Step, names: Names) -> Roll:
    """For a procedure whose dice do not interact."""
    path = path_of(step)

    def value(key: str) -> Any:
        return value_at(getattr(step, key), (*path, key), names)

    if not value("when"):
        return NOT_ROLLED
    passed = critical = failed = rolled_again = 0.0
    for _, chance, verdict, again in judged_faces(step, value):
        if verdict is Verdict.CRITICAL:
            critical += chance
        elif verdict is Verdict.PASSED:
            passed += chance
        elif again:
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
    extra, skips = (whole_from_zero(value(key), (*path, key)) for key in ("critical_extra", "critical_skips"))
    return Roll(failed, passed, critical, extra, skips)
