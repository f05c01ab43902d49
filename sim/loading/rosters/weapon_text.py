"""Weapons as they are written in one cell: `2x Rifle (24", A1, AP(1)), Bayonet (A1)`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sim.combat import keywords
from sim.combat.keywords import TAGS, Keyword, KeywordError
from sim.engine.game import Data
from sim.errors import InputError, brief
from sim.loading.glossary import NOT_A_BONUS
from sim.loading.rosters import cell_values
from sim.loading.rosters.book import MELEE, RANGE, Book
from sim.loading.rosters.cell_values import CellError
from sim.loading.rosters.sheets import Position
from sim.loading.set_syntax import QUOTED, parse_value

MAX_CHARACTERS = 2000
ANY_RANGE = "any range"

_AMOUNT = r"(?:[0-9]{0,4}d[0-9]{1,4}(?:[-+][0-9]{1,4})?|[0-9]{1,9})"
_COUNTED = re.compile(
    r"(?:(?P<before>[0-9]{1,4})(?:[xX\u00d7] ?| [xX\u00d7] ))?(?P<rest>.*?)(?: [x\u00d7] ?(?P<after>[0-9]{1,4}))?"
)
_TIMES = re.compile(r"[x\u00d7] ?([0-9]{1,4})|([0-9]{1,4}) ?[x\u00d7]", re.IGNORECASE)
_RANGE = re.compile(
    r"(?P<word>(?:range|rng)(?:[:=]| of)? ?|r(?=[0-9]))?(?P<length>[0-9][^a-z]*?(?:cm|in[a-z.]*)?)(?P<after> range)?",
    re.I,
)
_ATTACKS = re.compile(rf"({_AMOUNT}) ?(?:a|att|atk|attacks?|shots?)", re.IGNORECASE)
_SETTING = re.compile(r"([^\W\d][\w -]*?) ?[:=] ?(.+)")
_SHORT_STAT = re.compile(rf"""[a-z]{{1,4}}[-+]?{_AMOUNT}\+?|[0-9]+(?:"|''|[\u2033\u201d]|cm)|melee""", re.IGNORECASE)


class Mention(NamedTuple):
    """One item of a list: `2x Rifle (24", A1)`."""

    text: str  # without its number
    name: str
    brackets: list[str]
    number: int | None = None


@dataclass
class Weapon:
    name: str
    at: Position
    number: int | None = None  # of weapons in the unit, which may be more than its models
    values: Data = field(default_factory=dict)
    tags: list[Keyword] = field(default_factory=list)
    cells: dict[str, Position] = field(default_factory=dict)  # by key, also for those of keywords
    empty_cells: dict[str, Position] = field(default_factory=dict)
    listed_at: Position | None = None  # its row of the weapons tab
    is_whole: bool = False  # if not, it changes the weapon of its name that the unit inherits

    def give(self, key: str, value: object, at: Position) -> None:
        if self.values.setdefault(key, value) != value:
            other = "twice" if self.cells[key] == at else f"here and in {self.cells[key]}"
            found = f"as {brief(value)} and {brief(self.values[key])}"
            raise CellError(f"{key} of {brief(self.name)} is given {other}, {found}; keep one")
        self.cells.setdefault(key, at)

    def table(self) -> Data:
        tags = ", ".join(dict.fromkeys(keyword.text for keyword in self.tags))
        return self.values | ({TAGS: tags} if tags else {})

    def unset(self) -> dict[str, Position]:
        return {key: at for key, at in self.empty_cells.items() if key not in self.cells}


def items_of(text: str) -> list[str]:
    if len(text) > MAX_CHARACTERS:
        raise CellError(f"found {len(text):,} characters, but the limit for a list is {MAX_CHARACTERS:,}")
    try:
        return keywords.split(text)
    except KeywordError as error:
        raise CellError(str(error)) from None


def keywords_of(text: str) -> list[Keyword]:
    try:
        return list(keywords.parse(items_of(text)))
    except KeywordError as error:
        raise CellError(str(error)) from None


def mentions(text: str) -> list[Mention]:
    """A cell in quotes is one name."""
    if re.fullmatch(QUOTED, text):
        try:
            return [Mention(text, parse_value(text, ""), [])]
        except InputError:
            raise CellError(f"cannot read {brief(text)}; check its quotes") from None
    items = items_of(re.sub(r"([)\]](?: x[0-9]+)?|[,;]) ?(?:and|&|\+) ", r"\1, ", text))
    return [_mention(item.rstrip(".") if item.endswith(").") else item) for item in items]


def _mention(item: str) -> Mention:
    counted = _COUNTED.fullmatch(item)
    assert counted
    text, outside, brackets, depth = counted["rest"], [""], list[str](), 0
    for character in text:
        depth -= character in ")]"
        if depth:
            brackets[-1] += character
        elif character in "([":
            brackets.append("")
            outside.append("")
        elif character not in ")]":
            outside[-1] += character
        depth += character in "(["
    if extra := " ".join(outside[1:]).strip():
        is_choice = extra.casefold().startswith("or ")
        remedy = "list what the unit has, and make the choice an upgrade" if is_choice else "is a comma missing?"
        raise CellError(f"found {brief(extra)} after the brackets of {brief(outside[0].strip())}; {remedy}")
    named = _COUNTED.fullmatch(outside[0].strip())
    assert named
    numbers = [int(each) for match in (counted, named) for each in match.group("before", "after") if each]
    if not named["rest"] or len(numbers) > 1:
        raise CellError(f'cannot read {brief(item)}; write a name and its values, as in 2x Rifle (24", A1)')
    return Mention(text, named["rest"], brackets, next(iter(numbers), None))


def read_brackets(book: Book, weapon: Weapon, brackets: list[str]) -> None:
    """Range, attacks and what `roster.columns` names become values. The rest are keywords, and stay as text."""
    for item in stats_in(brackets):
        if times := _TIMES.fullmatch(item):
            weapon.number = int(times[1] or times[2]) * (weapon.number or 1)
        elif item.casefold() in (ANY_RANGE, "unlimited"):
            weapon.cells[RANGE] = weapon.at
        elif stat := _stat(book, item):
            weapon.give(*stat, weapon.at)
        else:
            for keyword in keywords_of(item):
                key, usual = book.headings.weapon_key(keyword.key), book.headings.glossary.key(keyword.key)
                if keyword.is_bonus and key in book.headings.glossary.table.no_bonus:
                    raise CellError(f"{brief(keyword.text)} {NOT_A_BONUS}")
                if keyword.value is not True and (key in ("attacks", RANGE) or key.casefold() != usual):
                    weapon.give(key, keyword.value, weapon.at)
                else:
                    weapon.tags.append(keyword)
                    weapon.cells.setdefault(key, weapon.at)


def stats_in(brackets: list[str]) -> Iterator[str]:
    """Short stats need no commas: `24" A2 S4 AP-1`."""
    for item in (item for text in brackets for item in items_of(text)):
        words = re.split(r" ?[/|] ?| ", item)
        yield from words if all(map(_SHORT_STAT.fullmatch, words)) else [item]


def stat_key(book: Book, item: str) -> str:
    """The key that an item in brackets would give a weapon, or none if it cannot be read as one."""
    try:
        stat = _stat(book, item)
        return stat[0] if stat else "".join(book.headings.weapon_key(each.key) for each in keywords_of(item)[:1])
    except CellError:
        return RANGE if re.search('[0-9] ?(?:"|cm)$', item) else ""


def _stat(book: Book, item: str) -> tuple[str, object] | None:
    if item.casefold() in MELEE:
        return RANGE, 0
    if attacks := _ATTACKS.fullmatch(item):
        return "attacks", keywords.value_of(attacks[1])
    if (length := _RANGE.fullmatch(item)) and not keywords.is_dice(item):
        if not (length["word"] or length["after"]) and item[-1] in "0123456789+":
            raise CellError(f'{brief(item)} does not say what it is; write a range as 24", and attacks as A2')
        try:
            return RANGE, book.parser.value(length["length"], float)
        except cell_values.SpanError as span:
            raise CellError(f"{span}; write Range {span.high}, Min Range {span.low}") from None
    if setting := _SETTING.fullmatch(item):
        key, text = book.headings.weapon_key(keywords.key_of(setting[1])), setting[2]
        if book.headings.glossary.is_refused_bonus(key, text):
            raise CellError(f"{brief(item)} {NOT_A_BONUS}")
        if key == RANGE and text.casefold() in MELEE:
            return RANGE, 0
        if book.headings.owners(key)[1] or cell_values.is_number(text) or re.fullmatch(QUOTED, text):
            kind = bool if cell_values.is_flag(text) else book.kind(("weapons", "", key))
            return key, text if "/" in text and text[0] != '"' else book.parser.value(text, kind)
    return None
