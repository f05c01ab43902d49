"""A shelf of tables that many matches share."""

import numpy as np

from sim.dice.tables import Shelf, Words


class GrowingShelf(Shelf):
    """Its `words` are a view and not a copy. What is put on it later does not disturb a match that holds them."""

    def __init__(self) -> None:
        super().__init__()
        self._buffer = np.empty(1 << 12, np.int64)

    def _append(self, array: Words) -> None:
        if (end := self._length + len(array)) > len(self._buffer):
            larger = np.empty(2 * end, np.int64)
            larger[: self._length] = self.words()
            self._buffer = larger
        self._buffer[self._length : end] = array

    def words(self) -> Words:
        return self._buffer[: self._length]
