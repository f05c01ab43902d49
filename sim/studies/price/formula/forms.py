"""The forms in which a key may enter the formula, and what is assumed of each before any battle."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim.studies.price.formula.keys import NO_ROLL, Key, Place
from sim.studies.price.formula.model import Form, Units
from sim.studies.price.formula.profiles import WEAPONS

# An unusual choice must lower the fit's chi-squared by this much.
_OTHER_PIVOT, _OTHER_PLACE, _SECOND_PLACE, _FURTHER_WORD, _BY_RANGE = 2.0, 10.0, 14.0, 6.0, 10.0
_MAX_STEPS = 12  # between the ends of a number whose every step may multiply alike
_D10 = 10.0


class Choice(NamedTuple):
    places: tuple[Place, ...]
    pivot: float | None
    by_range: bool = False  # whether a keyword's worth also depends on the unit's longest range


def first_choice(key: Key) -> Choice:
    """A unit that cannot move is as good as its reach. Left to the search, long guns would pass for outliers."""
    return Choice((key.place,), _pivots(key)[0], key.stops_moving)


def neighbours(key: Key, choice: Choice, units: Units) -> Iterator[Choice]:
    """Those that differ from it in the pivot, in the places, or in whether range matters."""
    if key.place == "strikes" or (key.stops_moving and _range_key(units)):
        return
    if key.kind == "flag" and key.place == "unit" and _range_key(units):
        yield from (Choice((key.place,), None, by_range) for by_range in (False, True))
    yield from (choice._replace(pivot=pivot) for pivot in _pivots(key))
    yield choice._replace(places=(key.place,))
    for place in _other_places(key, units):
        if place != "points":
            yield choice._replace(places=(key.place, place))
        if not key.is_amount:
            yield choice._replace(places=(place,))


def penalty(key: Key, choice: Choice) -> float:
    """A second place for a key with many words brings as many more numbers."""
    words = len(key.other_words) if key.kind == "choice" else 1
    if len(choice.places) > 1:
        of_places = _SECOND_PLACE + _FURTHER_WORD * (words - 1)
    else:
        of_places = _OTHER_PLACE * (choice.places != (key.place,))
    return (
        of_places + _OTHER_PIVOT * (choice.pivot != _pivots(key)[0]) + _BY_RANGE * (choice.by_range != key.stops_moving)
    )


def forms_of(key: Key, choice: Choice, units: Units) -> list[Form]:
    if key.kind == "choice":
        return [Form(key=key.name, place=place, word=word) for place in choice.places for word in key.other_words]
    reference = None if key.kind == "flag" else 1.0 if key.is_amount else float(key.usual)
    own = Form(key=key.name, place=key.place, pivot=choice.pivot, reference=reference)
    found = [own.model_copy(update=_placed(key, place, units)) for place in choice.places]
    if choice.by_range and (reach := _range_key(units)):
        usual = float(reach.usual)
        found.append(Form(key=reach.name, place="unit", pivot=-usual / 2, reference=usual, when=key.name))
    return found


def _placed(key: Key, place: Place, units: Units) -> dict[str, str | None]:
    """A stat that a weapon's keyword replaces must be a factor of each weapon, and not of their sum."""
    if key.unless is None or not units.keys[key.unless].of_parts:
        return {"place": place, "unless": key.unless}
    return {"place": "part", "unless": key.unless} if place == key.place else {"place": place}


def fixed_forms(units: Units) -> list[Form]:
    """A melee weapon has a multiplier in place of a range."""
    return [Form(key=None, place="melee")] * _has_both_kinds(units)


def prior(form: Form, units: Units, usual_price: float) -> tuple[float, float]:
    """The mean and standard deviation of its coefficient. They only keep a poorly measured one within reason."""
    if form.key is None:
        return 0.0, 2.0
    key = units.keys[form.key]
    if form.place == "points":
        return 0.0, usual_price / 2
    if form.when and units.keys[form.when].stops_moving:
        return 1.0, 0.25  # few variants are both immobile and long-ranged, and a steep power would run wild beyond them
    if form.place == "strikes":
        return 0.5, 1.0
    if form.pivot is None:
        return 0.0, 0.5
    if key.is_amount:
        return float(form.place == key.place and not (key.is_size and key.path == units.parts_name)), 0.5
    return 0.0, 1.5


def _range_key(units: Units) -> Key | None:
    return next((key for key in units.keys.values() if key.is_range), None)


def _has_both_kinds(units: Units) -> bool:
    return bool(units.is_melee.any() and not units.is_melee.all())


def _other_places(key: Key, units: Units) -> Sequence[Place]:
    if key.of_parts:
        return ()
    places: list[Place] = ["points"] * (key.kind in ("flag", "choice"))
    if units.parts_name == WEAPONS:
        places += ["unit", "offence", "defence"]
    if _has_both_kinds(units):
        places += ["melee", "ranged"]
    return [place for place in places if place != key.place]


def _pivots(key: Key) -> list[float | None]:
    """The likeliest first. A power of a number suits an amount, and a power of its distance from the top a roll."""
    if key.kind in ("flag", "choice") or key.place == "strikes":
        return [None]
    low, high = key.bounds
    if key.is_amount and low > 0:
        return [0.0]
    if key.is_negative:
        return [1.0, None]
    below: list[float | None] = [0.0] if low > 0 else [low - key.step_from(low)]
    if key.kind == "roll":
        return [max(NO_ROLL, high + 1), *below, *[1.0] * (low > 1), None]
    if high - low > _MAX_STEPS:
        return [*below, *[-float(key.usual)] * (low >= 0 and float(key.usual) > 0)]
    return [*below, None, *[_D10] * (high < _D10)]
