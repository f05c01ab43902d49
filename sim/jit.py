"""What kernels need of Numba: a few decorators, records declared as classes, and a few primitives."""

import contextlib
import ctypes
import functools
import gc
import hashlib
import itertools
import pickle
import secrets
import struct
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Any, Protocol, TypeVar, cast, get_args, get_type_hints

import numba
import numpy as np
from llvmlite import binding
from numba.core import bytecode, caching, cgutils, codegen, compiler, registry, serialize, types
from numba.core.types.misc import unliteral
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

from sim import cache
from sim.compile_notice import compile_notice
from sim.dependencies import require

require("numba", bytecode.FunctionIdentity, "_unique_ids")
require("numba", caching.NullCache, "load_overload", "save_overload")
require("numba", cgutils.create_struct_proxy(numba.int64[::1]), "_getvalue")
require("numba", codegen.JITCodeLibrary, "_finalize_final_module", "_finalized", "_optimize_final_module", "codegen")
require("numba", compiler.CompileResult, "_rebuild", "_reduce")
require("numba", compiler.Compiler, "compile_extra")
require("numba", registry.CPUDispatcher, "get_call_template")
require("numba", registry.cpu_target.options, "_nrt")

# Symbols end in a per-process counter. Without this, two games cached by different processes can
# share a symbol, and the second one loaded silently runs the first one's code.
bytecode.FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
R = TypeVar("R", bound="Record")

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_COMPILING = "Compiling the game's rules, which takes up to a minute. Later runs start at once."
_KERNELS: list[Any] = []  # Numba itself holds them only weakly

Int = Annotated[int, np.int64]  # one width: Python and compiled code agree, and each kernel compiles once
Float = Annotated[float, np.float64]


def _cached(function: F) -> F:
    return cast(F, functools.cache(function))


def kernel(function: F) -> F:
    """A rule: plain Python to a test, and compiled, unable to allocate, when an entry calls it."""
    return _register(function, forceinline=False)


def inline(function: F) -> F:
    """A kernel that is always compiled into its callers. For the few that a profile singles out."""
    return _register(function, forceinline=True)


def short_loops(function: F) -> F:
    """Goes under the decorator of an entry whose loops run only a few times, so that none is unrolled or vectorised."""
    vars(function)["has_short_loops"] = True
    return function


def entry(function: F) -> F:
    """What Python calls, one to a game. It releases the GIL, and only it is cached."""
    library = _ShortLoopsLibrary if hasattr(function, "has_short_loops") else _EntryLibrary
    compiled = numba.njit(nogil=True, pipeline_class=_compiler(library), **_OPTIONS)(function)
    if numba.config.DISABLE_JIT:
        return function
    require("numba", compiled, "_cache")
    compiled._cache = _EntryCache(function)
    return cast(F, compiled)


def _register(function: F, forceinline: bool) -> F:
    """Numba's `register_jitable` would compile a kernel again for each kind of caller, all the way to machine code."""
    options = _OPTIONS | {"nopython": True, "no_cpython_wrapper": True, "forceinline": forceinline}
    dispatcher = _KernelDispatcher(function, targetoptions=options, pipeline_class=_compiler(_KernelLibrary))
    _KERNELS.append(dispatcher)
    dispatcher.typingctx.insert_global(function, types.Dispatcher(dispatcher))
    return function


class _KernelDispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """One version serves every constant argument."""
        plain = {name: unliteral(kind) for name, kind in kws.items()}
        return super().get_call_template(tuple(map(unliteral, args)), plain)


@contextlib.contextmanager
def _fewer_garbage_collections() -> Iterator[None]:
    """Numba makes many objects that stay in use. Scanning them less often saves about 4% of a compile."""
    thresholds = gc.get_threshold()
    gc.set_threshold(50_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@_cached
def _compiler(library: type) -> type:
    class Compiler(compiler.Compiler):  # type: ignore[misc]
        @_fewer_garbage_collections()
        def compile_extra(self, function: Callable[..., Any]) -> Any:
            require("numba", self.state, "library")
            self.state.library = library(self.state.targetctx.codegen(), function.__qualname__)
            require("numba", self.state.library, "_final_module")
            self.state.library.enable_object_caching()
            with compile_notice(_COMPILING) if library is not _KernelLibrary else contextlib.nullcontext():
                return super().compile_extra(function)

    return Compiler


class _KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into an entry, which optimises all of it once."""

    codegen = property(lambda self: SimpleNamespace(set_env=lambda *_: None))  # it has no address to write to

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _EntryLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """Nothing outside calls the kernels. LLVM makes better code once it knows that."""
        for function in self._final_module.functions:
            if function.linkage.name == "linkonce_odr":
                function.linkage = "internal"
        for _ in range(2):  # the second pass works on what the first has inlined
            self.run_passes()

    def run_passes(self) -> None:
        super()._optimize_final_module()


class _ShortLoopsLibrary(_EntryLibrary):
    def run_passes(self) -> None:
        require("numba", self.codegen, "_tm")
        options = binding.create_pipeline_tuning_options(speed_level=int(numba.config.OPT))
        options.loop_unrolling = options.loop_interleaving = options.loop_vectorization = False
        options.slp_vectorization = False
        builder = binding.create_pass_builder(self.codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


class _EntryCache(caching.NullCache):  # type: ignore[misc]
    """Stands in for Numba's cache, which misses changes in other files and in the bounds-check flag."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.name, self.status = function.__name__, "not stored"
        config = numba.config
        flags = config.BOUNDSCHECK, config.OPT, config.DEBUGINFO_DEFAULT
        self.folder = cache.kernel_folder(function.__module__, numba.__version__, np.__version__, str(flags))

    def file(self, signature: Any, codegen: Any) -> Path | None:
        key = hashlib.sha256(f"{signature}{codegen.magic_tuple()}".encode())  # the tuple names the CPU
        return self.folder and self.folder / f"{self.name}-{key.hexdigest()[:20]}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        file = self.file(signature, context.codegen())
        if file and (code := cache.load(file)):
            self.status = "already compiled"
            return compiler.CompileResult._rebuild(context, *pickle.loads(code))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        file = self.file(signature, result.codegen)
        if file and not result.library.has_dynamic_globals and cache.store(file, serialize.dumps(result._reduce())):
            self.status = "compiled"


def cache_status(called_entry: Any) -> str:
    """Whether later processes will find an entry's code: "compiled", "already compiled" or "not stored"."""
    return "not stored" if numba.config.DISABLE_JIT else str(called_entry._cache.status)


class Array(Protocol[T]):
    """A one-dimensional array, as far as a kernel uses it."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...


class Record:
    """Annotations give mypy the fields and NumPy the dtype.

    A field is `Int`, `Float`, `bool`, an `IntEnum`, a record, `Weights`, or `Annotated[Array[...], length]`.
    """


@_cached
def dtype_of(hint: Any) -> np.dtype[Any]:
    if hint is bool:
        return np.dtype(np.bool_)
    if hasattr(hint, "model_fields"):  # a player's `Weights`
        weights: dict[str, Any] = dict.fromkeys(hint.model_fields, Float)
        if count := len(hint.coefficient_names()):
            weights["coefficients"] = Annotated[Array[Float], count]
        return dtype_of(type(hint.__name__, (Record,), {"__annotations__": weights}))
    if isinstance(hint, type) and issubclass(hint, Record):
        fields = get_type_hints(hint, include_extras=True)
        if taken := [name for name in fields if hasattr(np.recarray, name) or hasattr(np.record, name)]:
            raise TypeError(f"{hint.__name__}: NumPy already uses the field names {taken}")
        # Packed, because align=True breaks on nested records.
        return np.dtype((np.record, np.dtype([(name, dtype_of(field)) for name, field in fields.items()])))
    if isinstance(hint, type):  # an IntEnum
        return np.dtype(np.int64)
    base, extra = get_args(hint)
    if base in (int, float, bool):
        return cast(np.dtype[Any], np.dtype(extra))
    return np.dtype((dtype_of(get_args(base)[0]), extra))


def new(cls: type[R], count: int = 1) -> Array[R]:
    """An array of zeroed records. NumPy would take several times as long, going through their fields."""
    dtype = dtype_of(cls)
    return cast("Array[R]", np.frombuffer(np.zeros(count * dtype.itemsize, np.uint8).data, dtype))


def pack(cls: type[Record], **values: Any) -> bytes:
    """A record's bytes, made far faster than NumPy would. A nested field takes bytes; those not given are zero."""
    layout, zeros = _layout(cls)
    return layout.pack(*(zeros | values).values())


def pack_ints(numbers: Sequence[int]) -> bytes:
    """The bytes of a field that is an array of `Int`, or of its beginning."""
    return struct.pack(f"={len(numbers)}q", *numbers)


def struct_code(kind: np.dtype[Any]) -> str:
    """How `pack` takes a field of this type: as a number, or as bytes."""
    return {"i": "q", "f": "d", "b": "?"}.get(kind.kind, f"{kind.itemsize}s")


@_cached
def _layout(cls: type[Record]) -> tuple[struct.Struct, dict[str, Any]]:
    dtype = dtype_of(cls)
    codes = {name: struct_code(dtype[name]) for name in dtype.names or ()}
    return struct.Struct("=" + "".join(codes.values())), {name: b"" if "s" in c else 0 for name, c in codes.items()}


def fill(records: Array[R], field: str, content: bytes) -> None:
    """Write packed bytes at the start of a field of the first record."""
    kind, start = cast(Any, records).dtype.fields[field]
    np.frombuffer(as_numpy(records), np.uint8, kind.itemsize, start).data[: len(content)] = content


def as_numpy(array: Array[Any]) -> NDArray[Any]:
    return cast("NDArray[Any]", array)


@inline
def unsigned(index: int) -> int:
    """An index known not to be negative, which spares a test in the hottest loops. Do no sums with it."""
    return np.uint64(index)  # type: ignore[return-value]


def copy_record(target: Array[R], to: int, source: Array[R], origin: int, length: int) -> None:
    """`target[to] = source[origin]`, but only the record's first `length` bytes. Kernels can call it."""
    ctypes.memmove(as_numpy(target)[to:].ctypes.data, as_numpy(source)[origin:].ctypes.data, length)


def copy_to_address(address: int, record: Record, length: int) -> None:
    """Copy `length` bytes, from the start of a record on, unless the address is 0. Kernels can call it."""
    if address:
        ctypes.memmove(int(address), np.frombuffer(cast(Any, record), np.uint8).ctypes.data, int(length))


def scratch(length: int) -> Array[int]:
    """Integers on the calling kernel's stack, not zeroed. `length` must be a constant.

    They are gone when that kernel returns, so it may pass them down but never hand them back.
    """
    return cast(Array[int], np.empty(length, np.int64))


def viewed(words: Array[int], kind: type[np.number[Any]]) -> Array[Any]:
    """The same memory as 64-bit words, as narrower numbers. Kernels can call it."""
    return cast(Array[Any], as_numpy(words).view(kind))


@inline
def byte_at(words: Array[int], index: int) -> int:
    """A signed byte of an array of 64-bit words. A table of small numbers that is kept so stays in the CPU's cache."""
    return int(np.int64(viewed(words, np.int8)[unsigned(index)]))


@inline
def short_at(words: Array[int], index: int) -> int:
    """As `byte_at`, for 16 bits without a sign."""
    return int(np.int64(viewed(words, np.uint16)[unsigned(index)]))


def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set, of which there must be one. Kernels can call it."""
    return (int(bits) & -int(bits)).bit_length() - 1


def _type_copy_record(_: Any) -> Any:
    return lambda target, to, source, origin, length: numba.void if target.dtype == source.dtype else None


def _compile_copy_record(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    def record(position: int) -> Any:
        array = context.make_array(signature.args[position])(context, builder, args[position])
        return builder.gep(array.data, [args[position + 1]])

    cgutils.raw_memcpy(builder, record(0), record(2), args[4], 1)
    return context.get_dummy_value()


def _compile_copy_to_address(context: Any, builder: Any, _: Any, args: Any) -> Any:
    address, record, length = args
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, address)):
        cgutils.raw_memcpy(builder, builder.inttoptr(address, record.type), record, length, 1)
    return context.get_dummy_value()


def _type_scratch(_: Any) -> Any:
    return lambda length: numba.int64[::1] if isinstance(length, types.IntegerLiteral) else None


def _compile_scratch(context: Any, builder: Any, signature: Any, _: Any) -> Any:
    length, word = signature.args[0].literal_value, context.get_constant(types.intp, 8)
    array = context.make_array(signature.return_type)(context, builder)
    data = cgutils.alloca_once(builder, context.get_data_type(numba.int64), size=length)
    shape = [context.get_constant(types.intp, length)]
    context.populate_array(array, data=data, shape=shape, strides=[word], itemsize=word, meminfo=None)
    return array._getvalue()


def _type_viewed(_: Any) -> Any:
    def typer(words: Any, kind: Any) -> Any:
        return kind.dtype[::1] if (words.dtype, words.ndim, words.layout) == (numba.int64, 1, "C") else None

    return typer


def _compile_viewed(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Numba's own `view` divides, and may raise."""
    words = context.make_array(signature.args[0])(context, builder, args[0])
    array = context.make_array(signature.return_type)(context, builder)
    bits = signature.return_type.dtype.bitwidth
    size, in_a_word = (context.get_constant(types.intp, count) for count in (bits // 8, 64 // bits))
    data, shape = builder.bitcast(words.data, array.data.type), [builder.mul(words.nitems, in_a_word)]
    context.populate_array(array, data=data, shape=shape, strides=[size], itemsize=size, meminfo=None)
    return array._getvalue()


def _compile_lowest_bit(context: Any, builder: Any, _: Any, args: Any) -> Any:
    return builder.cttz(args[0], cgutils.true_bit)


type_callable(lowest_bit)(lambda _: lambda bits: numba.int64 if bits == numba.int64 else None)
lower_builtin(lowest_bit, numba.int64)(_compile_lowest_bit)
type_callable(viewed)(_type_viewed)
lower_builtin(viewed, types.Array, types.NumberClass)(_compile_viewed)
type_callable(copy_record)(_type_copy_record)
lower_builtin(copy_record, *[types.Array, types.Integer] * 2, types.Integer)(_compile_copy_record)
type_callable(copy_to_address)(lambda _: lambda address, record, length: numba.void)
lower_builtin(copy_to_address, numba.int64, types.Record, numba.int64)(_compile_copy_to_address)
type_callable(scratch)(_type_scratch)
lower_builtin(scratch, types.IntegerLiteral)(_compile_scratch)
