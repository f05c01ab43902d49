"""Scenarios drawn at random for the trainer: from single units up to divisions, with or without objectives."""

import random

from sim.engine.game import Data
from sim.games.fire_and_sword.scenario.schema import defaults

_HORSE = "winged_hussars", "pancerni", "cossack_horse", "tatars", "reiters"
_FOOT = "musketeers", "musketeers", "dragoons", "pikemen", "janissaries"
_GUNS = "light_gun", "medium_gun", "heavy_gun", "siege_gun", "light_mortar", "mortar"
_TERRAIN = "hill", "hill", "woods", "woods", "buildings", "works", "water", "smoke"
_SIZES = 1, 1, 1, 2, 3, 4, 5, 5, 6, 6, 7, 8, 10, 13  # in units of 100 points
_DIVISION = 9  # from this size, a side has a general and colonels
_READINGS = {
    "bid_from": "leftovers",
    "first_move": "choice",
    "orders_last": False,
    "saddle_shot": False,
    "free_held_fire": False,
    "poor_visibility": True,
    "salvo_ranks": 1,
}


def draw(rng: random.Random) -> Data:
    size = rng.choice(_SIZES)
    width, depth = rng.randint(80, 110) + 50 * (size >= _DIVISION), rng.randint(85, 120)
    rules: Data = {
        "turns": rng.choice((5, 6, 6, 6, 7, 8)) + 3 * (size >= _DIVISION),
        "loss_points": rng.choice((3, 4, 4, 4, 6, 8)),
    }
    rules |= {key: value for key, value in _READINGS.items() if rng.random() < 0.06}
    has_objectives = rng.random() < (0.75 if size > 2 else 0.15)
    rules["deployment_depth"] = rng.randint(18, 28) if has_objectives else depth // 2 - rng.randint(10, 28)
    objectives = _objectives(rng, width, depth) if has_objectives else []
    areas = [_area(rng, *each["position"], "hill", "buildings", "woods") for each in objectives if rng.random() < 0.6]
    for _ in range(rng.randint(0, min(size - 1, 4))):
        areas.append(_area(rng, rng.randint(12, width - 12), round(depth * rng.uniform(0.2, 0.8)), *_TERRAIN))
    sides = {name: _side(rng, size) for name in ("red", "blue")}
    if size > 2 and rng.random() < (0.1 if has_objectives else 0.6):
        ours, theirs = rng.sample(list(sides.values()), 2)
        _outflank(rng, ours, theirs, width, depth)
    elif size > 4 and rng.random() < 0.3:
        side = rng.randrange(2)
        _detach(rng, list(sides.values())[side], width, (7, depth - 7)[side])
    return {
        "rules": rules,
        "table": {"width": width, "depth": depth, "areas": {f"area_{n}": area for n, area in enumerate(areas)}},
        "objectives": {f"objective_{n}": each for n, each in enumerate(objectives)},
        "units": {kind: _changed_stat(rng, kind) for kind in rng.sample(_HORSE + _FOOT, 3)},
        "sides": sides,
    }


def _objectives(rng: random.Random, width: int, depth: int) -> list[Data]:
    """They are spread across the table, and those nearer to its middle tend to be worth more."""
    count, objectives = rng.choice((1, 2, 3, 3, 3, 4, 5)), []
    for place in range(count):
        across = (place + rng.uniform(0.25, 0.75)) / count
        position = [round(width * across), round(depth * rng.uniform(0.42, 0.58))]
        points = rng.randint(1, 5 if abs(across - 0.5) < 0.2 else 2)
        objectives.append({"position": position, "radius": rng.randint(6, 12), "victory_points": points})
    return objectives


def _area(rng: random.Random, x: int, y: int, *kinds: str) -> Data:
    shape = {"radius": rng.randint(5, 10)} if rng.random() < 0.5 else {"size": [rng.randint(8, 22), rng.randint(6, 14)]}
    return {"type": rng.choice(kinds), "position": [x, y], **shape}


def _outflank(rng: random.Random, ours: Data, theirs: Data, width: int, depth: int) -> None:
    """Some of one side's units start on the table's flanks, and the other side may be caught in its middle."""
    kinds = [kind for kind in ours["army"] if kind in _HORSE + _FOOT][: rng.randint(1, 3)]
    for number, kind in enumerate(kinds):
        is_left, along = rng.random() < 0.5, depth / 2 + 17 * (number - 1)
        place = {"position": [7 if is_left else width - 7, along], "facing": 90 if is_left else 270}
        ours["army"][kind] -= 1
        ours.setdefault("units", {})[f"flanker_{number}"] = {"type": kind, **place}
    if rng.random() < 0.6:
        zone = {"position": [width / 2, depth / 2], "size": [width - rng.randint(36, 56), 30]}
        theirs |= {"zone": zone, "surprised": rng.random() < 0.6}


def _detach(rng: random.Random, side: Data, width: int, along: int) -> None:
    """A side gets a few more units in a corner of its own edge, far from its officers."""
    is_left = rng.random() < 0.5
    for number in range(rng.randint(1, 3)):
        across = 9 + 17 * number
        place = {"type": rng.choice(_HORSE + _FOOT), "position": [across if is_left else width - across, along]}
        side.setdefault("units", {})[f"detached_{number}"] = place


def _changed_stat(rng: random.Random, kind: str) -> Data:
    stat = rng.choice(("skill", "morale", "resistance"))
    return {stat: defaults()["units"][kind][stat] + rng.choice((-1, 1))}


def _side(rng: random.Random, size: int) -> Data:
    horse, budget, army = rng.uniform(0.1, 0.9), 100 * size * rng.uniform(0.9, 1.1), dict[str, int]()
    while not army or budget > 50:
        is_gun = size > 2 and rng.random() < 0.12
        kind = rng.choice(_GUNS if is_gun else _HORSE if rng.random() < horse else _FOOT)
        army[kind] = army.get(kind, 0) + 1
        budget -= defaults()["units"][kind]["points"]
    if size >= _DIVISION:
        army |= {"general": 1, "colonel": 2}
    elif size > 2:
        army |= {"commander": 1, "deputy": int(rng.random() < 0.25)}
    army["wagon"] = int(size > 4 and rng.random() < 0.25)
    tactics = {"deployment": "listed" if rng.random() < 0.25 else "best"}  # units placed by hand may stand anywhere
    if "reiters" in army and rng.random() < 0.15:
        tactics["caracole"] = "always"
    return {"army": army, "tactics": tactics}
