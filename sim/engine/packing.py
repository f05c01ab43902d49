"""Building a starting state from bytes, which is far faster than assigning to the fields of NumPy's records."""

import functools
import operator
import struct
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from sim.jit import Array, Record, dtype_of, pack, struct_code

R = TypeVar("R", bound=Record)

Packer = Callable[..., bytes]


def state_of(cls: type[R], **fields: Any) -> Array[R]:
    """An array of one record, whose fields are given as to `pack`."""
    whole, _, in_order = _plan(dtype := dtype_of(cls), tuple(fields))
    raw = np.empty(whole.size, np.uint8)
    whole.pack_into(raw.data, 0, *in_order((*fields.values(), *[b""] * (len(fields) + 1))))
    return cast("Array[R]", np.frombuffer(raw.data, dtype))


def packer(cls: type[Record], later: tuple[str, ...], **values: Any) -> Packer:
    """As `functools.partial` of `pack`. The function takes the values of the `later` fields, in that order."""
    whole, between, in_order = _plan(dtype_of(cls), later)
    known = between.unpack(pack(cls, **values))
    return lambda *given: whole.pack(*in_order(given + known))


@functools.cache
def _plan(dtype: np.dtype[Any], later: tuple[str, ...]) -> tuple[struct.Struct, struct.Struct, Any]:
    """The record as runs of bytes with these fields between them; those runs alone; and where each value goes."""
    fields: Any = dtype.fields
    whole, between, order, end = "=", "=", [len(later)], 0
    for number, name in enumerate(sorted(later, key=lambda name: fields[name][1]), 1):
        kind, start = fields[name]
        whole += f"{start - end}s{struct_code(kind)}"
        between += f"{start - end}s{kind.itemsize}x"
        order += later.index(name), len(later) + number
        end = start + kind.itemsize
    rest = f"{dtype.itemsize - end}s"
    return struct.Struct(whole + rest), struct.Struct(between + rest), operator.itemgetter(*order)
