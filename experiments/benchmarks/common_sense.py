"""Whether the heuristic player of `custom-table` plays `examples/ashfall` as people would expect.

    python experiments/benchmarks/common_sense.py [BATTLES]

The first part changes one thing about one side's Troopers. The second reads replays.
"""

import sys
import warnings
from pathlib import Path
from statistics import fmean

import sim
from sim.games.custom_table.enums import EventKind
from sim.games.custom_table.state import gap

ASHFALL = Path(__file__).parents[2] / "examples" / "ashfall" / "ashfall.toml"
CHANGES = {
    "nothing": {},
    "move 8": {"move": 8},
    "range 30": {"weapons": {"Rifle": {"range": 30}}},
    "quality 4+": {"quality": 4},
    "defence 4+": {"defense": 4},
    "Scout": {"scout": True},
    "Stealth": {"stealth": True},
    "Fearless": {"fearless": True},
    "Immobile": {"immobile": True},
}


def troopers(scenario, battles):
    armies = {name: dict(army) for name, army in scenario.spec.armies.items()}
    cases = {
        "six Troopers a side": ({"Troopers": 6}, {"Troopers": 6}),
        "Concord against Concord": (armies["concord"], armies["concord"]),
        "Concord against Reavers": (armies["concord"], armies["reavers"]),
    }
    print(f"Each score is within {98 / battles**0.5:.1f} points, for {', '.join(cases)}:")
    for title, change in CHANGES.items():
        scores = []
        for ours, theirs in cases.values():
            army = {"Troopers changed" if name == "Troopers" else name: count for name, count in ours.items()}
            settings = {"units.Troopers changed": {"base": "Troopers"} | change}
            settings |= {"sides.red.army": army, "sides.blue.army": theirs}
            scores.append(sim.run(scenario, set=settings, trials=battles, jobs=1).to_dict()["score"])
        print(f"  {title}: {', '.join(f'{score:.1%}' for score in scores)}", flush=True)


def habits(scenario, battles):
    match, rules = scenario.game_definition.prepare(scenario.spec), scenario.spec.rules
    fought, in_cover, escorted, contested = [], [], [], []
    for trial in range(battles):
        replay = match.replay(0, trial)
        struck = {event.unit for event in replay.events if event.kind == EventKind.STRIKE}
        units = [(number, replay.snapshots[0].units[number]) for number in range(len(match.schema.units))]
        fought += [number in struck for number, unit in units if unit.role.assault > 0.6]
        for before, after in zip(replay.snapshots, replay.snapshots[1:], strict=False):
            if before.core.turn < after.core.turn:
                for side in after.sides:
                    standing = [after.units[number] for number, _ in units if side.standing >> number & 1]
                    in_cover += [unit.in_cover for unit in standing if unit.role.assault < 0.6]
                    for hero in (unit for unit in standing if unit.may_be_shielded):
                        friends = (unit for unit in standing if unit.number != hero.number)
                        escorted.append(any(gap(hero, friend) <= rules.aura_range for friend in friends))
        last = (event for event in replay.events if event.turn == rules.turns)
        contested.append(any(event.kind == EventKind.OBJECTIVE for event in last))
    print(f"In {battles} replays:")
    print(f"  {fmean(fought):.0%} of the assault units strike in melee")
    print(f"  {fmean(in_cover):.0%} of the other units are in cover between rounds")
    print(f"  {fmean(escorted):.0%} of the heroes have a friend within their aura's range between rounds")
    print(f"  in {fmean(contested):.0%}, an objective is contested or changes hands in the last round")


if __name__ == "__main__":
    warnings.simplefilter("ignore", sim.InputWarning)
    ashfall, count = sim.load(ASHFALL), int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    troopers(ashfall, count)
    habits(ashfall, count // 20)
