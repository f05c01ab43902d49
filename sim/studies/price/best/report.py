"""What `--against best` adds to the report of a price study."""

import math
from collections.abc import Iterator

from sim.report.document import Axis, Chart, Column, Plot, Table, estimate_columns
from sim.report.numbers import rough_percent, rounded
from sim.studies.common.army_points import exact_points
from sim.studies.common.records import Scored, field, record_column, record_curve, rounded_score, scored_columns
from sim.studies.lists import factions
from sim.studies.lists.findings import Metagame
from sim.studies.price.config import TRIALS_PER_UNIT
from sim.studies.price.findings import AgainstBest, PriceSet, Proof
from sim.words import first_named, listed

_AT = {"old": "at the old prices", "random": "at prices fair between random armies", "new": "at the new prices"}
_ROWS = {"old": "old", "random": "for random armies", "limits": "the same, with limits", "new": "new"}
_FACTIONS = "Faction against faction, with good lists at the new prices"
_MAX_CHARTS, _MORE_TRIALS = 4, 4
_SHARE_ERROR = 0.1  # the width of an interval of a share, roughly


def _metagames(found: AgainstBest) -> dict[PriceSet, Metagame]:
    return {each.prices: each.best for each in found.proofs if each.best and each.prices in _AT}


def doubts(found: AgainstBest) -> Iterator[str]:
    """Clauses on why the new prices are not yet fit to print."""
    if not found.settled:
        yield "they were still moving by over 5% in the last rounds"
    if new := _metagames(found).get("new"):
        if factions.are_uneven(new.factions):
            yield "the factions are not level"
        brought = {unit.faction for unit in new.units if unit not in new.unused}
        if absent := [each.faction for each in new.best_lists if each.faction and each.faction not in brought]:
            yield f"good players rarely or never bring {listed(absent, 'or')}"
        if any(len(survey.unused) < len(new.unused) for survey in _metagames(found).values()):
            yield "they give fewer units a use than other prices did"


def sentences(found: AgainstBest, trials: int) -> Iterator[str]:
    if reasons := list(doubts(found)):
        larger = max(_MORE_TRIALS * trials, TRIALS_PER_UNIT * len(found.rounds[0]))
        yield f"The new prices are provisional: {'; '.join(reasons)}."
        yield (
            f"Try -n {larger}. If that does not help, try another --budget: where a few points decide whether one "
            "more unit fits, there may be no level prices."
        )
    surveys = _metagames(found)
    if new := surveys.get("new"):
        counts = [f"{len(survey.unused) or 'none'} {_AT[name]}" for name, survey in surveys.items()]
        names = f": {first_named(unit.name for unit in new.unused)}" if new.unused else ""
        yield f"Of the {len(new.units)} units, good lists rarely or never take {listed(counts)}{names}."
    else:
        yield "The new prices could not be checked with good lists, since they allow no army."
    for name, survey in surveys.items():
        if survey.factions and name != "random":
            yield f"With good lists {_AT[name]}, {factions.verdict(survey.factions)}."
    checks = {each.prices: each.random for each in found.proofs if each.random and each.prices in _AT}
    figures = [f"{rounded('number', c.imbalance, c.low, c.high)} {_AT[name]}" for name, c in checks.items()]
    if figures:
        yield f"Between random armies of equal points, imbalance is {listed(figures)}."
    yield from _numbers(found)


def _numbers(found: AgainstBest) -> Iterator[str]:
    free, limited = found.proof("random"), found.proof("limits")
    if not (free and limited):
        return
    examples = []
    for unit in found.in_numbers:
        few, many = next(each for each in unit.curve if each.copies >= unit.limit), unit.curve[-1]
        scores = f"{rounded_score(few).value} with {few.copies}, but {rounded_score(many).value} with {many.copies}"
        examples.append(f"{unit.name} (an army scores {scores})")
    these = "These units pay" if examples[1:] else "This unit pays"
    yield f"{these} only in numbers, so no flat price suits both a few and many: {first_named(examples, 3)}."
    limits = first_named(f"{unit.limit} {unit.name}" for unit in found.in_numbers)
    before, after = _exploit(free), _exploit(limited)
    if before and after:
        helps = before.score - after.score > math.hypot(before.score - before.low, after.high - after.score)
        verdict = "would help" if helps else "is not shown to help" if after.score < before.score else "would not help"
        change = (
            f"the best list scores {rounded_score(after)} against random armies, and {rounded_score(before)} without"
        )
        yield f"A limit of {limits} {verdict}: with it, {_AT['random']}, {change}."


def _exploit(proof: Proof) -> Scored | None:
    return proof.random.exploit if proof.random else None


def tables(found: AgainstBest) -> Iterator[Table]:
    yield _measures(found)
    if surveys := _metagames(found):
        names = list(found.proofs[-1].points)
        columns = [Column("name", names, "Unit")]
        for prices, survey in surveys.items():
            units = {unit.name: unit for unit in survey.units}
            rows = [units.get(name) for name in names]
            columns += [
                Column(f"points.{prices}", field(rows, "points"), prices.title(), "number", exact_points),
                Column(f"share.{prices}", field(rows, "share"), "Share", "percent", rough_percent),
            ]
        title = "Each set of prices, and the unit's share of what good lists then spend"
        yield Table("usage", title, columns)
    if (new := surveys.get("new")) and new.factions:
        yield factions.table(new.factions, _FACTIONS, "best_factions")
    if found.in_numbers:
        owners, rungs = zip(*((unit.name, rung) for unit in found.in_numbers for rung in unit.curve), strict=True)
        columns = [Column("name", owners, "Unit"), record_column(rungs, "copies", "Copies", "count")]
        title = "Units that pay only in numbers: an army's score against random armies"
        yield Table("numbers", title, [*columns, *scored_columns(rungs)], on_terminal=False)


def _measures(found: AgainstBest) -> Table:
    proofs, keys = found.proofs, ("imbalance", "low", "high")
    checks, exploits = field(proofs, "random"), list(map(_exploit, proofs))
    gaps = [max((each.score for each in p.best.factions), default=None) if p.best else None for p in proofs]
    columns = [
        record_column(proofs, "prices", "Prices", formatter=_ROWS.__getitem__),
        estimate_columns("number", (field(checks, key) for key in keys), "Imbalance", keys)[0],
        Column("best_list", field(exploits, "score"), "Best list", "percent", rough_percent),
        Column("unused", [p.best and len(p.best.unused) for p in proofs], "Unused units", "count"),
        Column("factions", gaps, "Factions" if any(gaps) else None, "percent", rough_percent),
    ]
    return Table("measures", "Each set of prices, between random armies and among good lists", columns)


def charts(found: AgainstBest) -> Iterator[Chart]:
    surveys = _metagames(found)
    if new := surveys.get("new"):
        names, share = Axis("", [unit.name for unit in new.units]), Axis("Share of the points", is_share=True)
        curves = [
            record_curve(_ROWS[name], surveys[name].units, "share") for name in ("new", "random") if name in surveys
        ]
        title = "What good lists spend their points on, at each set of prices"
        yield Plot("usage", title, "dots", names, share, curves, 0.0, interval_width=_SHARE_ERROR)
        if new.factions:
            yield factions.chart(new.factions, _FACTIONS, "best_factions")
    for number, unit in enumerate(found.in_numbers[:_MAX_CHARTS], 1):
        x, y = Axis("Copies", field(unit.curve, "copies")), Axis("Score against random armies", is_share=True)
        curve = record_curve(unit.name, unit.curve)
        yield Plot(f"numbers-{number}", f"An army's score by its number of {unit.name}", "lines", x, y, [curve], 0.5)


def notes(found: AgainstBest) -> Iterator[str]:
    yield (
        f"Those prices were the start for {len(found.rounds)} rounds with good lists, which gave the ones shown. "
        "They work only together, so all are changed. Their intervals are rough: try another --seed."
    )
    has_factions = any(survey.factions for survey in _metagames(found).values())
    yield (
        '"Best list" is the score of the best list found, against random armies. "Unused units" are those that good '
        "lists rarely or never take, in a fresh search."
    ) + ' "Factions" is the most that one scores against another, with good lists.' * has_factions
    if has_factions:
        yield factions.NOTE
