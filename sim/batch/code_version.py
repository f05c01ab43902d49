"""Identifies the installed code, which must be the same on every machine that works on a study."""

import functools
import time
from pathlib import Path

from sim import cache, games
from sim.version import __version__


@functools.cache
def code_version(game: str) -> str:
    """The version, and a hash of the code, since two checkouts can differ under one version number."""
    rules = games.find(game)
    code = cache.digest(_sources(game))[:8]
    return f"wargame-sim {__version__} with {game} rules version {rules.rules_version} (code {code})"


def is_unchanged(game: str) -> bool:
    """Whether a new process would run the same code as this one, which may have outlived an edit or an upgrade."""
    return not any(cache.STARTED < file.stat().st_mtime <= time.time() for file in _sources(game))


def _sources(game: str) -> set[Path]:
    return {*cache.PACKAGE.rglob("*.py"), *cache.kernel_sources(type(games.find(game)).__module__)}
