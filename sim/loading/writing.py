"""A scenario as a commented file to edit."""

import textwrap

from sim.errors import dotted, shown
from sim.loading.paths import settings, value_at
from sim.loading.scenario import Scenario
from sim.loading.sources import locate, read_text


def commented_copy(scenario: Scenario) -> str:
    """The file with its own comments, and after it every rule and tactic that it leaves at the default."""
    text = read_text(locate(scenario.label))
    lines: list[str] = []
    for path, value, meaning in settings(scenario.spec):
        written = value_at(scenario.data, path)
        is_general = (path[0] == "rules" and len(path) <= 3) or (path[0] == "sides" and path[2] != "units")
        if written is None and is_general and not isinstance(value_at(scenario.data, path[:-1]), str):
            setting = dotted(path) if value is None else f"{dotted(path)} = {shown(value)}"
            lines += [
                f"#   {setting}",
                *textwrap.wrap(meaning, 100, initial_indent="#       ", subsequent_indent="#       "),
            ]
    heading = "# Settings left at their defaults. To change one, add its last key to the table that its path names."
    if not lines or heading in text:
        return text
    return "\n".join([text.rstrip(), "", heading, "# `sim list FILE` shows those of units too.", *lines, ""])
