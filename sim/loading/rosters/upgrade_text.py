"""The cells of an upgrade: its option, such as `Replace one Rifle`, and what it gives."""

import re
from typing import NamedTuple

from sim.combat import keywords
from sim.errors import brief
from sim.loading.rosters.book import RANGE, Book
from sim.loading.rosters.cell_values import CellError, is_number
from sim.loading.rosters.weapon_text import Mention, items_of, mentions, stat_key, stats_in

ALL = -1
_NUMBERS = dict(zip("one two three four five six".split(), range(1, 7), strict=True)) | {"a": 1, "an": 1, "all": ALL}  # noqa: SIM905
_OPTION = re.compile(
    rf"(?P<verb>replace|upgrade)(?: (?P<number>{'|'.join(_NUMBERS)}|[1-9][0-9]{{0,3}}) ?[x\u00d7]?(?= |:|$))?"
    r"(?: (?P<what>(?!with\b).+?))??(?: with(?: one| any)?)? ?:?",
    re.IGNORECASE,
)
_CHANGE = r"""(?P<change>[-+][0-9]{1,4}(?:\.[0-9]{1,4})?) ?(?:"|''|[\u2033\u201d])?"""
_MODIFIERS = (
    re.compile(rf"{_CHANGE} ?(?:to )?(?P<word>[^\W\d].*)"),
    re.compile(rf"(?P<word>[^\W\d][^()]*?)(?::? | ?\(|(?=\+)){_CHANGE}\)?"),
)


class Option(NamedTuple):
    replaces: bool
    number: int | None  # of weapons or of models; ALL; or None if it does not say
    weapons: str  # as written; empty if the option is about models


class Modifier(NamedTuple):
    """`+1 Defense`, `Move +2"` or `Tough(+3)`."""

    word: str
    change: int | float


def option_of(text: str) -> Option:
    match = _OPTION.fullmatch(text)
    what = re.sub(r"(?i)^(?:the )?(?:models?|unit)$", "", match["what"] or "") if match else ""
    if re.match(r"(?i)any\b|up to\b", what):
        raise CellError(f"{brief(text)} leaves the number open; give each number a row, as in Replace two Rifles")
    if not match or not (what or match["verb"].casefold() == "upgrade"):
        raise CellError(f"found {brief(text)}, but an option is Replace one X, Replace all X or Upgrade all")
    word = (match["number"] or "").casefold()
    return Option(match["verb"].casefold() == "replace", int(word) if word.isdigit() else _NUMBERS.get(word), what)


def modifier_of(text: str) -> Modifier | None:
    match = next(filter(None, (form.fullmatch(text) for form in _MODIFIERS)), None)
    change = keywords.value_of(match["change"]) if match else ""
    return None if not match or isinstance(change, str) else Modifier(match["word"], change)


def effects_of(book: Book, mention: Mention, replaces: bool) -> list[str] | None:
    """The keywords and modifiers that an item of `Gives` stands for, or None if it is a weapon.

    It is one of them itself, as `Stealth` and `Tough(3)` are, or a name for several: `Jet Pack (Flying, +2 Move)`.
    """
    headings, key = book.headings, keywords.key_of(mention.name)
    is_keyword = key == "aura" or any(headings.owners(headings.unit_key(key)))
    if not mention.brackets:
        is_known = modifier_of(mention.text) or any(any(headings.owners(each)) for each in _keys(mention.text))
        return [mention.text] if mention.number is None and (is_known or not replaces) else None
    items = [item for text in mention.brackets for item in items_of(text)]
    stats = {stat_key(book, item) for item in stats_in(mention.brackets) if not modifier_of(item)}
    if len(items) == 1 and "attacks" not in stats:
        is_value = keywords.is_dice(items[0]) or (is_number(items[0]) and RANGE not in stats)
        is_joined = mention.text[len(mention.name)] != " " and not stats & {RANGE}
        modifier = modifier_of(items[0])
        changes_a_stat = modifier and any(headings.owners(headings.unit_key(modifier.word)))
        if is_keyword or is_value or (is_joined and not changes_a_stat):
            return [mention.text]
    if stats & {RANGE, "attacks"} or (replaces and any(headings.owners(each) == (False, True) for each in stats)):
        return None
    return items


def weapon_among(book: Book, effect: str) -> Mention | None:
    """One of the effects may be a weapon, as in `Bike (Fast, Twin Rifle (24", A2))`."""
    for mention in mentions(effect) if effect.endswith(")") else ():
        stats = [stat_key(book, item) for item in stats_in(mention.brackets) if not modifier_of(item)]
        if "attacks" in stats or (RANGE in stats and len(stats) > 1):
            return mention
    return None


def _keys(text: str) -> list[str]:
    try:
        return [keyword.key for keyword in keywords.parse(text)]
    except keywords.KeywordError:
        return []
