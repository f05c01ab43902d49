"""Invented units for training. Each role is drawn twice, with its numbers and special rules at random."""

import functools
import random
from typing import NamedTuple

from sim.engine.game import Data


class _Role(NamedTuple):
    models: tuple[int, ...]
    wounds: tuple[int, ...]
    moves: tuple[int, ...]
    ranges: tuple[int, ...]  # 0 for no gun
    shots: tuple[int, ...]
    blows: tuple[int, ...]
    piercing: tuple[int, ...]
    armour: tuple[int, ...]
    specials: tuple[str, ...]


_ROLES = {
    "line": _Role((8, 10), (1,), (6,), (18, 24), (1,), (1,), (0,), (4, 5), ("", "stealth", "brave")),
    "elite": _Role((5,), (1, 2), (5, 6), (24, 30), (1, 2), (1,), (1,), (3, 4), ("", "brave", "reserve")),
    "mob": _Role((10, 12), (1,), (5, 6), (0, 12), (1,), (1, 2), (0,), (5, 6), ("", "brave")),
    "shock": _Role((3, 5), (2, 3), (6, 8), (0,), (1,), (3,), (1, 2), (3, 4), ("", "reserve", "flies")),
    "light": _Role((5,), (1,), (6, 8), (12, 18), (1, 2), (1,), (0,), (5,), ("scouts", "scouts stealth")),
    "riders": _Role((3, 4), (2, 3), (9, 12), (0, 12), (2,), (2, 3), (0, 1), (4,), ("", "flies", "scouts")),
    "gun": _Role((1, 2), (3,), (4,), (30, 36), (2, 3), (1,), (1, 2), (4, 5), ("blasts", "indirect blasts")),
    "turret": _Role((1,), (4, 8), (0,), (36, 48), (2, 3), (1,), (2, 3), (2, 3), ("deadly",)),
    "vehicle": _Role((1,), (6, 10), (9, 12), (24, 30), (4, 6), (1, 3), (0, 1), (2, 3), ("", "deadly")),
    "giant": _Role((1,), (9, 14), (6, 8), (12, 18), (3, 6), (5, 8), (1, 2), (2, 3), ("", "brave")),
    "leader": _Role((1,), (3, 5), (6,), (12, 18), (2, 3), (2, 5), (1, 2), (4, 5), ("leads", "leads_defence")),
}
_SPECIALS: dict[str, dict[str, Data]] = {
    "one-page-rules": {
        "stealth": {"stealth": True},
        "brave": {"fearless": True},
        "reserve": {"ambush": True},
        "flies": {"flying": True},
        "scouts": {"scout": True},
        "leads": {"hero": True, "aura": "relentless"},
        "leads_defence": {"hero": True, "aura": "regeneration"},
    },
    "warhammer-40k": {
        "stealth": {"stealth": True},
        "brave": {"leadership": 5},
        "reserve": {"deep_strike": True},
        "flies": {"fly": True},
        "scouts": {"scouts": 7},
        "leads": {"aura": "lethal_hits"},
        "leads_defence": {"aura": "stealth"},
    },
}


@functools.cache
def unit_pool(rule_set: str) -> dict[str, Data]:
    rng = random.Random(rule_set)
    return {f"{name}_{copy}": _unit(rng, rule_set, role) for name, role in _ROLES.items() for copy in "ab"}


def _unit(rng: random.Random, rule_set: str, role: _Role) -> Data:
    models, wounds, move, reach, shots, blows, piercing, armour = (rng.choice(values) for values in role[:-1])
    skill, specials = rng.choice((3, 4, 4, 5)), rng.choice(role.specials).split()
    weapons: dict[str, Data] = {"blade": {"range": 0, "attacks": blows, "ap": piercing * (blows > 1)}}
    weapons |= {"gun": {"range": reach, "attacks": shots, "ap": piercing}} if reach else {}
    if rule_set == "one-page-rules":
        own, indirect, blast = {"quality": skill, "defense": armour}, "indirect", {"blast": 2}
    else:
        own = {"toughness": 3 + wounds // 2, "save": armour, "oc": 1 + wounds // 3}
        indirect, blast = "indirect_fire", {"attacks": 2 * shots}
        for weapon in weapons.values():
            weapon |= {"skill": skill, "strength": 4 + 2 * weapon["ap"], "assault": 0 < weapon["range"] < 18}
            weapon["attacks"] += 1
    of_guns: dict[str, Data] = {"indirect": {indirect: True}, "blasts": blast, "deadly": {"damage": 3}}
    for special, keys in of_guns.items():
        if special in specials:
            weapons["gun"] |= keys
    for special in specials:
        own |= _SPECIALS[rule_set].get(special, {})

    # A rough price, from what it deals and what it can take. In a short battle the first counts for more.
    hits = shots * (1 + len({"blasts", "deadly"} & {*specials}) / 2)
    deals = models * (7 - skill) * (1 + piercing / 3) * (hits * reach / 24 + blows * move / 12)
    takes = models * wounds / (armour - 1)
    points = round(7 * deals**0.6 * takes**0.35 * (1 + len(specials) / 8)) + 10
    return own | {"points": points, "models": models, "wounds": wounds, "move": move, "weapons": weapons}
