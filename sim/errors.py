"""What is wrong with a user's input, and where."""

import difflib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

KeyPath = tuple[str, ...]


@dataclass(frozen=True)
class Problem:
    """One fault, at a key path. A warning does not stop the work."""

    path: KeyPath
    message: str
    warning: bool = False

    def __str__(self) -> str:
        return f"{dotted(self.path)}: {self.message}" if self.path else self.message


class InputError(ValueError):
    """Bad input. The message says where it is, what was found and what would do."""

    @classmethod
    def listing(cls, source: str, problems: Iterable[Problem]) -> "InputError":
        return cls("\n".join(dict.fromkeys(f"{source}: {problem}" for problem in problems)))


class InputWarning(UserWarning):
    """Input that can be used, but may not say what its author meant."""


def dotted(path: KeyPath) -> str:
    """A key path as TOML and `--set` spell it."""
    return ".".join(key if re.fullmatch(r"[\w-]+", key, re.ASCII) else shown(key) for key in path)


def shown(value: object) -> str:
    """A value as TOML spells it."""
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{dotted((str(key),))} = {shown(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(shown, value))}]"
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False)
    return str(value)


def brief(value: object) -> str:
    """A value, cut short enough to quote in a message."""
    text = shown(value)
    return text if len(text) <= 60 else text[:57] + "..."


def near_miss(word: str, known: Iterable[str], likeness: float = 0.65) -> str | None:
    """The known word that `word` nearly spells, if there is one."""
    by_lower_case = {name.lower(): name for name in known}
    matches = difflib.get_close_matches(word.lower(), by_lower_case, n=1, cutoff=likeness)
    return by_lower_case[matches[0]] if matches else None


def hint(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: a near miss, or else the choices."""
    choices = list(known)
    if match := near_miss(word, choices):
        return f"did you mean {shown(match)}?"
    if not choices:
        return "there are none to choose from"
    return f"choose from {', '.join(choices[:20])}{', ...' if len(choices) > 20 else ''}"
