"""The units that have been read so far, each with what it inherits."""

from typing import Any

from sim.engine.game import Data
from sim.loading.additions import with_sums
from sim.loading.glossary import Glossary
from sim.loading.key_paths import merged, table
from sim.loading.tags import with_keywords


class Profiles:
    def __init__(self, written: Data, glossary: Glossary, prefers_sheet: bool = False) -> None:
        """`written` are the scenario's own units."""
        self.units, self._glossary, self._prefers_sheet = dict(written), glossary, prefers_sheet
        self._known: dict[str, Data] = {}

    def add(self, name: str, unit: Data) -> None:
        """A unit of the sheet. It must be added before any variant of it is asked for."""
        written = table(self.units, name)
        self.units[name] = merged(written, unit) if self._prefers_sheet else merged(unit, written)

    def of(self, name: Any) -> Data:
        """Empty for an unknown unit. Faults are left for the expand step to report."""
        chain: dict[str, None] = {}
        while isinstance(name, str) and name in self.units and name not in chain and name not in self._known:
            chain[name] = None
            name = table(self.units, name).get("base")
        unit = self._known.get(name, {}) if isinstance(name, str) else {}
        for link in reversed(chain):
            own = with_keywords(self._glossary, link, table(self.units, link), unit)
            unit = self._known[link] = merged(unit, with_sums(own, unit))
        return unit

    def models(self, unit: Data) -> int | None:
        """None if the number is missing or wrong, which is reported later."""
        models = unit.get("models", self._glossary.default("unit", "models"))
        return models if type(models) is int and models > 0 else None
