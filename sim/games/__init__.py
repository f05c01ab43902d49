"""The registry of games. Another package adds one with an entry point in `wargame_sim.games`."""

import functools
import pkgutil
from typing import Any

from sim.engine.game import Game
from sim.errors import InputError, hint, shown

ENTRY_POINTS = "wargame_sim.games"

BUILT_IN = {
    "custom": "sim.games.custom:GAME",
    "custom-table": "sim.games.custom_table:GAME",
    "memoir44": "sim.games.memoir44:GAME",
    "napoleon": "sim.games.napoleon:GAME",
    "flames-of-war": "sim.games.flames_of_war:GAME",
    "fire-and-sword": "sim.games.fire_and_sword:GAME",
}


@functools.cache
def _added() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {point.name: point.value for point in entry_points(group=ENTRY_POINTS)}


def names() -> list[str]:
    return list(BUILT_IN | _added())


def exists(name: str) -> bool:
    return name in BUILT_IN or name in _added()


@functools.cache
def find(name: str) -> Game[Any]:
    if not exists(name):
        raise InputError(f"there is no game called {shown(name)}; {hint(name, names())}")
    game: Game[Any] = pkgutil.resolve_name(BUILT_IN.get(name) or _added()[name])
    return game
