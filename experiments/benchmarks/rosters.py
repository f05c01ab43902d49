"""How the time to read a roster grows with its rows.

    python experiments/benchmarks/rosters.py [ROUNDS]

Ten times the rows may take at most 12 times the processor time, or it exits with status 1. Each figure is the best of
the rounds, after everything has been imported.
"""

import csv
import gc
import sys
import tempfile
import time
from pathlib import Path

import openpyxl

import sim

SMALL, LARGE, MAX_GROWTH = 1000, 10_000, 12
SCENARIO = """format = 1
game = "custom"
roster = {roster}
rules.attack = [{{ name = "hit", die = 6, at_least = "attacker.skill - weapon.power" }}]
sides.red.army.unit_0 = 1
sides.blue.army.unit_1 = 1
"""
VERBS = {"sim.load": sim.load, "sim check": lambda file: repr(sim.check(file))}


def plain_rows(count: int, has_bases: bool) -> dict[str, list[list[object]]]:
    """With bases, three rows in four are variants, each of the row above."""
    rows: list[list[object]] = [["Name", "Base", "Points", "Models", "Skill", "Weapon", "Range", "Power"]]
    for n in range(count):
        if has_bases and n % 4:
            rows.append([f"Unit {n}", f"Unit {n - 1}", 50 + n % 97, None, None, None, None, n % 3])
        else:
            rows.append([f"Unit {n}", None, 50 + n % 97, 5 + n % 11, f"{2 + n % 5}+", "musket", f'{6 + n % 19}"', 1])
    return {"Units": rows}


def designers_rows(count: int) -> dict[str, list[list[object]]]:
    """Half the rows are units with a list of weapons, a quarter are weapons, and a quarter are upgrades."""
    lists = [f"2x Gun {n // 2}, Pike (A2, Power(1))" for n in range(count // 2)]
    return {
        "Units": [
            ["Unit", "Size", "Skill", "Weapons", "Cost"],
            *([f"Unit {n}", 10, "4+", each, 90] for n, each in enumerate(lists)),
        ],
        "Weapons": [["Weapon", "Range", "Power"], *([f"Gun {n}", 6 + n % 19, 1] for n in range(count // 4))],
        "Upgrades": [
            ["Unit", "Option", "Gives", "Cost"],
            *([f"Unit {n}", "Replace one Pike", "Gun 0", 5] for n in range(count // 4)),
        ],
    }


SHAPES = {
    "no bases": (lambda count: plain_rows(count, False), (".csv", ".xlsx")),
    "with bases": (lambda count: plain_rows(count, True), (".csv", ".xlsx")),
    "three tabs": (designers_rows, (".xlsx",)),
}


def write_scenario(folder: Path, count: int, suffix: str, tabs: dict[str, list[list[object]]]) -> Path:
    roster = folder / f"{count}{suffix}"
    if suffix == ".csv":
        with roster.open("w", newline="") as stream:
            csv.writer(stream).writerows(tabs["Units"])
    else:
        book = openpyxl.Workbook(write_only=True)
        for title, rows in tabs.items():
            tab = book.create_sheet(title)
            for row in rows:
                tab.append(row)
        book.save(roster)
    named = f'{{ file = "{roster.name}" }}' if len(tabs) > 1 else f'"{roster.name}"'
    (file := folder / f"{count}.toml").write_text(SCENARIO.format(roster=named))
    return file


def seconds(verb, file: Path) -> float:
    gc.collect()
    started = time.process_time()
    verb(file)
    return time.process_time() - started


def main(rounds: int = 3) -> int:
    growths = []
    for shape, suffix in ((shape, suffix) for shape, (_, suffixes) in SHAPES.items() for suffix in suffixes):
        with tempfile.TemporaryDirectory() as folder:
            files = [write_scenario(Path(folder), count, suffix, SHAPES[shape][0](count)) for count in (SMALL, LARGE)]
            for name, verb in VERBS.items():
                verb(files[0])
                times = [[seconds(verb, file) for file in files] for _ in range(rounds)]
                small, large = map(min, zip(*times, strict=True))
                growths.append(large / small)
                print(
                    f"{name:9} {suffix:5} {shape:10}: {SMALL:,} rows in {small:.2f} s, "
                    f"{LARGE:,} in {large:.2f} s, which is {growths[-1]:.1f} times as long",
                    flush=True,
                )
    return int(max(growths) > MAX_GROWTH)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
