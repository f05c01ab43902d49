"""The scenarios that training plays: rules, tables and armies, drawn at random from invented units."""

import collections
import functools
import random
import tomllib
from typing import Any

from sim.combat import rule_sets
from sim.engine.game import Data
from sim.engine.scenario import FORMAT
from sim.games.custom_table.ai.training_units import unit_pool

_GAME = "custom-table"
_BY_MODELS = {"control": "unit.models_left", "sticky": False, "score": "each_round", "from_round": 2}
_SIMPLE = {
    "melee": {"order": "together", "after": "locked", "loser_tests": False},
    "morale": {"tested": "end_of_round", "on_fail": "'flee'"},
    "objectives": {"sticky": False},
}
_RULES: list[tuple[str, Data]] = [
    *[("one-page-rules", {})] * 4,
    ("one-page-rules", {"objectives": _BY_MODELS}),
    ("one-page-rules", _SIMPLE),
    *[("warhammer-40k", {})] * 3,
    ("warhammer-40k", {"objectives": {"sticky": True, "score": "end", "from_round": 1}}),
]
"""Each rule set, and changes to it. They are few, so that their tables are worked out once."""

_TERRAIN = {
    "marsh": {"across": 7, "difficult": True, "dangerous": True},
    "rocks": {"across": 4, "impassable": True, "blocks_sight": True},
    "craters": {"across": 6, "cover": True},
}
_TABLES = (48, 48), (48, 48), (72, 48), (60, 44), (44, 36)
_LAYOUTS, _SEEDS = 8, 4


def draw(rng: random.Random) -> Data:
    """The armies are of about one size, since a battle that either side must win teaches nothing."""
    name, changes = rng.choice(_RULES)
    pool, data = unit_pool(name), _rule_set(name)
    rounds = {
        "turns": rng.choice((4, 4, 4, 5, 5, 6)),
        "activation": rng.choice(("alternate", "sides", "bag", data["rules"]["activation"])),
        "at_limit": "losses" if rng.random() < 0.15 else "objectives",
    }
    budget = rng.uniform(500, 1200)
    first = _army(rng, pool, [], budget)
    second = _army(rng, pool, rng.sample(first, rng.choice((0, len(first) // 2, len(first) - 1))), _cost(pool, first))
    return {
        "format": FORMAT,
        "game": _GAME,
        "keywords": data["keywords"],
        "rules": _merged(data["rules"], changes | rounds),
        "terrain": _TERRAIN,
        "table": _table(rng),
        "units": {unit: pool[unit] for unit in sorted({*first, *second})},
        "sides": {side: {"army": dict(collections.Counter(army))} for side, army in (("a", first), ("b", second))},
    }


@functools.cache
def _rule_set(name: str) -> Data:
    data = tomllib.loads(rule_sets.files()[name].read_text("utf-8"))
    return dict(_merged(data, data["games"][_GAME]))


def _merged(under: Any, over: Any) -> Any:
    if isinstance(under, dict) and isinstance(over, dict):
        return under | {key: _merged(under.get(key), value) for key, value in over.items()}
    return over


def _cost(pool: dict[str, Data], army: list[str]) -> float:
    return float(sum(pool[name]["points"] for name in army))


def _army(rng: random.Random, pool: dict[str, Data], army: list[str], budget: float) -> list[str]:
    """Add units for as long as that brings its cost nearer to the budget."""
    while affordable := [name for name, unit in pool.items() if unit["points"] < 2 * (budget - _cost(pool, army))]:
        army.append(rng.choice(affordable))
    return army


def _table(rng: random.Random) -> Data:
    width, depth = rng.choice(_TABLES)
    pieces = {"woods": rng.choice((0, 2, 4)), "ruins": rng.choice((2, 4, 6)), "objectives": rng.choice((2, 3, 3, 4, 5))}
    if rng.random() < 0.25:
        pieces[rng.choice(list(_TERRAIN))] = 2
    return {"width": width, "depth": depth, "random": pieces, "layouts": _LAYOUTS, "seed": rng.randrange(_SEEDS)}
