"""Which text a CSV file's bytes stand for. Excel saves in the computer's own code page, and does not say which."""

import codecs
import itertools
import re
import unicodedata
from collections.abc import Collection

from sim.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ALPHABETS = {
    # Czech, Slovak, Polish, Hungarian, the South Slavic languages, Romanian and German
    "Windows-1250": "áčďéěíňóřšťúůýž áäčďéíĺľňóôŕšťúýž ąćęłńóśźż áéíóöőúüű čćđšž ăâîşţ äöüßé",
    # French, German, Spanish, Portuguese, Italian, Dutch, Danish and Norwegian, Swedish and Finnish, and Icelandic
    "Windows-1252": "àâæçéèêëîïôœùûüÿ äöüßé áéíñóúü áàâãçéêíóôõú àèéìòù éèëïö åæøé åäöéšž áðéíóúýþæö",
}
_NEVER_SPELT = {
    "Windows-1250": r"\bŕ|ŕ\b|ń[aeiouyáéíóú]",
    "Windows-1251": r"\b[ъь]\w",
    "Windows-1252": r"[ìù][a-z]|ñ[^aeiouáéíóú]|ñ$",
}
_STRAY_MARK = r"[^\W\d][\u201a\u201e™®©§•€]+[^\W\d]"
_PUNCTUATION = "\u00a0\u2013\u2014\u2018\u2019\u201a\u201c\u201d\u201e\u2026«»°\u00d7®™©§•€"
_BETWEEN_CELLS = r"[,;\t|\r\n\"]"


def plain_name(name: str) -> str:
    """What names that differ only in letter case, spacing or the encoding of accents have in common."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", name).strip().casefold())


def readings(content: bytes, label: str, known_names: Collection[str]) -> dict[str, str]:
    """The texts that the bytes may be, by encoding. Names from the scenario, in plain form, count as evidence."""
    if encoding := next((name for mark, name in _MARKS if content.startswith(mark)), _unmarked_utf16(content)):
        if (text := _decoded(content, encoding)) is None:
            raise InputError(f"{label}: the file begins as {encoding.upper()[:6]}, but is damaged; save it again")
        return {encoding: text}
    if (text := _decoded(content, "utf-8")) is not None:
        return {"UTF-8": text}
    pages = ("Windows-1250", "Windows-1251", "Windows-1252")
    texts = {page: text for page in pages if (text := _decoded(content, page)) is not None}
    cells = {
        page: {cell for cell in re.split(_BETWEEN_CELLS, text) if not cell.isascii()} for page, text in texts.items()
    }
    named = {page: sum(plain_name(cell) in known_names for cell in cells[page]) for page in texts}
    likeliest = [page for page in texts if named[page] == max(named.values())]
    possible = [page for page in likeliest if all(_is_language(cell, page) for cell in cells[page])]
    if not possible and not any(named.values()) and len(set(texts.values())) < 2:  # or else cells in doubt are named
        raise InputError(
            f"{label}: this is not text in an encoding that is read{_guess(content)}; save it as CSV UTF-8"
        )
    return {page: texts[page] for page in possible or likeliest}


def _decoded(content: bytes, encoding: str) -> str | None:
    try:
        return content.decode(encoding)
    except UnicodeError:
        return None


def _unmarked_utf16(content: bytes) -> str | None:
    """Digits and separators leave a zero in every other byte."""
    even, odd = content[:2000:2].count(0), content[1:2000:2].count(0)
    return (
        None
        if max(even, odd) < min(len(content), 2000) / 20 or not content
        else "utf-16-le"
        if odd > even
        else "utf-16-be"
    )


def _is_language(cell: str, page: str) -> bool:
    """Whether a cell could be in some language of the code page. Read by the wrong page, it seldom could."""
    foreign = {letter for letter in cell if not letter.isascii() and letter not in _PUNCTUATION}
    pairs = [(one, two) for one, two in itertools.pairwise(cell) if one in foreign or two in foreign]
    if any(one.islower() and two.isupper() for one, two in pairs):
        return False
    if re.search(f"{_STRAY_MARK}|{_NEVER_SPELT[page]}", cell, re.IGNORECASE):
        return False
    if page in _ALPHABETS:
        has_run = re.search(rf"[{re.escape(''.join(foreign))}]{{5}}", cell) if foreign else None
        return not has_run and any({c.lower() for c in foreign} <= set(each) for each in _ALPHABETS[page].split())
    mixes_scripts = any(one.isalpha() and two.isalpha() and one.isascii() != two.isascii() for one, two in pairs)
    return not mixes_scripts and all("\u0400" <= letter <= "\u04ff" or letter == "№" for letter in foreign)


def _guess(content: bytes) -> str:
    """A roster is too short for a guess to be acted on, but it may help its owner."""
    import charset_normalizer

    best = charset_normalizer.from_bytes(content).best()
    return f" (it may be {best.encoding})" if best else ""
