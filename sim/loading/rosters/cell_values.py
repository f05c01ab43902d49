"""A cell as the value that its key takes: `4+`, `12"`, `30 cm`, `1,5`, `yes`."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, get_args, get_origin

from sim.errors import InputError, brief
from sim.loading.key_paths import is_collection, is_model
from sim.loading.rosters.name_matching import plain_name
from sim.loading.rosters.sheets import Cell, Unreadable
from sim.loading.set_syntax import QUOTED, int_if_whole, parse_value

_NOTHING = ("", "-", "\u2013", "\u2014", "--", "n/a")
_YES = ("true", "yes", "pravda", "ano", "prawda", "tak", "истина", "да", "wahr", "ja", "vrai", "oui")
_NO = ("false", "no", "nepravda", "ne", "fałsz", "nie", "ложь", "нет", "falsch", "nein", "faux", "non")
_FLAGS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
_TICKS = dict.fromkeys(["1", "x", "y", "✓", "✔"], True) | dict.fromkeys("0n", False)
_MEASURES = {"cm": r"cm|\u0441\u043c", "inches": r"""inch|inches|in\.?|"|''|[\u2033\u201d\u201c]"""}
_NUMBER = re.compile(
    r"(?P<sign>[-+\u2212\u2013]?) ?(?P<digits>[0-9][0-9.,' \u2019]*?|[.,][0-9]+)(?P<power>e[-+]?[0-9]{1,2})? ?"
    rf"(?:\++|pts?\.?|points?|(?P<cm>{_MEASURES['cm']})|(?P<inches>{_MEASURES['inches']}))?",
    re.IGNORECASE,
)
_SPAN = re.compile(
    rf"(?P<low>[0-9]+) ?(?P<mark>[-\u2013/]) ?(?P<high>[0-9]+) ?(?P<measure>{'|'.join(_MEASURES.values())})?"
)
_IN_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([.,' \u2019])[0-9]{3}(?:\1[0-9]{3})*")


class CellError(Exception):
    """A cell that cannot be read, or could be read in two ways."""


class Reading:
    """A context that hands the message of a `CellError` to `report`, and carries on after its block."""

    def __init__(self, report: Callable[[str], object]) -> None:
        self._report = report

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, CellError):
            self._report(str(error))
        return isinstance(error, CellError)


class SpanError(CellError):
    """Two numbers, such as 6-24, where one is wanted."""

    def __init__(self, span: re.Match[str], takes_dice: bool) -> None:
        super().__init__(f"found {brief(span[0])}, but it must be one number" + ", or dice such as d6" * takes_dice)
        self.low, self.high = span["low"], span["high"]
        self.is_ordered = span["mark"] != "/" and float(self.low) <= float(self.high)


def cell_text(cell: Cell) -> str:
    """A cell as text, without stray spaces, or the apostrophe that keeps it from being a formula."""
    if isinstance(cell, Unreadable):
        raise CellError(cell.why)
    text = "" if cell is None else f"{cell:.15g}" if isinstance(cell, float) else str(cell)
    text = " ".join(unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text)).split())
    return re.sub(r"^'(?=[-=+@])", "", text)


def is_nothing(text: str) -> bool:
    return text.casefold() in _NOTHING


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def is_flag(text: str) -> bool:
    return text.casefold() in _FLAGS


def measure_named(text: str) -> str | None:
    return next((name for name, words in _MEASURES.items() if re.fullmatch(words, text.strip(), re.IGNORECASE)), None)


class CellParser:
    """Reads the cells of one sheet, which must agree on their decimal mark and their measure of length."""

    def __init__(self, texts: Iterable[str], has_commas: bool, lengths: str | None, words: Mapping[str, str]) -> None:
        """`words` are the scenario's own spellings, by their plain form. `has_commas` is for comma-separated files."""
        numbers = (match["digits"] for text in texts if (match := _NUMBER.fullmatch(text)))
        unambiguous = (digits for digits in numbers if not _IN_THOUSANDS.fullmatch(digits))
        marks = {found[-1] for digits in unambiguous if (found := re.findall("[.,]", digits))}
        self._decimal_mark = marks.pop() if len(marks) == 1 else "." if has_commas and not marks else None
        self._lengths, self._words = lengths, words
        self._whose = "this game measures" if lengths else "other cells are"

    def value(self, cell: Cell, kind: Any) -> Any:
        """What cannot be made to fit `kind` is left as it is, for the game's models to complain of."""
        text = cell_text(cell)
        if re.fullmatch(QUOTED, text) or (text.startswith(("[", "{")) and kind is not str):
            try:
                return parse_value(text, "")
            except InputError:
                raise CellError(f"cannot read {brief(text)}; check its quotes, brackets and commas") from None
        if kind is str:
            return text
        if kind is bool:
            return (_FLAGS | _TICKS).get(text.casefold(), text)
        if get_origin(kind) is Literal:
            return next((one for one in get_args(kind) if plain_name(str(one)) == plain_name(text)), text)
        if get_origin(kind) in (list, tuple):
            return self._list(text, get_args(kind)[0])
        if isinstance(cell, bool):
            return cell
        if isinstance(cell, int | float):
            return int_if_whole(float(text))
        if match := _NUMBER.fullmatch(text):
            return self._number(match)
        span = _SPAN.fullmatch(text)
        if span and (kind in (int, float) or not (span["measure"] or is_model(kind) or is_collection(kind))):
            raise SpanError(span, takes_dice=kind not in (int, float, None))
        return self._words.get(plain_name(text), text)

    def _list(self, text: str, kind: Any) -> list[Any]:
        while hasattr(kind, "__metadata__"):
            kind = get_args(kind)[0]
        between = r"[,;/ ]+|(?<=[0-9])-" if kind is int else r";|, " if kind is float else r"[,;]"
        return [self.value(item, kind) for item in re.split(between, text) if item.strip()]

    def measured_in(self, measure: str | None, text: str) -> None:
        self._lengths = self._lengths or measure
        if measure and measure != self._lengths:
            raise CellError(f"found {brief(text)}, but {self._whose} in {self._lengths}; convert it")

    def _number(self, match: re.Match[str]) -> Any:
        digits, text = match["digits"], match[0]
        self.measured_in(next((name for name in _MEASURES if match[name]), None), text)
        if (grouped := _IN_THOUSANDS.fullmatch(digits)) and digits.count(grouped[1]) == 1 and grouped[1] in ".,":
            if self._decimal_mark is None:
                whole, fraction = digits.split(grouped[1])
                either = f"{whole}{fraction}, or {whole}{grouped[1]}{fraction}0"
                raise CellError(f"found {brief(text)}, whose mark may stand for thousands or decimals; write {either}")
            grouped = grouped if grouped[1] != self._decimal_mark else None
        parts = None if grouped else re.fullmatch(r"(.*?)[.,]([0-9]*)", digits)
        whole, fraction = parts.groups() if parts else (digits, "")
        if not (re.fullmatch("[0-9]*", whole) or _IN_THOUSANDS.fullmatch(whole)) or len(digits) > 30:
            raise CellError(f"found {brief(text)}, which is not one number")
        size = float(f"{re.sub('[^0-9]', '', whole)}.{fraction}0{match['power'] or ''}")
        return int_if_whole(size if match["sign"] in ("", "+") else -size)
