"""An editor file's JSON, whose values come in several spellings."""

import json
import re
from dataclasses import dataclass
from typing import Any

from sim.errors import KeyPath, Problem, brief, hint
from sim.games.memoir44.rules.hexes import ROWS, Position, is_on_board


class UnreadableError(Exception):
    """A value that cannot be understood."""

    def __init__(self, path: KeyPath, message: str) -> None:
        self.problem = Problem(path, message)


@dataclass(frozen=True)
class Node:
    """A value with its place in the file. A missing one is None."""

    value: Any
    path: KeyPath = ()

    def __bool__(self) -> bool:
        return self.value not in (None, "", [], {})

    def __getitem__(self, key: str) -> "Node":
        return Node(self.table().get(key), (*self.path, key))

    def wrong(self, wanted: str) -> UnreadableError:
        found = "is missing" if self.value is None else f"found {brief(self.value)}"
        return UnreadableError(self.path, f"{found}, but it must be {wanted}")

    def table(self) -> dict[str, Any]:
        if self and not isinstance(self.value, dict):
            raise self.wrong("an object")
        return self.value or {}

    def items(self) -> list["Node"]:
        """A list may be wrapped as {"item": ...}, and one of a single item may be that item."""
        value = self.value.get("item", self.value) if isinstance(self.value, dict) else self.value
        values = [] if not Node(value) else value if isinstance(value, list) else [value]
        return [Node(item, (*self.path, str(number))) for number, item in enumerate(values, 1)]

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.wrong("text")
        return self.value.strip()

    def whole(self, default: int | None = None) -> int:
        if not self and default is not None:
            return default
        if not (digits := re.fullmatch(r"\s*(-?[0-9]{1,9})(\.0*)?\s*", str(self.value))):
            raise self.wrong("a whole number")
        return int(digits[1])

    def flag(self) -> bool:
        if (word := str(self.value if self else "false").strip().lower()) not in ("true", "false", "1", "0"):
            raise self.wrong("true or false")
        return word in ("true", "1")

    def choice(self, *choices: str) -> str:
        """In lower case, whatever case the file has."""
        if (word := self.text().lower()) not in choices:
            raise UnreadableError(self.path, f"found {brief(self.value)}; {hint(word, map(str.upper, choices))}")
        return word

    def position(self) -> Position:
        """From `row` and `col`."""
        if not is_on_board(position := (self["row"].whole(), self["col"].whole())):
            raise UnreadableError(self.path, f"row {position[0]}, col {position[1]} is not a hex of the standard board")
        return position

    def named_position(self) -> Position:
        """From a name such as G5 or k4: capitals are for even rows, and rows count up from the bottom."""
        if name := re.fullmatch(r"([A-Ma-l])([1-9])", self.text()):
            position = ROWS - int(name[2]), 2 * (ord(name[1].lower()) - ord("a")) + name[1].islower()
            if is_on_board(position):
                return position
        raise self.wrong("the name of a hex, such as G5 or k4")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table and table[key] != value:
            raise UnreadableError((), f"the key {brief(key)} is given twice in one object, with different values")
        table[key] = value
    return table


def parse(content: bytes) -> Node:
    """UTF-8 as the editor saves it, or with a byte-order mark, or UTF-16, as other programs do."""
    try:
        value = json.loads(content, object_pairs_hook=_without_repeats)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UnreadableError((), f"line {line} is not UTF-8 text; save the file as UTF-8") from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise UnreadableError((), f"{place}: not valid JSON, which an editor file is ({error.msg})") from None
    except (RecursionError, ValueError):
        raise UnreadableError((), "a value is nested too deeply, or is too long a number") from None
    if not (isinstance(value, dict) and "board" in value and "game_info" in value):
        raise UnreadableError((), 'this is not an editor file: it must be one object, with "board" and "game_info"')
    return Node(value)
