"""Scenarios that use every table rule, with invented units."""

import warnings
from pathlib import Path

import sim
from sim.games.custom_table import GAME
from tests.games.custom_table.position import TERRAIN, area

BARE = Path(__file__).with_name("bare.toml")


def _unit(models, tags, **values):
    return {"points": 100, "models": models, "tags": tags} | values


def _opr(models, tags, gun=None, attacks=1, **values):
    weapons = {"blade": {"attacks": attacks}} | ({"gun": gun} if gun else {})
    return _unit(models, tags, quality=4, defense=4, weapons=weapons, **values)


def _40k(models, tags, gun=None, attacks=1, **values):
    blow = {"skill": 4, "strength": 4}
    weapons = {"blade": blow | {"attacks": attacks}} | ({"gun": blow | gun} if gun else {})
    return _unit(models, tags, toughness=4, save=4, weapons=weapons, **values)


UNITS = {
    "one-page-rules": {
        "chief": _opr(1, "Hero, Fear(1), Aura(Fearless)", {"range": 12}, 3, wounds=3),
        "line": _opr(8, "Slow", {"range": 24}),
        "mob": _opr(8, "Fast, Furious", attacks=2),
        "rangers": _opr(4, "Scout, Strider, Stealth", {"range": 18}),
        "raptors": _opr(3, "Ambush, Flying, Impact(1)", {"range": 6}, 2, wounds=2),
        "mortar": _opr(1, "Immobile", {"range": 36, "min_range": 6, "attacks": 3, "tags": "Indirect"}, wounds=4),
    },
    "warhammer-40k": {
        "chief": _40k(1, "Aura(OC(+1))", {"range": 12}, 4, wounds=4, leadership=6),
        "line": _40k(8, "", {"range": 24}, oc=2),
        "mob": _40k(8, "", {"range": 12, "tags": "Assault"}, 2, leadership=8),
        "rangers": _40k(4, "Scouts 6, Stealth", {"range": 18}),
        "raptors": _40k(3, "Deep Strike, Fly", attacks=3, wounds=2, move=12),
        "mortar": _40k(1, "", {"range": 36, "attacks": 3, "tags": "Indirect Fire"}, wounds=4, move=0),
    },
}
TABLE = {
    "width": 40,
    "depth": 36,
    "random": {"woods": 2, "ruins": 2, "mines": 2, "rock": 2, "objectives": 3},
    "areas": {
        name: area(kind, 20 + way * x, 18 + way * y, size=[7, 1], facing=30)
        for kind, x, y in (("hedge", 6, 5), ("rock", -14, 9))
        for name, way in ((f"near_{kind}", -1), (f"far_{kind}", 1))
    },
}
"""Small, so that even random players meet. A half turn leaves it the same."""


def battle(rule_set, players=("heuristic", "heuristic"), army=None, more=None, **rules):
    """The same army on both sides: by default, one of each unit. Two underscores in a rule's name stand for a dot."""
    army = army or dict.fromkeys(UNITS[rule_set], 1)
    changes = {
        "include": [rule_set],
        "terrain": GAME.defaults()["terrain"]
        | TERRAIN
        | {"rock": {"impassable": True, "blocks_sight": True, "across": 3}},
        "table": TABLE,
        "units": UNITS[rule_set],
        "sides": {
            side: {"army": army, "player": player} for side, player in zip(("red", "blue"), players, strict=True)
        },
    }
    changes |= {f"rules.{key.replace('__', '.')}": value for key, value in rules.items()}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sim.InputWarning)
        return sim.load(BARE, set=changes | (more or {})).spec
