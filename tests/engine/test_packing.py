"""Records that are packed as bytes equal those that NumPy fills in."""

from typing import Annotated

import numpy as np

from sim.engine.packing import packer, state_of
from sim.jit import Array, Float, Int, Record, dtype_of, pack_ints


class Sample(Record):
    first: Int
    flag: bool
    share: Float
    numbers: Annotated[Array[Int], 3]
    last: Int


def filled(**values):
    record = np.zeros(1, dtype_of(Sample))
    for field, value in values.items():
        record[field] = value
    return record.tobytes()


def test_a_packer_takes_its_later_fields_in_any_order():
    packed = packer(Sample, ("last", "numbers", "first"), flag=True, share=0.25)
    assert packed(-1, pack_ints([4, 5]), 7) == filled(first=7, flag=True, share=0.25, numbers=[4, 5, 0], last=-1)
    assert packed(2, b"", 3) == filled(first=3, flag=True, share=0.25, last=2)


def test_a_state_is_zero_where_nothing_is_given_and_can_be_changed():
    state = state_of(Sample, numbers=pack_ints([9]), flag=True)
    state[0].last = 6
    assert state.tobytes() == filled(flag=True, numbers=[9, 0, 0], last=6)
