"""Who won a logged game, from a cell that names a side, a player, a list or a faction, or says "won" or "draw"."""

import re
from collections.abc import Collection, Sequence

from sim.engine.tallies import DRAWN
from sim.errors import brief, shown
from sim.loading.playtest_headings import ordinal_side, words_of
from sim.loading.rosters.cell_values import CellError
from sim.loading.rosters.name_matching import singular

_DRAW = ("draw", "drawn", "drew", "tie", "tied", "d", "0.5", "none", "nobody", "neither", "stalemate")
_WIN = ("w", "win", "won", "victory", "yes", "y", "true", "1")
_LOSS = ("l", "loss", "lost", "lose", "defeat", "no", "n", "false", "0")
_WON = re.compile(r"_(?:(?:major|minor|decisive|narrow)_)?(?:wins?|won|victory)$")
_NEGATIVE = re.compile("[-\u2013\u2212] ?[0-9]")


def outcome_of(text: str, sides: Sequence[str], aliases: Sequence[Collection[str]], viewpoint: int | None) -> int:
    """The index of the side that won, or `DRAWN`. It raises `CellError`.

    `aliases` are what else each side is called in this row. `viewpoint` is the side whose result the column holds.
    """
    words = words_of(text)
    if _NEGATIVE.match(text) or (viewpoint is not None and words == "2"):  # 0 or 1 may then be a draw
        raise CellError(f'found {brief(text)}, so the numbers are unclear; write the winning side, or "draw"')
    if viewpoint is not None and words in (*_WIN, *_LOSS):
        return viewpoint if words in _WIN else 1 - viewpoint
    name = _WON.sub("", words)
    for known in ([[side] for side in sides], aliases):
        found = [side for side, names in enumerate(known) if singular(name) in {singular(words_of(n)) for n in names}]
        if len(found) == 1:
            return found[0]
        if found:
            raise CellError(f"{brief(text)} fits both sides; write {shown(sides[0])} or {shown(sides[1])}, or 1 or 2")
    if words in _DRAW:
        return DRAWN
    if (side := ordinal_side(name)) is not None:
        return side
    if words in (*_WIN, *_LOSS):
        raise CellError(
            f"{brief(text)} does not say for whom; head the column {shown(f'{sides[0]} result')}, or name the winner"
        )
    allowed = f'{shown(sides[0])}, {shown(sides[1])} or "draw", or a player or faction of this row'
    raise CellError(f"found {brief(text)}, but the winner is {allowed}; leave it blank for a game that was abandoned")


def check_side_name(text: str, sides: Sequence[str], names: Sequence[Collection[str]]) -> None:
    """A winner that is one side's name must not also be in the other side's `names`, as when factions change sides."""
    name = singular(_WON.sub("", words_of(text)))
    for side, other in ((0, 1), (1, 0)):
        if name == singular(words_of(sides[side])):
            for each in sorted(names[other]):
                if re.search(f"(^|_){re.escape(name)}(e?s)?(_|$)", words_of(each)) or name == singular(words_of(each)):
                    fault = f"{brief(text)} is the name of side {side + 1}, but side {other + 1} is {brief(each)} here"
                    raise CellError(f"{fault}; write the winning player, or 1 or 2 for the winning list")
