"""The sentences at the top of a balance study's report."""

import itertools
from collections.abc import Iterator, Sequence

from sim.report.numbers import rounded
from sim.studies.balance.findings import Advantage, Evaluation, Findings, Purchase, UnitAmount, reaches
from sim.studies.balance.search import is_ordered
from sim.studies.common import drawn_battles
from sim.studies.common.army_points import estimated_points, exact_points
from sim.studies.common.cells import value_text
from sim.studies.common.records import Scored, rounded_score
from sim.studies.common.wording import SideName, paths_in_words, settings_in_words
from sim.words import counted, listed

_INTERPOLATION_ERROR = 0.1  # as a share of the points. It only sets the digits shown
_WIDE = 0.03  # an interval that extends further than this from the target does not show that it was reached


def sentences(found: Findings, reported: str) -> Iterator[str]:
    side = SideName(reported)
    if found.path is not None:
        yield from _value(found, side, found.path)
    written = f"As written, {side.does('score')} {rounded_score(found.written, found.target)}"
    if found.trials is not None and _holds(found.written, found.target):
        yield f"{written}: too close to call" + f" against a target of {_target(found)}" * (found.target != 0.5) + "."
        yield from _upper_bound(found.advantage, found)
    else:
        yield f"{written}."
        if found.advantage:
            yield from _advantage(found.advantage, found, side)
    yield from _draws(found)


def reasons(found: Findings, reported: str) -> Iterator[str]:
    """How much the setting matters: the scores at the two ends of the search, if they clearly differ."""
    if found.path and found.curve and is_ordered([each.value for each in found.curve]):
        first, last = found.curve[0], found.curve[-1]
        if first.high < last.low or last.high < first.low:
            ends = [f"{rounded_score(each, found.target).value} at {value_text(each.value)}" for each in (first, last)]
            setting, side = paths_in_words([found.path], reported)[found.path], SideName(reported)
            yield f"At the two ends of the search for {setting}, {side.does('score')} {listed(ends)}."


def _draws(found: Findings) -> Iterator[str]:
    purchase = found.advantage.confirmed if found.advantage else None
    shares = {
        f"with the value {value_text(found.value)}": None if found.path is None else found.drawn,
        "as written": found.written_drawn,
        "with the purchase": purchase.drawn if purchase else None,
    }
    if most := drawn_battles.where_most(shares):
        yield f"Most battles are drawn: {most}. {drawn_battles.NOT_BALANCE} {drawn_battles.REMEDY}"


def _target(found: Findings) -> str:
    return f"{100 * found.target:g}%"


def _holds(score: Scored, target: float) -> bool:
    return score.low <= target <= score.high


def _is_wide(score: Scored, target: float) -> bool:
    return max(target - score.low, score.high - target) > _WIDE


def _value(found: Findings, side: SideName, path: str) -> Iterator[str]:
    value, name = value_text(found.value), paths_in_words([path], side.key)[path]
    score = str(rounded_score(found, found.target)) + " in fresh battles" * (found.trials is not None)
    if not found.reached:
        yield f"No value was found for {name} that gives {side} {_target(found)}."
        yield f"The nearest is {value}, with which {side.does('score')} {score}."
        yield from _why_not_reached(found)
        return
    setting = settings_in_words({path: found.value}, side.key)
    yield f"With {setting}, {side.does('score')} {score}, for a target of {_target(found)}."
    if _is_wide(found, found.target):
        yield "With so few battles, that may still be well off the target; play more (-n)."
    if (times := len(_crossings(found))) > 1:
        yield f"The score crosses the target at least {times} times in this range, so other values may do as well."


def _crossings(found: Findings) -> list[tuple[Evaluation, Evaluation]]:
    """Neighbours among the values that are clearly off the target, where one is above it and the other below."""
    clear = [each for each in found.curve if not _holds(each, found.target)]
    pairs = itertools.pairwise(clear if is_ordered([each.value for each in found.curve]) else [])
    return [(one, other) for one, other in pairs if (one.score > found.target) != (other.score > found.target)]


def _why_not_reached(found: Findings) -> Iterator[str]:
    curve, target = found.curve, found.target
    if not is_ordered([each.value for each in curve]):
        return
    steps = [pair for pair in _crossings(found) if pair in itertools.pairwise(curve)]
    if step := next((pair for pair in steps if found.value in (pair[0].value, pair[1].value)), None):
        ends = (f"{rounded_score(each, target).value} at {value_text(each.value)}" for each in step)
        yield "The score steps over the target, from {} to {}.".format(*ends)
    elif max(each.low for each in curve) <= min(each.high for each in curve):
        same = "the same for all the values tried"
        yield f"The score is {same}." if found.trials is None else f"Within the noise, the score is {same}."
    elif found.value in (curve[0].value, curve[-1].value):
        yield "That is an end of the range, so a wider range may get there."


def _aim(found: Findings) -> str:
    return "draw level" if found.target == 0.5 else "bring that to the target"


def _upper_bound(advantage: Advantage | None, found: Findings) -> Iterator[str]:
    bounded = [row for row in advantage.purchases if row.high is not None] if advantage else []
    if advantage and bounded:
        row = max(bounded, key=lambda row: row.high or 0)
        most = estimated_points(row.points, row.low, row.high).high
        buyer = SideName(advantage.needed_by).does("need")
        yield f"To {_aim(found)}, {buyer} at most {most} more points of {row.unit}, if any."


def _advantage(advantage: Advantage, found: Findings, side: SideName) -> Iterator[str]:
    buyer = SideName(advantage.needed_by)
    rows = sorted((row for row in advantage.purchases if row.points is not None), key=lambda row: row.points or 0)
    if len(rows) > 1:
        least, most = (f"{_amount(row)} if they are {row.unit}" for row in (rows[0], rows[-1]))
        yield f"To {_aim(found)}, {buyer.does('need')} extra units: by interpolation, from {least}, to {most}."
    elif rows:
        unit, amount = rows[0].unit, _amount(rows[0])
        yield f"To {_aim(found)}, {buyer.does('need')} extra units of {unit}: by interpolation, {amount}."
    if missing := [row.unit for row in advantage.purchases if row.points is None]:
        yield f"No legal number of extra {listed(missing, 'or')} was found that lets {buyer} {_aim(found)}."
    if purchase := advantage.confirmed:
        score = rounded_score(purchase, found.target)
        yield (
            f"The nearest purchase found is {_bought(purchase)}, for {exact_points(purchase.points)} points. "
            f"If {buyer.does('add')} that, {side.does('score')} {score} in fresh battles: {_outcome(purchase, found)}."
        )
        yield from _against_interpolation(rows, found)
    elif rows:
        yield "No purchase was confirmed. Running the study again adds one."


def _against_interpolation(rows: Sequence[UnitAmount], found: Findings) -> Iterator[str]:
    """A first few models can be worth far more, or less, than their share of a unit."""
    examples = []
    for row in rows:
        if (bought := row.nearest) and row.low is not None:
            if _is_short(bought, found) and row.high is not None and bought.points > row.high:
                examples.append(f"{exact_points(bought.points)} points of {row.unit} fell short")
            elif not _is_short(bought, found) and bought.points < row.low:
                examples.append(f"{exact_points(bought.points)} points of {row.unit} were enough")
    if examples:
        yield f"Trust the purchase over the interpolation, since worth is uneven here: {listed(examples[:2])}."


def _is_short(purchase: Purchase, found: Findings) -> bool:
    """Whether it is shown to leave the score on the same side of the target as before."""
    is_above = purchase.score > found.target
    return not _holds(purchase, found.target) and is_above == (found.written.score > found.target)


def _amount(row: UnitAmount) -> str:
    """The interval allows only for the dice, so the digits are limited by the interpolation as well."""
    width = max((row.high or 0) - (row.low or 0), _INTERPOLATION_ERROR * (row.points or 0))
    amount = rounded("number", row.points, row.low, row.high, width=width)
    interval = f" (at least {amount.low})" if row.high is None else amount.interval
    return f"about {amount.value} points{interval}"


def _bought(purchase: Purchase) -> str:
    whole = f"{counted(purchase.units, 'more unit')} of {purchase.unit}"
    smaller = f"a separate unit of {purchase.unit} with only {counted(purchase.models, 'model')}"
    return listed([whole] * bool(purchase.units) + [smaller] * bool(purchase.models))


def _outcome(purchase: Purchase, found: Findings) -> str:
    if not reaches(purchase, found.target):
        return "not enough" if _is_short(purchase, found) else "more than enough"
    if _is_wide(purchase, found.target):
        return "too close to call with so few battles" if _holds(purchase, found.target) else "a near miss"
    return "about level" if found.target == 0.5 else "about on target"
