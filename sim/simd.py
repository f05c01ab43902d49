"""SIMD vectors of 8 floats, or wide ones of 16. `Vector` is a plain class in Python, and one LLVM vector in a kernel.

Arithmetic works lane by lane, in the precision of the array that the vector was loaded from. A scalar operand is
broadcast to every lane. A comparison returns a mask: an integer with a bit set for each lane where it is true. No
operation branches, and none mixes two widths or precisions.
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

LANES, WIDE = 8, 16
ALL_LANES, ALL_WIDE_LANES = (1 << LANES) - 1, (1 << WIDE) - 1

_BITS = {count: 1 << np.arange(count) for count in (LANES, WIDE)}

_Operation = Callable[[Any, Any], Any]


class Vector:
    __array_ufunc__ = None  # makes NumPy scalars defer to the operators below

    def __init__(self, numbers: NDArray[Any]) -> None:
        self.numbers = numbers

    def operand(self, other: "Vector | float") -> Any:
        return other.numbers if isinstance(other, Vector) else self.numbers.dtype.type(other)

    @staticmethod
    def _arithmetic(operation: _Operation) -> Callable[["Vector", "Vector | float"], "Vector"]:
        return lambda self, other: Vector(operation(self.numbers, self.operand(other)))

    @staticmethod
    def _compare(operation: _Operation) -> Callable[["Vector", "Vector | float"], int]:
        return lambda self, other: int(operation(self.numbers, self.operand(other)) @ _BITS[len(self.numbers)])

    __add__ = __radd__ = _arithmetic(operator.add)
    __mul__ = __rmul__ = _arithmetic(operator.mul)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(lambda ours, theirs: theirs - ours)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv), _arithmetic(lambda ours, theirs: theirs / ours)
    __lt__, __le__, __gt__, __ge__ = (
        _compare(operator.lt),
        _compare(operator.le),
        _compare(operator.gt),
        _compare(operator.ge),
    )

    def __abs__(self) -> "Vector":
        return Vector(abs(self.numbers))

    def __getitem__(self, lane: int) -> float:
        return float(self.numbers[lane])


N = TypeVar("N", float, Vector)


def load_vector(array: Array[float] | NDArray[Any], first: int) -> Vector:
    """`LANES` consecutive numbers of an array, from index `first`, which must not be negative."""
    return Vector(as_numpy(array)[first + np.arange(LANES)])


def load_wide(array: Array[float] | NDArray[Any], first: int) -> Vector:
    """The same for `WIDE` numbers. In single precision they fill one register of AVX-512."""
    return Vector(as_numpy(array)[first + np.arange(WIDE)])


def store_vector(array: Array[float] | NDArray[Any], first: int, numbers: Vector) -> None:
    """The reverse of either load. The array must have the vector's precision."""
    as_numpy(array)[first + np.arange(len(numbers.numbers))] = numbers.numbers


def splat(number: float) -> Vector:
    """As `broadcast`, in single precision."""
    return Vector(np.full(LANES, number, np.float32))


def splat_wide(number: float) -> Vector:
    """As `splat`, with `WIDE` lanes."""
    return Vector(np.full(WIDE, number, np.float32))


def broadcast(number: float) -> Vector:
    """A double-precision vector with the same number in every lane."""
    return Vector(np.full(LANES, number, np.float64))


def maximum(numbers: Vector, floor: Vector | float) -> Vector:
    """Each lane, or `floor` if that is greater."""
    return Vector(np.maximum(numbers.numbers, numbers.operand(floor)))


def minimum(numbers: Vector, ceiling: Vector | float) -> Vector:
    """Each lane, or `ceiling` if that is less."""
    return Vector(np.minimum(numbers.numbers, numbers.operand(ceiling)))


def sqrt(numbers: Vector) -> Vector:
    """The square root of each lane."""
    return Vector(np.sqrt(numbers.numbers))


def reduce_min(numbers: Vector) -> float:
    """The smallest of the lanes."""
    return float(numbers.numbers.min())


def reduce_max(numbers: Vector) -> float:
    """The greatest of the lanes."""
    return float(numbers.numbers.max())


def reduce_sum(numbers: Vector) -> float:
    """The sum of the lanes. It adds one half to the other until one lane is left, as the compiled code does."""
    sums = numbers.numbers
    while half := len(sums) // 2:
        sums = sums[:half] + sums[half:]
    return float(sums[0])


def select(lanes: int, numbers: Vector, otherwise: Vector | float) -> Vector:
    """`numbers` in the lanes whose bit is set in the mask `lanes`, and `otherwise` in the rest."""
    return Vector(np.where(lanes & _BITS[len(numbers.numbers)], numbers.numbers, numbers.operand(otherwise)))


# The same operations as LLVM instructions, for compiled kernels.


class _VectorType(types.Type):
    def __init__(self, element: Any, lanes: int) -> None:
        self.element, self.lanes = element, lanes
        super().__init__(f"Vector({element}, {lanes})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.element).get_value_type(), kind.lanes))


def _shuffled(builder: Any, value: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(value, value, ir.Constant(ir.VectorType(cgutils.int32_t, len(lanes)), lanes))


def _as_vector(context: Any, builder: Any, value: Any, kind: Any, wanted: _VectorType) -> Any:
    if kind == wanted:
        return value
    blank = ir.Constant(context.get_value_type(wanted), None)
    first = builder.insert_element(blank, context.cast(builder, value, kind, wanted.element), cgutils.int32_t(0))
    return _shuffled(builder, first, [0] * wanted.lanes)


def _vector_type(*kinds: Any) -> Any:
    """The operands' vector type, if they have exactly one and the other operands are scalars. Otherwise None."""
    others = {kind for kind in kinds if not isinstance(kind, types.Float | types.Integer | types.Boolean)}
    return next(iter(others)) if len(others) == 1 and isinstance(next(iter(others)), _VectorType) else None


def _operands(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    return [_as_vector(context, builder, *each, _vector_type(*kinds)) for each in zip(values, kinds, strict=True)]


def _unary(function: Any, emit: Callable[[Any, Any], Any], result: Any = None) -> None:
    type_callable(function)(lambda _: lambda kind: _vector_type(kind) and (result or kind))
    lower_builtin(function, _VectorType)(lambda context, builder, signature, args: emit(builder, args[0]))


def _binary(function: Any, emit: Callable[[Any, Any, Any], Any], result: Any = None) -> None:
    def compile_it(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, *_operands(context, builder, signature.args, args))

    type_callable(function)(
        lambda _: lambda one, other: _vector_type(one, other) and (result or _vector_type(one, other))
    )
    lower_builtin(function, _VectorType, _VectorType)(compile_it)
    for scalar in types.Number, types.Boolean:
        lower_builtin(function, _VectorType, scalar)(compile_it)
        lower_builtin(function, scalar, _VectorType)(compile_it)


def _intrinsic(name: str) -> Callable[[Any, Any], Any]:
    def emit(builder: Any, value: Any) -> Any:
        shape, full_name = value.type, f"llvm.{name}.v{value.type.count}{value.type.element.intrinsic_name}"
        function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(shape, [shape]), full_name)
        return builder.call(function, [value])

    return emit


def _comparison(sign: str) -> Callable[[Any, Any, Any], Any]:
    def emit(builder: Any, one: Any, other: Any) -> Any:
        mask = builder.bitcast(builder.fcmp_ordered(sign, one, other), ir.IntType(one.type.count))
        return builder.zext(mask, ir.IntType(64))

    return emit


def _choice(sign: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, one, other: builder.select(builder.fcmp_ordered(sign, one, other), one, other)


def _reduction(combine: Callable[[Any, Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def emit(builder: Any, numbers: Any) -> Any:
        step = count = numbers.type.count
        while step := step // 2:
            numbers = combine(builder, numbers, _shuffled(builder, numbers, [lane ^ step for lane in range(count)]))
        return _emit_item(builder, numbers, cgutils.int32_t(0))

    return emit


def _emit_item(builder: Any, numbers: Any, lane: Any) -> Any:
    return builder.fpext(builder.extract_element(numbers, lane), ir.DoubleType())


def _loaded_type(array: Any, lanes: int) -> Any:
    return _VectorType(array.dtype, lanes) if (array.ndim, array.layout) == (1, "C") else None


def _type_store(_: Any) -> Any:
    return lambda array, first, numbers: types.void if _loaded_type(array, numbers.lanes) == numbers else None


def _address(context: Any, builder: Any, signature: Any, args: Any, kind: _VectorType) -> Any:
    """Of the vector in the array `args[0]`, from the index `args[1]`."""
    array = context.make_array(signature.args[0])(context, builder, args[0])
    first = context.cast(builder, args[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        for lane in first, builder.add(first, first.type(kind.lanes - 1)):
            cgutils.do_boundscheck(context, builder, lane, array.nitems)
    return builder.bitcast(builder.gep(array.data, [first]), context.get_value_type(kind).as_pointer())


def _compile_load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(_address(context, builder, signature, args, signature.return_type), align=1)


def _compile_store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    builder.store(args[2], _address(context, builder, signature, args, signature.args[2]), align=1)
    return context.get_dummy_value()


def _compile_broadcast(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _as_vector(context, builder, args[0], signature.args[0], signature.return_type)


def _compile_select(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    count = signature.return_type.lanes
    lanes = builder.bitcast(builder.trunc(args[0], ir.IntType(count)), ir.VectorType(cgutils.bool_t, count))
    return builder.select(lanes, *_operands(context, builder, signature.args[1:], args[1:]))


def _type_item(_: Any) -> Any:
    return lambda numbers, lane: types.float64 if _vector_type(numbers) and isinstance(lane, types.Integer) else None


_binary(operator.add, ir.IRBuilder.fadd)
_binary(operator.sub, ir.IRBuilder.fsub)
_binary(operator.mul, ir.IRBuilder.fmul)
_binary(operator.truediv, ir.IRBuilder.fdiv)
_binary(operator.lt, _comparison("<"), types.int64)
_binary(operator.le, _comparison("<="), types.int64)
_binary(operator.gt, _comparison(">"), types.int64)
_binary(operator.ge, _comparison(">="), types.int64)
_binary(maximum, _choice(">"))
_binary(minimum, _choice("<"))
_unary(abs, _intrinsic("fabs"))
_unary(sqrt, _intrinsic("sqrt"))
_unary(reduce_min, _reduction(_choice("<")), types.float64)
_unary(reduce_max, _reduction(_choice(">")), types.float64)
_unary(reduce_sum, _reduction(ir.IRBuilder.fadd), types.float64)
type_callable(load_wide)(lambda _: lambda array, first: _loaded_type(array, WIDE))
lower_builtin(load_wide, types.Array, types.Integer)(_compile_load)
type_callable(load_vector)(lambda _: lambda array, first: _loaded_type(array, LANES))
lower_builtin(load_vector, types.Array, types.Integer)(_compile_load)
type_callable(store_vector)(_type_store)
lower_builtin(store_vector, types.Array, types.Integer, _VectorType)(_compile_store)
type_callable(splat)(lambda _: lambda number: _VectorType(types.float32, LANES))
lower_builtin(splat, types.Number)(_compile_broadcast)
type_callable(splat_wide)(lambda _: lambda number: _VectorType(types.float32, WIDE))
lower_builtin(splat_wide, types.Number)(_compile_broadcast)
type_callable(broadcast)(lambda _: lambda number: _VectorType(types.float64, LANES))
lower_builtin(broadcast, types.Number)(_compile_broadcast)
type_callable(select)(lambda _: lambda lanes, numbers, otherwise: _vector_type(numbers, otherwise))
lower_builtin(select, types.Integer, _VectorType, types.Any)(_compile_select)
type_callable(operator.getitem)(_type_item)
lower_builtin(operator.getitem, _VectorType, types.Integer)(lambda _, builder, __, args: _emit_item(builder, *args))
