"""A small roster, and its scenario."""

import io

import openpyxl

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
