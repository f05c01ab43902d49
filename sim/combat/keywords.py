"""Keywords as players write them: `Stealth, Impact(3), Anti-Infantry 4+, Sustained Hits D3`."""

import functools
import itertools
import re
import unicodedata
from collections.abc import Mapping
from typing import Any, NamedTuple

from sim.errors import brief

TAGS, AURA = "tags", "aura"
NOTHING = ("", "-", "--", "n/a", "none")

_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-") | {"\u200b": "", "\ufeff": ""})
_DICE = r"[0-9]{0,4}d[0-9]{1,4}(?: ?[-+] ?[0-9]{1,4})?"
_NUMBER = r"""[-+]?[0-9]{1,9}(?:\.[0-9]{1,9})?(?: ?(?:\++|"|''|[\u2033\u201c\u201d]))?"""
_PAIR = r"(?:-|[0-9]+) ?/ ?[0-9]+"
_NAME = r"[^\W\d_](?:[^()\[\]]*?[^\W\d_])?"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        r"(?P<name>[^()\[\]]*\w) ?[(\[] ?(?P<value>.*?) ?[)\]]",  # Impact(3), Aura(Furious)
        rf"(?P<name>{_NAME})(?: ?[:=] ?| )(?P<value>{_DICE}|{_NUMBER})",  # Melta 2, Sustained Hits D3
        rf"(?P<name>{_NAME}):? (?P<value>{_PAIR})",  # Damage 3/4
        rf"(?P<name>[a-z])(?P<value>{_DICE})",  # AD6, but Ward6 is not "War D6"
        rf"(?P<name>{_NAME})(?P<value>{_NUMBER})",  # A1, AP-1
        rf"(?P<value>[0-9]{{1,3}}\+*)(?:(?<=\+)| ) ?(?P<name>{_NAME})",  # 5+ Ward, 2 Red
        rf"(?P<name>{_NAME}) ?: ?(?P<value>[^:()]+)",  # Surge: Hit
    )
]


class KeywordError(ValueError):
    """Text that cannot be read as keywords, or could be read in two ways."""


class Keyword(NamedTuple):
    text: str  # as it was written
    key: str
    value: bool | int | float | str  # true for a keyword that has none
    is_bonus: bool = False  # whether its number has a plus sign, as in Tough(+3)


def parse(tags: object) -> tuple[Keyword, ...]:
    """The keywords of a text, or of a list of texts."""
    texts = tags if isinstance(tags, list | tuple) else [tags]
    if not all(isinstance(text, str) for text in texts):
        raise KeywordError(f'found {brief(tags)}, but it must be text such as "Stealth, Impact(3)", or a list of texts')
    return tuple(keyword for text in texts for keyword in _parsed(text))


def keys_of(values: Mapping[str, Any]) -> dict[str, str]:
    """Those of an expanded unit's or weapon's values that came from its `tags`, each with its keyword as written."""
    return {keyword.key: keyword.text for keyword in parse(values.get(TAGS, "")) if keyword.key in values}


def split(text: str) -> list[str]:
    """The parts between the commas, semicolons and line breaks that lie outside brackets."""
    parts, depth = [""], 0
    for character in unicodedata.normalize("NFC", text).translate(_DASHES).replace("\uff0c", ","):
        depth += (character in "([") - (character in ")]")
        if depth < 0:
            break
        if not depth and character in ",;\n\u2022":
            parts.append("")
        else:
            parts[-1] += character
    if depth:
        raise KeywordError(f"the brackets of {brief(text)} do not match")
    return [" ".join(part.split()) for part in parts if part.strip()]


@functools.lru_cache(maxsize=4096)
def key_of(words: str) -> str:
    """`Twin-linked` is `twin_linked`. A minus sign is spelt out, so that `Aura(-1)` differs from `Aura(+1)`."""
    signed = re.sub(r"(?<!\w)-(?=[0-9])", " minus ", words.casefold())
    return "_".join(re.findall(r"[^\W_]+", re.sub("['\u2019]", "", signed)))


def value_of(text: str) -> int | float | str:
    """`4+` and `6"` are numbers, and `D3` is `d3`. Other text stays as it is."""
    text = text.translate(_DASHES).strip()
    if re.fullmatch(_NUMBER, text):
        number = float(re.sub(r"[^0-9]+$", "", text))
        return int(number) if number.is_integer() else number
    return text.lower().replace(" ", "") if is_dice(text) else text


def is_dice(text: str) -> bool:
    return bool(re.fullmatch(_DICE, text, re.IGNORECASE))


@functools.lru_cache(maxsize=4096)
def _parsed(text: str) -> tuple[Keyword, ...]:
    keywords: list[Keyword] = []
    for part in split(text):
        if re.fullmatch(r"(\[[^\[\]]*\] ?)+", part):  # as on a datasheet: [LETHAL HITS] [MELTA 2]
            keywords += _parsed(re.sub(r"[\[\]]", ",", part))
        elif part.casefold() not in NOTHING:
            keywords.append(_keyword(part.rstrip(".*")))
    return tuple(keywords)


def _keyword(text: str) -> Keyword:
    if text.casefold() in ("d3", "d6"):
        raise KeywordError(f"{brief(text)} may be a number or a die; write Damage {text[1]} or Damage D{text[1]}")
    if not key_of(text) or re.fullmatch(_NUMBER, text) or (is_dice(text) and not re.fullmatch("[dD][0-9]+", text)):
        raise KeywordError(f"{brief(text)} has no name; write what it is, as in Impact(3) or Damage D6")
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if _goes_on_after_brackets(text) or (match and re.search(r" [0-9]+\+? ", match["name"])):
        raise KeywordError(f"{brief(text)} goes on after its value; put a comma between keywords")
    if not match:
        return Keyword(text, key_of(text), True)
    name, value = match["name"], match["value"]
    if text == name + value and value.startswith("-") and len(name) > 2:
        raise KeywordError(
            f"the dash of {brief(text)} may be a minus sign; write {name}({value[1:]}) or {name}({value})"
        )
    if not value:
        return Keyword(text, key_of(name), True)
    return Keyword(text, key_of(name), read := value_of(value), value[0] == "+" and not isinstance(read, str))


def _goes_on_after_brackets(text: str) -> bool:
    depths = list(itertools.accumulate((character in "([") - (character in ")]") for character in text))
    return 1 in depths and 0 in depths[depths.index(1) : -1]
