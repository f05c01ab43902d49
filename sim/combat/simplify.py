"""Putting the values that are known into an expression, which leaves it reading only what still matters.

With `weapon.blast` false, `weapon.blast * target.models_left` is 0 and reads nothing. So a weapon pays, in states of
its pool and in sampling tables, only for the special rules that it has.
"""

import contextlib
import functools
from collections.abc import Callable, Collection, Iterator
from typing import Any

from sim.combat.expressions import Expression, ExpressionError, compiled, dice_in, exact_number, is_true
from sim.combat.syntax import Node, constant

Bindings = tuple[tuple[str, Any, type], ...]
"""Names and their values, as a key for caches. The type is there because false equals 0."""


def rolled(name: str) -> str:
    """A binding of this name holds the `Expression` that `roll(NAME)` stands for."""
    return f"roll({name})"


@functools.lru_cache(maxsize=65_536)
def simplified(expression: Expression, bindings: Bindings) -> Expression:
    """Results that are the same compare equal. A part that has no value is left in, to fail if it is evaluated."""
    return _with_tree(expression, _fold(expression.tree, {name: exact_number(value) for name, value, _ in bindings}))


def parts_that_read(expression: Expression, name: str, unknown: Collection[str]) -> Iterator[Expression]:
    """Parts that read none of the `unknown` names, and hold all that the expression makes of a name.

    They are its comparisons where that will do, since many expressions share those, and else as large as can be.
    """
    for part in _largest(expression.tree, lambda node: not _reads(node, unknown)):
        inner = _largest(part, lambda node: node.kind in ("compare", "name"))
        tests = [node for node in inner if _reads(node, [name])]
        for node in tests if all(test.kind == "compare" for test in tests) else [part]:
            yield _with_tree(expression, node)


def _largest(tree: Node, fits: Callable[[Node], bool]) -> Iterator[Node]:
    waiting = [tree]
    while waiting:
        if fits(node := waiting.pop()):
            yield node
        else:
            waiting += node.operands


def _reads(tree: Node, names: Collection[str]) -> bool:
    return any(node.kind == "name" and node.detail in names for node in tree.walk())


def _with_tree(expression: Expression, tree: Node) -> Expression:
    text = repr([(node.kind, node.detail) for node in tree.walk()])
    return Expression.of(text, expression.source, tree)


def _fold(node: Node, known: dict[str, Any]) -> Node:
    if not node.operands:
        return constant(known[node.detail]) if node.kind == "name" and node.detail in known else node
    first = node.operands[0]
    if node.kind == "roll" and first.kind == "name" and rolled(first.detail) in known:
        tree: Node = known[rolled(first.detail)].tree
        return tree
    operands = [_fold(first, known)]
    if operands[0].kind == "value" and (chosen := _chosen(node, operands[0])):
        return _fold(chosen, known)
    for operand in node.operands[1:]:
        operands.append(_fold(operand, known))
    node = Node(node.kind, tuple(operands), node.detail)
    if node.kind != "roll" and all(operand.kind == "value" for operand in operands):
        with contextlib.suppress(ExpressionError, ArithmeticError):
            return constant(compiled(node)({}))
    elif node.kind == "*" and any(operand.kind == "value" and operand.detail == 0 for operand in operands):
        return constant(0)
    elif node.kind == "and" and operands[0].kind in ("compare", "not") and _is_false(operands[1]):
        return operands[1]
    return node


def _chosen(node: Node, first: Node) -> Node | None:
    """What a node comes to, if the value of its first operand settles that."""
    with contextlib.suppress(ExpressionError):
        if node.kind == "if":
            return node.operands[1 if is_true(first.detail) else 2]
        if node.kind in ("and", "or"):
            return first if is_true(first.detail) == (node.kind == "or") else node.operands[1]
        if node.kind == "roll":
            return dice_in(first.detail).tree if isinstance(first.detail, str) else first
    return None


def _is_false(node: Node) -> bool:
    return node.kind == "value" and node.detail is False
