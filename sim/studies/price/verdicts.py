"""What to make of each unit's measured worth: a verdict, new points, upgrades, and what has moved."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sim.studies import intervals
from sim.studies.price.findings import Move, Priced, Upgrade, Verdict
from sim.studies.price.fit import Worth
from sim.studies.price.rounds import NEGLIGIBLE
from sim.studies.price.terms import Terms

CLOSE_ENOUGH = 0.02
_FEWEST_STEPS = 30  # in a usual price, where whole points would be too coarse
_VAGUE = 0.15  # an interval that reaches further than this from a price cannot vouch for it


def judge(terms: Terms, worth: Worth | None) -> Iterator[Priced]:
    for index, (name, unit) in enumerate(terms.units.items()):
        verdict: Verdict = "unsure"
        fair = low = high = None
        if worth:
            value, reach = float(worth.value[index]), worth.critical_value() * float(worth.error[index])
            fair, low, high = (round(max(end, 0.0), 9) for end in (value, value - reach, value + reach))
            verdict = _verdict(terms, worth, index, name)
        new, fixed = (
            terms.fixed.get(name, _new_points(terms, name, _aim(fair, low, high), verdict)),
            name in terms.fixed,
        )
        yield Priced(
            name=name, points=unit.points, fair=fair, low=low, high=high, new=new, verdict=verdict, fixed=fixed
        )


def _aim(fair: float | None, low: float | None, high: float | None) -> float | None:
    """A unit that is nearly free floods the armies. So one that may be worthless gets at least half its upper bound."""
    return max(fair, high / 2) if fair is not None and high and not low else fair


def _new_points(terms: Terms, name: str, fair: float | None, verdict: Verdict) -> float:
    """A price that is not shown to be wrong stays, unless it is off the steps that the designer asked for."""
    listed = terms.start[name]
    if verdict == "worth nothing":
        return 0.0
    step = terms.step or min(1.0, 10.0 ** math.floor(math.log10(terms.usual_price / _FEWEST_STEPS)))
    stays = verdict in ("fair", "unsure", "anchor")
    if fair is None or (stays and (terms.step is None or math.isclose(listed, round(listed / step) * step))):
        return listed
    return round(max(math.floor(fair / step + 0.5), 1) * step, 9)


def _verdict(terms: Terms, worth: Worth, index: int, name: str) -> Verdict:
    """A price is called wrong only by intervals that hold together, so that a fair roster is left alone."""
    value, error, listed = worth.value[index], worth.error[index], terms.fixed.get(name, terms.units[name].points)
    reach = worth.critical_value() * error
    if list(terms.scale) == [name]:
        return "anchor"
    if value - reach <= 0 and value + reach < NEGLIGIBLE * terms.usual_price:
        return "worth nothing"
    if listed is None:
        return "first price"
    if abs(value - listed) > max(worth.critical_value(len(terms.units)) * error, CLOSE_ENOUGH * listed):
        return "too cheap" if value > listed else "too dear"
    return "fair" if abs(value - listed) + reach <= _VAGUE * listed else "unsure"


def upgrades(terms: Terms, worth: Worth | None) -> Iterator[Upgrade]:
    names = list(terms.units)
    for name, unit in terms.units.items():
        if worth and unit.base is not None and unit.base in terms.units:
            fair, low, high = worth.difference(names.index(name), names.index(unit.base))
            base = terms.units[unit.base].points
            points = None if unit.points is None or base is None else round(unit.points - base, 9)
            yield Upgrade(name=name, base=unit.base, points=points, fair=fair, low=low, high=high)


def moves(earlier: Sequence[Priced], later: Sequence[Priced], scale: Sequence[str]) -> Iterator[Move]:
    """The earlier prices are first put on the later scale, or else another anchor would seem to move them all.

    The two results are taken as independent. If they share a seed, that errs towards calling a move noise.
    """
    old, new = _measured(earlier), _measured(later)
    common = old.keys() & new.keys()
    factor, doubt = _conversion(old, new, [name for name in scale if name in common] or sorted(common))
    widening = intervals.critical_value(len(common)) / intervals.critical_value()
    for name in dict.fromkeys(unit.name for unit in (*later, *earlier)):
        was, fair = factor * old[name].fair if name in old else None, new[name].fair if name in new else None
        is_real = False
        if was is not None and fair is not None and not math.isclose(fair, was):
            is_real = abs(fair - was) > widening * math.hypot(factor * old[name].reach, doubt * was, new[name].reach)
        yield Move(name=name, was=was, fair=fair, beyond_noise=is_real)


class _Measured(NamedTuple):
    fair: float
    reach: float


def _measured(units: Sequence[Priced]) -> dict[str, _Measured]:
    return {u.name: _Measured(u.fair, u.high - u.fair) for u in units if u.fair is not None and u.high is not None}


def _conversion(
    old: Mapping[str, _Measured], new: Mapping[str, _Measured], names: Sequence[str]
) -> tuple[float, float]:
    """The factor that gives these units their new total, and how far off it may be, as a share."""
    was, now = (sum(units[name].fair for name in names) for units in (old, new))
    if not (was and now) or math.isclose(was, now, rel_tol=1e-6):
        return 1.0, 0.0
    return now / was, math.hypot(*(old[name].reach for name in names)) / was
