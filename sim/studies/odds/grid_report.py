"""The report of `sim odds` for several attackers or targets: a table and a heat map of each measure."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sim.loading.scenario import Scenario
from sim.report.document import Column, Document, Matrix, Passage, Table
from sim.report.numbers import MISSING, exact_percent, rounded
from sim.studies.odds.grid import Grid, Pair
from sim.words import counted, first_named, listed

_MAX_CELLS_PRINTED = 1200
_MAX_REASONS = 12


def _number(value: float) -> str:
    """Only a true 0 is shown as 0."""
    return "<0.01" if 0 < value < 0.005 else rounded("number", value).value


class _Measure(NamedTuple):
    key: str  # of a `Pair`
    title: str
    formatter: Callable[[float], str]


_VALUE = _Measure("points_per_point", "Points destroyed for each point spent", _number)
_DAMAGE = _Measure("mean_damage", "Mean damage", _number)
_DESTROY = _Measure("destroy_chance", "Chance to destroy", exact_percent)


def document(scenario: Scenario, grid: Grid, command: str) -> Document:
    measures = [each for each in (_VALUE, _DAMAGE, _DESTROY) if _pairs_with(grid, each)]
    is_one_line = min(len(grid.attackers), len(grid.targets)) == 1
    printed = [] if is_one_line else measures[: max(_MAX_CELLS_PRINTED // len(grid.pairs), 1)]
    tables = [*(_matrix_table(grid, each, each in printed) for each in measures), _pair_table(grid, is_one_line)]
    charts = [_heat_map(grid, each) for each in measures]
    headline = "\n".join([_best_pair(grid, measures), *_about_ranges(grid), *_about_points(grid)])
    passages = [Passage("Attacks that do nothing", reasons)] if (reasons := _reasons(grid)) else []
    notes = [*_definitions(grid, measures), *scenario.game_definition.house_rules(scenario.spec)]
    if any(side.units for side in scenario.spec.sides.values()):
        notes.insert(0, "A type or a group stands for fresh units. For those of the position, give their ids.")
    if printed and printed != measures:
        notes.insert(0, "A grid this large is printed in part. --out and --json give every table.")
    title = f"{scenario.name}: {grid.title}{_circumstances(grid)}"
    return Document(title, headline, passages, tables, charts, notes, command, game=scenario.game_definition.title)


def _pairs_with(grid: Grid, measure: _Measure) -> list[Pair]:
    return [pair for pair in grid.pairs if getattr(pair, measure.key) is not None]


def _ranges(pairs: Sequence[Pair]) -> list[float]:
    return sorted({pair.range for pair in pairs if pair.range is not None})


def _circumstances(grid: Grid) -> str:
    """What holds for every pair, as the end of a title."""
    ranges = _ranges(grid.pairs) if grid.range is None else [grid.range]
    distance = f", at range {ranges[0]:g}" if len(ranges) == 1 else ""
    return distance + (f", with {listed(sorted(grid.conditions))}" if grid.conditions else "")


def _row_ranges(grid: Grid) -> list[str]:
    """Each attacker's range, in words, if that is not the same for all."""

    def in_words(ranges: list[float]) -> str:
        span = " to ".join(dict.fromkeys(f"{each:g}" for each in ranges[:1] + ranges[-1:]))
        return "melee" if ranges == [0] else span and f"range {span}"

    differ = len(_ranges(grid.pairs)) > 1
    return [in_words(_ranges(row)) if differ else "" for row in grid.rows]


def _best_pair(grid: Grid, measures: Sequence[_Measure]) -> str:
    if not any(pair.mean_damage for pair in grid.pairs):
        return "None of these attacks can do any damage."
    measure = measures[0]
    pair = max(_pairs_with(grid, measure), key=lambda pair: round(getattr(pair, measure.key), 12))
    amount, who = _number(getattr(pair, measure.key)), f"{pair.attacker} against {pair.target}"
    if measure is _VALUE:
        return f"The best return is {who}: on average one attack destroys {amount} points for each point spent."
    return f"The most damage is done by {who}: {amount} on average."


def _about_ranges(grid: Grid) -> Iterator[str]:
    if len(_ranges(grid.pairs)) > 1:
        yield "No range was given, so each attacker has its own, shown beside it. Give a range to use it for all."


def _about_points(grid: Grid) -> Iterator[str]:
    attacks = _pairs_with(grid, _DAMAGE)
    unpriced = [pair.attacker for pair in attacks if not pair.attacker_points]
    unpriced += [pair.target for pair in attacks if not pair.target_points]
    if attacks and not any(pair.attacker_points or pair.target_points for pair in attacks):
        yield "These units have no points, so there is no figure for points destroyed."
    elif unpriced:
        yield f"Units with no points, or 0, have no figure for each point spent: {first_named(unpriced)}."


def _reasons(grid: Grid) -> list[str]:
    """Why pairs have no figure, or a true 0. Attackers that share a reason and its targets share a line."""
    targets, attackers = defaultdict(list), defaultdict(list)
    for pair in grid.pairs:
        if pair.note:
            targets[pair.attacker, pair.note].append(pair.target)
    for (attacker, note), names in targets.items():
        is_every = len(names) == len(grid.targets) > 1
        attackers[note, "every target" if is_every else first_named(names)].append(attacker)
    lines = [f"{first_named(names)} against {whom}: {note}" for (note, whom), names in attackers.items()]
    rest = len(lines) - _MAX_REASONS
    return lines[:_MAX_REASONS] + [f"and {counted(rest, 'more reason')}, in the table of every pair"] * (rest > 0)


def _definitions(grid: Grid, measures: Sequence[_Measure]) -> Iterator[str]:
    yield "Each figure is exact, and is for one attack. It counts nothing that the target does in reply."
    yield "Mean damage includes any that is more than the target can take."
    if _VALUE in measures and grid.counts_wounds:
        yield (
            "Points destroyed are the target's points times the share of its wounds that it loses, on average. "
            "So a model that loses 1 of its 3 wounds counts for a third of its points, and wasted damage for none."
        )
    elif _VALUE in measures:
        yield "Points destroyed are the target's points times the share of its models that it loses, on average."
    if any(pair.mean_damage is None for pair in grid.pairs):
        yield f'A pair that cannot attack has "{MISSING}" and no figure. A 0 is an attack that achieves nothing.'


def _values(grid: Grid, measure: _Measure) -> list[list[float | None]]:
    return [[getattr(pair, measure.key) for pair in row] for row in grid.rows]


def _matrix_table(grid: Grid, measure: _Measure, on_terminal: bool) -> Table:
    """As a frame or a file, its first column has a key that no target is likely to share."""
    labels = [f"{name} ({at})" if at else name for name, at in zip(grid.attackers, _row_ranges(grid), strict=True)]
    columns = [Column("attacker/target", grid.attackers, "Attacker", row_formatter=labels.__getitem__)]
    for target, values in zip(grid.targets, zip(*_values(grid, measure), strict=True), strict=True):
        columns.append(Column(target, values, target, "number", measure.formatter))
    return Table(f"{measure.key}_grid", measure.title, columns, on_terminal, is_matrix=True)


def _heat_map(grid: Grid, measure: _Measure) -> Matrix:
    title, axes = measure.title + _circumstances(grid), (("Attacker", grid.attackers), ("Target", grid.targets))
    return Matrix(f"{measure.key}_grid", title, *axes, _values(grid, measure), measure is _DESTROY, _row_ranges(grid))


def _pair_table(grid: Grid, on_terminal: bool) -> Table:
    pairs = grid.pairs

    def column(key: str, heading: str | None, formatter: Callable[[float], str] = _number) -> Column:
        values = [getattr(pair, key) for pair in pairs]
        is_empty = all(value is None for value in values)
        return Column(key, values, None if is_empty else heading, "number", formatter)

    columns = [
        Column("attacker", [pair.attacker for pair in pairs], "Attacker"),
        Column("target", [pair.target for pair in pairs], "Target"),
        column("range", "Range", "{:g}".format),
        column("mean_damage", "Damage"),
        column("mean_wounds_removed", None),
        column("mean_losses", "Models lost"),
        column("destroy_chance", _DESTROY.title, exact_percent),
        column("attacker_points", None),
        column("target_points", None),
        column("points_destroyed", "Points destroyed"),
        column("points_per_point", "For each point"),
        Column("note", notes := [pair.note for pair in pairs], "Note" if any(notes) and not on_terminal else None),
    ]
    return Table("grid", "Every pair", columns, on_terminal)
