"""The expansions' terrain, troops and rules, added at random to a scenario that was drawn for the trainer."""

import random

from sim.engine.game import Data
from sim.games.memoir44.rules.hexes import POSITIONS, ROWS, Position, neighbours
from sim.games.memoir44.scenario.schema import expansion_pieces

# What may take the place of a terrain. Those in the second list are closed to some arms, so no unit starts in them
_TERRAIN = {
    "forest": (["jungle", "oasis"], ["marsh", "trench"]),
    "town": (["prison_camp"], ["ruins", "fortress"]),
    "hill": (["ridge"], ["mountain"]),
}
_RIVERS = {"frozen_river": 4, "stream": 1, "ford": 1, "river": 1}
_SIDE_RULES: list[tuple[Data, float]] = [
    ({"commissar": True}, 0.3),
    ({"air_strikes": True}, 0.1),
    ({"extra_orders": 1}, 0.1),
    ({"least_cards": 2}, 0.05),
    ({"armor_move": 2}, 0.15),
    ({"overrun_move": True}, 0.15),
    ({"strike_back": 1}, 0.15),
]


def add_expansions(rng: random.Random, data: Data) -> Data:
    sides, board = data["sides"], data["board"]
    held = {
        (at[0], at[1]): name for name in sides for u in sides[name].get("units", {}).values() for at in [u["position"]]
    }
    _change_terrain(rng, board["hexes"], held)
    covered = {(row, column) for positions in board["hexes"].values() for row, column in positions}
    free = [at for at in POSITIONS if at not in covered and (board["face"] != "beach" or at[0] < ROWS - 2)]
    if rng.random() < 0.3:
        board["hexes"]["road"] = [list(at) for at in _road(rng) if at in free]
    if has_mines := rng.random() < 0.5:
        ahead = [at for at in free if 2 <= at[0] <= 5 and at not in held]
        board["minefields"] = {
            board["top"]: [list(at) for at in rng.sample(ahead, min(rng.randint(4, 12), len(ahead)))]
        }
    if held and rng.random() < 0.25:
        at = rng.choice(list(held))
        board["hexes"][f"{held[at]}_hq"] = [list(at)]
    if rng.random() < 0.3:
        data["rules"] |= {"visibility": 1, "light": "dawn"} if rng.random() < 0.8 else {"light": "dusk"}
    types = set[str]()
    for name, side in sides.items():
        for values, chance in _SIDE_RULES:
            side |= values if rng.random() < chance else {}
        types |= _change_troops(rng, side.get("units", {}), has_mines and name != board["top"])
    pieces, named = expansion_pieces(), {*types, *board["hexes"]}
    return data | {
        key: {name: each for name, each in pieces[key].items() if name in named} for key in ("units", "terrain")
    }


def _change_terrain(rng: random.Random, hexes: Data, held: dict[Position, str]) -> None:
    if "river" in hexes:
        hexes[rng.choices(list(_RIVERS), list(_RIVERS.values()))[0]] = hexes.pop("river")
    for old, (open_to_all, closed) in _TERRAIN.items():
        if old in hexes and rng.random() < 0.4:
            new = rng.choice(open_to_all + closed)
            hexes[new] = [
                at for at in hexes[old] if (new in open_to_all or tuple(at) not in held) and rng.random() < 0.7
            ]
            hexes[old] = [at for at in hexes[old] if at not in hexes[new]]


def _road(rng: random.Random) -> list[Position]:
    """From the top edge to the bottom."""
    course = [(0, 2 * rng.randint(2, 10))]
    while course[-1][0] < ROWS - 1:
        course.append(rng.choice([at for _, at in neighbours(course[-1]) if at[0] > course[-1][0]]))
    return course


def _change_troops(rng: random.Random, units: Data, faces_mines: bool) -> set[str]:
    """Returns the types that it has brought in."""
    special = expansion_pieces()["units"]
    kinds = rng.sample(list(special), 2) + ["engineers"] * (faces_mines and rng.random() < 0.7)
    for unit in units.values():
        fitting = [kind for kind in kinds if special[kind]["base"] == unit["type"]]
        if fitting and rng.random() < 0.35:
            unit["type"] = rng.choice(fitting)
    return {unit["type"] for unit in units.values() if unit["type"] in special}
