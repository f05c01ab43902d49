"""The tables of a price study."""

import math
from collections.abc import Iterator, Sequence

from sim.report.document import Column, Table, estimate_columns
from sim.report.numbers import ROUGH, rounded
from sim.studies.common.army_points import estimated_points_columns, exact_points, exact_points_column
from sim.studies.common.records import Scored, field, record_column, scored_columns
from sim.studies.lists import factions
from sim.studies.price.best import report as best_report
from sim.studies.price.duels import is_too_unequal
from sim.studies.price.findings import Findings, PriceChange, UnitPrice

FACTIONS = "Faction against faction, with random armies at the new prices"
_MAX_IN_A_GRID, _MAX_COUNTERS = 10, 20


def scores_by_pair(found: Findings) -> dict[tuple[str, str], Scored]:
    scores: dict[tuple[str, str], Scored] = {}
    for duel in found.matchups:
        scores[duel.unit, duel.against] = duel
        scores[duel.against, duel.unit] = Scored(score=1 - duel.score, low=1 - duel.high, high=1 - duel.low)
    return scores


def unequal_pairs(found: Findings) -> set[tuple[str, str]]:
    """Both ways round, the duels whose armies differ too much in points to tell whether they are hard counters."""
    pairs = [(duel.unit, duel.against) for duel in found.matchups if is_too_unequal(duel)]
    return {*pairs, *((other, one) for one, other in pairs)}


def of(found: Findings) -> Iterator[Table]:
    yield _summary(found)
    if rows := found.upgrades:
        columns = [
            record_column(rows, "name", "Unit"),
            record_column(rows, "base", "Base"),
            exact_points_column(rows, "points", None if found.is_relative else "Listed"),
            *estimated_points_columns(rows, "fair", "Fair"),
            exact_points_column(rows, "new", None if rows[0].new is None else "New"),
        ]
        yield Table("upgrades", "Points over the base", columns)
    if found.moved:
        yield _changes(found.moved, found.units)
    yield from best_report.tables(found.against_best) if found.against_best else ()
    yield from _checks(found)
    if found.after and found.after.factions:
        yield factions.table(found.after.factions, FACTIONS)
    if found.matchups:
        yield from (_grid(found), _duels(found))
    if len(found.settings) > 1:
        yield from _settings(found)


def _yes(value: bool) -> str:
    return "yes" if value else ""


def signed_percent(share: float) -> str:
    return "0%" if not share else f"{share:+,.0%}" if abs(share) >= 0.01 else f"{share:+.1%}"


def _summary(found: Findings) -> Table:
    units = found.units
    verdicts = [unit.verdict + f" beside {unit.judged_against}" * bool(unit.judged_against) for unit in units]
    heading = None if found.is_relative else "Verdict"
    columns = [
        record_column(units, "name", "Unit"),
        exact_points_column(units, "points", None if found.is_relative else "Listed"),
        *estimated_points_columns(units, "fair", "Fair"),
        exact_points_column(units, "new", "New"),
        Column("verdict", [unit.verdict for unit in units], heading, row_formatter=verdicts.__getitem__),
        record_column(units, "fixed", "Fixed" if any(u.fixed for u in units) else None, formatter=_yes),
        record_column(units, "change", None if found.is_relative else "Change", "difference", formatter=signed_percent),
    ]
    return Table("summary", "Prices", columns)


def _rough_points(key: str, heading: str, values: Sequence[float | None], widths: Sequence[float]) -> Column:
    """Estimates that have no interval of their own, rounded as if each had one of that width."""
    lows = [None if value is None else value - width / 2 for value, width in zip(values, widths, strict=True)]
    highs = [None if value is None else value + width / 2 for value, width in zip(values, widths, strict=True)]
    return estimate_columns("number", (values, lows, highs), heading, (key, "low", "high"))[0]


def _widths(units: Sequence[UnitPrice]) -> dict[str, float]:
    return {unit.name: (unit.high or 0) - (unit.low or 0) for unit in units}


def _changes(rows: Sequence[PriceChange], units: Sequence[UnitPrice]) -> Table:
    known = _widths(units)
    widths = [known.get(row.name) or max(known.values()) for row in rows]
    changes = [None if row.fair is None or row.was is None else row.fair - row.was for row in rows]
    columns = [
        record_column(rows, "name", "Unit"),
        _rough_points("was", "Was", [row.was for row in rows], widths),
        _rough_points("fair", "Is", [row.fair for row in rows], widths),
        _rough_points("change", "Change", changes, widths),
        record_column(rows, "beyond_noise", "Beyond the noise", formatter=_yes),
    ]
    return Table("moved", "Fair prices since the earlier result, both on this one's scale", columns)


def _checks(found: Findings) -> Iterator[Table]:
    named = {"all alike" if found.is_relative else "old": found.before, "new": found.after}
    if not (checks := {name: check for name, check in named.items() if check}):
        return
    rows, keys = list(checks.values()), ("imbalance", "low", "high")
    columns = [
        Column("prices", list(checks), "Prices"),
        record_column(rows, "pairings", "Pairs", "count"),
        *estimate_columns("number", (field(rows, key) for key in keys), "Imbalance", keys),
    ]
    yield Table("proof", "Fresh random armies of equal points", columns)
    if best := {name: check.exploit for name, check in checks.items() if check.exploit}:
        lists = list(best.values())
        armies = [", ".join(f"{count} {name}" for name, count in each.army.items()) for each in lists]
        columns = [
            Column("prices", list(best), "Prices"),
            *scored_columns(lists),
            exact_points_column(lists, "points", "Points"),
            Column("army", armies, "List"),
        ]
        yield Table("exploits", "The best list found, against random armies", columns)


def _grid(found: Findings) -> Table:
    names, scores = [unit.name for unit in found.units], scores_by_pair(found)
    columns, unequal = [Column("unit", names, "")], unequal_pairs(found)
    for theirs in names:
        cells = [scores.get((ours, theirs)) for ours in names]
        shown = [rounded("percent", c.score, c.low, c.high, width=ROUGH).value if c else "" for c in cells]
        shown = ["*" * ((ours, theirs) in unequal) + text for ours, text in zip(names, shown, strict=True)]
        values = [cell.score if cell else None for cell in cells]
        columns.append(Column(f"against.{theirs}", values, theirs, "percent", row_formatter=shown.__getitem__))
    title = "Unit against unit, at nearly equal new points: the score of the row"
    title += " (* too unequal in points to tell whether it is a hard counter)" * bool(unequal)
    return Table("matchups", title, columns, on_terminal=len(names) <= _MAX_IN_A_GRID)


def _duels(found: Findings) -> Table:
    """All the duels are in its file, and only the hard counters are shown."""
    rows, columns = sorted(found.matchups, key=lambda duel: (not duel.hard_counter, -duel.score)), []
    for side, (key, heading) in enumerate((("unit", "Unit"), ("against", "Beats"))):
        columns += [
            record_column(rows, key, heading),
            Column(f"{key}_count", [row.counts[side] for row in rows], "Units", "count"),
            Column(f"{key}_points", [row.points[side] for row in rows], "Points", "number", exact_points),
        ]
    columns += [*scored_columns(rows), record_column(rows, "hard_counter")]
    hard = sum(row.hard_counter for row in rows)
    more = f" ({hard - _MAX_COUNTERS} more are in counters.csv)" * (hard > _MAX_COUNTERS)
    return Table("counters", f"Hard counters{more}", columns, rows=range(min(hard, _MAX_COUNTERS)))


def _settings(found: Findings) -> Iterator[Table]:
    names = [unit.name for unit in found.units]
    widths = [width * math.sqrt(len(found.settings)) for width in _widths(found.units).values()]
    columns = [Column("name", names, "Unit")]
    for setting in found.settings:
        values = [(setting.fair or {}).get(name) for name in names]
        columns.append(_rough_points(f"fair.{setting.name}", setting.name, values, widths))
    yield Table("settings", "Fair prices in each setting alone, which rest on fewer battles", columns)
    if sides := [(setting, score) for setting in found.settings if (score := setting.first_side_score)]:
        settings, scores = zip(*sides, strict=True)
        columns = [record_column(settings, "name", "Setting"), record_column(settings, "first_side", "First side")]
        columns += scored_columns(scores)
        yield Table("sides", "The first side's score, with the same armies on each side in turn", columns)
