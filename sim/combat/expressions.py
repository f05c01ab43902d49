"""The expressions of a scenario file: read against a short list of what is allowed, and never `eval`ed.

Arithmetic is in whole numbers and fractions, so that `0.1 * 30` needs a 3 and not a 4.
"""

import ast
import functools
import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from sim.dice.notation import DICE, sum_of_dice
from sim.errors import brief, hint, shown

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
    names: frozenset[str] = field(compare=False)
    has_dice: bool = field(compare=False)
    _run: _Evaluator = field(compare=False, repr=False)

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
        value = exact_number(source)
        return Expression(shown(source), source, frozenset(), False, lambda _: value)
    if len(source) > MAX_CHARACTERS:
        raise ExpressionError(f"found {len(source):,} characters, but the limit is {MAX_CHARACTERS}")
    compiler = _Compiler()
    try:
        run = compiler.compile(ast.parse(_TOKEN.sub(compiler.rewrite, source).strip(), mode="eval").body)
    except SyntaxError:
        raise ExpressionError(f"cannot read {brief(source)}: check its operators and brackets") from None
    except (RecursionError, MemoryError):
        raise ExpressionError(f"cannot read {brief(source)}: it is nested too deeply") from None
    except ValueError as error:
        raise ExpressionError(f"cannot read {brief(source)}: {error}") from None
    return Expression(source, source, frozenset(compiler.names), compiler.has_dice, run)


KEYWORDS = ("and", "or", "not", "if", "else")
FLAGS = {"true": True, "false": False, "True": True, "False": False}
FUNCTIONS: dict[str, Callable[..., Any]] = {"min": min, "max": max, "abs": abs, "floor": math.floor, "ceil": math.ceil}
_TOKEN = re.compile(
    r"""(?P<text>"[^"]*"|'[^']*') | (?P<call>\w+(?=\s*\()) | (?P<word>[\w.]+)
      | (?P<operator>\*\*|//|[<>=!]=|[-+*/<>(),]) | (?P<space>\s+) | .""",
    re.VERBOSE,
)
_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: (Fraction(a) if isinstance(a, int) else a) / b,
    ast.FloorDiv: operator.floordiv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class _Compiler:
    """Python's parser supplies the grammar. It sees only placeholders, never a designer's own words."""

    def __init__(self) -> None:
        self.leaves: dict[str, _Evaluator] = {}
        self.names: set[str] = set()
        self.has_dice = False

    def rewrite(self, token: re.Match[str]) -> str:
        word, kind = token[0], token.lastgroup
        if kind == "space":
            return " "
        if word in KEYWORDS or (kind == "operator" and word != "**"):
            return word
        if kind == "call":
            if word not in FUNCTIONS:
                raise ValueError(f"there is no function {shown(word)}; {hint(word, FUNCTIONS)}")
            return word
        if kind not in ("text", "word"):
            raise ValueError(f"{shown(word)} is not allowed; the operators are + - * / // < <= == != >= >")
        placeholder = f"leaf{len(self.leaves)}"
        self.leaves[placeholder] = (lambda _: word[1:-1]) if kind == "text" else self.leaf(word)
        return f" {placeholder} "

    def leaf(self, word: str) -> _Evaluator:
        value: Any
        if dice := DICE.fullmatch(word):
            value, self.has_dice = Distribution(sum_of_dice(int(dice[1] or 1), int(dice[2]))), True
        elif re.fullmatch(r"[0-9]+\.?[0-9]*|\.[0-9]+", word):
            value = Fraction(word) if "." in word else int(word)
        elif word in FLAGS:
            value = FLAGS[word]
        elif re.fullmatch(r"(?!\d)\w+(\.\w+)?", word):
            self.names.add(word)
            return functools.partial(_look_up, word)
        else:
            raise ValueError(f"{shown(word)} is not a number, dice or a name")
        return lambda _: value

    def compile(self, node: ast.expr) -> _Evaluator:
        match node:
            case ast.Name(name) if name in self.leaves:
                return self.leaves[name]
            case ast.UnaryOp(ast.Not(), operand):
                return _apply(lambda value: not _is_true(value), self.compile(operand))
            case ast.UnaryOp(sign, operand):
                return _apply(_on_numbers(_ARITHMETIC[type(sign)]), self.compile(operand))
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                return _apply(_on_numbers(_ARITHMETIC[type(sign)]), self.compile(left), self.compile(right))
            case ast.Call(ast.Name(name), arguments, []) if name in FUNCTIONS:
                return _function_call(name, [self.compile(argument) for argument in arguments])
            case ast.IfExp(test, body, otherwise):
                condition, yes, no = map(self.compile, (test, body, otherwise))
                return lambda names: _flat_map(condition(names), lambda held: (yes if _is_true(held) else no)(names))
            case ast.BoolOp(word, operands):
                joining = functools.partial(_short_circuit, isinstance(word, ast.Or))
                return functools.reduce(joining, map(self.compile, operands))
            case ast.Compare(left, signs, rights):
                first = self.compile(left)
                links = [(_comparison(sign), self.compile(r)) for sign, r in zip(signs, rights, strict=True)]
                return lambda names: _flat_map(first(names), lambda value: _chain(value, links, names))
        raise SyntaxError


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
        if (work := work + len(outcomes)) > MAX_COMBINATIONS:
            raise ExpressionError(f"combines its dice in more than {MAX_COMBINATIONS:,} ways")
        for outcome, share in outcomes.items():
            distribution[outcome] = distribution.get(outcome, 0.0) + chance * share
    return distribution


def _apply(function: Callable[..., Any], first: _Evaluator, second: _Evaluator | None = None) -> _Evaluator:
    if second is None:
        return lambda names: _flat_map(first(names), function)

    def run(names: Names) -> Any:
        left, right = first(names), second(names)
        return _flat_map(left, lambda a: _flat_map(right, lambda b: function(a, b)))

    return run


def _is_true(value: Any) -> bool:
    """Text is neither true nor false, or `trained = "no"` would switch a rule on."""
    if isinstance(value, str):
        raise ExpressionError(f"tests the text {brief(value)}; a flag must be true or false, with no quotes or capital")
    return bool(value)


def _on_numbers(function: Callable[..., Any]) -> Callable[..., Any]:
    def checked(*values: Any) -> Any:
        for value in values:
            if isinstance(value, str):
                raise ExpressionError(f"uses the text {brief(value)} as a number")
        result = function(*(int(value) if isinstance(value, bool) else value for value in values))
        if isinstance(result, float) and math.isnan(result):
            raise OverflowError
        return result

    return checked


def _function_call(name: str, arguments: list[_Evaluator]) -> _Evaluator:
    function = _on_numbers(FUNCTIONS[name])
    if name in ("min", "max"):
        if len(arguments) < 2:
            raise ValueError(f"{name} takes two values or more")
        return functools.reduce(functools.partial(_apply, function), arguments)
    if len(arguments) != 1:
        raise ValueError(f"{name} takes one value")
    return _apply(function, arguments[0])


def _short_circuit(stop_on: bool, first: _Evaluator, second: _Evaluator) -> _Evaluator:
    """`or` stops at a true value and `and` at a false one."""
    return lambda names: _flat_map(first(names), lambda value: value if _is_true(value) == stop_on else second(names))


def _comparison(sign: ast.cmpop) -> Callable[[Any, Any], Any]:
    if isinstance(sign, ast.Eq | ast.NotEq):
        return operator.eq if isinstance(sign, ast.Eq) else operator.ne
    return _on_numbers(_ARITHMETIC[type(sign)])


def _chain(left: Any, links: list[tuple[Callable[[Any, Any], Any], _Evaluator]], names: Names) -> Any:
    """`a < b < c`, in which `b` is rolled once."""
    if not links:
        return True
    (holds, operand), *rest = links
    return _flat_map(operand(names), lambda right: bool(holds(left, right)) and _chain(right, rest, names))
