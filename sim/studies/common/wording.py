"""Sides, paths and settings in words, for sentences and charts. Tables and files keep the paths of `--set`."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sim.errors import shown
from sim.loading.set_syntax import parse_path
from sim.words import counted, listed, spoken

_SECTIONS = ("rules", "sides", "units")
_SUBTABLES = ("tactics", "weapons", "units")  # within a side or a unit
_COUNTS = ("attacks", "cards", "medals", "models", "points", "rerolls", "turns", "wounds")
_PLURAL = re.compile(r"([^aiosu\W\d]s|[^\W\d]{4}men)$", re.IGNORECASE)  # but not "Axis", "Chaos" or "Yemen"
_PEOPLE = re.compile(r"(\w{3}ish|irish|\w{3}ese|french|dutch|swiss|welsh)$", re.IGNORECASE)
_ROLE = re.compile(r"(attacker|defender|enemy|axis|\w{3}ian|german)$")


@dataclass(frozen=True)
class SideName:
    """A side in a sentence: `poles` is "the Poles", and `red` is "Red". A name with capitals stays as it is written."""

    key: str

    @property
    def is_plural(self) -> bool:
        head = spoken(self.key).split(" of ")[0]
        return bool(_PLURAL.search(head) or _PEOPLE.search(head))

    def __str__(self) -> str:
        words = spoken(self.key)
        if not words.islower():
            return words
        name = words.removeprefix("the ")
        article = "the " * bool(self.is_plural or _ROLE.search(name) or name != words)
        if len(name) <= 2:
            return article + name.upper()
        return article + " ".join(word if word in ("of", "the") else capitalised(word) for word in name.split(" "))

    def verb(self, plural: str) -> str:
        """The verb in the form that agrees with the side: "score" or "scores"."""
        return plural if self.is_plural else plural + ("es" if plural.endswith(("o", "s", "x")) else "s")

    def does(self, plural: str) -> str:
        """Such as "the Poles score" or "Red scores"."""
        return f"{self} {self.verb(plural)}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def short_name(path: str, side: str | None = None) -> str:
    """`sides.red.tactics.bid` is "red bid" on a chart, or "bid" if the chart is about that `side`."""
    keys = list(parse_path(path, "--vary"))
    if len(keys) > 3 and keys[2] in _SUBTABLES:
        del keys[2]
    if len(keys) > 2 and keys[:2] == ["sides", side]:
        del keys[1]
    return spoken(" ".join(keys[1:] if len(keys) > 1 and keys[0] in _SECTIONS else keys))


def short_names(paths: Iterable[str], side: str | None = None) -> dict[str, str]:
    """By path. Those that would share a name stay as they are."""
    names = {path: short_name(path, side) for path in paths}
    uses = Counter(names.values())
    return {path: name if uses[name] == 1 else path for path, name in names.items()}


def paths_in_words(paths: Collection[str], side: str | None = None) -> dict[str, str]:
    """By path, such as "bid for Red" or "the number of pikemen". If only `side` has paths, its name is left out."""
    side = _if_sole_owner(side, paths)
    return {path: _path_in_words(path, side) for path in paths}


def _if_sole_owner(side: str | None, paths: Iterable[str]) -> str | None:
    owners = {parse_path(path, "--vary")[:2] for path in paths}
    return None if any(owner[0] in ("sides", "units") for owner in owners - {("sides", side)}) else side


def _path_in_words(path: str, side: str | None) -> str:
    keys, owner = _split_owner(path, side)
    if keys[0] == "army" and len(keys) == 2:
        return f"the number of {_unit_noun(keys[1])}{owner}"
    return "the number of " * (len(keys) == 1 and keys[0] in _COUNTS) + spoken(" ".join(keys)) + owner


def settings_in_words(settings: Mapping[str, Any], side: str | None = None) -> str:
    """What follows "with", such as "2 pikemen and distance 24". If only `side` has settings, its name is left out."""
    side = _if_sole_owner(side, settings)
    names = short_names(settings, side)
    ambiguous = {path for path in settings if "." in path and names[path] == path}
    return listed([f"{p} = {shown(v)}" if p in ambiguous else _setting(p, v, side) for p, v in settings.items()])


def _setting(path: str, value: Any, side: str | None) -> str:
    keys, owner = _split_owner(path, side)
    if keys[0] == "army" and len(keys) == 2 and type(value) is int:
        return _units(value, keys[1]) + owner
    if keys == ["army"] and isinstance(value, Mapping):
        units = [_units(count, name) for name, count in value.items() if count]
        return (f"an army of {listed(units)}" if units else "no army") + owner
    if len(keys) == 1 and keys[0] in _COUNTS and type(value) is int:
        per_unit = " per unit" * (keys[0] == "models")
        return counted(value, keys[0].removesuffix("s")) + per_unit + owner
    text = ("off", "on")[value] if isinstance(value, bool) else shown(value)
    return f"{spoken(' '.join(keys))} {text}{owner}"


def _split_owner(path: str, side: str | None) -> tuple[list[str], str]:
    """The keys that say what is set; and for whom, such as " for Red", unless that is `side` or nobody."""
    keys = list(map(str, parse_path(path, "--vary")))
    if len(keys) < 3 or keys[0] not in ("sides", "units"):
        return keys[1:] if len(keys) > 1 and keys[0] == "rules" else keys, ""
    section, owner, *rest = keys
    if len(rest) > 1 and rest[0] in _SUBTABLES:
        del rest[0]
    if section == "units":
        return rest, f" for {spoken(owner)}"
    return rest, "" if owner == side else f" for {SideName(owner)}"


def _unit_noun(name: str) -> str:
    """The plural, with no guess at how a name inflects: "pikemen", but "gun units"."""
    return spoken(name) if _PLURAL.search(name) else f"{spoken(name)} units"


def _units(count: int, name: str) -> str:
    if count == 1:
        return f"1 unit of {spoken(name)}" if _PLURAL.search(name) else f"1 {spoken(name)} unit"
    return f"{count or 'no'} {_unit_noun(name)}"
