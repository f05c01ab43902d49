"""Which stats are rolls, such as 4+, which a bonus lowers."""

import functools
import re
from typing import Any

from pydantic import ValidationError

from sim.combat.roll_stats import roll_stats
from sim.loading.key_paths import table, type_at
from sim.loading.rosters.book import Book


class Rolls:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._as_written = {
            key(path[-1])
            for tab in book.tabs
            for column, path in tab.columns.paths.items()
            if path != ("limit",)
            and any(re.fullmatch(r"[0-9]+ ?\++", texts.get(column, "")) for texts in tab.texts.values())
            for key in (book.headings.unit_key, book.headings.weapon_key)
        }

    def is_roll(self, key: str, is_weapons: bool) -> bool | None:
        """Either the sheet or the rules can show that it is. It takes both to show that it is not; otherwise None."""
        if key in self._as_written or ("weapon" if is_weapons else "unit", key) in self._by_rules:
            return True
        return False if self._as_written and self._book.headings.owners(key)[is_weapons] else None

    @functools.cached_property
    def _by_rules(self) -> set[tuple[str, str]]:
        """Faults of the rules are reported later."""
        model: Any = self._book.game.spec
        try:
            rules = type_at(model, ("rules",)).model_validate(table(self._book.data, "rules"))
        except ValidationError:
            return set()
        return roll_stats(rules)
