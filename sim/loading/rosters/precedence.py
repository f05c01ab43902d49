"""Which value holds where both the sheet and the scenario's `[units]` give one."""

from collections.abc import Collection, Iterator
from typing import Any

from sim.engine.game import Data
from sim.errors import KeyPath, brief, dotted
from sim.loading.additions import is_addition
from sim.loading.key_paths import table
from sim.loading.rosters.files import PREFER_ROSTER
from sim.loading.rosters.roster import Roster
from sim.loading.rosters.sheets import first_few

OVERRIDES = "the scenario overrides values of this sheet"


def leaves(node: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Each value in nested tables, with its path. An empty table counts as a value, and so does an addition."""
    if isinstance(node, dict) and (node or not path) and not is_addition(node):
        for key, child in node.items():
            yield from leaves(child, (*path, key))
    else:
        yield path, node


def prefer_scenario(roster: Roster) -> None:
    """`[units]` holds, with a warning if that hides a different value of the sheet."""
    ours = dict(leaves(table(roster.scenario, "units")))
    hidden = [(path, value) for path, value in leaves(roster.units) if value != {} and ours.get(path, value) != value]
    hidden += [(path[1:], "-") for path, at in roster.empty_cells.items() if ours.get(path[1:]) and roster.is_dash(at)]
    if hidden:
        values = [
            f"{dotted(path)} is {brief(ours[path])}, not {brief(its)}{_place(roster, path)}" for path, its in hidden
        ]
        remedy = f"to use the sheet's, undo those changes, or put {PREFER_ROSTER} = true at the top of the scenario"
        roster.warnings.append(f"{OVERRIDES}: {first_few(values, 3)}; {remedy}")
        roster.overridden = [("units", *path) for path, _ in hidden]


def prefer_sheet(roster: Roster) -> None:
    """Every cell holds, even an empty one. A warning says what `[units]` still adds, as after a row was deleted."""
    if not (written := table(roster.scenario, "units")):
        return
    rest = _without(written, ("units",), roster.cells.keys() | roster.empty_cells.keys())
    roster.scenario = roster.scenario | {"units": rest}
    added = [dotted((name,)) for name in rest if name not in roster.rows]
    added += [dotted(path) for path, value in leaves(rest) if path[0] in roster.rows and (path[1:] or value != {})]
    if added:
        remedy = "delete it there if it is not wanted"
        roster.warnings.append(f"the scenario's [units] adds what this sheet lacks: {first_few(added)}; {remedy}")


def _without(node: Data, path: KeyPath, removed: Collection[KeyPath]) -> Data:
    """A table that loses all its values goes too."""
    kept = {}
    for key, child in node.items():
        if (*path, key) in removed:
            continue
        if not (isinstance(child, dict) and child):
            kept[key] = child
        elif rest := _without(child, (*path, key), removed):
            kept[key] = rest
    return kept


def _place(roster: Roster, path: KeyPath) -> str:
    cell = roster.cells.get(("units", *path)) or roster.empty_cells.get(("units", *path))
    return f" (cell {cell})" if cell else ""
