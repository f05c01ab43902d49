"""From the text of an expression to its tree, against a short list of what is allowed. Nothing is `eval`ed."""

import ast
import functools
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from sim.dice.notation import DICE, sum_of_dice
from sim.errors import hint, shown

KEYWORDS = ("and", "or", "not", "if", "else")
FLAGS = {"true": True, "false": False, "True": True, "False": False}
FUNCTIONS = ("min", "max", "abs", "floor", "ceil")
_CALLS = (*FUNCTIONS, "roll")  # `roll` is no reserved word: without a bracket it may name a condition
_TOKEN = re.compile(
    r"""(?P<text>"[^"]*"|'[^']*') | (?P<call>\w+(?=\s*\()) | (?P<word>[\w.]+)
      | (?P<operator>\*\*|//|[<>=!]=|[-+*/<>(),]) | (?P<space>\s+) | .""",
    re.VERBOSE,
)
_SIGNS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.And: "and", ast.Or: "or"},
    **{ast.USub: "negative", ast.UAdd: "positive", ast.Not: "not"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
}


class Node(NamedTuple):
    """`kind` is "value", "name", "dice", "compare", "if", or an operator or a function.

    `detail` is the value, the name, the dice as (count, sides), or the signs of a comparison.
    """

    kind: str
    operands: tuple["Node", ...] = ()
    detail: Any = None

    def walk(self) -> Iterator["Node"]:
        """It and all that it holds, each before its operands."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.operands)


def constant(value: Any) -> Node:
    return Node("value", (), value)


def tree_of(text: str) -> Node:
    """Raises `SyntaxError`, or a `ValueError` that says what is wrong."""
    reader = _Reader()
    return reader.node(ast.parse(_TOKEN.sub(reader.rewrite, text).strip(), mode="eval").body)


class _Reader:
    """Python's parser supplies the grammar. It sees only placeholders, never a designer's own words."""

    def __init__(self) -> None:
        self.leaves: dict[str, Node] = {}

    def rewrite(self, token: re.Match[str]) -> str:
        word, kind = token[0], token.lastgroup
        if kind == "space":
            return " "
        if word in KEYWORDS or (kind == "operator" and word != "**"):
            return word
        if kind == "call":
            if word not in _CALLS:
                raise ValueError(f"there is no function {shown(word)}; {hint(word, _CALLS)}")
            return word
        if kind not in ("text", "word"):
            raise ValueError(f"{shown(word)} is not allowed; the operators are + - * / // < <= == != >= >")
        placeholder = f"leaf{len(self.leaves)}"
        self.leaves[placeholder] = constant(word[1:-1]) if kind == "text" else _leaf(word)
        return f" {placeholder} "

    def node(self, part: ast.expr) -> Node:
        match part:
            case ast.Name(name) if name in self.leaves:
                return self.leaves[name]
            case ast.UnaryOp(sign, operand):
                return Node(_SIGNS[type(sign)], (self.node(operand),))
            case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
                return Node(_SIGNS[type(sign)], (self.node(left), self.node(right)))
            case ast.Call(ast.Name(name), arguments, []) if name in _CALLS:
                return _call(name, list(map(self.node, arguments)))
            case ast.IfExp(test, body, otherwise):
                return Node("if", tuple(map(self.node, (test, body, otherwise))))
            case ast.BoolOp(word, operands):
                return _in_pairs(_SIGNS[type(word)], list(map(self.node, operands)))
            case ast.Compare(left, signs, rights):
                return Node("compare", tuple(map(self.node, (left, *rights))), tuple(_SIGNS[type(s)] for s in signs))
        raise SyntaxError


def _leaf(word: str) -> Node:
    if dice := DICE.fullmatch(word):
        count, sides = int(dice[1] or 1), int(dice[2])
        sum_of_dice(count, sides)  # refuses dice that cannot be rolled
        return Node("dice", (), (count, sides))
    if re.fullmatch(r"[0-9]+\.?[0-9]*|\.[0-9]+", word):
        return constant(Fraction(word) if "." in word else int(word))
    if word in FLAGS:
        return constant(FLAGS[word])
    if re.fullmatch(r"(?!\d)\w+(\.\w+)?", word):
        return Node("name", (), word)
    raise ValueError(f"{shown(word)} is not a number, dice or a name")


def _call(name: str, arguments: list[Node]) -> Node:
    if name in ("min", "max"):
        if len(arguments) < 2:
            raise ValueError(f"{name} takes two values or more")
        return _in_pairs(name, arguments)
    if len(arguments) != 1:
        raise ValueError(f"{name} takes one value")
    return Node(name, tuple(arguments))


def _in_pairs(kind: str, operands: list[Node]) -> Node:
    return functools.reduce(lambda first, second: Node(kind, (first, second)), operands)
