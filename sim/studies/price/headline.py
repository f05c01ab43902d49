"""The sentences at the top of a price study's report."""

import math
from collections.abc import Iterator, Sequence

from sim.engine.scenario import MAX_UNITS
from sim.report.numbers import rough_percent, rounded
from sim.studies.common import drawn_battles
from sim.studies.common.army_points import estimated_points, exact_points
from sim.studies.common.records import rounded_score
from sim.studies.common.wording import SideName
from sim.studies.lists import factions
from sim.studies.lists.armies import army_in_words
from sim.studies.price.best import report as best_report
from sim.studies.price.duels import FULL_TRIALS, HARD_COUNTER, is_too_unequal
from sim.studies.price.findings import Findings, PriceCheck, UnitPrice, Upgrade
from sim.words import counted, listed

_MAX_NAMED, _MAX_UNSURE, _MAX_UPGRADES = 3, 6, 8
_WELL_SPENT = 0.9  # of the budget
_FEW_UNEQUAL = 0.1  # of the pairings
_DOMINANT = 0.8  # the score of a list against random armies
_SLIGHT = 0.01  # an interval that misses an even score by less shows only a slight advantage


def sentences(found: Findings, sides: Sequence[str], trials: int) -> Iterator[str]:
    if found.units[0].fair is None:
        yield (
            f"No prices could be found on the scale at which {found.scale}: the battles do not show that those points "
            "buy anything. The battles may be too few, mostly drawn or one-sided, or the armies too alike. "
            "Try a larger -n, more turns or another --budget."
        )
    else:
        yield from _verdicts(found)
        yield from _changes(found)
        yield from _upgrades(found.upgrades)
        yield from () if found.against_best else _convergence(found)
    yield from _draws(found)
    yield from best_report.sentences(found.against_best, trials) if found.against_best else _imbalance(found)
    yield from _factions(found)
    yield from _best_lists(found)
    yield from _hard_counters(found, trials)
    yield from _first_side(found, sides)


def _verdicts(found: Findings) -> Iterator[str]:
    wrong = [unit for unit in found.units if unit.verdict in ("too cheap", "too dear")]
    wrong.sort(key=lambda unit: -_log_ratio(unit.fair, unit.judged_price))
    worthless = [unit for unit in found.units if unit.verdict == "worth nothing"]
    if found.is_relative:
        yield f"No unit has points, so this is relative worth, on the scale at which {found.scale}."
    elif wrong:
        count = f"{len(wrong)} of {counted(len(found.units), 'unit')} {'is' if len(wrong) == 1 else 'are'} mispriced"
        worst = listed([_mispricing(found, unit) for unit in wrong[:_MAX_NAMED]])
        yield f"{count}{', above all' if len(wrong) > _MAX_NAMED else ':'} {worst}."
    elif not any(unit.points for unit in worthless):
        yield "No listed price is shown to be wrong."
    if worthless:
        yield f"Worth little or nothing in these battles: {listed([f'{u.name} ({_worth(u)})' for u in worthless])}."
    if not found.against_best and (unsure := [unit.name for unit in found.units if unit.verdict == "unsure"]):
        which = listed(unsure) if len(unsure) <= _MAX_UNSURE else f"{len(unsure)} units"
        remedy = "; play more battles (-n)" * (not _mostly_drawn(found))
        yield f"Too close to call whether the price is right for {which}{remedy}."


def _log_ratio(one: float | None, other: float | None) -> float:
    return abs(math.log(((one or 0) + 1e-9) / ((other or 0) + 1e-9)))


def _mispricing(found: Findings, unit: UnitPrice) -> str:
    cost = f"costs {exact_points(unit.judged_price)}"
    if (other := unit.judged_against) is None:
        return f"{unit.name} ({cost}, worth {_worth(unit)})"
    upgrade = next(each for each in found.upgrades if {each.name, each.base} == {unit.name, other})
    amount = estimated_points(upgrade.fair, upgrade.low, upgrade.high).value.removeprefix("-")
    direction = "more" if (upgrade.fair > 0) == (upgrade.name == unit.name) else "less"
    price = exact_points(next(each.new for each in found.units if each.name == other))
    return f"{unit.name} ({cost}, worth {amount} {direction} than {other} at {price})"


def _worth(unit: UnitPrice) -> str:
    worth = estimated_points(unit.fair, unit.low, unit.high)
    if not unit.low:
        return f"at most {worth.high}"
    return worth.value if worth.low == worth.high else f"{worth.low} to {worth.high}"


def _changes(found: Findings) -> Iterator[str]:
    compared = [row for row in found.moved or () if row.was is not None and row.fair is not None]
    if moved := [row.name for row in compared if row.beyond_noise]:
        which = listed(moved) if len(moved) <= _MAX_UNSURE else f"{len(moved)} units"
        yield f"Since the earlier result, the fair price has moved by more than the noise for {which}."
    elif compared:
        yield "Since the earlier result, no fair price has moved by more than the noise."
    elif found.moved is not None:
        yield "No unit has a fair price in both this result and the earlier one, so none can be compared."


def _upgrades(upgrades: Sequence[Upgrade]) -> Iterator[str]:
    if 0 < len(upgrades) <= _MAX_UPGRADES:
        worths = [f"{each.name} {estimated_points(each.fair, each.low, each.high)}" for each in upgrades]
        yield f"Points that each variant is worth over its base: {listed(worths)}."


def _convergence(found: Findings) -> Iterator[str]:
    if found.settled:
        return
    rounds, played_at = counted(len(found.rounds) - 1, "round"), found.rounds[-1]
    reason = {
        "round limit": f"repricing stopped at its limit of {rounds}",
        "converged": f"repricing stopped after {rounds}, when they seemed steady, but the final measurement disagrees",
        "no scale": f"repricing stopped after {rounds}, since the last could not show what a point buys",
        None: f"after {rounds} of repricing, the final measurement disagrees with them",
    }[found.stopped]
    unit = max((each for each in found.units if not each.fixed), key=lambda each: _miss(each, played_at[each.name]))
    remedy = "Start again from the new prices" if found.stopped == "round limit" else "Raise -n"
    yield (
        f"The prices did not settle: {reason}. The final measurement gave {unit.name} a trial price of "
        f"{exact_points(played_at[unit.name])}, and found it worth {_worth(unit)}; its new price is "
        f"{exact_points(unit.new)}." + f" {remedy}, or judge them by the imbalance." * (not _mostly_drawn(found))
    )


def _miss(unit: UnitPrice, price: float) -> float:
    """How far a price lies outside a unit's interval, as a share of the price."""
    return max((unit.low or 0) - price, price - (unit.high or 0)) / (price or 1)


def _mostly_drawn(found: Findings) -> str:
    """The share of draws, wherever that is most of the battles."""
    shares = {"in the final measurement": found.drawn}
    if found.before != found.after:
        shares[_at_old_prices(found)] = found.before.drawn if found.before else None
    shares["at the new prices"] = found.after.drawn if found.after else None
    return drawn_battles.where_most(shares)


def _draws(found: Findings) -> Iterator[str]:
    if shares := _mostly_drawn(found):
        meaning = "A draw counts as even, so a low imbalance here does not show that the prices are fair."
        yield f"Most battles are drawn: {shares}. {meaning} {drawn_battles.REMEDY}"


def _imbalance(found: Findings) -> Iterator[str]:
    before, after = found.before, found.after
    if not (before and after):
        yield "The prices could not be checked, since the game refused the fresh armies."
    else:
        old, new = (rounded("number", check.imbalance, check.low, min(check.high, 0.5)) for check in (before, after))
        if (unequal := max(before.unequal or 0, after.unequal or 0)) > _FEW_UNEQUAL:
            yield (
                f"Imbalance does not judge these prices: in {unequal:.0%} of the pairings, no armies of equal points "
                "were found. Try another --budget."
            )
        elif before == after:
            yield f"On fresh armies of equal points, imbalance is {old}."
        else:
            change = f"{old} {_at_old_prices(found)} and {new} at the new prices"
            yield f"On fresh armies of equal points, imbalance is {change}: {_comparison(before, after)}."
        yield "For scale: at an imbalance of 0.1, the stronger army of a pair scores 60% on average."
    if (spent := min((check.spent for check in (before, after) if check), default=1)) < _WELL_SPENT:
        share = f"only {spent:.0%}" if spent >= 0.01 else "under 1%"
        yield (
            f"The armies could spend {share} of the budget, so their points may be far from equal. "
            f"An army holds at most {MAX_UNITS} units, within their limits: try another --budget."
        )


def _factions(found: Findings) -> Iterator[str]:
    checks = {_at_old_prices(found): found.before, "at the new prices": found.after}
    if found.before == found.after or found.against_best:
        del checks[_at_old_prices(found)]
    for where, check in checks.items():
        if check and check.factions:
            yield f"Between random armies {where}, {factions.verdict(check.factions)}."


def _at_old_prices(found: Findings) -> str:
    return "with all units priced alike" if found.is_relative else "at the old prices"


def _comparison(before: PriceCheck, after: PriceCheck) -> str:
    noise = math.hypot(*(max(each.high - each.imbalance, each.imbalance - each.low) for each in (before, after)))
    if abs(after.imbalance - before.imbalance) <= noise:
        return "too close to call"
    lower, higher = sorted((before, after), key=lambda check: check.imbalance)
    if _draws_explain(lower, higher, noise):
        return f"no verdict, since the lower figure may come from its {rough_percent(lower.drawn)} of draws"
    return "an improvement" if lower is after else "the new prices are worse, so do not adopt them"


def _draws_explain(lower: PriceCheck, higher: PriceCheck, noise: float) -> bool:
    """Whether the lower imbalance has more draws, and these are most of its battles or enough to close the gap.

    Only decided battles add to an imbalance, so it shrinks in proportion to their share.
    """
    if lower.drawn is None or higher.drawn is None or lower.drawn <= higher.drawn:
        return False
    with_as_many_draws = higher.imbalance * (1 - lower.drawn) / (1 - higher.drawn)
    return drawn_battles.is_most(lower.drawn) or with_as_many_draws - lower.imbalance <= noise


def _best_lists(found: Findings) -> Iterator[str]:
    old, new = (check and check.exploit for check in (found.before, found.after))
    if not new:
        return
    scores = str(rounded_score(new))
    if old and found.before != found.after:
        scores = f"{rounded_score(old)} {_at_old_prices(found)} and {scores} at the new prices"
    yield f"Against random armies, the best list found scores {scores}."
    if new.low >= _DOMINANT and not found.against_best:
        yield (
            f"At the new prices, a list of {army_in_words(new.army)} still beats most random armies. "
            "A limit on copies, or a change of rules, may mend that; --against best looks into it."
        )


def _hard_counters(found: Findings, trials: int) -> Iterator[str]:
    if not found.matchups:
        return
    duels = f"{counted(len(found.matchups), 'duel')} of unit against unit"
    meaning = f"a score of {HARD_COUNTER:.0%} or more at equal points"
    hard = [duel for duel in found.matchups if duel.hard_counter]
    others = [duel for duel in found.matchups if not duel.hard_counter]
    unequal = sum(map(is_too_unequal, others))
    close = sum(duel.high >= HARD_COUNTER and not is_too_unequal(duel) for duel in others)
    unplayed = math.comb(sum(unit.new > 0 for unit in found.units), 2) - len(found.matchups)
    if hard:
        best = max(hard, key=lambda duel: duel.low)
        count = f"{'is' if len(hard) == 1 else 'are'} {counted(len(hard), 'hard counter')} ({meaning})"
        example = f"{best.unit} against {best.against}, at {rounded_score(best)}"
        yield f"In {duels}, there {count}{':' if len(hard) == 1 else ', such as'} {example}."
    elif close or unequal or unplayed > 0:
        yield f"In {duels}, no hard counter ({meaning}) is shown."
    else:
        yield f"In {duels}, there is no hard counter ({meaning})."
    doubts = [f"{counted(close, 'duel')} {'is' if close == 1 else 'are'} too close to call"] * bool(close)
    doubts += [f"{counted(unequal, 'duel')} had armies too unequal in points to tell"] * bool(unequal)
    doubts += [f"{counted(unplayed, 'pair')} of units could not meet at nearly equal points"] * (unplayed > 0)
    if doubts:
        remedy = " Raise -n." * (close > 0 and trials < FULL_TRIALS)
        yield f"There may be {'more' if hard else 'some'}: {'; '.join(doubts)}.{remedy}"


def _first_side(found: Findings, sides: Sequence[str]) -> Iterator[str]:
    if len(found.settings) != 1 or not (score := found.settings[0].first_side_score):
        return
    favoured, first = SideName(sides[score.score < 0.5]), SideName(sides[0])
    if score.low <= 0.5 <= score.high:
        meaning = "too close to call"
    elif score.low - _SLIGHT <= 0.5 <= score.high + _SLIGHT:
        meaning = f"a slight advantage to {favoured}"
    else:
        meaning = f"an advantage to {favoured}, from the turn order, ground, mission or way of playing"
    yield f"With the same armies on each side in turn, {first.does('score')} {rounded_score(score)}: {meaning}."
