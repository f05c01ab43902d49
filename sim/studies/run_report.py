"""A run as a document."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from sim.batch.digests import Digests, digest
from sim.engine.tallies import CASUALTIES, SURVIVORS
from sim.report.document import Axis, Chart, Column, Curve, Document, Plot, Table
from sim.report.numbers import MISSING, percent
from sim.shapes import NEUTRAL, SIDE_COLOURS
from sim.studies.intervals import plain
from sim.studies.run_statistics import Statistics
from sim.studies.run_timeline import Timeline
from sim.studies.summary import score_columns, spans
from sim.words import spoken

_COLOURS = (*SIDE_COLOURS, NEUTRAL)
_TURNS_SHOWN = 10


def document(run: Statistics, sample_note: str) -> Document:
    schema = run.tallies.schema
    summary = score_columns(Digests(schema, digest(run.tallies)[np.newaxis]), run.side, run.exact)
    tables = [
        _outcomes(run),
        _endings(run),
        *(scores.tables() if (scores := run.scores) else ()),
        Timeline(run).table([row + 1 for row in _turn_rows(run, _TURNS_SHOWN)]),
        _casualties(run),
        _survivors(run),
        _units(run),
        _counters(run),
        _turns(run),
        _series(run),
        *([maps.table()] if (maps := run.maps) else ()),
        Table(
            "summary", "Summary", [Column(column.key, column.values, style=column.style) for column in summary], False
        ),
    ]
    return Document("", _headline(run), tables=tables, charts=list(_charts(run)), notes=[sample_note])


def _headline(run: Statistics) -> str:
    sides, rates, score = run.tallies.schema.sides, run.rates.value, run.score
    ours, theirs = run.side, 1 - run.side
    interval = "" if run.exact else f" ({percent(float(score.low))} to {percent(float(score.high))})"
    won, lost, drawn = (percent(rates[outcome]) for outcome in (ours, theirs, 2))
    answer = f"{sides[ours]} wins {won} of battles{interval}, and {sides[theirs]} wins {lost}."
    if rates[2]:
        answer = f"{sides[ours]} scores {percent(float(score.value))}{interval}: it wins {won} of battles, "
        answer += f"{sides[theirs]} wins {lost}, and {drawn} are drawn."
    return f"{answer}\nOn average a battle ends in turn {float(run.length.mean):.1f}."


def _outcomes(run: Statistics) -> Table:
    rate, low, high = map(plain, run.rates)
    columns = [
        Column("outcome", run.outcome_names, "Winner"),
        Column("count", run.counts, None if run.exact else "Battles", "count"),
        Column("rate", rate, "Rate", "percent"),
        Column("low", low, None if run.exact else "95% from", "percent"),
        Column("high", high, None if run.exact else "to", "percent"),
    ]
    return Table("outcomes", "Outcomes", columns)


def _by_outcome(run: Statistics, battles: Any) -> list[Column]:
    """From battles by outcome and by something else, a column of shares for all, and one for each outcome."""
    shares, sides = run.per_battle(battles), run.tallies.schema.sides
    names = [(f"wins.{side}", f"{side} wins") for side in sides] + [("draws", "Drawn")]
    each = [Column(key, plain(share), heading, "percent") for (key, heading), share in zip(names, shares, strict=True)]
    return [Column("share", plain(shares.sum(axis=0)), "Battles", "percent"), *each]


def _endings(run: Statistics) -> Table:
    names = Column("ending", run.tallies.schema.endings, "Ending", reading=spoken)
    return Table("endings", "How battles ended", [names, *_by_outcome(run, run.tallies.results.sum(axis=2))])


def _turns(run: Statistics) -> Table:
    turns = Column("turn", range(1, run.tallies.schema.last_turn + 1), "Turn", "count")
    columns = [turns, *_by_outcome(run, run.tallies.results.sum(axis=1)[:, 1:])]
    return Table("turns", "The turn in which battles ended", columns, on_terminal=False, rows=_turn_rows(run))


def _turns_fought(run: Statistics) -> range:
    """The turns until all but one battle in 10,000 are over. Nothing can be seen to change after that."""
    over = np.cumsum(run.per_battle(run.tallies.results.sum(axis=(0, 1))))
    return range(run.tallies.schema.first_turn, int(np.argmax(over >= 0.9999)) + 1)


def _turn_rows(run: Statistics, most: int | None = None) -> list[int]:
    turns = _turns_fought(run)
    step = -(-len(turns) // most) if most else 1
    return sorted({turn - 1 for turn in (*turns[step - 1 :: step], turns[-1])})


def _casualties(run: Statistics) -> Table:
    schema, spread = run.tallies.schema, run.by_turn(CASUALTIES)
    columns = [Column("turn", range(1, schema.last_turn + 1), "Turn", "count")]
    for side, mean, low, high in zip(schema.sides, *map(plain, spread), strict=True):
        columns += [Column(f"mean.{side}", mean, side, "number"), *spans(low, high, f".{side}")]
    title = f"{schema.series[CASUALTIES].label} by the end of each turn"
    return Table("casualties", title, columns, rows=_turn_rows(run, _TURNS_SHOWN))


def _series(run: Statistics) -> Table:
    """Every by-turn series of the game, in long form."""
    schema = run.tallies.schema
    rows = [
        (series.name, side, turn, *values)
        for index, series in enumerate(schema.series)
        for side, *spread in zip(schema.sides, *map(plain, run.by_turn(index)), strict=True)
        for turn, values in enumerate(zip(*spread, strict=True), 1)
    ]
    keys = "series", "side", "turn", "mean", "p10", "p90"
    return Table("series", "By turn", list(map(Column, keys, zip(*rows, strict=True))), on_terminal=False)


def _survivors(run: Statistics) -> Table:
    schema = run.tallies.schema
    mean, low, high = map(plain, run.survivors_given_win)
    start = [sum(unit.models for unit in schema.units if unit.side == side) for side in range(2)]
    columns = [
        Column("side", schema.sides, "Side"),
        Column("models", start, "At the start", "count"),
        Column("mean", mean, "Mean", "number"),
        *spans(low, high),
    ]
    never = f" ({MISSING}: it never won)" if None in mean else ""
    return Table("survivors", f"{schema.series[SURVIVORS].label}, given a win{never}", columns)


def _units(run: Statistics) -> Table:
    units = run.units()
    shown: dict[str, Any] = {
        "side": ("Side", "text"),
        "id": ("Unit", "text"),
        "models": ("Size", "count"),
        "kills": ("Kills", "number"),
        "losses": ("Losses", "number"),
        "survival": ("Survives", "percent"),
    }
    shown |= {
        key: (word, "percent") for key, word in (("fled", "Flees"), ("withdrawn", "Withdraws")) if any(units[key])
    }
    return Table("units", "Units, in an average battle", [Column(k, v, *shown.get(k, ())) for k, v in units.items()])


def _counters(run: Statistics) -> Table:
    schema, means = run.tallies.schema, run.per_battle(run.tallies.counters)
    columns = [Column("counter", schema.counters, "Event", reading=spoken)]
    columns += [Column(f"mean.{name}", plain(means[:, side]), name, "number") for side, name in enumerate(schema.sides)]
    return Table("counters", "Events in an average battle", columns, rows=np.flatnonzero(means.any(axis=1)).tolist())


def _charts(run: Statistics) -> Iterator[Chart]:
    schema, turns = run.tallies.schema, _turns_fought(run)
    battles = Axis("Share of battles", is_share=True)
    labels = [*(f"{side} wins" for side in schema.sides), "draw"]
    title = "Who wins" + ("" if run.exact else ", with 95% intervals")
    yield Plot(
        "outcomes", title, "bars", Axis("", labels), battles, [Curve("", *map(plain, run.rates))], colours=_COLOURS
    )

    yield from Timeline(run).charts(turns)

    shown = slice(turns.start - 1, turns.stop)  # from the state before the first turn
    for index, series in enumerate(schema.series):
        spread = run.from_the_start(index)
        curves = [
            Curve(name, mean[shown], low[shown], high[shown], colour)
            for name, mean, low, high, colour in zip(schema.sides, *map(plain, spread), SIDE_COLOURS, strict=True)
        ]
        if index > SURVIVORS:  # a game's own series may be one side's only, or not come up at all
            curves = [curve for curve, means in zip(curves, spread.mean, strict=True) if means.any()]
        if curves:
            whose = f" ({curves[0].label})" * (len(curves) == 1)
            title = f"{series.label}{whose}: the mean, and the band that holds 80% of battles"
            x = Axis("End of turn", range(shown.start, shown.stop))
            yield Plot(series.name, title, "lines", x, Axis(series.label), curves)

    ended = run.per_battle(run.tallies.results.sum(axis=1))[:, turns.start : turns.stop]
    curves = [Curve(label, plain(shares), colour=c) for label, shares, c in zip(labels, ended, _COLOURS, strict=True)]
    yield Plot("turns", "When battles end", "columns", Axis("Last turn", turns), battles, curves)

    if scores := run.scores:
        yield scores.chart()
    if maps := run.maps:
        yield from maps.charts()
