"""The findings of `sim price`, for a reader."""

import math
from collections.abc import Iterator
from typing import Any

from sim.engine.scenario import MOST_UNITS
from sim.report.document import Axis, Chart, Curve, Document, HeatMap, Plot
from sim.studies.amounts import in_points
from sim.studies.price import tables
from sim.studies.price.findings import Findings, Priced, Proof
from sim.studies.price.proof import BATTLES, HARD_COUNTER
from sim.studies.staged import StagedResult
from sim.studies.stored import VARIED
from sim.words import counted, listed

_MOST_NAMED, _MOST_UNSURE, _MOST_UPGRADES = 3, 6, 8
_IMBALANCE = "For scale: at an imbalance of 0.1, the stronger army of a pair scores 60% on average."
_WELL_SPENT = 0.9
_SLIGHT = 0.01  # of score. An interval that misses an even score by less is no news


class PriceResult(StagedResult[Findings]):
    """Its tables: summary, with a row a unit; proof; matchups; and where they apply, upgrades, settings and moved."""

    _record = Findings

    def to_dict(self) -> dict[str, Any]:
        """Every army plays both sides, so there is no side to report."""
        whole = super().to_dict()
        design = self._manifest.design
        for place, (side, own) in enumerate(whole["players"].items()):
            others = (list(scenario["sides"].values())[place]["player"] for scenario in design.others)
            players = set(design.options.get("player") or [own, *others])
            whole["players"][side] = players.pop() if len(players) == 1 else VARIED
        return {key: value for key, value in whole.items() if key != "side"}

    def _findings(self, found: Findings) -> Document:
        headline = "\n".join([*_verdict(found), *_upgrades(found), *_proof(found), *_beyond_prices(found)])
        notes = list(_notes(found, self._manifest.seed, self._manifest.options.precision))
        return Document("", headline, (), list(tables.of(found)), list(_charts(found)), notes)


def _verdict(found: Findings) -> Iterator[str]:
    if found.units[0].fair is None:
        yield (
            f"No prices could be found on the scale at which {found.scale}: the battles do not show that those points "
            "buy anything. They may be too few, or mostly drawn or foregone. Try a larger -n, more turns or another "
            "--budget."
        )
        return
    wrong = [unit for unit in found.units if unit.verdict in ("too cheap", "too dear")]
    wrong.sort(key=lambda unit: -abs(math.log(((unit.fair or 0) + 1e-9) / (_judged(unit) + 1e-9))))
    if tables.is_relative(found):
        yield f"No unit has points, so this is relative worth, on the scale at which {found.scale}."
    elif wrong:
        worst = [f"{u.name} (costs {in_points(_judged(u))}, worth {_worth(u)})" for u in wrong[:_MOST_NAMED]]
        are = "is" if len(wrong) == 1 else "are"
        above_all = ", above all" if len(wrong) > _MOST_NAMED else ":"
        yield f"{len(wrong)} of {counted(len(found.units), 'unit')} {are} mispriced{above_all} {listed(worst)}."
    elif not any(unit.verdict == "worth nothing" and unit.points for unit in found.units):
        yield "No listed price is shown to be wrong."
    if worthless := [unit.name for unit in found.units if unit.verdict == "worth nothing"]:
        yield f"Worth nothing here, as far as the battles show: {listed(worthless)}. No price can mend that."
    if unsure := [unit.name for unit in found.units if unit.verdict == "unsure"]:
        which = listed(unsure) if len(unsure) <= _MOST_UNSURE else f"{len(unsure)} of the prices"
        yield f"Too few battles to vouch for {which}; raise -n."
    if not found.settled:
        rounds = counted(len(found.rounds) - 1, "round")
        yield f"The prices did not settle in {rounds}, so trust the proof more than them."


def _judged(unit: Priced) -> float:
    """The price that the verdict is about."""
    return unit.new if unit.fixed else unit.points or 0.0


def _worth(unit: Priced) -> str:
    return in_points(unit.fair) if unit.low else f"at most {in_points(unit.high)}"


def _upgrades(found: Findings) -> Iterator[str]:
    if 0 < len(found.upgrades) <= _MOST_UPGRADES:
        worths = [
            f"{each.name} {in_points(each.fair)} ({in_points(each.low)} to {in_points(each.high)})"
            for each in found.upgrades
        ]
        yield f"Worth in points over the base: {listed(worths)}."


def _proof(found: Findings) -> Iterator[str]:
    before, after = found.before, found.after
    if not (before and after):
        yield "The prices could not be proved, since the game refused the fresh armies."
    elif before == after:
        yield f"On fresh armies of equal points, imbalance is {before.imbalance:.3f}."
        yield _IMBALANCE
    else:
        change = f"from {before.imbalance:.3f} to {after.imbalance:.3f}"
        yield f"On fresh armies of equal points, the new prices take imbalance {change}{_caveat(before, after)}."
        yield _IMBALANCE
        if before.exploit and after.exploit:
            scores = f"{before.exploit.score:.0%} at the old prices, and {after.exploit.score:.0%} at the new"
            yield f"The best list found scores {scores}."
    if (spent := min((proof.spent for proof in (before, after) if proof), default=1)) < _WELL_SPENT:
        yield (
            f"The armies could spend only {spent:.0%} of the budget, so their points may be far from equal. "
            f"An army holds at most {MOST_UNITS} units, within their limits: try another --budget."
        )
    if after and after.exploit and after.exploit.low >= HARD_COUNTER:
        army = tables.in_words(after.exploit.army)
        yield f"A list of {army} still beats most armies. A limit on copies, or a change of rules, may mend that."


def _caveat(before: Proof, after: Proof) -> str:
    noise = math.hypot(before.high - before.imbalance, after.high - after.imbalance)
    if abs(after.imbalance - before.imbalance) <= noise:
        return ", a change that is within the noise"
    return ". That is worse: keep the old prices" if after.imbalance > before.imbalance else ""


def _beyond_prices(found: Findings) -> Iterator[str]:
    for setting in found.settings if len(found.settings) == 1 else ():
        if score := setting.first_side_score:
            figure = f"{setting.first_side} scores {score.score:.1%} ({score.low:.1%} to {score.high:.1%})"
            favoured = "it" if score.score > 0.5 else "the other side"
            is_even = score.low - _SLIGHT <= 0.5 <= score.high + _SLIGHT
            meaning = "no clear advantage" if is_even else f"the turn order, ground or mission favours {favoured}"
            yield f"With the same armies on each side in turn, {figure}: {meaning}."


def _notes(found: Findings, seed: int, precision: float | None) -> Iterator[str]:
    sample = f"{counted(found.trials, 'battle')} of {counted(found.pairings, 'pairing')}"
    sample += f" of about {in_points(found.budget)} points, with seed {seed}"
    if found.units[0].fair is None:
        yield f"The measurement had {sample}."
    else:
        rounds = counted(len(found.rounds) - 1, "round")
        yield f"Fair prices come from {sample}, after {rounds} of repricing. On their scale, {found.scale}."
    reaches = [(u.high - u.fair) / u.fair for u in found.units if u.high and u.fair and u.verdict != "worth nothing"]
    if precision and max(reaches, default=0) > precision:
        yield f"The widest interval reaches {max(reaches):.1%} of its price, which is short of the precision asked for."
    yield (
        f"Imbalance is the mean distance of the score from 0.5, over {BATTLES} battles a pairing with sides swapped. "
        "The dice alone give up to 0.02."
    )
    if found.matchups and not any(matchup.hard_counter for matchup in found.matchups):
        yield "At equal points, no unit is a hard counter to another."
    if dear := [unit.name for unit in found.units if (unit.fair or 0) > found.budget / 2]:
        yield f"Worth over half the budget, and so priced only roughly: {listed(dear)}. Raise --budget."
    if found.refused:
        yield f"The game refused {counted(found.refused, 'more pairing')}, as it does armies that cannot deploy."
    if found.unpriced:
        yield f"Not priced, having limit = 0: {listed(found.unpriced)}."


def _charts(found: Findings) -> Iterator[Chart]:
    units = sorted(found.units, key=lambda unit: -(unit.fair or 0))
    names = Axis("", [unit.name for unit in units])

    def values(key: str) -> list[float]:
        return [math.nan if (value := getattr(unit, key)) is None else value for unit in units]

    curves = [Curve("fair", values("fair"), values("low"), values("high")), Curve("listed", values("points"))]
    if tables.is_relative(found):
        yield Plot("prices", "Relative worth, with 95% intervals", "dots", names, Axis("Worth"), curves[:1], 0.0)
    else:
        yield Plot("prices", "Listed and fair prices, with 95% intervals", "dots", names, Axis("Points"), curves, 0.0)
    if found.matchups:
        scores = tables.scores_by_pair(found)
        order = [unit.name for unit in units if any(unit.name in pair for pair in scores)]
        grid = [[scores.get((ours, theirs), math.nan) for theirs in order] for ours in order]
        title = "Unit against unit, at equal new points"
        yield HeatMap("matchups", title, Axis("Against", order), Axis("", order), grid, "Score of the row's unit")
