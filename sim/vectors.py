"""Eight floats that the processor works on at once. A `Vector` is a plain class to Python, and one value to LLVM.

Arithmetic goes place by place, in the precision of the array that the vector was read from, and a single number stands
for eight of itself. A comparison gives the set of the places where it holds, as bits. So nothing here branches.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from sim.dependencies import require
from sim.jit import Array, as_numpy

require("llvmlite", ir.Type, "as_pointer")  # llvmlite plans to drop typed pointers

EIGHT = 8
ALL_EIGHT = (1 << EIGHT) - 1

_BITS = 1 << np.arange(EIGHT)

_Operation = Callable[[Any, Any], Any]


class Vector:
    __array_ufunc__ = None  # so NumPy's own numbers leave the sum to these methods

    def __init__(self, numbers: NDArray[Any]) -> None:
        self.numbers = numbers

    def like(self, other: "Vector | float") -> Any:
        return other.numbers if isinstance(other, Vector) else self.numbers.dtype.type(other)

    @staticmethod
    def _sum(operation: _Operation) -> Callable[["Vector", "Vector | float"], "Vector"]:
        return lambda self, other: Vector(operation(self.numbers, self.like(other)))

    @staticmethod
    def _test(operation: _Operation) -> Callable[["Vector", "Vector | float"], int]:
        return lambda self, other: int(operation(self.numbers, self.like(other)) @ _BITS)

    __add__ = __radd__ = _sum(operator.add)
    __mul__ = __rmul__ = _sum(operator.mul)
    __sub__, __rsub__ = _sum(operator.sub), _sum(lambda ours, theirs: theirs - ours)
    __truediv__ = _sum(operator.truediv)
    __lt__, __le__, __gt__, __ge__ = _test(operator.lt), _test(operator.le), _test(operator.gt), _test(operator.ge)

    def __abs__(self) -> "Vector":
        return Vector(abs(self.numbers))

    def __getitem__(self, place: int) -> float:
        return float(self.numbers[place])


N = TypeVar("N", float, Vector)


def vector(array: Array[float] | NDArray[Any], first: int) -> Vector:
    """Eight numbers of an array, from a place that is not negative."""
    return Vector(as_numpy(array)[first + np.arange(EIGHT)])


def eight_of(number: float) -> Vector:
    """In double precision."""
    return Vector(np.full(EIGHT, number, np.float64))


def at_least(numbers: Vector, floor: float) -> Vector:
    return Vector(np.maximum(numbers.numbers, numbers.like(floor)))


def roots(numbers: Vector) -> Vector:
    return Vector(np.sqrt(numbers.numbers))


def least(numbers: Vector) -> float:
    return float(numbers.numbers.min())


def choose(places: int, numbers: Vector, otherwise: Vector | float) -> Vector:
    """The first numbers at a set of places, and the others at the rest."""
    return Vector(np.where(places & _BITS, numbers.numbers, numbers.like(otherwise)))


# The same once more, for Numba.


class _VectorType(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"Vector({element})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.element).get_value_type(), EIGHT))


def _shuffled(builder: Any, value: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(value, value, ir.Constant(ir.VectorType(cgutils.int32_t, EIGHT), places))


def _as_vector(context: Any, builder: Any, value: Any, kind: Any, wanted: _VectorType) -> Any:
    if kind == wanted:
        return value
    blank = ir.Constant(context.get_value_type(wanted), None)
    first = builder.insert_element(blank, context.cast(builder, value, kind, wanted.element), cgutils.int32_t(0))
    return _shuffled(builder, first, [0] * EIGHT)


def _common(*kinds: Any) -> Any:
    """The one type of vector among some operands, if all the others are numbers."""
    others = {kind for kind in kinds if not isinstance(kind, types.Float | types.Integer)}
    return next(iter(others)) if len(others) == 1 and isinstance(next(iter(others)), _VectorType) else None


def _operands(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    return [_as_vector(context, builder, *each, _common(*kinds)) for each in zip(values, kinds, strict=True)]


def _unary(function: Any, emit: Callable[[Any, Any], Any], result: Any = None) -> None:
    type_callable(function)(lambda _: lambda kind: _common(kind) and (result or kind))
    lower_builtin(function, _VectorType)(lambda context, builder, signature, args: emit(builder, args[0]))


def _binary(function: Any, emit: Callable[[Any, Any, Any], Any], result: Any = None) -> None:
    def compile_it(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, *_operands(context, builder, signature.args, args))

    type_callable(function)(lambda _: lambda one, other: _common(one, other) and (result or _common(one, other)))
    for kinds in (_VectorType, _VectorType), (_VectorType, types.Number), (types.Number, _VectorType):
        lower_builtin(function, *kinds)(compile_it)


def _intrinsic(name: str) -> Callable[[Any, Any], Any]:
    def emit(builder: Any, value: Any) -> Any:
        shape, full_name = value.type, f"llvm.{name}.v{EIGHT}{value.type.element.intrinsic_name}"
        function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(shape, [shape]), full_name)
        return builder.call(function, [value])

    return emit


def _comparison(sign: str) -> Callable[[Any, Any, Any], Any]:
    def emit(builder: Any, one: Any, other: Any) -> Any:
        return builder.zext(builder.bitcast(builder.fcmp_ordered(sign, one, other), ir.IntType(EIGHT)), ir.IntType(64))

    return emit


def _emit_at_least(builder: Any, numbers: Any, floor: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", numbers, floor), numbers, floor)


def _emit_least(builder: Any, numbers: Any) -> Any:
    for step in 4, 2, 1:
        others = _shuffled(builder, numbers, [place ^ step for place in range(EIGHT)])
        numbers = builder.select(builder.fcmp_ordered("<", numbers, others), numbers, others)
    return _emit_item(builder, numbers, cgutils.int32_t(0))


def _emit_item(builder: Any, numbers: Any, place: Any) -> Any:
    return builder.fpext(builder.extract_element(numbers, place), ir.DoubleType())


def _type_vector(_: Any) -> Any:
    return lambda array, first: _VectorType(array.dtype) if (array.ndim, array.layout) == (1, "C") else None


def _compile_vector(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    first = context.cast(builder, args[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        for place in first, builder.add(first, first.type(EIGHT - 1)):
            cgutils.do_boundscheck(context, builder, place, array.nitems)
    shape = context.get_value_type(signature.return_type)
    return builder.load(builder.bitcast(builder.gep(array.data, [first]), shape.as_pointer()), align=1)


def _compile_eight_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _as_vector(context, builder, args[0], signature.args[0], signature.return_type)


def _compile_choose(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    places = builder.bitcast(builder.trunc(args[0], ir.IntType(EIGHT)), ir.VectorType(cgutils.bool_t, EIGHT))
    return builder.select(places, *_operands(context, builder, signature.args[1:], args[1:]))


def _type_item(_: Any) -> Any:
    return lambda numbers, place: types.float64 if _common(numbers) and isinstance(place, types.Integer) else None


_binary(operator.add, ir.IRBuilder.fadd)
_binary(operator.sub, ir.IRBuilder.fsub)
_binary(operator.mul, ir.IRBuilder.fmul)
_binary(operator.truediv, ir.IRBuilder.fdiv)
_binary(operator.lt, _comparison("<"), types.int64)
_binary(operator.le, _comparison("<="), types.int64)
_binary(operator.gt, _comparison(">"), types.int64)
_binary(operator.ge, _comparison(">="), types.int64)
_binary(at_least, _emit_at_least)
_unary(abs, _intrinsic("fabs"))
_unary(roots, _intrinsic("sqrt"))
_unary(least, _emit_least, types.float64)
type_callable(vector)(_type_vector)
lower_builtin(vector, types.Array, types.Integer)(_compile_vector)
type_callable(eight_of)(lambda _: lambda number: _VectorType(types.float64))
lower_builtin(eight_of, types.Number)(_compile_eight_of)
type_callable(choose)(lambda _: lambda places, numbers, otherwise: _common(numbers, otherwise))
lower_builtin(choose, types.Integer, _VectorType, types.Any)(_compile_choose)
type_callable(operator.getitem)(_type_item)
lower_builtin(operator.getitem, _VectorType, types.Integer)(lambda _, builder, __, args: _emit_item(builder, *args))
