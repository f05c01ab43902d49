"""Whether the verdict of a scenario as written holds for tuned tactics. Each claim rests on a whole interval."""

from collections.abc import Sequence

from sim.report.numbers import EVEN
from sim.studies.common.records import Scored
from sim.studies.tune.findings import Shifted, Verdict

MARGIN = 0.05
"""A smaller change of score leaves a verdict as it was, and a smaller lead is a close battle."""

MIN_TRIALS = 1000
"""With fewer in a round, a search misses so much that finding nothing shows nothing."""


def verdict(written: Scored, ends: Sequence[Shifted], per_round: int) -> Verdict:
    """`ends` are the scores at which the replies could have stopped."""
    if per_round < MIN_TRIALS:
        return "unclear"
    found = {_verdict_at(written, end) for end in ends}
    directions = {end.difference > 0 for end in ends if _verdict_at(written, end) == "changes"}
    if {"stands", "changes"} <= found or len(directions) > 1:
        return "depends"
    return "unclear" if "unclear" in found else found.pop()


def _verdict_at(written: Scored, end: Shifted) -> Verdict:
    if leader(written) * leader(end) < 0:
        return "changes"
    if is_small_shift(end) or _keeps_a_wide_lead(written, end):
        return "stands"
    return "changes" if end.difference_low > MARGIN or end.difference_high < -MARGIN else "unclear"


def leader(scored: Scored) -> int:
    """1 if the reported side is ahead, -1 if the other is, and 0 if it is too close to call."""
    return (scored.low > EVEN) - (scored.high < EVEN)


def is_small_shift(end: Shifted) -> bool:
    return max(-end.difference_low, end.difference_high) < MARGIN


def _keeps_a_wide_lead(written: Scored, end: Scored) -> bool:
    return min(written.low, end.low) > EVEN + MARGIN or max(written.high, end.high) < EVEN - MARGIN
