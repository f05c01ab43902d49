"""Parsing `--vary PATH=VALUES`: a list of values, or a range."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

from sim.errors import InputError, KeyPath, brief, dotted
from sim.loading.option_values import as_list, found, is_sequence
from sim.loading.set_syntax import QUOTED, checked_value, parse_path, parse_value, split, typed

Vary = Mapping[str, Any] | Iterable[str]
"""Paths with their values, each as a list or as text; or texts of the form PATH=VALUES."""

MAX_CELLS = 1_000_000
_USUAL_STEPS = 10

_NUMBER = r"\s*([-+]?[0-9]{1,15}(?:\.[0-9]{1,15})?(?:[eE][-+]?[0-9]{1,2})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


@dataclass(frozen=True)
class Range:
    """From `low` to `high`, both included. Without a step it is continuous, and a grid takes 11 values of it."""

    low: Fraction
    high: Fraction
    step: Fraction | None
    is_whole: bool

    @property
    def _stride(self) -> Fraction:
        return self.step or (self.high - self.low) / _USUAL_STEPS or Fraction(1)

    @property
    def count(self) -> int:
        return (self.high - self.low) // self._stride + 1

    def at(self, index: int) -> int | float:
        value = self.low + index * self._stride
        return int(value) if self.is_whole else float(value)


@dataclass(frozen=True)
class Axis:
    path: KeyPath
    source: Range | Sequence[Any]
    files: Mapping[str, Path] = field(default_factory=dict)  # for values that are the labels of weights files

    @property
    def name(self) -> str:
        return dotted(self.path)

    @property
    def count(self) -> int:
        return self.source.count if isinstance(self.source, Range) else len(self.source)

    def at(self, index: int) -> Any:
        return self.source.at(index) if isinstance(self.source, Range) else self.source[index]

    def values(self) -> list[Any]:
        """Those of a grid."""
        return [self.at(index) for index in range(self.count)]

    def as_typed(self) -> str:
        """The VALUES that give this axis again."""
        if not isinstance(span := self.source, Range):
            return ",".join(map(typed, span))
        kind = int if span.is_whole else float
        step = "" if span.step is None or (span.is_whole and span.step == 1) else f":{kind(span.step)}"
        return f"{kind(span.low)}..{kind(span.high)}{step}"

    def sampled(self, share: float) -> Any:
        """The value that lies this share, from 0 to 1, of the way along."""
        if isinstance(self.source, Range) and self.source.step is None:
            low, high = float(self.source.low), float(self.source.high)
            digits = 6 - math.floor(math.log10(high - low or 1))  # a millionth of the range is fine enough
            return min(max(round(low + share * (high - low), digits), low), high)
        return self.at(min(int(share * self.count), self.count - 1))


def parse_axes(vary: Vary | None) -> list[Axis]:
    if isinstance(vary, Mapping):
        pairs = [(parse_path(path, "--vary"), values) for path, values in vary.items()]
    else:
        pairs = [split(text, "--vary") for text in as_list(vary)]
    if not pairs:
        raise InputError("--vary is missing: say what to vary, such as --vary rules.turns=4,6,8")
    for index, (path, _) in enumerate(pairs):
        for earlier, _ in pairs[:index]:
            if earlier[: len(path)] == path:
                raise InputError(f"--vary {dotted(path)}: this would undo the earlier --vary {dotted(earlier)}")
    return [Axis(path, _values(values, f"--vary {dotted(path)}")) for path, values in pairs]


def _values(given: Any, option: str) -> Range | list[Any]:
    if isinstance(given, str):
        if match := _RANGE.fullmatch(given):
            return _range(match, option)
        if re.fullmatch(r"[^,\"'\[{]*\.\.[^\"']*", given):
            raise InputError(
                f"{option}: found {brief(given)}, but a range is LO..HI or LO..HI:STEP, such as 0.5..2:0.5"
            )
        return [parse_value(item, option) for item in _items(given, option)]
    if isinstance(given, range) and given.step > 0 and given:
        return Range(Fraction(given.start), Fraction(given[-1]), Fraction(given.step), is_whole=True)
    if not is_sequence(given) or not (values := checked_value(list(given), option)):
        raise InputError(f'{option}: found {found(given)}, but it takes a list of values, or a range such as "1..5"')
    if None in values:
        raise InputError(f"{option}: found None, but every choice needs a value")
    return list(values)


def _range(match: re.Match[str], option: str) -> Range:
    low, high = Fraction(match[1]), Fraction(match[2])
    has_whole_ends = "." not in match[1] + match[2] and low.denominator == high.denominator == 1
    step = Fraction(match[3]) if match[3] else Fraction(1) if has_whole_ends else None
    if low > high or (step is not None and step <= 0):
        raise InputError(f"{option}: found {brief(match[0])}, but a range runs from low to high, by a step above 0")
    return Range(low, high, step, has_whole_ends and step is not None and step.denominator == 1)


def _items(text: str, option: str) -> list[str]:
    """Split at the commas that are not inside brackets or quotes."""
    items, depth = [""], 0
    for token in re.findall(rf"{QUOTED}|.", text, re.DOTALL):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token == "," and depth == 0:
            items.append("")
        else:
            items[-1] += token
    if not all(item.strip() for item in items):
        raise InputError(f"{option}: found {brief(text)}, in which a value is missing beside a comma")
    return items
