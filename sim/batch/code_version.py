"""Identifies the installed code, which must be the same on every machine that works on a study."""

import functools

from sim import cache, games
from sim.version import __version__


@functools.cache
def code_version(game: str) -> str:
    """The version, and a hash of the code, since two checkouts can differ under one version number."""
    rules = games.find(game)
    sources = {*cache.PACKAGE.rglob("*.py"), *cache.kernel_sources(type(rules).__module__)}
    code = cache.digest(sources)[:8]
    return f"wargame-sim {__version__} with {game} rules version {rules.rules_version} (code {code})"
