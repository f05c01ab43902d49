"""The key under which a stage is stored: a hash of the JSON of all that decides its battles."""

import functools
import hashlib
import json
from collections.abc import Iterator, Sequence

_CELLS_A_STEP = 2000
_json = functools.partial(json.dumps, check_circular=False)


class StageKey:
    """Many cells take a while to hash. So it can be done in steps, while the main process waits for their battles."""

    def __init__(self, facts: Sequence[object], cells: Sequence[object], starts: Sequence[bytes]) -> None:
        self._hash = hashlib.sha256()
        self._pieces = _json_in_pieces(facts, cells, [hashlib.sha256(start).hexdigest() for start in starts])

    def step(self) -> None:
        self._hash.update(next(self._pieces, "").encode())

    def finished(self) -> str:
        for piece in self._pieces:
            self._hash.update(piece.encode())
        return self._hash.hexdigest()[:20]


def _json_in_pieces(before: Sequence[object], cells: Sequence[object], after: Sequence[object]) -> Iterator[str]:
    """Of `[*before, cells, *after]`."""
    yield _json([*before, cells[:_CELLS_A_STEP]]).removesuffix("]]")
    for first in range(_CELLS_A_STEP, len(cells), _CELLS_A_STEP):
        yield ", " + _json(cells[first : first + _CELLS_A_STEP])[1:-1]
    yield _json([[], *after]).removeprefix("[[")
