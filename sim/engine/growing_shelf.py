"""A shelf of tables that many matches share."""

from collections.abc import Hashable

import numpy as np
from numpy.typing import ArrayLike

from sim.dice.tables import Shelf, Words


class GrowingShelf(Shelf):
    """Its `words` are a view and not a copy. What is put on it later does not disturb a match that holds them."""

    def __init__(self) -> None:
        super().__init__()
        self._buffer = np.empty(1 << 12, np.int64)

    def put(self, numbers: ArrayLike, identity: Hashable = None) -> int:
        """The place is noted last: the shelf outlives a study, which Ctrl-C can stop at any line."""
        array = np.asarray(numbers, np.int64)
        if (place := self.find(key := array.tobytes() if identity is None else identity)) is None:
            place = self._length
            self._append(array)
            self._length += len(array)
            self._places[key] = place
        return place

    def _append(self, array: Words) -> None:
        if (end := self._length + len(array)) > len(self._buffer):
            larger = np.empty(2 * end, np.int64)
            larger[: self._length] = self.words()
            self._buffer = larger
        self._buffer[self._length : end] = array

    def words(self) -> Words:
        return self._buffer[: self._length]
