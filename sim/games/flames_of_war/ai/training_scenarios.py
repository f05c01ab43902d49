"""The scenarios on which the player is trained: random armies, tables and missions."""

import random
from collections import Counter
from typing import Any

from sim.engine.game import Data
from sim.games.flames_of_war.scenario.schema import ATTACKER, DEFENDER, defaults

_DEPTH = 48  # of the default table, which is 72 wide
_TERRAIN = {"woods": 5, "crops": 4, "village": 3, "hill": 2, "hedge": 1, "forest": 1}  # how often each is drawn


def draw(rng: random.Random) -> Data:
    mission = _withdrawal(rng) if rng.random() < 0.55 else _no_mans_land(rng)
    return mission | {"table": {"areas": {f"area_{index}": _area(rng) for index in range(rng.randint(3, 11))}}}


def _area(rng: random.Random) -> Data:
    (kind,), position = rng.choices(list(_TERRAIN), list(_TERRAIN.values())), _place(rng, (7, 65), (9, 41))
    if kind in ("woods", "forest", "hill"):
        return {"type": kind, "position": position, "radius": rng.randint(3, 6)}
    size = [rng.randint(6, 14), 1 if kind == "hedge" else rng.randint(4, 8)]
    return {"type": kind, "position": position, "size": size}


def _place(rng: random.Random, xs: tuple[int, int], ys: tuple[int, int]) -> list[int]:
    return [rng.randint(*xs), rng.randint(*ys)]


def _kind(unit: dict[str, Any]) -> str:
    team = defaults()["teams"][max(unit["teams"], key=unit["teams"].get)]
    return "battery" if "bombardment" in team else str(team["kind"])


def _army(rng: random.Random, points: float, armour: float) -> dict[str, int]:
    """One nation's company of about so many points. `armour` is the chance that tanks are its core."""
    units = defaults()["units"]
    nation, core = rng.choice(sorted({unit["faction"] for unit in units.values()})), "infantry"
    core = "tank" if rng.random() < armour else core
    own = {name: unit for name, unit in units.items() if unit["faction"] == nation}
    headquarters = [name for name, unit in own.items() if unit.get("headquarters")]
    army = Counter([max(headquarters, key=lambda name: _kind(own[name]) == core)] if rng.random() < 0.9 else [])
    points -= sum(own[name]["points"] for name in army)
    kinds = [core, core, *rng.sample(["infantry", "gun", "gun", "battery", "tank"], 5)]
    kinds += rng.choices([core, "infantry", "gun", "battery", "tank"], k=12)
    for place, kind in enumerate(kinds):
        name = rng.choice([name for name, unit in own.items() if _kind(unit) == kind and name not in headquarters])
        if place == 0 or own[name]["points"] <= points + 50:
            army[name] += 1
            points -= own[name]["points"]
    return dict(army)


def _obstacles(rng: random.Random, chance: float) -> Data:
    return {"wire": rng.randint(1, 4), "minefields": rng.randint(0, 2)} if rng.random() < chance else {}


def _withdrawal(rng: random.Random) -> Data:
    points, turns = rng.uniform(700, 1600), rng.choice([7, 8, 8, 8, 9])
    attacker = {"deployment_depth": rng.randint(6, 12), "army": _army(rng, points * rng.uniform(0.9, 1.7), 0.4)}
    defender = {"deployment_depth": 24, "ambushes": rng.choice([0, 1, 1, 1, 2]), "army": _army(rng, points, 0.1)}
    return {
        "rules": {
            "mission": "fighting_withdrawal",
            "turns": turns,
            "withdraw_from": rng.choice([2, 3, 3, 3, 4]),
            "withdraw_at": rng.choice([5, 5, 6]),
            "remove_objectives_on": [turns - 2, turns - 1],
            "light": rng.choices(["day", "dawn"], [9, 1])[0],
        },
        "objectives": {
            "left": {"position": _place(rng, (8, 28), (30, 37)), "placed_by": ATTACKER},
            "right": {"position": _place(rng, (44, 64), (30, 37)), "placed_by": ATTACKER},
            "rear": {"position": _place(rng, (12, 60), (38, 43)), "placed_by": DEFENDER},
        },
        "sides": {ATTACKER: attacker, DEFENDER: defender | _obstacles(rng, 0.15)},
    }


def _no_mans_land(rng: random.Random) -> Data:
    points, reserves = rng.uniform(350, 1500), rng.choice(["none", "none", "half", "patrol"])
    ahead, depth, has_obstacles = rng.choice([0, 0, 3, 6]), rng.randint(8, 14), rng.random() < 0.35
    names, armour = ["south", "north"], 0.8 if points < 550 else 0.25
    flanks = rng.sample([(10, 28), (44, 62)], 2)
    rows = [(_DEPTH // 2 + way * ahead - 2, _DEPTH // 2 + way * ahead + 2) for way in (1, -1)]
    return {
        "rules": {
            "mission": "no_mans_land",
            "turns": rng.randint(8, 12),
            "win_from": rng.randint(4, 6),
            "win_by": rng.choices(["own", "either"], [5, 1])[0],
            "light": rng.choices(["day", "night", "dawn"], [6, 3, 1])[0],
            "over_the_wire": has_obstacles and rng.random() < 0.6,
            "reserves_from": rng.randint(1, 3),
        },
        "objectives": {
            f"{name}_objective": {"position": _place(rng, xs, ys), "placed_by": name}
            for name, xs, ys in zip(names, flanks, rows, strict=True)
        },
        "sides": {
            name: {"deployment_depth": depth, "reserves": reserves}
            | {"army": _army(rng, points * rng.uniform(0.85, 1.15), armour)}
            | _obstacles(rng, has_obstacles)
            for name in names
        },
    }
