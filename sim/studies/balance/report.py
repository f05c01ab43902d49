"""The findings of `sim balance`, for a reader."""

import itertools
import math
from collections.abc import Iterator, Sequence

from sim.report.document import Axis, Chart, Column, Curve, Document, Plot, Table
from sim.report.numbers import percent
from sim.studies.amounts import in_points, points_columns
from sim.studies.balance.findings import Advantage, Amount, Findings, Point
from sim.studies.balance.search import is_ordered
from sim.studies.cells import as_text
from sim.studies.staged import Scored, StagedResult, score_columns
from sim.studies.wording import short_name
from sim.words import counted

_MOST_SHOWN = 24
_VAGUE = 0.03  # of score


class BalanceResult(StagedResult[Findings]):
    """Its tables: summary, with the value found; curve, with each value tried; and advantage, with a row a unit."""

    _record = Findings

    def _findings(self, found: Findings) -> Document:
        lines = [*self._value_in_words(found), f"As written, {self.side} scores {_with_interval(found.written)}."]
        charts = list(self._charts(found))
        if found.advantage:
            lines.append(_advantage_in_words(found.advantage, found))
        if found.path is None:  # then the advantage is the answer, and comes first
            lines, charts = [" ".join(lines)], charts[::-1]
        return Document("", "\n".join(lines), (), list(self._tables(found)), charts, list(self._notes(found)))

    def _value_in_words(self, found: Findings) -> Iterator[str]:
        if found.path is None:
            return
        value, score, target = as_text(found.value), _with_interval(found), f"{100 * found.target:g}%"
        name, fresh = short_name(found.path, self.side), "" if found.trials is None else " in fresh battles"
        if found.reached:
            yield f"With {name} = {value}, {self.side} scores {score}{fresh}, for a target of {target}."
            if max(found.target - found.low, found.high - found.target) > _VAGUE:
                yield "With so few battles, that may still be well off the target; raise -n."
            if (times := _crossings(found)) > 1:
                yield f"The score crosses the target {times} times in this range, so other values may do as well."
            return
        yield f"No value of {name} was found that gives {self.side} {target}."
        yield f"The nearest is {value}, with which it scores {score}{fresh}."
        if not is_ordered([point.value for point in found.curve]):
            return
        for one, other in itertools.pairwise(found.curve):
            if (one.score - found.target) * (other.score - found.target) < 0 and found.value in (
                one.value,
                other.value,
            ):
                ends = (f"{percent(point.score)} at {point.value}" for point in (one, other))
                yield "The score steps over the target, from {} to {}.".format(*ends)
                return
        if max(point.low for point in found.curve) <= min(point.high for point in found.curve):
            yield "Within the noise, the score is the same all over the range."
        elif found.value in (found.curve[0].value, found.curve[-1].value):
            yield "That is an end of the range, so a wider range may get there."

    def _tables(self, found: Findings) -> Iterator[Table]:
        reached = Column("reached", [found.reached])
        yield Table("summary", "The result", [*_point_columns(found.path, [found]), reached], on_terminal=False)
        if found.curve:
            nearest = sorted(range(len(found.curve)), key=lambda row: abs(found.curve[row].score - found.target))
            some = f": the {_MOST_SHOWN} nearest of {len(nearest)} values" * (len(nearest) > _MOST_SHOWN)
            title, columns = f"The score of {self.side}, in the search{some}", _point_columns(found.path, found.curve)
            yield Table("curve", title, columns, rows=sorted(nearest[:_MOST_SHOWN]), rows_shown=_MOST_SHOWN)
        if found.advantage:
            rows = found.advantage.purchases
            columns = points_columns(rows, price="Costs", points="Points needed", low="95% from", high="to")
            title = f"What {found.advantage.needed_by} needs, if it buys only one unit"
            yield Table("advantage", title, [Column("unit", [row.unit for row in rows], "Unit"), *columns])

    def _charts(self, found: Findings) -> Iterator[Chart]:
        score = Axis(f"Score of {self.side}", is_share=True)
        if points := found.curve:
            values = [point.value for point in points]
            x = Axis(short_name(found.path or ""), values if is_ordered(values) else list(map(as_text, values)))
            chosen = [found if point.value == found.value else None for point in points]
            curves = [_curve("the search", points), _curve("the value found", chosen)]
            title = f"Score of {self.side} by {x.label}" + ("" if found.trials is None else ", with 95% intervals")
            yield Plot("curve", title, "lines", x, score, curves, found.target)
        else:
            x, curves = Axis("", ["as written"]), [_curve("", [found.written])]
            yield Plot("score", f"Score of {self.side}", "dots", x, score, curves, found.target)
        if found.advantage and found.advantage.points is not None:
            purchases = [(row.unit, row) for row in found.advantage.purchases]
            named: list[tuple[str, Amount]] = [*[("its own mix", found.advantage)] * (len(purchases) > 1), *purchases]
            names, rows = Axis("", [name for name, _ in named]), [row for _, row in named]
            needed, low, high = ([_number(getattr(row, key)) for row in rows] for key in ("points", "low", "high"))
            title = f"Points that {found.advantage.needed_by} needs, by what it buys"
            yield Plot("advantage", title, "dots", names, Axis("Army points"), [Curve("", needed, low, high)], 0.0)

    def _notes(self, found: Findings) -> Iterator[str]:
        if found.trials is None:
            yield "Solved exactly. A score is wins plus half the draws."
            return
        battles = counted(found.trials, "fresh battle")
        yield f"{battles}, with seed {self._manifest.seed}. A score is wins plus half the draws."
        if found.advantage:
            yield (
                "Points needed are interpolated between the armies just short of the target and just past it. "
                "Their intervals allow for the dice, and not for that."
            )
        else:
            yield "There is no advantage in points, since the weaker side has no unit with points that it may add."


def _crossings(found: Findings) -> int:
    """Those that are not noise."""
    above = [point.low > found.target for point in found.curve if not point.low <= found.target <= point.high]
    in_order = is_ordered([point.value for point in found.curve])
    return sum(one != other for one, other in itertools.pairwise(above)) if in_order else 0


def _number(value: float | None) -> float:
    return math.nan if value is None else value


def _curve(label: str, points: Sequence[Scored | None]) -> Curve:
    score, low, high = ([getattr(point, key, math.nan) for point in points] for key in ("score", "low", "high"))
    return Curve(label, score, low, high)


def _point_columns(path: str | None, points: Sequence[Point | Findings]) -> list[Column]:
    values = [point.value for point in points]
    columns = [Column("trials", [point.trials for point in points], "Battles", "count"), *score_columns(points)]
    if path is None:
        return columns
    if is_ordered(values):
        return [Column(path, values, path, "count", as_text), *columns]
    return [Column(path, list(map(as_text, values)), path), *columns]


def _with_interval(found: Scored) -> str:
    return percent(found.score) + (
        f" ({percent(found.low)} to {percent(found.high)})" if found.low < found.high else ""
    )


def _advantage_in_words(advantage: Advantage, found: Findings) -> str:
    aim = "draw level" if found.target == 0.5 else "bring that to the target"
    most = "any number" if advantage.high is None else in_points(advantage.high)
    if found.written.low <= found.target <= found.written.high:
        bound = f" Any that {advantage.side} has is worth at most {most} points."
        return "No advantage is found." + bound * (advantage.high is not None)
    if advantage.points is None:
        return f"No number of its own units was found that lets {advantage.needed_by} {aim}."
    amount = f"{in_points(advantage.points)} more points ({in_points(advantage.low)} to {most})"
    return f"To {aim}, {advantage.needed_by} needs {amount} of its own units."
