"""Matching the names in a sheet with the scenario's own spellings."""

import functools
import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import Any

from sim.engine.game import Data
from sim.loading.key_paths import children, table
from sim.loading.set_syntax import QUOTED


@functools.lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """What names that differ only in letter case, spacing or the encoding of accents have in common."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", name).strip().casefold())


def own_spelling(name: str, known: Collection[str]) -> str:
    """The one known name that differs from it only as `plain_name` allows; or else the name as it is."""
    if name in known:
        return name
    alike = [each for each in known if plain_name(each) == plain_name(name)]
    return alike[0] if len(alike) == 1 else name


@functools.lru_cache(maxsize=4096)
def singular(name: str) -> str:
    """What the singular and the plural of an English name have in common: Axe and Axes, or Knife and Knives."""
    words = (word.rstrip("es") or word for word in re.sub("['\u2019]", "", plain_name(name)).split("_"))
    return "_".join(re.sub("y$", "i", re.sub("(?:ff?|v)$", "f", word)) for word in words)


def matching(name: str, known: Collection[str], plurals: bool = True) -> list[str]:
    """The known names that are closest to this one: the same, or in another letter case, or in another number."""
    for form in (str, plain_name, singular)[: 2 + plurals]:
        if found := [each for each in known if form(each) == form(name)]:
            return found
    return []


class Vocabulary:
    """The scenario's own spellings, by their plain form. `Line Infantry` in a sheet is its `line_infantry`."""

    def __init__(self, data: Data) -> None:
        units, sides = table(data, "units"), table(data, "sides").values()
        armies = [*table(data, "armies").values(), *(table(side, "army") for side in sides)]
        placed = [unit for side in sides for unit in table(side, "units").values()]
        names: list[Any] = [*units, *(name for army in armies for name in children(army))]
        names += [children(unit).get("base") for unit in units.values()]
        names += [children(unit).get("type") for unit in placed]
        self._exact = {name for name in names if isinstance(name, str)}
        self.units = _by_plain_form(names)
        self._factions = _by_plain_form([children(unit).get("faction") for unit in units.values()])
        quoted = [word[1:-1] for text in _leaves(table(data, "rules")) for word in re.findall(QUOTED, text)]
        self.words = _by_plain_form(quoted)  # what expressions compare text with
        self.keys = _by_plain_form([*_keys(units), *quoted])

    def unit(self, name: str) -> str:
        return name if name in self._exact else self.units.setdefault(plain_name(name), name)

    def shortened(self, name: str, short: str) -> str:
        """From now on both stand for one unit. That has the short name, unless the scenario uses the other."""
        kept = name if name in self._exact else self.unit(short)
        self.units |= {plain_name(name): kept, plain_name(short): kept}
        return kept

    def faction(self, name: str) -> str:
        return self._factions.setdefault(plain_name(name), name)


def _by_plain_form(names: list[Any]) -> dict[str, str]:
    return {plain_name(name): name for name in reversed(names) if isinstance(name, str)}


def _leaves(node: Any) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    for child in children(node).values():
        yield from _leaves(child)


def _keys(node: Any) -> Iterator[str]:
    for key, child in children(node).items():
        yield key
        yield from _keys(child)
