"""How many of a folder's Memoir '44 editor files play with no piece or option ignored, and how their battles end.

    python experiments/benchmarks/editor_files.py FOLDER [-n BATTLES] [--originals FOLDER]

With --originals, a file that has the scenario_id of one in that folder is compared with it, on the same dice.
Rules that stand only in a file's prose are never read, so the warning about those does not count against it.
"""

import argparse
import json
import warnings
from pathlib import Path

import sim

ABOUT_PROSE = "stand only in its prose"


def scenario_id(file: Path) -> str | None:
    found = json.loads(file.read_bytes()).get("meta_data", {}).get("scenario_id")
    return None if found is None else str(found)


def played(file: Path, battles: int) -> tuple[float, int, list[str]]:
    """The Allies' share of the wins, the battles that reached the turn limit, and the warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", sim.InputWarning)
        scenario = sim.load(file)
    outcomes = scenario.game_definition.prepare(scenario.spec).play(0, 0, battles).outcomes
    said = [str(each.message).removeprefix(f"{file}: ") for each in caught if ABOUT_PROSE not in str(each.message)]
    return outcomes[scenario.sides.index("allies")] / battles, int(outcomes[2]), said


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-n", type=int, default=1000, dest="battles")
    parser.add_argument("--originals", type=Path)
    given = parser.parse_args()
    files = sorted(given.folder.glob("*.m44"))
    if not files:
        parser.error(f"{given.folder} has no .m44 files")
    originals = {scenario_id(file): file for file in given.originals.glob("*.m44")} if given.originals else {}
    whole, loaded, unfinished = 0, 0, 0
    for file in files:
        try:
            rate, at_limit, said = played(file, given.battles)
        except sim.InputError as error:
            print(f"{file.stem:40} refused: {str(error).splitlines()[0].removeprefix(f'{file}: ')}")
            continue
        whole, loaded, unfinished = whole + (not said), loaded + 1, unfinished + at_limit
        print(f"{file.stem:40} Allies {rate:6.1%}, turn limit {at_limit / given.battles:5.1%}", *said, sep="; ")
        if (number := scenario_id(file)) and number in originals:
            print(f"{'  its original':40} Allies {played(originals[number], given.battles)[0]:6.1%}")
    print(f"{whole} of {len(files)} files ({whole / len(files):.0%}) play with nothing ignored, and {loaded} play.")
    print(f"{unfinished} of their {loaded * given.battles} battles reach the turn limit.")


if __name__ == "__main__":
    main()
