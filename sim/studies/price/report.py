"""The report of `sim price`: its headline, tables, charts and notes."""

import math
from collections.abc import Iterator

from sim.batch.manifest import Manifest
from sim.report.document import Axis, Chart, Document, HeatMap, Plot
from sim.studies.common.army_points import exact_points
from sim.studies.common.records import record_curve
from sim.studies.lists import factions
from sim.studies.price import headline, tables
from sim.studies.price.best import report as best_report
from sim.studies.price.config import TRIALS_PER_UNIT
from sim.studies.price.findings import Findings
from sim.studies.price.formula import report as formula_report
from sim.studies.price.imbalance_check import BATTLES
from sim.studies.price.verdicts import FAIR_WITHIN, TOLERANCE
from sim.words import counted, listed


def document(found: Findings, manifest: Manifest) -> Document:
    trials = manifest.options.trials or TRIALS_PER_UNIT * len(found.units)
    sentences = headline.sentences(found, manifest.layout.sides, trials)
    notes = [*_measurement_notes(found, manifest.seed, manifest.options.precision), *_check_notes(found)]
    notes += ["A stored result has army cards to print, at the new prices, in cards.html."] * bool(found.cards)
    body = Document("", "\n".join(sentences), (), list(tables.of(found)), list(_charts(found)), notes)
    return formula_report.added_to(body, found.formula, found.units) if found.formula else body


def further_files(found: Findings, manifest: Manifest) -> Iterator[tuple[str, bytes]]:
    from sim.report import army_cards

    if cards := found.cards:
        rules = cards.rules + _caveat(found)
        yield army_cards.FILE, army_cards.as_page(manifest.about.title, rules, cards.units).encode()
    if found.formula and (model := found.formula.model):
        from sim.studies.price.formula import workbook

        fair = {unit.name: unit.fair for unit in found.units}
        yield formula_report.WORKBOOK, workbook.as_file(model, found.formula.units, fair)


def _caveat(found: Findings) -> str:
    """Cards are handed on without the report."""
    if found.against_best:
        doubts = "; ".join(best_report.doubts(found.against_best))
    else:
        doubts = "" if found.settled else "they had not settled when the study ended"
    return doubts and f" These prices are provisional: {doubts}."


def _measurement_notes(found: Findings, seed: int, precision: float | None) -> Iterator[str]:
    sample = f"{counted(found.trials, 'battle')} between {counted(found.pairings, 'pair')} of armies"
    sample += f", at a budget of {exact_points(found.budget)} points, with seed {seed}"
    if found.units[0].fair is None:
        yield f"The measurement had {sample}."
    else:
        rounds = counted(len(found.rounds) - 1, "round")
        prices = "Prices that are fair between random armies" if found.against_best else "Fair prices"
        yield f"{prices} come from {sample}, after {rounds} of repricing. On their scale, {found.scale}."
    if found.against_best:
        yield from best_report.notes(found.against_best)
    if any(unit.verdict == "fair" for unit in found.units):
        yield (
            f'"Fair" means that the price is in its interval or within {TOLERANCE:.0%} of the estimate, and that the '
            f"whole interval is within {FAIR_WITHIN:.0%} of it."
        )
    errors = [(u.high - u.fair) / u.fair for u in found.units if u.high and u.fair and u.verdict != "worth nothing"]
    if precision and not found.against_best and max(errors, default=0) > precision:
        yield f"The widest interval is ±{max(errors):.1%} of its price, which is short of the precision asked for."
    if costly := [unit.name for unit in found.units if (unit.fair or 0) > found.budget / 2]:
        yield f"Worth over half the budget, and so priced only roughly: {listed(costly)}. Raise --budget."
    if found.refused:
        yield (
            f"The game refused {counted(found.refused, 'more pair')} of armies, for instance because they could not "
            "deploy. The prices hold only for armies that it accepts."
        )
    if found.unpriced:
        yield f"Not priced, because limit = 0: {listed(found.unpriced)}."


def _check_notes(found: Findings) -> Iterator[str]:
    yield (
        f"A score is wins plus half the draws. Imbalance is its mean distance from 0.5, over {BATTLES} battles for "
        "each pair of armies, with sides swapped. Up to 0.02 of it comes from the dice alone."
    )
    if found.matchups:
        error = max(max(duel.high - duel.score, duel.score - duel.low) for duel in found.matchups)
        yield f"The scores of unit against unit may be off by up to {math.ceil(100 * error)} percentage points."
    if found.no_grid:
        yield "Units were not played against each other, so hard counters were not looked for."
    elif missing := math.comb(len(found.units), 2) - len(found.matchups):
        pairs = counted(missing, "pair")
        yield f"No duel was played for {pairs} of units, for want of two legal armies of nearly equal points."


def _charts(found: Findings) -> Iterator[Chart]:
    units = sorted(found.units, key=lambda unit: -(unit.fair or 0))
    names = Axis("", [unit.name for unit in units])

    curves = [record_curve("fair", units, "fair", "low", "high"), record_curve("listed", units, "points")]
    if found.is_relative:
        yield Plot("prices", "Relative worth, with 95% intervals", "dots", names, Axis("Worth"), curves[:1], 0.0)
    else:
        yield Plot("prices", "Listed and fair prices, with 95% intervals", "dots", names, Axis("Points"), curves, 0.0)
    if found.against_best:
        yield from best_report.charts(found.against_best)
    if found.after and found.after.factions:
        yield factions.chart(found.after.factions, tables.FACTIONS)
    if found.matchups:
        scores = {pair: score.score for pair, score in tables.scores_by_pair(found).items()}
        if len(unequal := tables.unequal_pairs(found)) < len(scores):
            scores |= dict.fromkeys(unequal, math.nan)
        played = {name for name, _ in scores}
        order = [unit.name for unit in units if unit.name in played]
        grid = [[scores.get((ours, theirs), math.nan) for theirs in order] for ours in order]
        title = "Unit against unit, at nearly equal new points"
        if unequal:
            title += " (grey: no duel, or too unequal)" if len(unequal) < len(scores) else " (all too unequal to judge)"
        x, y, widest = Axis("Against", order), Axis("", order), max(duel.high - duel.low for duel in found.matchups)
        yield HeatMap("matchups", title, x, y, grid, "Score of the row's unit", interval_width=widest)
