"""What a formula adds to the report of `sim price`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from sim.report.document import Axis, Chart, Column, Document, Passage, Plot, Table, estimate_columns
from sim.studies.common.army_points import estimated_points, estimated_points_columns
from sim.studies.common.records import field, record_column, record_curve
from sim.studies.price.findings import UnitPrice
from sim.studies.price.formula.findings import FormulaFindings, Step
from sim.words import counted, first_named

WORKBOOK = "formula.xlsx"
_ROUGH, _USELESS = 0.15, 0.3  # median errors above these get a warning
_FEW_FAMILIES = 6
_SHARES = ("share", "share_low", "share_high")


def added_to(body: Document, found: FormulaFindings, units: Sequence[UnitPrice]) -> Document:
    """It follows the first sentence, table and chart, which give the prices."""
    verdict, *checks = body.headline.splitlines()
    headline = "\n".join([verdict, *_sentences(found, units), *checks])
    if not found.model:
        return replace(body, headline=headline)
    return replace(
        body,
        headline=headline,
        passages=[*body.passages, Passage("The formula", found.text)],
        tables=[*body.tables[:1], *_tables(found, units), *body.tables[1:]],
        charts=[*body.charts[:1], _chart(found), *body.charts[1:]],
        notes=[*body.notes, _note(found)],
    )


def _sentences(found: FormulaFindings, units: Sequence[UnitPrice]) -> Iterator[str]:
    if not found.model:
        yield "No formula could be fitted, since the battles do not show what a point buys. Try a larger -n."
        return
    if found.median_error is None:
        yield "The formula could not be tested on units that it never saw, since all are variants of one."
    else:
        worst = max(found.units, key=lambda unit: abs(unit.error or 0))
        yield (
            f"On units that it never saw, the formula's median error is {found.median_error:.1%} of the fair price. "
            f"The largest is {worst.error:+.0%}, for {worst.name}.{_warning(found.median_error, found.families, units)}"
        )
    if found.left_out:
        yield f"The units also differ in {first_named(found.left_out)}, which the formula does not read."


def _warning(error: float, families: int, units: Sequence[UnitPrice]) -> str:
    if error <= _ROUGH:
        return ""
    prices = [unit.fair for unit in units if unit.fair] or [1.0]
    of_one_price = median(abs(median(prices) / each - 1) for each in prices)
    if error <= min(_USELESS, of_one_price):
        return " So it is only a rough guide to a new unit's price."
    beaten = f" One price for every unit would be off by {of_one_price:.0%}." * (of_one_price < error)
    few = f"Only {families} of the units are not variants of another, which is too few to learn from."
    remedy = few if families < _FEW_FAMILIES else "A larger -n may help."
    return f"{beaten} So do not price a new unit with it. {remedy}"


def _tables(found: FormulaFindings, units: Sequence[UnitPrice]) -> Iterator[Table]:
    title = "What each is worth by the formula, on average over the roster"
    yield Table("terms", title, _step_columns(field(found.terms, "key"), found.terms))
    if steps := [(term.key, step) for term in found.terms for step in term.steps]:
        title = "What each step is worth to the units that could take it"
        yield Table("steps", title, _step_columns(*zip(*steps, strict=True)), on_terminal=False)

    def like_fair(key: str, heading: str) -> Column:
        values = field(found.units, key)
        widths = [(unit.high or 0) - (unit.low or 0) or (unit.fair or 0) / 10 for unit in units]
        shown = [
            estimated_points(v, v - w / 2, v + w / 2).value
            for v, w in zip(values, widths, strict=True)
            if v is not None
        ]
        return Column(key, values, heading, "number", row_formatter=shown.__getitem__)

    columns = [
        record_column(units, "name", "Unit"),
        estimated_points_columns(units, "fair", "Fair")[0],
        like_fair("formula", "Formula"),
        like_fair("held_out", "Held out"),
        record_column(found.units, "error", "Its error", "difference", formatter="{:+z.0%}".format),
    ]
    yield Table("formula", "Prices by the formula, and by one that never saw the unit or its variants", columns)


def _step_columns(keys: Sequence[str], steps: Sequence[Step]) -> list[Column]:
    shares = estimate_columns("percent", (field(steps, key) for key in _SHARES), "Of the cost", _SHARES, mark=0)
    names = [Column("key", keys, "Key"), record_column(steps, "step", "Step")]
    return [*names, *estimated_points_columns(steps, "effect", "Points"), *shares]


def _chart(found: FormulaFindings) -> Chart:
    terms = sorted(found.terms, key=lambda term: -term.effect)
    names = Axis("", [f"{term.key}: {term.step}".removesuffix(": with it") for term in terms])
    curves = [record_curve("worth", terms, "effect", "low", "high")]
    return Plot("terms", "What each is worth, with 95% intervals", "dots", names, Axis("Points"), curves, 0.0)


def _note(found: FormulaFindings) -> str:
    return (
        f"The formula comes from {counted(found.trials, 'battle')} with {counted(found.variants, 'variant')} of the "
        "units. A step of a weapon's key is that of one weapon, for all who carry it. "
        f"A stored result has {WORKBOOK}, in which a new row gets its cost."
    )
