"""The scenarios that training plays: armies, commands, tables and readings, drawn at random."""

import collections
import random

from sim.engine.game import Data
from sim.engine.scenario import FORMAT
from sim.games.napoleon.enums import MAX_GUARDS
from sim.games.napoleon.scenario.schema import BASE

_INFANTRY = "line_infantry", "line_battalion", "grenadiers", "light_infantry"
_CAVALRY = "hussars", "hussars", "cuirassiers"
_REQUIRED = {"staff": (3, 3, 3), "none": (1, 0, 0)}  # infantry, cavalry and guns
_SMALL_COMMAND = 2, 2, 1
_COMMANDS = "none", "staff", "staff", "rerolls", "double_actions", "merging"
_READINGS = {"skipped_go": "activation", "second_action": "extra", "contest_cost": "double_action", "rank_pools": False}


def draw(rng: random.Random) -> Data:
    """The armies are of about one size, since a battle that either side must win teaches nothing."""
    sides = rng.choices((_all_arms, _cavalry_against_guns, _skirmish), (7, 1, 2))[0](rng)
    table, points = _table(rng), {name: unit["points"] for name, unit in BASE["units"].items() if unit.get("points")}
    rules = {key: value for key, value in _READINGS.items() if rng.random() < 0.1}
    rules["turns"] = rng.choice((6, 8, 8, 10)) + max(table["depth"] - 80, 0) // 20
    units = {name: {"points": round(usual * rng.uniform(0.7, 1.4))} for name, usual in points.items()}
    named = dict(zip(("first", "second"), sides, strict=True))
    return {"format": FORMAT, "game": "napoleon", "rules": rules, "table": table, "units": units, "sides": named}


def _all_arms(rng: random.Random) -> list[Data]:
    commands = [rng.choice(_COMMANDS)] * 2 if rng.random() < 0.4 else rng.choices(_COMMANDS, k=2)
    arms = [max(counts) for counts in zip(*(_REQUIRED.get(each, _SMALL_COMMAND) for each in commands), strict=True)]
    arms = [count + rng.choice((0, 0, 0, 1, 1, 2)) for count in arms]
    guards = rng.randint(0, MAX_GUARDS)
    return [{"command": command, "army": _army(rng, arms, guards)} for command in commands]


def _cavalry_against_guns(rng: random.Random) -> list[Data]:
    """Such armies qualify for no command. The guns have few units to guard them, or none."""
    cavalry = [*rng.choices(_CAVALRY, k=rng.randint(2, 8)), *rng.choices(_INFANTRY, k=rng.randint(0, 2))]
    escort = rng.choices((*_INFANTRY, "hussars"), k=rng.randint(0, len(cavalry) // 2))
    guns = ["gun"] * (len(cavalry) - len(escort) + rng.randint(0, len(cavalry) // 2))
    return [{"army": dict(collections.Counter(units))} for units in rng.sample([cavalry, guns + escort], 2)]


def _skirmish(rng: random.Random) -> list[Data]:
    """A few units a side. Without these, the fitted value is far off in a small battle."""
    arms = [rng.randint(1, 2), rng.choice((0, 0, 1)), rng.choice((0, 0, 1))]
    return [{"army": _army(rng, arms, 0)} for _ in range(2)]


def _army(rng: random.Random, arms: list[int], guards: int) -> dict[str, int]:
    infantry, cavalry, guns = arms
    units = [*rng.choices(_INFANTRY, k=infantry), *rng.choices(_CAVALRY, k=cavalry), *["gun"] * guns]
    units += ["guard"] * min(guards, guns)
    if rng.random() < 0.3:
        units.append(rng.choice((*_INFANTRY, *_CAVALRY, "gun")))
    return dict(collections.Counter(units))


def _table(rng: random.Random) -> Data:
    width, depth, areas = rng.choice((100, 120, 120, 150)), rng.choice((70, 80, 80, 80, 90, 100, 120, 200)), {}
    for number in range(rng.choice((0, 0, 2, 3, 4, 6))):
        kind = rng.choice(("woods", "woods", "village", "village", "orchard", "lake"))
        margin = 25 if kind == "lake" else 10
        position = [rng.randint(5, width - 5), rng.randint(margin, depth - margin)]
        box = {"size": [rng.randint(8, 24), rng.randint(6, 14)], "facing": rng.randint(-40, 40)}
        shape = box if rng.random() < 0.6 else {"radius": rng.randint(4, 9)}
        areas[f"area_{number}"] = {"type": kind, "position": position} | shape
    return {"width": width, "depth": depth, "areas": areas}
