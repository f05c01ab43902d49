"""The keywords that a unit's values give it, for `[lists]`."""

import re
from typing import Any

from sim.combat.keywords import TAGS, key_of

_NOT_KEYWORDS = ("base", "limit", "notes", "points", "comment", "comments", "description")
_ABOUT_OTHERS = ("aura", "immune", "rides")  # Aura(Fearless) does not make its unit Fearless
_LISTS_OF_KEYWORDS = ("abilities", "keywords", TAGS)


def keywords_from(key: str, value: Any, is_from_tags: bool = False) -> set[str]:
    """The key of a value that is true or not zero, and what a text names: `type = "Hero, Infantry"` names two."""
    if not value or key in _NOT_KEYWORDS:
        return set()
    texts = value if isinstance(value, list) and key in _LISTS_OF_KEYWORDS else [value]
    if is_from_tags or key in _ABOUT_OTHERS:
        texts = []
    words = (word for text in texts if isinstance(text, str) for word in re.split("[,;/]", text))
    return set(map(key_of, (key, *words))) - {""}
