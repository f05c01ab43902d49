"""Which stored spans to use, and which trials are still missing. No trial is ever counted twice."""

import bisect

import numpy as np

from sim.batch.job import Counts, Goal, Shard


def select(stored: Counts, wanted: Counts, cells: int) -> Counts:
    """The stored spans, by index, that lie within the wanted ones and cover the most without overlapping.

    There is one wanted span a cell at most. Overlaps come from two commands that played the same trials.
    """
    window = np.zeros((cells, 2), np.int64)
    window[wanted[:, 0]] = wanted[:, 1:]
    cell, first, last = stored.T
    inside = np.flatnonzero((first >= window[cell, 0]) & (last <= window[cell, 1]))
    inside = inside[np.lexsort((first[inside], last[inside], cell[inside]))]
    in_cell = cell[inside]
    overlaps = (in_cell[1:] == in_cell[:-1]) & (first[inside[1:]] < last[inside[:-1]])
    overlapping = np.unique(in_cell[1:][overlaps])
    chosen = [inside[~np.isin(in_cell, overlapping)]]
    for start, end in zip(in_cell.searchsorted(overlapping), in_cell.searchsorted(overlapping, "right"), strict=True):
        candidates = inside[start:end]
        chosen.append(candidates[_best_cover(first[candidates].tolist(), last[candidates].tolist())])
    return np.concatenate(chosen)


def _best_cover(firsts: list[int], lasts: list[int]) -> list[int]:
    """Weighted interval scheduling, on spans in the order of their ends."""
    before = [bisect.bisect_right(lasts, first) for first in firsts]
    covered = [0]
    for index, (first, last) in enumerate(zip(firsts, lasts, strict=True)):
        covered.append(max(covered[-1], covered[before[index]] + last - first))
    chosen, count = [], len(firsts)
    while count:
        if covered[count] == covered[count - 1]:
            count -= 1
        else:
            chosen.append(count - 1)
            count = before[count - 1]
    return chosen


def gaps(used: Counts, wanted: Counts) -> Counts:
    """The parts of the wanted spans that the used ones leave out."""
    starts = np.concatenate([wanted[:, [0, 1]], used[:, [0, 2]]])
    ends = np.concatenate([used[:, [0, 1]], wanted[:, [0, 2]]])
    starts, ends = (points[np.lexsort((points[:, 1], points[:, 0]))] for points in (starts, ends))
    return _not_empty(np.column_stack([starts, ends[:, 1]]))


def for_shard(spans: Counts, shard: Shard, goal: Goal) -> Counts:
    """A shard takes every Nth cell; or, where that would be uneven, its slice of each cell's trials."""
    if goal.trials is None or goal.cells >= 8 * shard.total:
        return spans.compress(spans[:, 0] % shard.total == shard.number, axis=0)
    first, last = (goal.trials * number // shard.total for number in (shard.number, shard.number + 1))
    return _not_empty(np.column_stack([spans[:, 0], spans[:, 1:].clip(first, last)]))


def _not_empty(spans: Counts) -> Counts:
    return spans.compress(spans[:, 1] < spans[:, 2], axis=0)
