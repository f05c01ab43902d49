"""The tables of a price study."""

from collections.abc import Iterator, Mapping, Sequence

from sim.report.document import Column, Table
from sim.studies.amounts import in_points, points_columns
from sim.studies.price.findings import Findings, Move
from sim.studies.staged import Record, score_columns

_MOST_IN_A_GRID = 10


def is_relative(found: Findings) -> bool:
    return all(unit.points is None for unit in found.units)


def scores_by_pair(found: Findings) -> dict[tuple[str, str], float]:
    scores = {(matchup.unit, matchup.against): matchup.score for matchup in found.matchups}
    return scores | {(theirs, ours): 1 - score for (ours, theirs), score in scores.items()}


def in_words(army: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in army.items())


def _text(records: Sequence[Record], key: str, heading: str) -> Column:
    return Column(key, [getattr(record, key) for record in records], heading)


def of(found: Findings) -> Iterator[Table]:
    units, listed = found.units, None if is_relative(found) else "Listed"
    columns = [
        _text(units, "name", "Unit"),
        *points_columns(units, points=listed, fair="Fair", low="95% from", high="to", new="New"),
        Column("verdict", [unit.verdict for unit in units], listed and "Verdict"),
        Column("fixed", [u.fixed for u in units], "Fixed" if any(u.fixed for u in units) else None, reading=_ticked),
    ]
    yield Table("summary", "Prices", columns)
    if rows := found.upgrades:
        figures = points_columns(rows, points=listed, fair="Fair", low="95% from", high="to")
        yield Table("upgrades", "Over the base", [_text(rows, "name", "Unit"), _text(rows, "base", "Base"), *figures])
    if found.moved:
        yield _moved(found.moved)
    yield from _proof(found)
    yield from _matchups(found)
    if len(found.settings) > 1:
        yield from _settings(found)


def _ticked(value: bool) -> str:
    return "yes" if value else ""


def _moved(moves: Sequence[Move]) -> Table:
    changes = [None if move.fair is None or move.was is None else move.fair - move.was for move in moves]
    columns = [
        _text(moves, "name", "Unit"),
        *points_columns(moves, was="Was", fair="Is"),
        Column("change", changes, "Change", "number", lambda change: "+" * (change > 0) + in_points(change)),
        Column("beyond_noise", [move.beyond_noise for move in moves], "Beyond the noise", reading=_ticked),
    ]
    return Table("moved", "Fair prices since the earlier result, both on this one's scale", columns)


def _proof(found: Findings) -> Iterator[Table]:
    named = {"all alike" if is_relative(found) else "old": found.before, "new": found.after}
    if not (proofs := {name: proof for name, proof in named.items() if proof}):
        return
    columns = [
        Column("prices", list(proofs), "Prices"),
        Column("pairings", [p.pairings for p in proofs.values()], "Pairings", "count"),
    ]
    for key, heading in (("imbalance", "Imbalance"), ("low", "95% from"), ("high", "to")):
        columns.append(Column(key, [getattr(p, key) for p in proofs.values()], heading, "number", "{:.3f}".format))
    yield Table("proof", "Fresh random armies of equal points", columns)
    if best := {name: proof.exploit for name, proof in proofs.items() if proof.exploit}:
        lists = list(best.values())
        armies = [in_words(each.army) for each in lists]
        columns = [
            Column("prices", list(best), "Prices"),
            *score_columns(lists),
            *points_columns(lists, points="Points"),
        ]
        yield Table(
            "exploits", "The best list found, against random armies", [*columns, Column("army", armies, "List")]
        )


def _matchups(found: Findings) -> Iterator[Table]:
    if not (rows := sorted(found.matchups, key=lambda matchup: (not matchup.hard_counter, -matchup.score))):
        return
    names, scores = [unit.name for unit in found.units], scores_by_pair(found)
    columns = [Column("unit", names, "")]
    for theirs in names:
        values = [scores.get((ours, theirs)) for ours in names]
        columns.append(Column(f"against.{theirs}", values, theirs, "percent", "{:.0%}".format))
    title = "Unit against unit, at equal new points: the score of the row"
    yield Table("matchups", title, columns, on_terminal=len(names) <= _MOST_IN_A_GRID)

    columns = []
    for side, (key, heading) in enumerate((("unit", "Unit"), ("against", "Beats"))):
        columns += [
            _text(rows, key, heading),
            Column(f"{key}_count", [row.counts[side] for row in rows], "Units", "count"),
            Column(f"{key}_points", [row.points[side] for row in rows], "Points", "number", in_points),
        ]
    columns += [*score_columns(rows), Column("hard_counter", [row.hard_counter for row in rows])]
    hard = range(min(sum(row.hard_counter for row in rows), 2 * _MOST_IN_A_GRID))
    more = sum(row.hard_counter for row in rows) - len(hard)
    yield Table("counters", "Hard counters" + f" ({more} more are in counters.csv)" * bool(more), columns, rows=hard)


def _settings(found: Findings) -> Iterator[Table]:
    names = [unit.name for unit in found.units]
    columns = [Column("name", names, "Unit")]
    for setting in found.settings:
        values = [(setting.fair or {}).get(name) for name in names]
        columns.append(Column(f"fair.{setting.name}", values, setting.name, "number", in_points))
    yield Table("settings", "Fair prices in each setting alone, which are rougher", columns)
    if sides := [(setting, score) for setting in found.settings if (score := setting.first_side_score)]:
        settings, scores = zip(*sides, strict=True)
        columns = [
            _text(settings, "name", "Setting"),
            _text(settings, "first_side", "First side"),
            *score_columns(scores),
        ]
        yield Table(
            "sides", "With the same armies on each side in turn: going first, the ground and the mission", columns
        )
