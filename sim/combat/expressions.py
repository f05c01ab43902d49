"""The expressions of a scenario file, and their values.

Arithmetic is in whole numbers and fractions, so that `0.1 * 30` needs a 3 and not a 4.
"""

import functools
import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from sim.combat.syntax import Node, constant, tree_of
from sim.dice.notation import DICE, sum_of_dice
from sim.errors import brief, shown

MAX_CHARACTERS = 500
MAX_COMBINATIONS = 1_000_000

Names = Mapping[str, Any]
_Evaluator = Callable[[Names], Any]


class ExpressionError(ValueError):
    """An expression that cannot be read, or that has no value."""


class MissingValueError(ExpressionError):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} has no value")
        self.name = name


class Distribution(dict[Any, float]):
    """The value of an expression with dice in it: each result, and its chance."""


@dataclass(frozen=True)
class Expression:
    text: str
    source: bool | int | float | str = field(compare=False)
    tree: Node = field(compare=False, repr=False)
    names: frozenset[str] = field(compare=False)
    has_dice: bool = field(compare=False)
    _run: _Evaluator = field(compare=False, repr=False)

    @classmethod
    def of(cls, text: str, source: bool | int | float | str, tree: Node) -> "Expression":
        nodes = list(tree.walk())
        names = frozenset(node.detail for node in nodes if node.kind == "name")
        return cls(text, source, tree, names, any(node.kind in ("dice", "roll") for node in nodes), compiled(tree))

    def evaluate(self, names: Names) -> Any:
        """A number, a flag or text; with dice, a `Distribution` of them."""
        try:
            return self._run(names)
        except ZeroDivisionError:
            raise ExpressionError("divides by zero") from None
        except OverflowError:
            raise ExpressionError("rounds or multiplies a number that has no limit") from None

    def results(self, names: Names) -> Mapping[Any, float]:
        """Each value that it can take, and its chance."""
        value = self.evaluate(names)
        return value if isinstance(value, Distribution) else {value: 1.0}


def exact_number(value: Any) -> Any:
    """A float as the decimal that was typed. Other values stay as they are."""
    return Fraction(repr(value)) if isinstance(value, float) and math.isfinite(value) else value


@functools.lru_cache(maxsize=4096, typed=True)
def parse(source: bool | int | float | str) -> Expression:
    if not isinstance(source, str):
        return Expression.of(shown(source), source, constant(exact_number(source)))
    if len(source) > MAX_CHARACTERS:
        raise ExpressionError(f"found {len(source):,} characters, but the limit is {MAX_CHARACTERS}")
    try:
        return Expression.of(source, source, tree_of(source))
    except SyntaxError:
        raise ExpressionError(f"cannot read {brief(source)}: check its operators and brackets") from None
    except (RecursionError, MemoryError):
        raise ExpressionError(f"cannot read {brief(source)}: it is nested too deeply") from None
    except ValueError as error:
        raise ExpressionError(f"cannot read {brief(source)}: {error}") from None


_ON_NUMBERS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: (Fraction(a) if isinstance(a, int) else a) / b,
    "//": operator.floordiv,
    "negative": operator.neg,
    "positive": operator.pos,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "min": min,
    "max": max,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
}


def compiled(node: Node) -> _Evaluator:
    operands, detail = list(map(compiled, node.operands)), node.detail
    match node.kind:
        case "value":
            return lambda _: detail
        case "name":
            return functools.partial(_look_up, detail)
        case "dice":
            dice = Distribution(sum_of_dice(*detail))
            return lambda _: dice
        case "roll":
            return _apply(_rolled, *operands)
        case "not":
            return _apply(lambda value: not is_true(value), *operands)
        case "and" | "or":
            return _short_circuit(node.kind == "or", *operands)
        case "if":
            condition, yes, no = operands
            return lambda names: _flat_map(condition(names), lambda held: (yes if is_true(held) else no)(names))
        case "compare":
            links = list(zip(map(_comparison, detail), operands[1:], strict=True))
            return lambda names: _flat_map(operands[0](names), lambda value: _chain(value, links, names))
    return _apply(_on_numbers(_ON_NUMBERS[node.kind]), *operands)


def dice_in(text: str) -> Expression:
    """What `roll` makes of a value such as "d3+1"."""
    try:
        if not (dice := parse(text)).names:
            return dice
    except ExpressionError:
        pass
    raise ExpressionError(f'rolls {brief(text)}, but it can roll only a number, or dice such as "d3+1"')


def _rolled(value: Any) -> Any:
    return dice_in(value).evaluate({}) if isinstance(value, str) else value


def _look_up(name: str, names: Names) -> Any:
    if name not in names:
        raise MissingValueError(name)
    return names[name]


def _flat_map(value: Any, follow: Callable[[Any], Any]) -> Any:
    """`follow(value)`; or for dice, what follows from each result, weighted by its chance."""
    if not isinstance(value, Distribution):
        return follow(value)
    distribution, work = Distribution(), 0
    for result, chance in value.items():
        followed = follow(result)
        outcomes = followed if isinstance(followed, Distribution) else {followed: 1.0}
        _check_combinations(work := work + len(outcomes))
        for outcome, share in outcomes.items():
            distribution[outcome] = distribution.get(outcome, 0.0) + chance * share
    return distribution


def _check_combinations(number: int) -> None:
    if number > MAX_COMBINATIONS:
        raise ExpressionError(f"combines its dice in more than {MAX_COMBINATIONS:,} ways")


def _apply(function: Callable[..., Any], first: _Evaluator, second: _Evaluator | None = None) -> _Evaluator:
    if second is None:
        return lambda names: _flat_map(first(names), function)

    def run(names: Names) -> Any:
        left, right = first(names), second(names)
        if isinstance(left, Distribution) and isinstance(right, Distribution):
            _check_combinations(len(left) * len(right))  # before the work, and not when it has been done
        return _flat_map(left, lambda a: _flat_map(right, lambda b: function(a, b)))

    return run


def is_true(value: Any) -> bool:
    """Text is neither true nor false, or `trained = "no"` would switch a rule on."""
    if isinstance(value, str):
        raise ExpressionError(f"tests the text {brief(value)}; a flag must be true or false, with no quotes or capital")
    return bool(value)


def _on_numbers(function: Callable[..., Any]) -> Callable[..., Any]:
    def checked(*values: Any) -> Any:
        for value in values:
            if isinstance(value, str):
                advice = "; to roll it, write roll(...) around its name" if DICE.match(value) else ""
                raise ExpressionError(f"uses the text {brief(value)} as a number{advice}")
        result = function(*(int(value) if isinstance(value, bool) else value for value in values))
        if isinstance(result, float) and math.isnan(result):
            raise OverflowError
        return result

    return checked


def _short_circuit(stop_on: bool, first: _Evaluator, second: _Evaluator) -> _Evaluator:
    """`or` stops at a true value and `and` at a false one."""
    return lambda names: _flat_map(first(names), lambda value: value if is_true(value) == stop_on else second(names))


def _comparison(sign: str) -> Callable[[Any, Any], Any]:
    return operator.eq if sign == "==" else operator.ne if sign == "!=" else _on_numbers(_ON_NUMBERS[sign])


def _chain(left: Any, links: list[tuple[Callable[[Any, Any], Any], _Evaluator]], names: Names) -> Any:
    """`a < b < c`, in which `b` is rolled once."""
    if not links:
        return True
    (holds, operand), *rest = links
    return _flat_map(operand(names), lambda right: bool(holds(left, right)) and _chain(right, rest, names))
