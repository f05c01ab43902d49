"""What one step of each key is worth by the formula, on average over the roster."""

import math
from collections.abc import Iterator, Sequence

from sim.studies.price.formula.findings import Step, Term
from sim.studies.price.formula.fitting import Fit
from sim.studies.price.formula.keys import Key
from sim.studies.price.formula.model import Units
from sim.studies.price.formula.profiles import Part, Profile, Value
from sim.studies.stats import intervals

_LARGE = 10  # the step of a number that is usually smaller is 1

Change = tuple[Profile, Profile]


def terms_of(key: Key, found: Fit, roster: Sequence[Profile]) -> Iterator[Term]:
    """One term; or for a choice, one for each word but the commonest. A weapon's key is changed on one weapon."""
    holders = [(profile, holder) for profile in roster for holder in key.holders(profile)]

    def changes(before: Value, after: Value, of: Sequence[tuple[Profile, Profile | Part]]) -> list[Change]:
        return [(_with_value(*each, key, before), _with_value(*each, key, after)) for each in of]

    if key.kind == "flag":
        yield Term(key=key.name, **dict(_step("with it", changes(False, True, holders), found)), steps=[])
    elif key.kind == "choice":
        for word in key.other_words:
            text = f"{word or 'none'} in place of {key.usual}" if key.usual else word
            yield Term(key=key.name, **dict(_step(text, changes(key.usual, word, holders), found)), steps=[])
    else:
        size, by_step = _step_size(key), dict[tuple[float, float], list[Change]]()
        for each in holders:
            ends = _ends(key, float(key.value_in(each[1])), size)
            by_step.setdefault(ends, []).extend(changes(*ends, [each]))
        plus, in_order = "+" * (key.kind == "roll"), sorted(by_step, reverse=size < 0)
        steps = [_step(f"{a:g}{plus} to {b:g}{plus}", by_step[a, b], found) for a, b in in_order]
        every = [change for some in by_step.values() for change in some]
        yield Term(key=key.name, **dict(_step("1 better" if plus else f"{size:+g}", every, found)), steps=steps)


def _step_size(key: Key) -> float:
    if key.kind == "roll" or key.is_negative:
        return -1
    step = key.step_from(float(key.usual))
    return 1 if key.is_amount or (step > 1 and float(key.usual) < _LARGE) else step


def _ends(key: Key, value: float, size: float) -> tuple[float, float]:
    """The step from this value, or the one that leads to it if no variant went further."""
    low, high = key.bounds
    if low <= value + size <= high:
        return value, round(value + size, 9)
    return min(max(round(value - size, 9), low), high), value


def _with_value(profile: Profile, holder: Profile | Part, key: Key, value: Value) -> Profile:
    """Further models bring further weapons, but not a second of a weapon that only one carries."""
    changed = holder.model_copy(update={"values": holder.values | {key.path: value}})
    if isinstance(changed, Part):
        return profile.model_copy(update={"parts": [changed if part is holder else part for part in profile.parts]})
    if not key.is_size:
        return changed
    old = float(key.value_in(profile))
    growing = [part for part in profile.parts if part.number > 1 or part.number >= old / 2]
    grown = {part.name: part.model_copy(update={"number": part.number * float(value) / old}) for part in growing}
    return changed.model_copy(update={"parts": [grown.get(part.name, part) for part in profile.parts]})


def _step(text: str, changes: Sequence[Change], found: Fit) -> Step:
    """Its intervals are by the delta method."""
    formula, covariance = found
    ends = (Units(formula.parts, formula.keys, profiles) for profiles in zip(*changes, strict=True))
    evaluations = [units.evaluate(formula.factors, formula.parameters) for units in ends]
    before, after = (float(each.costs.mean()) for each in evaluations)
    of_before, of_after = (each.jacobian(formula.factors).mean(axis=0) for each in evaluations)

    def with_interval(value: float, gradient: intervals.Floats) -> tuple[float, float, float]:
        half_width = intervals.critical_value(1) * math.sqrt(max(float(gradient @ covariance @ gradient), 0))
        return value, value - half_width, value + half_width

    effect, low, high = with_interval(after - before, of_after - of_before)
    whole = before if before > 0 else math.inf  # a change to a unit that is worth nothing is no share of it
    share, share_low, share_high = with_interval(effect / whole, (of_after - after / whole * of_before) / whole)
    return Step(step=text, effect=effect, low=low, high=high, share=share, share_low=share_low, share_high=share_high)
