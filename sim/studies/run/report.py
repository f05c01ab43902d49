"""The report of `sim run`: its headline, tables, charts and notes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sim.batch.digests import Digests, digest
from sim.engine.tallies import CASUALTIES, DRAWN, SURVIVORS
from sim.report.document import Axis, Chart, Column, Curve, Document, FollowUp, Plot, Table, estimate_columns
from sim.report.numbers import EVEN, MISSING, Kind, rounded
from sim.shapes import NEUTRAL, SIDE_COLOURS
from sim.studies.common import drawn_battles
from sim.studies.common.summary_columns import percentile_columns, score_columns
from sim.studies.common.wording import SideName, capitalised
from sim.studies.run.reasons import reasons
from sim.studies.run.statistics import RunStatistics
from sim.studies.run.timeline import Timeline, curves_by_side
from sim.studies.stats.intervals import to_python
from sim.words import spoken

_COLOURS = (*SIDE_COLOURS, NEUTRAL)
_TURNS_SHOWN = 10
_LEAVING = {"fled": "Flees", "withdrawn": "Withdraws"}


def document(run: RunStatistics, counter_labels: Mapping[str, str], sample_note: str) -> Document:
    schema = run.tallies.schema
    summary = score_columns(Digests(schema, digest(run.tallies)[np.newaxis]), run.side, run.exact)
    tables = [
        _outcomes(run),
        _endings(run),
        *(scores.tables() if (scores := run.scores) else ()),
        Timeline(run).table([row + 1 for row in _turn_rows(run, _TURNS_SHOWN)]),
        _casualties(run),
        _survivors(run),
        _points_lost(run),
        _units(run),
        _counters(run, counter_labels),
        _turns(run),
        _series(run),
        *([maps.table()] if (maps := run.maps) else ()),
        Table("summary", "Summary", [replace(column, heading=None) for column in summary], on_terminal=False),
    ]
    notes = [sample_note]
    if not run.exact:
        notes.append("Figures in brackets are 95% intervals. The 10% and 90% columns show how much battles differ.")
    if not run.exact and run.tallies.squared_battles != run.trials:
        notes.append(
            "Kills, losses by unit, events and points lost have no intervals, since some of these battles were stored "
            "without their squares. A run in a new folder gives them."
        )
    charts = list(_charts(run, counter_labels))
    return Document("", _headline(run), tables=tables, charts=charts, notes=notes, reasons=reasons(run))


def follow_up(tune_command: str) -> FollowUp | None:
    text = (
        "This result is for the tactics as written, and others may move it by more than its interval. With "
        "sim tune --both, each side replies to the other in turn. Add --dry-run to see how long that may take."
    )
    return FollowUp("Does the verdict stand with better tactics?", text, tune_command) if tune_command else None


def _headline(run: RunStatistics) -> str:
    ours, theirs = (SideName(run.tallies.schema.sides[side]) for side in (run.side, 1 - run.side))
    width = _rate_width(run)
    rates = (run.rates.at(outcome) for outcome in (run.side, 1 - run.side, DRAWN))
    won, lost, drawn = (rounded("percent", *rate, width=width).value for rate in rates)
    score = rounded("percent", *run.score)
    if run.rates.value[DRAWN]:
        wins = f"{ours.does('win')} {won} of battles, {theirs.does('win')} {lost}, and {drawn} are drawn"
        answer = f"{ours.does('score')} {score}: {wins}."
    else:
        answer = f"{ours.does('win')} {won} of battles{score.interval}, and {theirs.does('win')} {lost}."
    lines = [capitalised(answer)]
    if not run.exact and run.score.low <= EVEN <= run.score.high:
        lines.append("Too close to call: these battles do not show which side is the stronger.")
    if drawn_battles.is_most(float(run.rates.value[DRAWN])):
        lines.append(f"Most battles are drawn. {drawn_battles.NOT_BALANCE}")
    return "\n".join([*lines, f"On average a battle ends in turn {rounded('number', *run.length.estimate)}."])


def _rate_width(run: RunStatistics) -> float:
    """It sets the digits of every share of the battles, so that the same battles read the same in each table."""
    return float((run.rates.high - run.rates.low).max())


def _with_interval(
    kind: Kind, key: str, estimate: Sequence[Any], heading: str | None, end_key: str = "{}", width: float | None = None
) -> list[Column]:
    """A column that a reader sees with its interval, and then the two ends for files.

    The key of an end is `end_key`, with `low` or `high` in place of its first `{}`.
    """
    values, lows, highs = map(to_python, estimate)

    def text(row: int) -> str:
        if lows[row] is None:  # the interval is missing, so claim few digits
            return rounded(kind, values[row], width=1).value
        figure = rounded(kind, values[row], lows[row], highs[row], width=width)
        return f"0 (up to {figure.high})" if values[row] == 0 < highs[row] else str(figure)

    ends = (Column(end_key.replace("{}", end, 1), each, style=kind) for end, each in (("low", lows), ("high", highs)))
    return [Column(key, values, heading, kind, row_formatter=text), *ends]


def _ends_last(columns: Sequence[Column]) -> list[Column]:
    """Interval columns go last, so that the other columns keep their positions in the file."""
    return sorted(columns, key=lambda column: column.key.partition(".")[0].endswith(("low", "high")))


def _outcomes(run: RunStatistics) -> Table:
    columns = [
        Column("outcome", run.outcome_names, "Winner"),
        Column("count", run.counts, None if run.exact else "Battles", "count"),
        *estimate_columns("percent", map(to_python, run.rates), "Rate", ("rate", "low", "high")),
    ]
    return Table("outcomes", "Outcomes", columns)


def _by_outcome(run: RunStatistics, battles: Any) -> list[Column]:
    """From battles by outcome and by something else, a column of shares for all, and one for each outcome."""
    names = [(f"wins.{side}", f"{side} wins") for side in run.tallies.schema.sides] + [("draws", "Drawn")]
    width = _rate_width(run)
    columns = _with_interval("percent", "share", run.rate(battles.sum(axis=0)), "Battles", width=width)
    for (key, heading), counts in zip(names, battles, strict=True):
        values, lows, highs = map(to_python, run.rate(counts))
        texts = [rounded("percent", *row, width=width).value for row in zip(values, lows, highs, strict=True)]
        columns.append(Column(key, values, heading, "percent", row_formatter=texts.__getitem__))
    return _ends_last(columns)


def _endings(run: RunStatistics) -> Table:
    names = Column("ending", run.tallies.schema.endings, "Ending", formatter=spoken)
    return Table("endings", "How battles ended", [names, *_by_outcome(run, run.tallies.results.sum(axis=2))])


def _turns(run: RunStatistics) -> Table:
    turns = Column("turn", range(1, run.tallies.schema.last_turn + 1), "Turn", "count")
    columns = [turns, *_by_outcome(run, run.tallies.results.sum(axis=1)[:, 1:])]
    return Table("turns", "The turn in which battles ended", columns, on_terminal=False, rows=_turn_rows(run))


def _turns_fought(run: RunStatistics) -> range:
    """The turns until all but one battle in 10,000 are over. Later changes are too small to see."""
    over = np.cumsum(run.per_battle(run.tallies.results.sum(axis=(0, 1))))
    return range(run.tallies.schema.first_turn, int(np.argmax(over >= 0.9999)) + 1)


def _turn_rows(run: RunStatistics, most: int | None = None) -> list[int]:
    turns = _turns_fought(run)
    step = -(-len(turns) // most) if most else 1
    return sorted({turn - 1 for turn in (*turns[step - 1 :: step], turns[-1])})


def _casualties(run: RunStatistics) -> Table:
    schema, distribution = run.tallies.schema, run.by_turn(CASUALTIES)
    columns = [Column("turn", range(1, schema.last_turn + 1), "Turn", "count")]
    for side, *estimate, p10, p90 in zip(schema.sides, *distribution, strict=True):
        columns += _with_interval("number", f"mean.{side}", estimate, f"Lost by {side}", "{}." + side)
        columns += percentile_columns(to_python(p10), to_python(p90), f".{side}")
    title = f"{schema.series[CASUALTIES].label} by the end of each turn"
    return Table("casualties", title, _ends_last(columns), rows=_turn_rows(run, _TURNS_SHOWN))


def _series(run: RunStatistics) -> Table:
    """Every by-turn series of the game, in long form."""
    schema, figures = run.tallies.schema, ("mean", "p10", "p90", "low", "high")
    rows = [
        (series.name, side, turn, *values)
        for index, series in enumerate(schema.series)
        for side, *distribution in zip(
            schema.sides, *(to_python(getattr(run.by_turn(index), key)) for key in figures), strict=True
        )
        for turn, values in enumerate(zip(*distribution, strict=True), 1)
    ]
    keys = "series", "side", "turn", *figures
    return Table("series", "By turn", list(map(Column, keys, zip(*rows, strict=True))), on_terminal=False)


def _survivors(run: RunStatistics) -> Table:
    schema, distribution = run.tallies.schema, run.survivors_given_win
    start = [sum(unit.models for unit in schema.units if unit.side == side) for side in range(2)]
    columns = [
        Column("side", schema.sides, "Side"),
        Column("models", start, "At the start", "count"),
        *_with_interval("number", "mean", distribution.estimate, "Mean"),
        *percentile_columns(to_python(distribution.p10), to_python(distribution.p90)),
    ]
    never = f" ({MISSING}: it never won)" if np.isnan(distribution.mean).any() else ""
    return Table("survivors", f"{schema.series[SURVIVORS].label}, given a win{never}", _ends_last(columns))


def _points_lost(run: RunStatistics) -> Table:
    known = [side for side, points in enumerate(run.starting_points) if points]
    columns = [
        Column("side", run.tallies.schema.sides, "Side"),
        Column("points", run.starting_points, "At the start", "count", lambda points: f"{round(points, 2):,.15g}"),
        *_with_interval("number", "mean", run.points_lost, "Lost"),
    ]
    title = "Points lost in an average battle, as models killed or fled"
    return Table("points_lost", title, columns, rows=known)


def _units(run: RunStatistics) -> Table:
    units, estimates = run.units(), run.unit_estimates()
    names = {"side": "Side", "id": "Unit", "models": "Size"}
    means = {"kills": "Kills inflicted", "losses": "Losses suffered"}
    fates = {"survival": "Survives"} | {key: word for key, word in _LEAVING.items() if any(units[key])}
    columns = []
    for key, values in units.items():
        if key in means:
            columns += _with_interval("number", key, estimates[key], means[key], key + "_{}")
        elif key in estimates:
            keys = key, f"{key}_low", f"{key}_high"
            value, *ends = estimate_columns("percent", map(to_python, estimates[key]), fates.get(key), keys)
            columns += [value, *(replace(end, heading=None) for end in ends)]
        else:
            columns.append(Column(key, values, names.get(key), "count" if key == "models" else "text"))
    return Table("units", "Units, in an average battle", _ends_last(columns))


def _counters(run: RunStatistics, labels: Mapping[str, str]) -> Table:
    schema, means = run.tallies.schema, run.counters
    names = {name: labels.get(name) or capitalised(spoken(name)) for name in schema.counters}
    columns = [Column("counter", schema.counters, "Event", formatter=names.__getitem__)]
    for index, side in enumerate(schema.sides):
        columns += _with_interval("number", f"mean.{side}", means.at(np.s_[:, index]), side, "{}." + side)
    seen = np.flatnonzero(means.value.any(axis=1)).tolist()
    return Table("counters", "Events in an average battle", _ends_last(columns), rows=seen)


def _charts(run: RunStatistics, counter_labels: Mapping[str, str]) -> Iterator[Chart]:
    schema, turns = run.tallies.schema, _turns_fought(run)
    battles = Axis("Share of battles", is_share=True)
    labels = [*(f"{side} wins" for side in schema.sides), "draw"]
    title = "Who wins" + ("" if run.exact else ", with 95% intervals")
    rates = Curve("", *map(to_python, run.rates))
    yield Plot("outcomes", title, "bars", Axis("", labels), battles, [rates], colours=_COLOURS)

    yield from Timeline(run).charts(turns)

    shown = slice(turns.start - 1, turns.stop)  # from the state before the first turn
    for index, series in enumerate(schema.series):
        distribution = run.series[index]
        curves = curves_by_side(schema.sides, (distribution.mean, distribution.p10, distribution.p90), shown)
        if index > SURVIVORS:  # a game's own series may be one side's only, or not come up at all
            curves = [curve for curve, means in zip(curves, distribution.mean, strict=True) if means.any()]
        if curves:
            whose = f" ({curves[0].label})" * (len(curves) == 1)
            title = f"{series.label}{whose}: the mean, and the band that holds 80% of battles"
            x = Axis("End of turn", range(shown.start, shown.stop))
            yield Plot(series.name, title, "lines", x, Axis(series.label), curves)

    ended = run.per_battle(run.tallies.results.sum(axis=1))[:, turns.start : turns.stop]
    curves = [Curve(label, to_python(row), colour=c) for label, row, c in zip(labels, ended, _COLOURS, strict=True)]
    yield Plot("turns", "When battles end", "columns", Axis("Last turn", turns), battles, curves)

    if scores := run.scores:
        yield scores.chart()
    if maps := run.maps:
        yield from maps.charts(counter_labels)
