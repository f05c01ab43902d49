"""What `sim new RULESET FILE` writes: a sheet of invented units, and a scenario that names it."""

import csv
import tomllib
from pathlib import Path

from sim.combat import rule_sets
from sim.errors import dotted, shown
from sim.report import rosters

_SCENARIO = """\
# The dice of {title}, with the units of a sheet. The units are invented: put your own in their place.
format = 1
game = "custom"
name = {name}
include = ["{rule_set}"]
roster = {sheet}

[sides.red]
army = {{ {red} }}

[sides.blue]
army = {{ {blue} }}

# What you write here takes the place of the rule set's values. `sim list FILE --all` shows them.
# [rules]
# turns = {turns}
# distance = {distance}
"""


def starter_files(rule_set: str, path: Path) -> dict[Path, bytes]:
    """A scenario gets a CSV sheet of the same name beside it. A sheet comes alone."""
    with (rule_sets.FOLDER / "starters" / f"{rule_set}.csv").open(encoding="utf-8", newline="") as stream:
        rows = [[int(cell) if cell.isdigit() else cell for cell in row] for row in csv.reader(stream)]
    if (suffix := path.suffix.lower()) != ".toml":
        return {path: rosters.file_of(rows, suffix)}
    data, sheet = tomllib.loads(rule_sets.files()[rule_set].read_text("utf-8")), path.with_suffix(".csv")
    counts = [f"{dotted((str(row[0]),))} = 1" for row in rows[1:] if row[0]]
    half = len(counts) // 2
    text = _SCENARIO.format(
        title=data["name"],
        name=shown(path.stem),
        rule_set=rule_set,
        sheet=shown(sheet.name),
        red=", ".join(counts[:half]),
        blue=", ".join(counts[half:]),
        **data["games"]["custom"]["rules"],
    )
    return {path: text.encode(errors="replace"), sheet: rosters.file_of(rows, ".csv")}
