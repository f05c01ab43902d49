"""A small roster, and its scenario."""

import csv
import io

import openpyxl

from tests.support import ROOT

SCENARIO = """format = 1
game = "custom"
roster = "{file}"
{more}
[[rules.attack]]
name = "hit"
die = 6
at_least = "attacker.WS - weapon.power - (attacker.kind == 'horse')"
[sides.red]
army = {{ "{unit}" = 1 }}
[sides.blue]
army = {{ "{unit}" = 1 }}
"""
HEADER = "name,points,models,WS,kind,weapon,range,power\n"
CLEAN = HEADER + "line,100,10,4,foot,musket,12,1\nhorse,82.5,5,3,horse,pistol,6,-1\n"
UNITS = {
    "line": {"points": 100, "models": 10, "WS": 4, "kind": "foot", "weapons": {"musket": {"range": 12, "power": 1}}},
    "horse": {"points": 82.5, "models": 5, "WS": 3, "kind": "horse", "weapons": {"pistol": {"range": 6, "power": -1}}},
}
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def workbook(*tabs, edit=lambda tab: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in tabs:
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    edit(tab)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


ROWS = [HEADER.strip().split(","), ["line", 100, 10, 4, "foot", "musket", 12, 1]]
ROWS += [["horse", 82.5, 5.0, "3+", "horse", "pistol", '6"', -1]]


def only_warning(loaded):
    (warning,) = loaded.warnings
    return warning


ASHFALL = ROOT / "examples" / "ashfall" / "on-a-line.toml"
OPR_HEADER = ["Unit", "Size", "Quality", "Defense", "Weapons", "Special Rules", "Cost"]
TROOPERS = ["Troopers", 10, "4+", "4+", 'Rifle (24", A1), Knife (A1)', None, 100]
TANK = ["Tank", 1, "4+", "2+", '2x HMG (24", A3)', "Tough(6)", 200]


def table(text):
    """Rows from lines of cells between bars."""
    lines = (line.strip().split("|") for line in text.strip().splitlines())
    return [[int(cell) if cell.strip().isdigit() else cell.strip() or None for cell in line] for line in lines]


def as_csv(rows):
    csv.writer(stream := io.StringIO()).writerows(rows)
    return stream.getvalue().encode()


def weapons_of(loaded, unit, *keys):
    """These keys of each weapon that some model carries, as the rules see them."""
    profile = loaded.spec.units[unit]
    weapons = profile.model_dump()["weapons"]
    for name, weapon in profile.weapons.items():
        weapons[name] |= {"count": weapon.carriers(profile.models)} if weapon.lost_before else {}
    return {name: tuple(map(weapon.get, keys)) for name, weapon in weapons.items() if weapon["count"] != 0}


def sheet_warnings(loaded):
    return loaded.roster.warnings


def units_of(loaded):
    """With the weapons in their order. The text of `tags` may differ, but not the keys that it gives."""

    def bare(item):
        return {key: value for key, value in item.items() if key != "tags"}

    return {
        name: bare(unit) | {"weapons": [(key, bare(weapon)) for key, weapon in unit.get("weapons", {}).items()]}
        for name, unit in loaded.spec.model_dump()["units"].items()
    }
