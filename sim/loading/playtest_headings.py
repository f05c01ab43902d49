"""What the columns of a log of games hold, from their headings."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal, NamedTuple

from sim.loading.rosters.name_matching import singular

Kind = Literal["winner", "list", "faction", "side", "player", "remark"]

_KINDS: dict[Kind, str] = {
    "winner": "winner|victor|won_by|who_won|result|outcome|won|win",
    "list": "(player_)?(army|list|army_list|force|units|roster)",
    "faction": "(player_)?faction",
    "side": "|side",
    "player": "player|name|player_name",
    "remark": "date|time|game|game_(no|number|id)|match|no|id|notes?|comments?|remarks?|venue|event",
}
_ORDINALS = (("1", "a", "first", "p1", "my", "our"), ("2", "b", "second", "p2", "opponent", "their"))


class Heading(NamedTuple):
    kind: Kind
    side: int | None  # whom it is about


def words_of(text: str) -> str:
    """In lower case, joined by underscores, and without punctuation, "the" or a possessive s."""
    bare = re.sub("['\u2019]s\\b", "", unicodedata.normalize("NFKC", text).casefold())
    words = re.findall(r"[^\W\d_]+[0-9]?|[0-9]+(?:\.[0-9]+)?", bare)
    parted = (part for word in words for part in re.split(r"(?<=\w\w)(?=[12]$)", word))
    return "_".join(word for word in parted if word != "the")


def is_winner_heading(text: str) -> bool:
    """Whatever the sides are called."""
    return bool(re.fullmatch(rf"(\w+_)?({_KINDS['winner']})(_\w+)?", words_of(text))) and len(text) < 40


def meaning_of(heading: str, sides: Sequence[str]) -> Heading | None:
    words = words_of(heading).split("_")
    names = [(index, words_of(side)) for index, side in enumerate(sides)]
    ordinals = [(index, word) for index, its_words in enumerate(_ORDINALS) for word in its_words]
    for index, name in [*names, *ordinals]:
        size = name.count("_") + 1
        for start in range(len(words)):
            is_here = singular("_".join(words[start : start + size])) == singular(name)
            if is_here and (kind := _kind_of([*words[:start], *words[start + size :]])) not in (None, "remark"):
                is_person = kind == "side" and name in ("opponent", "p1", "p2")
                return Heading("player" if is_person else kind, index)
    kind = _kind_of(words) if any(words) else "remark" if heading else None
    return Heading(kind, None) if kind in ("winner", "remark") else None


def _kind_of(words: Sequence[str]) -> Kind | None:
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, "_".join(words))), None)


def ordinal_side(words: str) -> int | None:
    """The side that "2", "B" or "player 1" stands for."""
    ordinal = re.sub(r"(?:^|_)(?:player|side|army|list)(?:_|$)", "", words)
    ordinal = "my" if ordinal in ("me", "i") else ordinal
    return next((index for index, its_words in enumerate(_ORDINALS) if ordinal in its_words), None)
