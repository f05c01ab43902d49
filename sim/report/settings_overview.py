"""What `sim list SCENARIO` shows first: the main rules, both sides in one table, and where the other settings are."""

from collections import Counter

from sim.errors import KeyPath, brief, dotted
from sim.loading.scenario import Scenario
from sim.loading.settings import Setting, general_settings, settings
from sim.report.document import Column, Table


def overview(scenario: Scenario) -> tuple[list[Table], str]:
    """The tables, and a line that counts the settings that they leave out, by the start of their paths."""
    general = list(general_settings(scenario.spec, scenario.data))
    rules = [each for each in general if each.path[0] == "rules" and len(each.path) == 2]
    sides = [each for each in general if each.path[0] == "sides"]
    sides = [each for each in sides if len(each.path) == 3 or each.path[2] in ("army", "tactics")]
    sides.sort(key=lambda each: (each.path[2] != "army", each.path[2] == "tactics"))
    listed = {each.path for each in (*rules, *sides)}
    left_out = Counter(_prefix(path) for path, _, _ in settings(scenario.spec) if len(path) > 1 and path not in listed)
    tables = [_table("rules", "Rules", rules), _sides_table(scenario.sides, sides)]
    return tables, f"Not shown: {', '.join(f'{prefix} ({count})' for prefix, count in left_out.items())}."


def _prefix(path: KeyPath) -> str:
    return dotted(path[: {"rules": 2, "sides": 3}.get(path[0], 1)])


def _table(name: str, title: str, rows: list[Setting]) -> Table:
    columns = [
        Column("path", [dotted(row.path) for row in rows], "Path"),
        Column("value", [row.value for row in rows], "Value", formatter=brief),
        Column("meaning", [row.meaning for row in rows], "Meaning"),
    ]
    return Table(name, title, columns)


def _sides_table(sides: tuple[str, str], rows: list[Setting]) -> Table:
    values, meanings = {row.path: row.value for row in rows}, {row.path[2:]: row.meaning for row in rows}
    by_side = [
        Column(f"side_{place}", [values.get(("sides", side, *key)) for key in meanings], side, formatter=brief)
        for place, side in enumerate(sides, 1)
    ]
    paths = Column("path", [dotted(("sides", "NAME", *key)) for key in meanings], "Path")
    return Table("sides", "Sides", [paths, *by_side, Column("meaning", list(meanings.values()), "Meaning")])
