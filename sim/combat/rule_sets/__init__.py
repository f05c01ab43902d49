"""The built-in rule sets: files that a scenario names in `include`."""

import tomllib
from pathlib import Path

FOLDER = Path(__file__).parent


def files() -> dict[str, Path]:
    """By name, in alphabetical order."""
    return {file.stem: file for file in sorted(FOLDER.glob("*.toml"))}


def short_for(word: str) -> str | None:
    """The rule set that players call `40k`, or by its initials."""
    for name in files():
        parts = name.split("-")
        if len(word) > 2 and word.casefold() in (*parts, "".join(part[0] for part in parts)):
            return name
    return None


def has_table_rules(name: str) -> bool:
    """Whether a rule set also has the rules of movement, melee and objectives that `custom-table` reads."""
    return "custom-table" in tomllib.loads(files()[name].read_text("utf-8"))["games"]
