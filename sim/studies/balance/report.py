"""The report of `sim balance`: its headline, tables, charts and notes."""

from collections.abc import Iterator, Sequence

from sim.report.document import Axis, Chart, Column, Document, Plot, Table, estimate_columns
from sim.studies.balance import headline
from sim.studies.balance.findings import Evaluation, Findings, Purchase
from sim.studies.balance.search import is_ordered
from sim.studies.common.army_points import estimated_points_columns, exact_points, exact_points_column
from sim.studies.common.cells import value_text
from sim.studies.common.records import field, record_column, record_curve, scored_columns
from sim.studies.common.wording import SideName, short_name
from sim.words import counted

_MAX_SHOWN = 24


def document(found: Findings, side: str, seed: int) -> Document:
    charts = list(_charts(found, side))
    if found.path is None:  # the advantage is then the answer, so its chart comes first
        charts.reverse()
    text = "\n".join(headline.sentences(found, side))
    reasons = list(headline.reasons(found, side))
    return Document("", text, (), list(_tables(found, side)), charts, list(_notes(found, seed)), reasons=reasons)


def _tables(found: Findings, side: str) -> Iterator[Table]:
    reached = Column("reached", [found.reached])
    yield Table("summary", "The result", [*_value_columns(found, [found]), reached], on_terminal=False)
    if found.curve:
        nearest = sorted(range(len(found.curve)), key=lambda row: abs(found.curve[row].score - found.target))
        some = f": the {_MAX_SHOWN} nearest of {len(nearest)} values" * (len(nearest) > _MAX_SHOWN)
        title, columns = f"The score of {side} in the search{some}", _value_columns(found, found.curve)
        yield Table("curve", title, columns, rows=sorted(nearest[:_MAX_SHOWN]), rows_shown=_MAX_SHOWN)
    if found.advantage:
        rows = found.advantage.purchases
        columns = [
            record_column(rows, "unit", "Unit"),
            exact_points_column(rows, "price", "Costs"),
            *estimated_points_columns(rows, "points", "Points needed"),
            *_nearest_columns([row.nearest for row in rows], side, found.target),
        ]
        title = f"What {SideName(found.advantage.needed_by).does('need')}, buying only one kind of unit"
        yield Table("advantage", title, columns)


def _nearest_columns(purchases: Sequence[Purchase | None], side: str, target: float) -> list[Column]:
    """Each unit's real purchase, which shows how far the interpolation can be trusted."""

    def heading(text: str) -> str | None:
        return text if any(purchases) else None

    scores = {f"nearest_{key}": field(purchases, key) for key in ("score", "low", "high")}
    return [
        Column("nearest_units", field(purchases, "units"), heading("Nearest: units"), "count"),
        Column("nearest_models", field(purchases, "models"), heading("+ models"), "count"),
        Column("nearest_points", field(purchases, "points"), heading("Points"), "number", exact_points),
        *estimate_columns("percent", scores.values(), heading(f"Score of {side}"), list(scores), mark=target),
    ]


def _value_columns(found: Findings, rows: Sequence[Evaluation | Findings]) -> list[Column]:
    path, values = found.path, field(rows, "value")
    battles = record_column(rows, "trials", None if found.trials is None else "Battles", "count")
    columns = [battles, *scored_columns(rows, mark=found.target)]
    if path is None:
        return columns
    if is_ordered(values):
        return [Column(path, values, path, "count", value_text), *columns]
    return [Column(path, list(map(value_text, values)), path), *columns]


def _charts(found: Findings, side: str) -> Iterator[Chart]:
    score = Axis(f"Score of {side}", is_share=True)
    if found.curve:
        values = [each.value for each in found.curve]
        x = Axis(short_name(found.path or ""), values if is_ordered(values) else list(map(value_text, values)))
        chosen = [found if value == found.value else None for value in values]
        curves = [record_curve("the search", found.curve), record_curve("the value found", chosen)]
        title = f"Score of {side} by {x.label}" + ("" if found.trials is None else ", with 95% intervals")
        yield Plot("curve", title, "lines", x, score, curves, found.target)
    else:
        x, curves = Axis("", ["as written"]), [record_curve("", [found.written])]
        yield Plot("score", f"Score of {side}", "dots", x, score, curves, found.target)
    if found.advantage and found.advantage.points is not None:
        rows, title = found.advantage.purchases, f"Points that {found.advantage.needed_by} needs, by what it buys"
        names, curve = Axis("", [row.unit for row in rows]), record_curve("", rows, "points", "low", "high")
        yield Plot("advantage", title, "dots", names, Axis("Army points"), [curve], 0.0)


def _notes(found: Findings, seed: int) -> Iterator[str]:
    if found.trials is None:
        yield "Solved exactly. A score is wins plus half the draws."
        return
    yield f"{counted(found.trials, 'fresh battle')}, with seed {seed}. A score is wins plus half the draws."
    if found.advantage:
        yield (
            "Points needed are interpolated between a purchase that falls short of the target and one that passes it. "
            "Their intervals allow for the dice, but not for the interpolation, so a real purchase of that size may "
            "do better or worse. Extra models form a unit of their own; adding them to an existing unit may differ."
        )
        yield (
            "Only the purchase in the headline was confirmed on fresh battles. The other nearest purchases were "
            "picked for their scores, so they may look nearer to the target than they are."
        )
    else:
        yield "No advantage is given in points, since the weaker side has no unit with points that it may add."
