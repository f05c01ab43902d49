"""The report of `sim meta`: its tables, charts and notes."""

from collections.abc import Iterator, Sequence

from sim.report.document import Axis, Chart, Column, Document, HeatMap, Matrix, Plot, Table
from sim.report.numbers import rough_percent
from sim.studies.common.army_points import exact_points, exact_points_column
from sim.studies.common.records import record_column, record_curve, scored_columns
from sim.studies.lists import factions
from sim.studies.lists.double_oracle import NEAR_BEST
from sim.studies.lists.findings import Metagame, MixedList, ScoredList
from sim.studies.meta import headline
from sim.words import counted

_MAX_LISTS = 10
_FACTIONS = "Faction against faction, each with its good lists"
_GRID_ERROR = 0.1  # the width of the intervals in the grid of lists, roughly


def document(found: Metagame, seed: int) -> Document:
    text = "\n".join(headline.sentences(found))
    return Document("", text, (), list(_tables(found)), list(_charts(found)), list(_notes(found, seed)))


def _list_columns(found: Metagame, lists: Sequence[MixedList | ScoredList]) -> list[Column]:
    return [
        record_column(lists, "faction", "Faction" if found.best_lists else None),
        exact_points_column(lists, "points", "Points"),
        Column("army", [", ".join(f"{count} {name}" for name, count in each.army.items()) for each in lists], "List"),
    ]


def _tables(found: Metagame) -> Iterator[Table]:
    enemy = "the enemy" if found.enemy_given else "the mix"
    number = Column("number", range(1, len(found.lists) + 1), "No.", "count")
    share = record_column(found.lists, "share", "Share", "percent", formatter=rough_percent)
    title = "The enemy's lists" if found.enemy_given else "The mix: the lists that good players bring"
    columns = [number, share, *_list_columns(found, found.lists)]
    yield Table("lists", title, columns, on_terminal=not found.enemy_given, rows_shown=_MAX_LISTS)
    yield _summary(found)
    if best := found.best_lists:
        title = f"The best list of each faction, against {enemy}"
        yield Table("best_lists", title, [*scored_columns(best), *_list_columns(found, best)])
    if found.factions:
        yield factions.table(found.factions, _FACTIONS)
    columns = [*scored_columns(found.near_best), *_list_columns(found, found.near_best)]
    yield Table("near_best", f"Near-best lists, against {enemy}", columns, rows_shown=_MAX_LISTS)
    if units := [unit for unit in found.units if unit.alternative]:
        lists = [unit.alternative for unit in units if unit.alternative]
        columns = [
            Column("with", [unit.taken == "never" for unit in units], "", formatter=("without", "with").__getitem__),
            record_column(units, "name", "Unit"),
            *scored_columns(lists),
            *_list_columns(found, lists),
        ]
        title = "The best list with each unit that is never taken, and without each that always is"
        yield Table("alternatives", title, columns, on_terminal=False)


def _summary(found: Metagame) -> Table:
    units, has_field = found.units, bool(found.factions)
    shares = {
        "share": "Share",
        "random_share": "In random lists",
        "faction_share": "In its faction" if has_field else None,
    }
    columns = [
        record_column(units, "name", "Unit"),
        record_column(units, "faction", "Faction" if found.best_lists else None),
        exact_points_column(units, "points", "Points"),
        *(record_column(units, key, heading, "percent", formatter=rough_percent) for key, heading in shares.items()),
        record_column(units, "taken", "Taken"),
    ]
    return Table("summary", "Each unit's share of the points of near-best lists", columns)


def _charts(found: Metagame) -> Iterator[Chart]:
    units = sorted(found.units, key=lambda unit: -unit.share)
    names, points = Axis("", [unit.name for unit in units]), Axis("Share of the points", is_share=True)
    curves = [record_curve("near-best lists", units, "share"), record_curve("random lists", units, "random_share")]
    yield Plot("units", "What good lists spend their points on", "dots", names, points, curves, 0.0, None, _GRID_ERROR)
    if found.factions:
        yield factions.chart(found.factions, _FACTIONS)
    lists: Sequence[MixedList | ScoredList] = (found.near_best if found.enemy_given else found.lists)[:_MAX_LISTS]
    labels = [
        f"{number}{f' {each.faction}' * bool(found.best_lists and each.faction)}"
        for number, each in enumerate(lists, 1)
    ]
    if len(lists) > 1:
        used = {unit.name: unit.points for unit in found.units if any(unit.name in each.army for each in lists)}
        spent = [[each.army.get(name, 0) * cost / found.budget for name, cost in used.items()] for each in lists]
        notes = [rough_percent(each.share if isinstance(each, MixedList) else each.score) for each in lists]
        title = "The best replies, with their scores" if found.enemy_given else "The mix, with each list's share"
        yield Matrix("lists", f"{title}: where the points go", ("List", labels), ("Unit", [*used]), spent, True, notes)
    if len(found.matchups) > 1:
        x, y = (Axis(label, labels[: len(found.matchups)]) for label in ("Against", "List"))
        title, legend = "List against list, within the mix", "Score of the row's list"
        yield HeatMap("matchups", title, x, y, found.matchups, legend, interval_width=_GRID_ERROR)


def _notes(found: Metagame, seed: int) -> Iterator[str]:
    yield (
        f"The search tried {counted(found.lists_tried, 'list')} of up to {exact_points(found.budget)} points, in "
        f"{counted(found.battles, 'battle')} with seed {seed}. A better list may exist."
    )
    yield (
        "A score is wins plus half the draws. Every list plays on each side in turn. "
        f"A list is near-best if it scores within {100 * NEAR_BEST:g} percentage points of the best."
    )
    if found.lists[1:] and not found.enemy_given:
        yield "Another seed may give another mix that is as good. The shares of the units change less than the lists."
    if found.factions:
        yield factions.NOTE
    if not found.settled:
        yield "The search stopped at its limit of rounds, while it was still finding better lists."
    if found.refused:
        yield (
            f"The game refused {counted(found.refused, 'pair')} of lists, for instance because they could not deploy. "
            "A list that is refused in the search is dropped, and any other such pair is judged by its other scores."
        )
