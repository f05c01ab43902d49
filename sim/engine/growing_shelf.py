"""A shelf of tables that many matches share."""

import weakref
from collections import defaultdict
from collections.abc import Hashable

import numpy as np
from numpy.typing import ArrayLike

from sim.dice.tables import Shelf, Words


class GrowingShelf(Shelf):
    """Its `words` are a view and not a copy. What is put on it later does not disturb a match that holds them."""

    def __init__(self) -> None:
        super().__init__()
        self._buffer = np.empty(1 << 12, np.int64)
        self._free = defaultdict[int, list[int]](list)  # by length, the places that `lend` can use again

    def put(self, numbers: ArrayLike, identity: Hashable = None) -> int:
        """The place is noted last: the shelf outlives a study, which Ctrl-C can stop at any line."""
        array = np.asarray(numbers, np.int64)
        if (place := self.find(key := array.tobytes() if identity is None else identity)) is None:
            place = self._places[key] = self._extend(array)
        return place

    def lend(self, numbers: Words) -> tuple[Words, int]:
        """The words for one match, and the place among them of some numbers that only it needs.

        The place is used again once nothing holds those words, so thousands of matches take little memory.
        """
        free = self._free[length := 1 << len(numbers).bit_length()]
        place = free.pop() if free else self._extend(np.zeros(length, np.int64))
        words = self.words()
        words[place : place + len(numbers)] = numbers
        weakref.finalize(words, free.append, place)
        return words, place

    def _extend(self, array: Words) -> int:
        if (end := self._length + len(array)) > len(self._buffer):
            larger = np.empty(2 * end, np.int64)
            larger[: self._length] = self.words()
            self._buffer = larger
        self._buffer[self._length : end] = array
        place, self._length = self._length, end
        return place

    def words(self) -> Words:
        return self._buffer[: self._length]
