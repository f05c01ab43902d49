"""How the time to read a roster grows with its rows.

    python experiments/benchmarks/rosters.py [ROUNDS]

Ten times the rows may take at most 12 times the processor time, or it exits with status 1. Each figure is the best of
the rounds, after everything has been imported.
"""

import csv
import gc
import itertools
import sys
import tempfile
import time
from pathlib import Path

import openpyxl

import sim

SMALL, LARGE, MAX_GROWTH = 1000, 10_000, 12
SCENARIO = """format = 1
game = "custom"
roster = "{roster}"
rules.attack = [{{ name = "hit", die = 6, at_least = "attacker.skill - weapon.power" }}]
sides.red.army.unit_0 = 1
sides.blue.army.unit_1 = 1
"""
VERBS = {"sim.load": sim.load, "sim check": lambda file: repr(sim.check(file))}


def write_scenario(folder: Path, count: int, suffix: str, has_bases: bool) -> Path:
    """With bases, three rows in four are variants, each of the row above."""
    rows: list[list[object]] = [["Name", "Base", "Points", "Models", "Skill", "Weapon", "Range", "Power"]]
    for n in range(count):
        if has_bases and n % 4:
            rows.append([f"Unit {n}", f"Unit {n - 1}", 50 + n % 97, None, None, None, None, n % 3])
        else:
            rows.append([f"Unit {n}", None, 50 + n % 97, 5 + n % 11, f"{2 + n % 5}+", "musket", f'{6 + n % 19}"', 1])
    roster = folder / f"{count}{suffix}"
    if suffix == ".csv":
        with roster.open("w", newline="") as stream:
            csv.writer(stream).writerows(rows)
    else:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(roster)
    (file := folder / f"{count}.toml").write_text(SCENARIO.format(roster=roster.name))
    return file


def seconds(verb, file: Path) -> float:
    gc.collect()
    started = time.process_time()
    verb(file)
    return time.process_time() - started


def main(rounds: int = 3) -> int:
    growths = []
    for suffix, has_bases in itertools.product((".csv", ".xlsx"), (False, True)):
        with tempfile.TemporaryDirectory() as folder:
            files = [write_scenario(Path(folder), count, suffix, has_bases) for count in (SMALL, LARGE)]
            for name, verb in VERBS.items():
                verb(files[0])
                times = [[seconds(verb, file) for file in files] for _ in range(rounds)]
                small, large = map(min, zip(*times, strict=True))
                growths.append(large / small)
                print(
                    f"{name:9} {suffix:5} {'with' if has_bases else 'no':4} bases: {SMALL:,} rows in {small:.2f} s, "
                    f"{LARGE:,} in {large:.2f} s, which is {growths[-1]:.1f} times as long",
                    flush=True,
                )
    return int(max(growths) > MAX_GROWTH)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
