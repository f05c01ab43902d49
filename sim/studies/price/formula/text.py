"""A formula as lines that a designer can read, and work out with a calculator."""

from collections.abc import Iterator

from sim.studies.price.formula.keys import MODELS, Place, part_noun
from sim.studies.price.formula.model import Factor, Formula, Weight
from sim.studies.price.formula.profiles import WEAPONS

_TIMES = " \N{MULTIPLICATION SIGN} "


def lines(formula: Formula) -> Iterator[str]:
    """The first gives the points, and each other defines a word that an earlier one uses."""

    def texts(place: Place) -> list[str]:
        return [factor_text(formula, factor) for factor in formula.factors_in(place)]

    def product(place: Place, *first: str) -> str:
        return _TIMES.join([*first, *texts(place)]) or "1"

    noun = part_noun(formula.parts)
    weighted = [weight_text(formula, name, f"{value:g}") for name, value in formula.weights.items() if value]
    total = " + ".join(weighted) or "0"
    has_factors = bool(formula.factors_in("unit"))
    points = _TIMES.join([f"({total})" if has_factors and len(weighted) > 1 else total, *["factors"] * has_factors])
    yield f"points = {' + '.join([points, *texts('points')])}"
    if formula.parts == WEAPONS:
        weapons = "(ranged + melee)" if formula.has_both_kinds else "the sum of its weapons"
        yield f"offence = {' + '.join([product('offence', weapons), *texts('strikes')])}"
        if formula.has_both_kinds:
            yield f"ranged = {product('ranged', 'the sum of its ranged weapons')}"
            yield f"melee = {product('melee', 'the sum of its melee weapons')}"
    if formula.parts:
        yield f"a {noun} = {product('part', 'number')}"
    if formula.parts == WEAPONS:
        yield f"defence = {product('defence')}"
    if has_factors:
        yield f"factors = {product('unit')}"


def weight_text(formula: Formula, weight: Weight, value: str) -> str:
    offence = "offence" if formula.parts == WEAPONS else f"the sum of its {formula.parts}"
    weighed = {"offence": offence, "defence": "defence", "both": f"sqrt(offence{_TIMES}defence)"}
    return value if weight == "constant" else f"{value}{_TIMES}{weighed[weight]}"


def factor_text(formula: Formula, factor: Factor, value: str | None = None) -> str:
    """`value` may stand in for its number."""
    value = value or f"{factor.value:g}"
    if factor.key is None:
        return value
    if factor.place == "strikes":
        return _TIMES.join([value, *[MODELS] * any(key.name == MODELS for key in formula.keys), factor.key])
    if factor.when is not None:
        return f"({_plain_text(factor, f'longest {factor.key}', value)} if {factor.when})"
    plain = _plain_text(factor, factor.key, value)
    if formula.has_both_kinds and any(key.is_range and key.name == factor.key for key in formula.keys):
        return f"({plain} if ranged)"
    return plain if factor.unless is None else f"({plain} unless {factor.unless})"


def _plain_text(factor: Factor, key: str, value: str) -> str:
    pivot, reference = factor.pivot, factor.reference
    if reference is None:
        return f"({value} if {key}{'' if factor.word is None else ' is ' + (factor.word or 'none')})"
    if pivot is None:
        return f"{value}^{_less(key, reference)}"
    base = f"({pivot:g} - {key})" if pivot > reference else _less(key, pivot)
    return f"{base}^{value}" if abs(reference - pivot) == 1 else f"({base} / {abs(reference - pivot):g})^{value}"


def _less(key: str, number: float) -> str:
    return f"({key} {'-' if number > 0 else '+'} {abs(number):g})" if number else key
