"""The result object of `sim list`, `sim check` and `sim compile`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sim.errors import shown
from sim.report.document import Column, Document, Table
from sim.studies.common.result import Result

if TYPE_CHECKING:
    import pandas as pd

Records = list[dict[str, Any]]


class Listing(Result):
    """The result of `sim.list`, `sim.check` and `sim.compile`: tables of facts.

    Attributes
    ----------
    games : DataFrame
        From `list()`: each game, and its default scenario. From `compile`: each game, and its status.
    scenarios : DataFrame
        From `list()`: each built-in scenario.
    rule_sets : DataFrame
        From `list()`: each built-in rule set, for a scenario's `include`.
    units : DataFrame
        From `list(scenario)`: each kind of unit. From `check`: each unit on the field.
    conditions : DataFrame
        From `list(scenario)`: the conditions that `sim.odds` takes.
    settings : DataFrame
        From `list(scenario)`: each path that `set` takes, with its value and meaning.
    rules : DataFrame
        From `list(scenario)`, without `prefix` or `all`: the main settings of the rules.
    sides : DataFrame
        From the same: the main settings of the two sides. From `check`: each side's size, points and tactics.
    profiles : DataFrame
        From `check`: each unit's stat card, as text. `to_dict()` has the same as data, under `cards`.
    over_limit : DataFrame
        From `check`: each unit of which a side has more than the `limit` that you gave it.
    """

    games: "pd.DataFrame"
    scenarios: "pd.DataFrame"
    rule_sets: "pd.DataFrame"
    units: "pd.DataFrame"
    conditions: "pd.DataFrame"
    settings: "pd.DataFrame"
    rules: "pd.DataFrame"
    sides: "pd.DataFrame"
    profiles: "pd.DataFrame"
    over_limit: "pd.DataFrame"

    def __init__(self, facts: dict[str, Any], document: Document, unprinted: Sequence[str] = ()) -> None:
        """Each list of records among the facts becomes a table, before the document's own. Some may be `unprinted`."""
        self._facts, self._outline, self._unprinted = facts, document, unprinted

    def to_dict(self) -> dict[str, Any]:
        return self._facts

    def _build_document(self) -> Document:
        tables = [
            Table(
                name,
                name.capitalize().replace("_", " "),
                [_column(key, records) for key in records[0]],
                name not in self._unprinted,
            )
            for name, records in self._facts.items()
            if isinstance(records, list) and records and isinstance(records[0], dict)
        ]
        return replace(self._outline, tables=[*tables, *self._outline.tables])


def _column(key: str, records: Records) -> Column:
    values = [record[key] for record in records]
    if key == "value":
        return Column(key, values, "Value", formatter=shown)
    is_text = any(isinstance(value, str) for value in values)
    return Column(key, values, key.capitalize(), "text" if is_text else "count")
