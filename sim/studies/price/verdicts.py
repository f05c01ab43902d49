"""From each unit's measured worth to a verdict on its price, and its new points."""

import math
from collections.abc import Iterator, Sequence

from sim.studies.price.config import PricingConfig
from sim.studies.price.findings import UnitPrice, Upgrade, Verdict
from sim.studies.price.repricing import NEGLIGIBLE
from sim.studies.price.worth import WorthEstimate

TOLERANCE = 0.02  # a price that is off by a smaller share is never called wrong
FAIR_WITHIN = 0.15  # a price is called fair only if its whole interval is within this share of it
_KEEPS_ITS_PRICE = ("fair", "unsure", "anchor")


def judge(config: PricingConfig, worth: WorthEstimate | None) -> list[UnitPrice]:
    """Each unit is judged alone, and then against its base, since that difference is often measured more closely."""
    units = {name: _judge_alone(config, worth, name) for name in config.units}
    for variant, base in _variants(config):
        name, other = (base, variant) if units[variant].verdict == "anchor" else (variant, base)
        is_reference = units[other].verdict in _KEEPS_ITS_PRICE or units[other].judged_against
        if worth and is_reference and units[name].verdict in ("fair", "unsure"):
            units[name] = _judge_against(config, worth, units[name], units[other])
        if worth and not units[variant].fixed and units[variant].verdict != "anchor":
            units[variant] = _in_listed_order(config, worth, units[variant], units[base])
    return list(units.values())


def judge_together(config: PricingConfig, worth: WorthEstimate) -> list[UnitPrice]:
    """For prices that were balanced against each other, so that none can keep its listed points."""
    units = {unit.name: unit for unit in judge(config, worth)}
    for name, unit in units.items():
        if unit.fair and unit.verdict not in ("anchor", "worth nothing") and not unit.fixed:
            units[name] = unit.model_copy(update={"new": _to_a_step(config, unit.fair)})
    for variant, base in _variants(config):
        if not units[variant].fixed:
            units[variant] = _in_listed_order(config, worth, units[variant], units[base])
    return list(units.values())


def _in_listed_order(config: PricingConfig, worth: WorthEstimate, variant: UnitPrice, base: UnitPrice) -> UnitPrice:
    """Noise alone must not make an upgrade cheaper than its base, nor a downgrade dearer. It then costs the same."""
    names = list(config.units)
    difference, error = worth.difference(names.index(variant.name), names.index(base.name))
    is_reversed = (variant.new - base.new) * (config.start[variant.name] - config.start[base.name]) < 0
    is_noise = abs(difference) <= worth.critical_value() * error
    is_repriced = variant.verdict not in (*_KEEPS_ITS_PRICE, "worth nothing")
    return variant.model_copy(update={"new": base.new}) if is_reversed and is_noise and is_repriced else variant


def upgrades(config: PricingConfig, worth: WorthEstimate | None, units: Sequence[UnitPrice]) -> Iterator[Upgrade]:
    names = list(config.units)
    for index, unit in enumerate(units):
        if worth and (name := config.units[unit.name].base) is not None and name in names:
            base = units[names.index(name)]
            fair, error = worth.difference(index, names.index(name))
            low, high = fair - worth.critical_value() * error, fair + worth.critical_value() * error
            points = None if unit.points is None or base.points is None else round(unit.points - base.points, 9)
            new = round(unit.new - base.new, 9)
            yield Upgrade(name=unit.name, base=name, points=points, fair=fair, low=low, high=high, new=new)


def _variants(config: PricingConfig) -> list[tuple[str, str]]:
    """Each variant with its base, a base before its own variants."""
    bases = {name: unit.base for name, unit in config.units.items() if unit.base and unit.base in config.units}

    def depth(name: str) -> int:
        return depth(bases[name]) + 1 if name in bases else 0

    return sorted(bases.items(), key=lambda pair: depth(pair[0]))


def _judge_alone(config: PricingConfig, worth: WorthEstimate | None, name: str) -> UnitPrice:
    verdict: Verdict = "unsure"
    fair = low = high = target = None
    if worth:
        index = list(config.units).index(name)
        value, error = float(worth.value[index]), float(worth.error[index])
        half_width = worth.critical_value() * error
        fair, low, high = (round(max(end, 0.0), 9) for end in (value, value - half_width, value + half_width))
        verdict = _verdict(config, worth, name, value, error)
        target = fair if low else max(fair, high / 2)  # a unit that is nearly free would fill every army
    new, points = config.fixed.get(name, _new_points(config, name, target, verdict)), config.units[name].points
    return UnitPrice(
        name=name, points=points, fair=fair, low=low, high=high, new=new, verdict=verdict, fixed=name in config.fixed
    )


def _verdict(config: PricingConfig, worth: WorthEstimate, name: str, value: float, error: float) -> Verdict:
    listed, half_width = config.fixed.get(name, config.units[name].points), worth.critical_value() * error
    if [name] in (list(config.scale), *(list(group.anchors) for group in config.constant_groups)):
        return "anchor"
    if value - half_width <= 0 and value + half_width < NEGLIGIBLE * config.median_price:
        return "worth nothing"
    if listed is None:
        return "first price"
    doubt = _test(config, worth, value - listed, error, TOLERANCE * listed)
    return doubt or ("fair" if abs(value - listed) + half_width <= FAIR_WITHIN * listed else "unsure")


def _judge_against(config: PricingConfig, worth: WorthEstimate, unit: UnitPrice, other: UnitPrice) -> UnitPrice:
    names = list(config.units)
    difference, error = worth.difference(names.index(unit.name), names.index(other.name))
    charged = config.start[unit.name] - other.new
    verdict = _test(config, worth, difference - charged, error, max(TOLERANCE * abs(charged), config.price_step / 2))
    if verdict in (None, "unsure"):
        return unit.model_copy(update={"verdict": verdict or unit.verdict})
    new = config.fixed.get(unit.name, _to_a_step(config, other.new + difference))
    return unit.model_copy(update={"verdict": verdict, "new": new, "judged_against": other.name})


def _test(config: PricingConfig, worth: WorthEstimate, gap: float, error: float, tolerance: float) -> Verdict | None:
    """`gap` is worth minus price. None if it is within the tolerance, or within the 95% interval that tables show.

    A price is called wrong only by intervals that hold for all the tests together, so that a fair roster is left alone.
    """
    if abs(gap) <= max(worth.critical_value() * error, tolerance):
        return None
    tests = len(config.units) + sum(unit.base in config.units for unit in config.units.values())
    if abs(gap) <= worth.critical_value(tests) * error:
        return "unsure"
    return "too cheap" if gap > 0 else "too dear"


def _new_points(config: PricingConfig, name: str, target: float | None, verdict: Verdict) -> float:
    """A price that is not shown to be wrong stays, unless it is not a multiple of --round."""
    listed, step = config.start[name], config.step
    if verdict == "worth nothing":
        return 0.0
    is_on_a_step = step is None or math.isclose(listed, round(listed / step) * step)
    return listed if target is None or (verdict in _KEEPS_ITS_PRICE and is_on_a_step) else _to_a_step(config, target)


def _to_a_step(config: PricingConfig, points: float) -> float:
    return round(max(math.floor(points / config.price_step + 0.5), 1) * config.price_step, 9)
