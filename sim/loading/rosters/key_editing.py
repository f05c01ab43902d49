"""Changing what a scenario's text says of its roster."""

import tomllib

from sim.loading.key_paths import table
from sim.loading.rosters.files import PREFER_ROSTER
from sim.loading.rosters.roster import Roster
from sim.loading.toml_editing import differences, with_value


def with_column(text: str, heading: str, key: str | None) -> str:
    """With the key that a heading stands for. "" skips its column, and None takes the entry out."""
    if isinstance(file := tomllib.loads(text).get("roster"), str):
        text = with_value(text, ("roster",), {"file": file})
    return with_value(text, ("roster", "columns", heading), key)


def with_sheet(text: str, name: str) -> str:
    is_long_form = isinstance(tomllib.loads(text).get("roster"), dict)
    return with_value(text, ("roster", "file") if is_long_form else ("roster",), name)


def without_preference(text: str, roster: Roster) -> str:
    """The same units without `prefer_roster`, since the values that it hid are taken out of `[units]`."""
    written, in_force = table(tomllib.loads(text), "units"), table(roster.scenario, "units")
    for name in written.keys() - in_force.keys():
        text = with_value(text, ("units", name), None)
    for name in written.keys() & in_force.keys():
        for path, value in differences(written[name], in_force[name], ("units", name)):
            text = with_value(text, path, None) if value is None else text
    return with_value(text, (PREFER_ROSTER,), None)
