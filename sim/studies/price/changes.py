"""How fair prices have changed since an earlier result, for `--since`."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sim.studies.price.findings import PriceChange, UnitPrice
from sim.studies.stats import intervals


def price_changes(
    earlier: Sequence[UnitPrice], later: Sequence[UnitPrice], scale: Sequence[str]
) -> Iterator[PriceChange]:
    """The earlier prices are first put on the later scale, or else another anchor would seem to move them all.

    The two results are taken as independent. If they share a seed, that errs towards calling a change noise.
    """
    old, new = _measured(earlier), _measured(later)
    common = old.keys() & new.keys()
    factor, factor_error = _conversion(old, new, [name for name in scale if name in common] or sorted(common))
    widening = intervals.critical_value(len(common)) / intervals.critical_value()
    for name in dict.fromkeys(unit.name for unit in (*later, *earlier)):
        was, fair = factor * old[name].fair if name in old else None, new[name].fair if name in new else None
        is_significant = False
        if was is not None and fair is not None and not math.isclose(fair, was):
            noise = math.hypot(factor * old[name].half_width, factor_error * was, new[name].half_width)
            is_significant = abs(fair - was) > widening * noise
        yield PriceChange(name=name, was=was, fair=fair, beyond_noise=is_significant)


class _Measured(NamedTuple):
    fair: float
    half_width: float


def _measured(units: Sequence[UnitPrice]) -> dict[str, _Measured]:
    return {u.name: _Measured(u.fair, u.high - u.fair) for u in units if u.fair is not None and u.high is not None}


def _conversion(
    old: Mapping[str, _Measured], new: Mapping[str, _Measured], names: Sequence[str]
) -> tuple[float, float]:
    """The factor that gives these units their new total, and its relative error."""
    was, now = (sum(units[name].fair for name in names) for units in (old, new))
    if not (was and now) or math.isclose(was, now, rel_tol=1e-6):
        return 1.0, 0.0
    return now / was, math.hypot(*(old[name].half_width for name in names)) / was
