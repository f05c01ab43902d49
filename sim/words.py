"""Small turns of phrase that messages and reports share."""

import re
from collections.abc import Iterable, Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)


def first_named(names: Iterable[str], most: int = 6) -> str:
    """Each name once, and of many only the first: "a, b and 5 more"."""
    distinct = list(dict.fromkeys(names))
    return listed(distinct if len(distinct) <= most + 1 else [*distinct[:most], f"{len(distinct) - most:,} more"])


def spoken(identifier: str) -> str:
    """`turn_limit` as "turn limit"."""
    return identifier.replace("_", " ")


def printable(text: str) -> str:
    """With its control characters spelt out, so that a name from a file cannot command the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda code: repr(code[0])[1:-1], text)


def duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.1f} {unit}"
    return f"{seconds:.2f} seconds"
