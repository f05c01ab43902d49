"""What `sim new RULESET FILE` writes: a sheet of invented units, and a scenario that names it."""

import csv
import tomllib
from pathlib import Path

from sim.combat import rule_sets
from sim.errors import InputError, dotted, shown
from sim.loading.table_conversion import LINE_GAME, TABLE_GAME
from sim.loading.toml_text import entry
from sim.report import rosters
from sim.words import listed

_SCENARIO = """\
# The rules of {title}, with the units of a sheet.{remark}
format = 1
game = "{game}"
name = {name}
include = ["{rule_set}"]
roster = {sheet}
{table}
[sides.red]
army = {{ {red} }}

[sides.blue]
army = {{ {blue} }}

# What you write here takes the place of the rule set's values. `sim list FILE --all` shows them.
# [rules]
# turns = {turns}
# {second_rule}
"""
_INVENTED = " The units are invented: put your own in their place."
_TABLE = """
[table]
width = 48
depth = 48
random = { woods = 4, ruins = 4, objectives = 3 } # the battles take turns on 32 fair layouts of these
"""


def starter_files(rule_set: str, path: Path, on_table: bool) -> dict[Path, bytes]:
    """A scenario gets a CSV sheet of the same name beside it. A sheet comes alone."""
    if on_table and not rule_sets.has_table_rules(rule_set):
        others = listed(list(filter(rule_sets.has_table_rules, rule_sets.files())))
        advice = "For house rules on a table, write a scenario without this option, and then convert that with it"
        raise InputError(f"{rule_set}: --on-table: only {others} have table rules. {advice}")
    with (rule_sets.FOLDER / "starters" / f"{rule_set}.csv").open(encoding="utf-8", newline="") as stream:
        rows = [[int(cell) if cell.isdigit() else cell for cell in row] for row in csv.reader(stream)]
    if (suffix := path.suffix.lower()) != ".toml":
        return {path: rosters.file_of(rows, suffix)}
    sheet, counts = path.with_suffix(".csv"), [f"{dotted((str(row[0]),))} = 1" for row in rows[1:] if row[0]]
    armies = ", ".join(counts[: len(counts) // 2]), ", ".join(counts[len(counts) // 2 :])
    text = rule_set_scenario(rule_set, sheet.name, on_table, armies, _INVENTED)
    return {path: text.encode(errors="replace"), sheet: rosters.file_of(rows, ".csv")}


def rule_set_scenario(
    rule_set: str, sheet: str, on_table: bool, armies: tuple[str, str] = ("", ""), remark: str = ""
) -> str:
    """The text of a scenario that is named after its sheet."""
    data = tomllib.loads(rule_sets.files()[rule_set].read_text("utf-8"))
    game = TABLE_GAME if on_table else LINE_GAME
    rules, key = data["games"][game]["rules"], "activation" if on_table else "distance"
    return _SCENARIO.format(
        title=data["name"],
        remark=remark,
        name=shown(Path(sheet).stem),
        rule_set=rule_set,
        sheet=shown(sheet),
        red=armies[0],
        blue=armies[1],
        game=game,
        table=_TABLE * on_table,
        turns=rules["turns"],
        second_rule=entry(key, rules[key]),
    )
